//! When something is to happen.

use crate::warning::Parameter;

/// A moment, for [`Engine::at`](crate::Engine::at). A `u64` converts into a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum When {
    /// As soon as it can be, which is never late.
    Now,
    /// A frame of the engine's [clock](crate::Engine::now).
    Frame(u64),
    /// A [beat](crate::Engine::beat), or a fraction of one. It follows later changes of tempo.
    Beat(f64),
}

impl From<u64> for When {
    fn from(frame: u64) -> Self {
        Self::Frame(frame)
    }
}

/// What becomes of a group of commands whose moment has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Late {
    /// It takes effect at once, and its sounds start from their beginnings.
    Play,
    /// None of it happens.
    Drop,
}

/// Why nothing of a group of commands will happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScheduleError {
    /// Its moment had passed, and it was to be [dropped](Late::Drop) then.
    #[error("the group came {frames} frames late")]
    Late {
        /// By how many frames.
        frames: u64,
    },
    /// One of its values was NaN, infinite or out of range.
    #[error("the group has a value for the {0} that is not finite or is out of range")]
    Refused(Parameter),
    /// One of its sounds had nothing to play. The engine's warnings say why.
    #[error("one of the group's sounds has no clip")]
    NoClip,
    /// A change to the graph, a bus or a parameter was refused. That call's result, or a warning, says why.
    #[error("one of the group's changes to the graph was refused")]
    Graph,
}
