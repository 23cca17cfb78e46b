//! Rendering with no device and no real time.

use crate::engine::Engine;
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use crate::settings::Settings;
use crate::stage::Stage;
use ndarray::Array2;
use std::ops::{Deref, DerefMut};

/// An [`Engine`] whose time moves only when it renders. The same calls give the same samples, however a
/// render is cut into pieces.
///
/// Frame 0 of the output is time 0. To arrange that, the first render runs the clock
/// [`latency`](Engine::latency) frames further than it returns, and the clock keeps that lead. A later
/// command is heard at output frame [`now`](Engine::now).
#[derive(Debug)]
pub struct Offline {
    engine: Engine,
    mixer: Mixer,
}

impl Engine {
    /// An engine at 48 kHz that renders into arrays.
    pub fn offline() -> Offline {
        Self::offline_with(Settings::default(), SampleRate::default())
    }

    /// As [`offline`](Self::offline), with the player's settings and a rate.
    pub fn offline_with(settings: Settings, rate: SampleRate) -> Offline {
        let (mut engine, mut mixer) = Self::with_mixer(settings, rate);
        (engine.is_offline, engine.stage.streamer.is_inline, engine.stage.doppler_lag) = (true, true, 0.0);
        engine.stage.shading.is_unhurried = true;
        mixer.stop_timing();
        Offline { engine, mixer }
    }
}

impl Offline {
    /// The next `frames`, as frames × the [output's](Engine::output_mode) channels. Motion that waits for an update gets one first.
    pub fn render(&mut self, frames: usize) -> Array2<f32> {
        let mut out = Array2::zeros([frames, self.output_mode().channels()]);
        self.render_interleaved(out.as_slice_mut().expect("a new array is in one piece"));
        out
    }

    /// As [`render`](Self::render), into interleaved left and right samples. An output of more channels is folded down.
    pub fn render_into(&mut self, out: &mut [[f32; 2]]) {
        self.render_channels(out.as_flattened_mut(), 2);
    }

    /// As [`render`](Self::render), into whole frames of interleaved samples. What is left over is silenced.
    pub fn render_interleaved(&mut self, out: &mut [f32]) {
        let channels = self.output_mode().channels();
        let (frames, rest) = out.split_at_mut(out.len() / channels * channels);
        self.render_channels(frames, channels);
        rest.fill(0.0);
    }

    fn render_channels(&mut self, out: &mut [f32], channels: usize) {
        self.catch_up();
        if self.engine.now() == 0 && !out.is_empty() {
            self.run(&mut vec![0.0; channels * self.engine.latency()], channels);
        }
        self.run(out, channels);
    }

    /// How many frames to render so that the clock comes to its next multiple of 10 ms. That is the length of a
    /// ramp, so motion is smoothest when it is updated then.
    pub fn frames_to_next_update(&self) -> usize {
        let (step, now) =
            (u64::from(self.sample_rate().ramp_frames()), self.now().max(self.latency() as u64));
        (step - now % step) as usize
    }

    /// Gives the sounds that were started part-way since the last render their full level at once. That clicks, and
    /// is for measuring.
    pub fn skip_fade_ins(&mut self) {
        self.mixer.skip_fade_ins();
    }

    /// Does what has come due, and updates if that or the application has moved anything.
    fn catch_up(&mut self) {
        self.engine.command(|stage| stage.sounds.any_moved().then(|| stage.update()));
    }

    fn run(&mut self, mut out: &mut [f32], channels: usize) {
        // A waiting loop is offered a voice on a fixed grid of output frames, not wherever a call ends.
        let tick = u64::from(self.engine.sample_rate().ramp_frames());
        while !out.is_empty() {
            let past_tick = (self.engine.now() + tick - self.engine.latency() as u64) % tick;
            if self.engine.stage.next_chore() <= self.engine.now() {
                self.catch_up();
            }
            if past_tick == 0 {
                self.engine.command(Stage::share_voices);
            }
            self.engine.stage.fill_streams();
            if self.engine.stage.outbox.has_backlog() {
                self.mixer.render(&mut []);
                self.engine.stage.outbox.flush();
            }
            let until_tick = if self.engine.stage.needs_updates() { tick - past_tick } else { u64::MAX };
            let until_chore = self.engine.stage.next_chore().saturating_sub(self.engine.now()).max(1);
            let frames = until_tick.min(until_chore).min((out.len() / channels) as u64);
            let (span, rest) = out.split_at_mut(frames as usize * channels);
            self.mixer.render_channels(span, channels);
            out = rest;
        }
        // A stream that is not heard is measured only when the engine looks at it.
        if self.engine.stage.has_streams() {
            self.engine.command(|_| {});
        }
    }
}

impl Deref for Offline {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl DerefMut for Offline {
    fn deref_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }
}
