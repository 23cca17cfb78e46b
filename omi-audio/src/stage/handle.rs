//! What the application holds of a sound.

use std::sync::atomic::{AtomicU64, Ordering};

/// A handle to a sound that was started. Once the sound has ended, and on any other engine, it does nothing,
/// so nobody has to test it first. The default handle is one of a sound that has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sound {
    pub(super) slot: u32,
    /// Unique in the process, and higher for a later sound.
    pub(super) serial: u64,
}

impl Sound {
    pub(super) fn in_slot(slot: u32) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        Self { slot, serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    /// Of one that never began, and unlike any other.
    pub(crate) fn stillborn() -> Self {
        Self::in_slot(u32::MAX)
    }
}

/// What a sound is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundState {
    /// It has a voice, and is heard.
    Mixed,
    /// It keeps time, but is below −100 dB, or sound is turned off.
    Inaudible,
    /// It keeps time, while more important sounds have all the voices.
    Waiting,
    /// Its time stands still, by itself or with the game.
    Paused,
    /// It starts on a later frame.
    Scheduled,
    /// It finished, was stopped, or lost its voice as a one-shot.
    Ended,
}
