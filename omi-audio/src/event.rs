//! What an engine tells of, when asked.

use crate::output::Output;
use crate::stage::{Ending, Sound};

/// Something that happened. See [`Engine::take_events`](crate::Engine::take_events).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A sound has ended. There is exactly one of these for each.
    Ended(Sound, Ending),
    /// A device was opened, lost or exchanged for another. Sounds go on, and their handles stay valid.
    OutputChanged(Output),
}
