//! A room with three synthesised sounds, each of which shows one thing.
//!
//! | Emitter | Where | Shows |
//! |---|---|---|
//! | `Orbit` | circles the middle of the room, 2.5 m out | panning |
//! | `Far` | 22 m ahead | the fall with distance |
//! | `Cone` | 7 m to the right, facing the middle | a beam |
//!
//! ```
//! use omi_audio::{Engine, Levels};
//! use omi_audio_demo as room;
//!
//! let (mut engine, mut world) = (Engine::offline(), room::world());
//! room::animate(&mut world, 0.0);
//! world.update(&mut engine, room::tour(0.0));
//! assert!(Levels::of(engine.render(4800).view()).rms_dbfs()[0] > -40.0);
//! ```

mod room;
mod tour;

pub use room::{animate, world};
pub use tour::{TOUR_SECONDS, caption, tour};
