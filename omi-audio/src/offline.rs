//! Rendering with no device and no real time.

use crate::engine::Engine;
use crate::fader::Fader;
use crate::limits::RATES;
use crate::link::{Change, Command};
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use crate::settings::Settings;
use crate::stage::{Material, Sound, Stage};
use crate::stream::Streamer;
use ndarray::Array2;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The frames of an audition that are rendered at once, and those that a stream needs for them at the highest rate.
const AUDITION_BLOCK: usize = 512;
const AUDITION_AHEAD: u64 = (AUDITION_BLOCK as u64 + 8) * *RATES.end() as u64;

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

    /// What some sounds would give by themselves, through the graph, if nothing moved, as frames × 2 channels: up to
    /// `max_frames`, or until the last of them ends. One that is not being mixed, or is generated, adds nothing,
    /// and none is disturbed.
    pub fn audition(&mut self, sounds: &[Sound], max_frames: usize) -> Array2<f32> {
        let slots =
            self.command(|stage| Vec::from_iter(sounds.iter().filter_map(|&sound| stage.find_mixed(sound))));
        let settings =
            Settings { voices: slots.len(), output: Some(self.stage.graph.mode), ..self.settings() };
        let (mut outbox, mut mixer) = Mixer::new(self.sample_rate(), settings);
        let (now, mut frames, mut pumps) = (self.stage.time.now, 0, Vec::new());
        mixer.start_at(now);
        outbox.push(Command::Graph(self.stage.graph.replica().into()));
        self.stage.head().into_iter().for_each(|head| outbox.push(head));
        self.stage.master.controls().into_iter().for_each(|control| outbox.push(Command::Master(control)));
        for (voice, slot) in (0..).zip(slots) {
            let (entry, mut start) = (self.stage.sounds.entry(slot), self.stage.start_of(slot));
            let (Some(clip), form) = (entry.material.clip(), entry.form()) else { continue };
            let material = Material::new(clip, &form, start.playhead.frame(), &mut Streamer::inline(), false);
            if let Some(pump) = material.pump() {
                let travel = (start.playhead.travel(max_frames as u64) >> 32) as u64;
                pump.measure_within(start.playhead.frame().saturating_add(travel));
                pumps.push(Arc::clone(pump));
            }
            let shape = material.shape(&form);
            let left = if shape.lap.is_some() { u64::MAX } else { start.playhead.frames_until(shape.end) };
            frames = frames.max(left.min(max_frames as u64) as usize);
            (start.load, start.playhead) = (entry.load(&material, &form), start.playhead.as_beginning());
            if !entry.is_fading(now) {
                start.fader = Fader::steady(start.fader.target);
            }
            outbox.push(Command::Voice(voice, Change::Start(start.into())));
        }
        outbox.flush();
        let mut render = |out: &mut [f32]| {
            for block in out.as_chunks_mut().0.chunks_mut(AUDITION_BLOCK) {
                pumps.iter().for_each(|pump| pump.fill(AUDITION_AHEAD));
                mixer.render(block);
            }
        };
        render(&mut vec![0.0; 2 * self.latency()]);
        collect(frames, 2, render)
    }
}

impl Offline {
    /// The next `frames`, as frames × the [output's](Engine::output_mode) channels. Motion that waits for an update gets one first.
    pub fn render(&mut self, frames: usize) -> Array2<f32> {
        collect(frames, self.output_mode().channels(), |out| self.render_interleaved(out))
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

fn collect(frames: usize, channels: usize, render: impl FnOnce(&mut [f32])) -> Array2<f32> {
    let mut out = Array2::zeros([frames, channels]);
    render(out.as_slice_mut().expect("a new array is in one piece"));
    out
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
