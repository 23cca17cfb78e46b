//! The audio thread's half: voices → graph → master gain → muffle → limiter.
//!
//! Nothing here allocates, frees, locks or does I/O once it is built, and nothing here knows a position.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod binaural;
mod gains;
mod kernel;
mod limiter;
mod linear;
mod load;
mod low_pass;
mod master;
mod muffle;
mod outlet;
mod pass;
mod plan;
mod presence;
mod ramp;
mod reader;
mod run;
mod sends;
mod sinc;
mod voice;
mod voices;

use crate::gauges::Gauges;
use crate::link::{self, Command, Control, Inbox, Litter, Outbox};
use crate::output_mode::OutputMode;
use crate::rack::Rack;
use crate::sample_rate::SampleRate;
use crate::settings::Settings;
use fearless_simd::Level;
use load::LoadMeter;
use master::Master;
use plan::Plan;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use std::sync::atomic::Ordering;
use voices::Voices;

/// The half of an engine that makes samples, for a host with an audio callback of its own. See
/// [`Engine::with_mixer`](crate::Engine::with_mixer).
pub struct Mixer {
    inbox: Inbox,
    voices: Voices,
    master: Master,
    master_plan: Plan<Control>,
    meter: LoadMeter,
    rack: Rack,
    clock: u64,
}

impl Mixer {
    /// Of the settings, it heeds the voices, the output and the pitching.
    pub(crate) fn new(rate: SampleRate, settings: Settings) -> (Outbox, Self) {
        Self::on(Level::new(), rate, settings)
    }

    fn on(
        level: Level,
        rate: SampleRate,
        Settings { voices, output, pitching, .. }: Settings,
    ) -> (Outbox, Self) {
        let (pool, mode) = (Voices::new(level, rate, voices, pitching), output.unwrap_or_default());
        let (outbox, inbox) = link::link(voices, pool.fading_slots());
        (
            outbox,
            Self {
                inbox,
                voices: pool,
                master: Master::new(level, rate, mode),
                master_plan: Plan::default(),
                meter: LoadMeter::new(rate),
                rack: Rack::new(level, mode),
                clock: 0,
            },
        )
    }

    /// Fills `out` with interleaved left and right samples within ±1. Any length will do, and the samples do
    /// not depend on it. They are [`Engine::latency`](crate::Engine::latency) frames behind the clock. An output of more
    /// channels is folded down.
    ///
    /// This never allocates, frees, locks or blocks. Should it panic, the panic is caught, the output is silent from
    /// then on, and the engine has a [`Warning::Fault`](crate::Warning::Fault).
    pub fn render(&mut self, out: &mut [[f32; 2]]) {
        self.render_channels(out.as_flattened_mut(), 2);
    }

    /// As [`render`](Self::render), with all the [channels](OutputMode::channels) of the engine's output in each frame.
    /// What is left over after the last whole frame is silenced.
    pub fn render_interleaved(&mut self, out: &mut [f32]) {
        let channels = self.mode().channels();
        let (frames, rest) = out.split_at_mut(out.len() / channels * channels);
        self.render_channels(frames, channels);
        rest.fill(0.0);
    }

    /// The one that its engine was made with.
    pub(crate) fn mode(&self) -> OutputMode {
        self.master.outlet.mode
    }

    /// `channels` is 2, or else the mode's.
    pub(crate) fn render_channels(&mut self, out: &mut [f32], channels: usize) {
        let frames = out.len() / channels;
        let (began, end) = (self.meter.start(), self.clock + frames as u64);
        let has_faulted = self.inbox.gauges.has_faulted.load(Ordering::Relaxed);
        if has_faulted || catch_unwind(AssertUnwindSafe(|| self.mix(out, channels))).is_err() {
            self.inbox.gauges.has_faulted.store(true, Ordering::Relaxed);
            self.start_at(end);
            out.fill(0.0);
        }
        self.meter.finish(began, frames, &self.inbox.gauges);
    }

    fn mix(&mut self, mut out: &mut [f32], channels: usize) {
        // Commands sent from here on take effect after this call, so the engine must stamp them so.
        let waiting = self.inbox.commands.slots();
        self.inbox.gauges.clock.set(self.clock + (out.len() / channels) as u64);
        // The engine counts a step of this very frame as taken, and its commands as coming after.
        self.take_steps();
        self.obey(waiting);
        while !out.is_empty() {
            let end = self.take_steps().min(self.rack.block_end(self.clock));
            let frames = (out.len() / channels).min((end - self.clock) as usize);
            let (block, rest) = out.split_at_mut(frames * channels);
            self.voices.mix(&mut self.rack, self.clock, frames, &mut self.inbox.spent);
            let peaks = self.master.process(self.rack.run(self.clock, frames), block, channels);
            self.inbox.gauges.peaks.iter().zip(peaks).for_each(|(gauge, peak)| gauge.raise(peak));
            (self.clock, out) = (self.clock + frames as u64, rest);
        }
        let (gauges, (gain, limited_frames)) = (&self.inbox.gauges, self.master.limiting());
        gauges.underruns.set(self.voices.underruns);
        gauges.panics.set(self.rack.panics);
        gauges.limiting.set(1.0 - gain);
        gauges.limited_frames.set(limited_frames);
    }

