//! Ways to see sound: a synthesised room, a window that walks any world (feature `window`), and a picture of a
//! world's loudness.
//!
//! Each sound in the room shows one thing.
//!
//! | Emitter | Where | Shows |
//! |---|---|---|
//! | `Orbit` | circles the middle of the room, 2.5 m out | panning |
//! | `Far` | 22 m ahead | the fall with distance |
//! | `Cone` | 7 m to the right, facing the middle | a beam |
//! | `Brook` | to the left, flowing towards the viewer | VRML97's ellipsoids |
//! | `Bell` | ahead and to the right | a source that waits for a trigger |
//!
//! The bell is in a reverberant hall, behind a wall that hides sound once occlusion is
//! [on](scene_loader::World::set_occlusion). Far ahead and to the left is a pool, which muffles.
//!
//! ```
//! use omi_audio_demo as room;
//! use scene_loader::Probe;
//!
//! let heard = Probe::new(&room::world()).along(room::tour).listen(0.1);
//! assert!(heard.rms_dbfs() > -40.0);
//! ```

mod palette;
mod picture;
mod room;
mod sounds;
mod tour;
#[cfg(feature = "window")]
mod walk;

pub use picture::picture;
pub use room::{animate, world};
pub use tour::{TOUR_SECONDS, caption, tour};
#[cfg(feature = "window")]
pub use walk::{Opener, Walk, WindowError};
