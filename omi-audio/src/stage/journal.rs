//! How sounds have ended.

use super::handle::Sound;
use std::collections::VecDeque;

/// The endings that are kept for an application that never asks, beyond one for each sound that it has had at once.
const SPARE: usize = 65_536;

/// Why a sound ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// It played to its end.
    Finished,
    /// It was stopped or faded out, or its owner was dropped.
    Stopped,
    /// It gave way to more important sounds, in the pool or under a limit of polyphony, or never got a voice.
    Stolen,
    /// It had no clip or an unusable value, or its stream could not be read. A warning says which.
    Failed,
}

#[derive(Default)]
pub struct Journal {
    pub endings: VecDeque<(Sound, Ending)>,
    pub steals: u64,
    pub refusals: u64,
}

impl Journal {
    pub fn note(&mut self, sound: Sound, ending: Ending, most_sounds: usize) {
        if self.endings.len() >= SPARE + most_sounds {
            self.endings.pop_front();
        }
        self.endings.push_back((sound, ending));
    }
}
