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
#[cfg(test)]
mod tests;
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
