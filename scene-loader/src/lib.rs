//! Opens a glTF scene or a VRML97 world, and plays its sound.
//!
//! # Open and play
//!
//! Only what sound needs is read, so missing textures or geometry do not matter. A clip that is missing, refused or
//! damaged costs that one sound and gives a [`Warning`]; only a file that is no scene is an [`Error`].
//!
//! ```no_run
//! use omi_audio::{Engine, Pose};
//! use scene_loader::World;
//!
//! let mut engine = Engine::open();
//! let mut world = World::open("room.glb")?;
//! for warning in world.warnings() {
//!     eprintln!("{warning}");
//! }
//! if let Some(radio) = world.emitter_mut("Radio") {
//!     radio.set_gain(0.5);
//! }
//! while engine.seconds() < 10.0 {
//!     world.update(&mut engine, Pose::at([0.0, 1.6, 4.0])); // on every frame, with the camera
//!     std::thread::sleep(std::time::Duration::from_millis(16));
//! }
//! # Ok::<(), scene_loader::Error>(())
//! ```
//!
//! # Choose how it loads, and test it
//!
//! A [`Loader`] has the options: [`Limits`], loading in the background, and where clips come from. A [`Probe`] listens
//! to a world with no device.
//!
//! ```
//! use omi_audio::Synth;
//! use scene_loader::{Loader, Probe};
//!
//! let text = b"#VRML V2.0 utf8
//!     Sound { maxFront 20 maxBack 20 source AudioClip { url \"hum\" loop TRUE } }";
//! let world = Loader::new()
//!     .resolver(|_: &str| Ok(b"your own format".to_vec()))
//!     .decoder(|_, _| Some(Ok(Synth::tone(100.0).clip())))
//!     .load_bytes(text)?;
//!
//! assert!(Probe::new(&world).at([0.0, 0.0, 5.0]).listen(0.1).rms_dbfs() > -20.0);
//! assert!(Probe::new(&world).at([0.0, 0.0, 25.0]).listen(0.1).is_silent());
//! # Ok::<(), scene_loader::Error>(())
//! ```
//!
//! The feature `http` opens scenes from the web.

mod animation;
mod attach;
mod buffer;
mod clips;
mod cores;
mod driver;
mod error;
mod fetch;
mod folder;
mod gltf;
mod key;
mod limits;
mod loader;
mod map;
mod options;
mod probe;
mod resolver;
mod vrml;
mod walls;
mod warning;
#[cfg(feature = "http")]
mod web;
mod world;

pub use animation::{Animation, ChoiceError};
pub use attach::{AttachError, AttachNote, Attached, Attachment};
pub use error::Error;
pub use folder::Folder;
pub use key::Key;
pub use limits::Limits;
pub use loader::Loader;
pub use map::{LoudnessMap, Slice};
pub use probe::{Heard, Probe};
pub use resolver::{ResolveError, Resolver, Resource};
pub use scene_bridge::{Bridge, EmitterKey, PlacedEmitter, Report, Silence};
pub use vrml97;
pub use warning::{Cause, Warning};
pub use world::World;
