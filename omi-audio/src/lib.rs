//! Spatial audio for glTF and VRML97 worlds, under any renderer or none.
//!
//! This crate is the core. It knows no scene graph and opens no URI: `scene-loader` opens files, and `scene-bridge`
//! joins a scene graph of your own.
//!
//! Units are metres, seconds, radians and linear gain. Space is right-handed, and listeners and cones face −Z.
//!
//! # Play a sound
//!
//! Make one [`Engine`], and update it on every frame. A [`Play`] says where and how a [`Clip`] sounds.
//!
//! ```no_run
//! use omi_audio::{Engine, Play, Pose};
//!
//! let mut engine = Engine::open(); // cannot fail: with no device, time goes on in silence
//! let door = engine.play("door.ogg", Play::at([3.0, 0.0, -5.0]));
//! while engine.is_playing(door) {
//!     engine.set_listener(Pose::at([0.0, 1.6, 0.0]).facing([1.0, 0.0, 0.0]));
//!     engine.update();
//!     std::thread::sleep(std::time::Duration::from_millis(16)); // or draw a frame
//! }
//! ```
//!
//! # Steer it, and measure it
//!
//! The [`Sound`] that you get back is a handle. An [offline](Engine::offline) engine renders into an array, so a test
//! can assert what a player would hear:
//!
//! ```
//! use omi_audio::{Engine, Levels, Play, Synth};
//!
//! let mut engine = Engine::offline();
//! let tone = engine.play(Synth::tone(1000.0).peak(1.0).clip(), Play::at([4.0, 0.0, 0.0]));
//! let [left, right] = Levels::of(engine.render(4800).view()).peak_dbfs();
//! assert!(left < -120.0);
//! approx::assert_abs_diff_eq!(right, -12.04, epsilon = 0.01); // a quarter, at 4 m
//!
//! engine.set_position(tone, [-2.0, 0.0, 0.0]);
//! engine.update();
//! engine.render(960); // every change is a short ramp
//! let [left, _] = Levels::of(engine.render(4800).view()).peak_dbfs();
//! approx::assert_abs_diff_eq!(left, -6.02, epsilon = 0.01);
//! ```
//!
//! # Find out what went wrong
//!
//! A bad file or number costs one sound, and leaves a [`Warning`]:
//!
//! ```
//! let mut engine = omi_audio::Engine::offline();
//! engine.play("no such file.wav", Default::default());
//! assert!(matches!(engine.take_warnings()[..], [omi_audio::Warning::NoClip { .. }]));
//! ```
//!
//! # Go further
//!
//! | For | See |
//! |---|---|
//! | Volume sliders and effects | [`graph`] |
//! | Starting on a frame or a beat | [`Engine::at`] |
//! | Headphones and surround | [`OutputMode`] |
//! | An audio callback of your own | [`Engine::with_mixer`] |
//! | What a scene says about sound | [`model`], and its readers [`khr`], [`dialects`] and [`vrml`] |
//! | Gains, with no engine | [`curves`] |
//!
//! The default features are `device` (sound cards), `decoders` (audio files) and `sofa` (heads for binaural output).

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
