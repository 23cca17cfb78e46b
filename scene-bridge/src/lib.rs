//! Joins a scene graph to an [`omi_audio::Engine`].
//!
//! The bridge starts what plays by itself, times repeats, and aims every emitter. It knows no file format;
//! `scene-loader` is a host that opens files, and the example `own_scene_graph` is one that does not.
//!
//! ```
//! use omi_audio::model::{Audio, Document, Emitter, Source};
//! use omi_audio::{Engine, Levels, Pose, Synth};
//! use scene_bridge::{Bridge, Silence};
//!
//! // Hand over the model and its clips. `omi_audio::dialects` makes a model from glTF.
//! let document = Document {
//!     audio: vec![Audio::default()],
//!     sources: vec![Source { audio: Some(0), autoplay: true, looping: true, ..Source::default() }],
//!     emitters: vec![Emitter { sources: vec![0], ..Emitter::default() }],
//!     ..Document::default()
//! };
//! let mut bridge = Bridge::new(document, [Some(Synth::tone(440.0).clip())]);
//!
//! // Place an emitter once for each node that has it.
//! let bee = bridge.place(0, Pose::default()).unwrap();
//!
//! // On every frame, move what has moved, and update.
//! let mut engine = Engine::offline();
//! bridge.emitter_mut(bee).unwrap().set_pose([-2.0, 0.0, 0.0]); // or the node's world matrix
//! bridge.update(&mut engine, Pose::default()); // or the camera's
//! let [left, right] = Levels::of(engine.render(4800).view()).peak;
//! assert!(left > 0.24 && right == 0.0);
//!
//! // Ask why something is not heard.
//! bridge.emitter_mut(bee).unwrap().stop();
//! bridge.update(&mut engine, Pose::default());
//! assert_eq!(bridge.silence(bee, &engine), Some(Silence::Stopped));
//! ```
//!
//! Dropping a [`Bridge`] fades its sounds out.

mod agenda;
mod bridge;
mod key;
mod placed;
mod report;
mod shelf;
mod track;

pub use bridge::Bridge;
pub use key::EmitterKey;
pub use placed::PlacedEmitter;
pub use report::{Report, Silence};
