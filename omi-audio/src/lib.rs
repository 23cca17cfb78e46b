//! Spatial audio for glTF and VRML97 worlds, under any renderer or none.
//!
//! This crate is the core: the [`model`] and its readers ([`khr`], [`dialects`], [`vrml`]), the gain [`curves`],
//! [`Clip`]s, and an [`Engine`] that plays them. It knows no scene graph and opens no URI;
//! `scene-bridge` and `scene-loader` do.
//!
//! Units are metres, seconds, radians and linear gain. Space is right-handed, and listeners and cones face −Z.
//!
//! ```no_run
//! use omi_audio::{Engine, Play, Pose};
//!
//! let mut engine = Engine::open(); // cannot fail: with no device, time goes on in silence
//! let river = engine.play("river.ogg", Play::at([3.0, 0.0, -5.0]).looping(true));
//! while engine.is_playing(river) {
//!     engine.set_listener(Pose::at([0.0, 1.6, 0.0]).facing([1.0, 0.0, 0.0]));
//!     engine.update();
//! }
//! ```
//!
//! The same engine renders into an array, so a test can assert what a player would hear:
//!
//! ```
//! use omi_audio::{Engine, Levels, Play, Synth};
//!
//! let mut engine = Engine::offline();
//! engine.play(Synth::tone(1000.0).peak(1.0).clip(), Play::at([4.0, 0.0, 0.0]));
//! let [left, right] = Levels::of(engine.render(4800).view()).peak_dbfs();
//! assert!(left < -120.0);
//! approx::assert_abs_diff_eq!(right, -12.04, epsilon = 0.01); // a quarter, at 4 m
//! ```

pub mod curves;
pub mod dialects;
pub mod graph;
pub mod khr;
pub mod model;
pub mod vrml;

mod block;
mod cache;
mod clip;
mod doppler;
mod dulling;
mod effects;
mod engine;
mod event;
mod fader;
mod gauges;
mod hrtf;
mod kaiser;
mod lanes;
mod levels;
mod limits;
mod link;
mod mixer;
mod offline;
mod output;
mod output_mode;
mod owner;
mod play;
mod playhead;
mod pose;
mod printable;
mod processor;
mod rack;
mod ring;
mod sample_rate;
mod schedule;
mod settings;
mod stage;
mod stats;
mod stream;
mod synth;
mod walls;
mod warning;
mod zzfx;

use std::sync::atomic;

pub use cache::{Clips, Playable};
pub use clip::{Clip, ClipError, ClipFlaw, Format, Storage};
pub use doppler::Doppler;
pub use engine::{Engine, EngineId};
pub use event::Event;
pub use graph::Bus;
pub use hrtf::Hrtf;
#[cfg(feature = "sofa")]
pub use hrtf::HrtfError;
pub use levels::{Levels, decibels};
pub use limits::{GAINS, RATES};
pub use mixer::Mixer;
pub use offline::Offline;
pub use output::{Device, DeviceId, Output};
pub use output_mode::OutputMode;
pub use owner::Owner;
pub use play::Play;
pub use pose::Pose;
pub use sample_rate::{SampleRate, SampleRateError};
pub use schedule::{Late, ScheduleError, When};
pub use settings::{Pitching, Settings};
pub use stage::{Ending, Sound, SoundState};
pub use stats::Stats;
pub use stream::Generator;
pub use synth::Synth;
pub use walls::{Ray, Walls};
pub use warning::{Parameter, Warning};
pub use zzfx::{Preset, Wave, Zzfx, ZzfxError};
