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
mod reader;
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
        Self::on(Level::new(), rate, voices)
    }

    fn on(level: Level, rate: SampleRate, voices: usize) -> (Outbox, Self) {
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

    pub(crate) fn skip_fade_ins(&mut self) {
        self.obey();
        self.voices.skip_fade_ins();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clip::Pcm;
    use crate::link::{Change, Load, Start};
    use crate::playhead::Playhead;

    fn render(level: Level) -> Vec<[f32; 2]> {
        let ((mut outbox, mut mixer), mut rng) =
            (Mixer::on(level, SampleRate::default(), 7), fastrand::Rng::with_seed(1));
        for (voice, rate) in (0..).zip([1.0, 1.0, 0.6, 1.7, 3.0, 7.0, 15.0]) {
            let pcm = Pcm::new(vec![(0..999).map(|_| rng.f32() - 0.5).collect()]).0.into();
            let (load, gains) = (Load { pcm, owner: None }, [rng.f32(), rng.f32()]);
            let start = Start { load, looping: true, gains, playhead: Playhead::new(5, rate), frame: 0 };
            outbox.push(Command::Voice(voice, Change::Start(start)));
        }
        outbox.flush();
        let mut out = vec![[0.0; 2]; 2001];
        mixer.render(&mut out);
        out
    }

    /// The other tests see only the best instruction set of the machine that runs them.
    #[test]
    fn every_instruction_set_gives_the_same_samples() {
        let (best, mut others) = (Level::new(), vec![Level::baseline()]);
        #[cfg(target_arch = "x86_64")]
        others.extend(
            [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)].into_iter().flatten(),
        );
        let expected = render(best);
        assert!(expected.as_flattened().iter().any(|&sample| sample > 0.5));
        for level in others.drain(..) {
            approx::assert_abs_diff_eq!(
                render(level).as_flattened(),
                expected.as_flattened(),
                epsilon = 2e-6
            );
        }
    }
}