    /// Returns the frame of the next.
    fn take_steps(&mut self) -> u64 {
        while let Some(old) = self.rack.take_due(self.clock) {
            self.inbox.spent.send(Litter::Wiring(old));
        }
        while let Some(&control) = self.master_plan.take_due(self.clock) {
            match control {
                Control::Param(turn) => self.rack.turn(turn, self.clock),
                _ => self.master.set(control, self.rack.is_sounding || self.voices.any_heard()),
            }
        }
        self.voices.take_steps(self.clock, &mut self.inbox.spent);
        self.voices.next_step.min(self.master_plan.next_frame())
    }

    pub(crate) fn gauges(&self) -> Arc<Gauges> {
        Arc::clone(&self.inbox.gauges)
    }

    /// For a mixer with no deadline to meet.
    pub(crate) fn stop_timing(&mut self) {
        self.meter.is_on = false;
    }

    pub(crate) fn latency(&self) -> usize {
        self.master.latency()
    }

    pub(crate) fn skip_fade_ins(&mut self) {
        self.take_steps();
        self.obey(self.inbox.commands.slots());
        self.voices.skip_fade_ins();
    }

    /// Moves the clock of a mixer that has not run yet.
    pub(crate) fn start_at(&mut self, frame: u64) {
        self.clock = frame;
        self.inbox.gauges.clock.set(frame);
    }

    fn obey(&mut self, count: usize) {
        let Inbox { commands, spent, .. } = &mut self.inbox;
        // One chunk, so that a group is never split and a busy sender cannot keep us here.
        for command in commands.read_chunk(count).into_iter().flatten() {
            match command {
                Command::Voice(voice, change) => {
                    self.voices.change(voice as usize, change, self.clock, spent)
                }
                Command::Master(control) => {
                    self.master.set(control, self.rack.is_sounding || self.voices.any_heard())
                }
                Command::Graph(mut orders) => {
                    orders.iter_mut().for_each(|order| self.rack.obey(order, self.clock));
                    spent.send(Litter::Graph(orders));
                }
                Command::Head(head) => {
                    self.master.set_head(head).into_iter().for_each(|old| spent.send(Litter::Head(old)))
                }
                Command::MasterPlan(steps) => self
                    .master_plan
                    .replace(steps, self.clock)
                    .into_iter()
                    .for_each(|old| spent.send(Litter::MasterPlan(old))),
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
    use crate::fader::Fader;
    use crate::link::{Change, Load, Samples, Start, Tweak};
    use crate::playhead::Playhead;
    use crate::{Engine, Pitching, Play, Synth, Warning};

    #[test]
    fn a_panic_gives_silence_and_one_warning_and_time_goes_on() {
        let ((mut engine, mut mixer), mut out) =
            (Engine::with_mixer(Settings::default(), SampleRate::default()), [[0.0; 2]; 480]);
        let sound = engine.play(Synth::noise().seconds(0.025).clip(), Play::global());
        mixer.render(&mut out);
        assert!(out[479][0] != 0.0 && !engine.stats().has_faulted);
        engine.command(|stage| stage.outbox.tweak(u32::MAX, Tweak::Release));
        for is_playing in [true, false] {
            mixer.render(&mut out);
            assert_eq!((out, engine.is_playing(sound)), ([[0.0; 2]; 480], is_playing));
        }
        assert_eq!([engine.take_warnings(), engine.take_warnings()], [vec![Warning::Fault], vec![]]);
        assert!(engine.stats().has_faulted);
    }

    fn render(level: Level, pitching: Pitching) -> Vec<[f32; 2]> {
        let ((mut outbox, mut mixer), mut rng) = (
            Mixer::on(
                level,
                SampleRate::default(),
                Settings { output: Some(OutputMode::Binaural), pitching, ..Settings::default() },
            ),
            fastrand::Rng::with_seed(1),
        );
        outbox.push(Command::Graph(
            crate::graph::Graph::new(SampleRate::default(), OutputMode::Binaural).replica().into(),
        ));
        outbox.push(Command::Head(link::Head::new(crate::Hrtf::default().taps_at(SampleRate::default()))));
        for (voice, rate) in (0..).zip([1.0, 1.0, 0.6, 1.7, 3.0, 7.0, 15.0]) {
            let pcm = crate::clip::Pcm::new(vec![(0..999).map(|_| rng.f32() - 0.5).collect()]).0.into();
            let start = Start {
                load: Load { samples: Samples::Memory { pcm, lap: Some(0..999) }, owner: None },
                gains: [1.0, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1]
                    .map(|most| [most * rng.f32(), most * rng.f32()]),
                outputs: [(0, 1.0)].into_iter().collect(),
                fader: Fader::steady(1.0),
                lag: voice as f32,
                playhead: Playhead::new(5, rate),
                frame: 0,
                is_held: false,
                plan: Box::default(),
            };
            outbox.push(Command::Voice(voice, Change::Start(start.into())));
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
        for pitching in [Pitching::Sinc, Pitching::Linear] {
            let expected = render(best, pitching);
            assert!(expected.as_flattened().iter().any(|&sample| sample > 0.3));
            for &level in &others {
                approx::assert_abs_diff_eq!(
                    render(level, pitching).as_flattened(),
                    expected.as_flattened(),
                    epsilon = 2e-6
                );
            }
        }
    }
}
