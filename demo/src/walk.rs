//! Walking through a world in a window. Everything but `window` works, and is tested, without one.

mod lens;
mod outline;
mod visit;
mod walker;
mod watch;
mod window;

pub use watch::Opener;
pub use window::WindowError;

use omi_audio::{Engine, Pose};
use scene_loader::World;
use std::path::PathBuf;
use visit::Visit;
use walker::Walker;
use watch::Watch;

/// A walk that is about to begin.
pub struct Walk {
    /// Where it begins.
    pub world: World,
    /// The world's file, which is opened again when it changes. `None` is the built-in room.
    pub file: Option<PathBuf>,
    /// Opens that file again, or one that is dropped on the window.
    pub opener: Opener,
    /// Where the listener starts, in metres. By default at the world's camera.
    pub at: Option<[f32; 3]>,
    /// Where the listener faces at first. By default as the world's camera.
    pub forward: Option<[f32; 3]>,
    /// From 0 to 1.
    pub muffle: f32,
    /// What plays it.
    pub engine: Engine,
    /// Names to [trigger](World::trigger), each with the seconds from the start.
    pub triggers: Vec<(f64, String)>,
    /// Is told each of the engine's warnings, once.
    pub warn: fn(&str),
    /// When the window closes by itself.
    pub seconds: Option<f64>,
}

impl Walk {
    /// Opens the window, and returns where the listener was when it closed. Call it on the main thread.
    pub fn run(self) -> Result<Pose, WindowError> {
        let Self { world, file, opener, at, forward, muffle, mut engine, triggers, warn, seconds } = self;

        let mut visit = Visit::new(world, &engine, Watch::new(file, opener), Walker::new(at, forward));
        (visit.muffle, visit.triggers, visit.warn) = (muffle, triggers, warn);
        engine.set_muffle(muffle);
        window::run(&mut visit, &mut engine, seconds)?;
        Ok(visit.walker.pose())
    }
}
