//! Joins a scene graph to an [`omi_audio::Engine`].
//!
//! The host hands over the model and its clips, places each emitter where its nodes are, and calls
//! [`Bridge::update`] with its camera on every frame. The bridge starts what plays by itself, times repeats,
//! and aims every emitter. It knows no file format; `scene-loader` is a host that opens files.
//!
//! ```
//! use omi_audio::model::{Audio, Document, Emitter, Source};
//! use omi_audio::{Engine, Levels, Pose, Synth};
//! use scene_bridge::Bridge;
//!
//! let document = Document {
//!     audio: vec![Audio::default()],
//!     sources: vec![Source { audio: Some(0), autoplay: true, looping: true, ..Source::default() }],
//!     emitters: vec![Emitter { sources: vec![0], ..Emitter::default() }],
//!     ..Document::default()
//! };
//! let mut bridge = Bridge::new(document, [Some(Synth::tone(440.0).clip())]);
//! let bee = bridge.place(0, Pose::default()).unwrap();
//!
//! let mut engine = Engine::offline();
//! bridge.emitter_mut(bee).unwrap().set_pose([-2.0, 0.0, 0.0]); // or the node's world matrix
//! bridge.update(&mut engine, Pose::default()); // or the camera's
//! let [left, right] = Levels::of(engine.render(4800).view()).peak;
//! assert!(left > 0.24 && right == 0.0);
//! ```

mod agenda;
mod bridge;
mod placed;
mod report;
mod shelf;
mod track;

pub use bridge::{Bridge, EmitterKey};
pub use placed::PlacedEmitter;
pub use report::{Report, Silence};
