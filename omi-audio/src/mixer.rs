//! The audio thread's half: voices → master gain → muffle → limiter.
//!
//! Nothing here allocates, frees, locks or does I/O once it is built, and nothing here knows a position.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod block;
mod kernel;
mod limiter;
mod master;
mod muffle;
mod ramp;
mod sinc;
mod voice;
mod voices;

use crate::link::{self, Command, Inbox, Outbox};
use crate::sample_rate::SampleRate;
use block::{BLOCK, Stereo};
use fearless_simd::Level;
use master::Master;
use voices::Voices;

/// The half of an engine that makes samples, for a host with an audio callback of its own. See
/// [`Engine::with_mixer`](crate::Engine::with_mixer).
pub struct Mixer {
    inbox: Inbox,
    voices: Voices,
    master: Master,
    sum: Box<Stereo>,
    clock: u64,
}

impl Mixer {
    pub(crate) fn new(rate: SampleRate, voices: usize) -> (Outbox, Self) {
        let level = Level::new();
        let pool = Voices::new(level, rate, voices);
        let (outbox, inbox) = link::link(voices, pool.fading_slots());
        (
            outbox,
            Self { inbox, voices: pool, master: Master::new(level, rate), sum: Box::default(), clock: 0 },
        )
    }

    /// Fills `out` with interleaved left and right samples within ±1. Any length will do, and the samples do
    /// not depend on it. They are [`Engine::latency`](crate::Engine::latency) frames behind the clock.
    ///
    /// This never allocates, frees, locks or blocks.
    pub fn render(&mut self, out: &mut [[f32; 2]]) {
        self.obey();
        // Commands sent from here on take effect after this call, so the engine must stamp them so.
        self.clock += out.len() as u64;
        self.inbox.gauges.set_clock(self.clock);
        for out in out.chunks_mut(BLOCK) {
            self.voices.mix(&mut self.sum, out.len(), &mut self.inbox.spent);
            self.inbox.gauges.note_peaks(self.master.process(&mut self.sum, out));
        }
    }

    pub(crate) fn latency(&self) -> usize {
        self.master.latency()
    }

    /// Moves the clock of a mixer that has not run yet.
    pub(crate) fn start_at(&mut self, frame: u64) {
        self.clock = frame;
        self.inbox.gauges.set_clock(frame);
    }

    fn obey(&mut self) {
        let Inbox { commands, spent, .. } = &mut self.inbox;
        // One chunk, so that a group is never split and a busy sender cannot keep us here.
        for command in commands.read_chunk(commands.slots()).into_iter().flatten() {
            match command {
                Command::Voice(voice, change) => {
                    self.voices.change(voice as usize, change, self.clock, spent)
                }
                Command::Master { gain, muffle } => self.master.set(gain, muffle, self.voices.any_heard()),
            }
        }
    }
}

impl std::fmt::Debug for Mixer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mixer").field("clock", &self.clock).finish_non_exhaustive()
    }
}
