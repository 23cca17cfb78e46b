//! Rendering with no device and no real time.

use crate::engine::Engine;
use crate::link::{Change, Command, Start};
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use crate::settings::Settings;
use crate::stage::Sound;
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
        let (mut engine, mixer) = Self::with_mixer(settings, rate);
        engine.is_offline = true;
        Offline { engine, mixer }
    }

    /// What some sounds would give by themselves if nothing moved, as frames × 2 channels: up to
    /// `max_frames`, or until the last of them ends. One that is not being mixed adds nothing,
    /// and none is disturbed.
    pub fn audition(&mut self, sounds: &[Sound], max_frames: usize) -> Array2<f32> {
        let solos: Vec<Start> =
            self.command(|stage| sounds.iter().filter_map(|&sound| stage.solo(sound)).collect());
        let (mut outbox, mut mixer) = Mixer::new(self.sample_rate(), solos.len());
        outbox.push(self.master_command());
        let mut frames = 0;
        for (voice, start) in (0..).zip(solos) {
            let left =
                if start.looping { u64::MAX } else { start.playhead.frames_until(start.load.pcm.frames()) };
            frames = frames.max(left.min(max_frames as u64) as usize);
            outbox.push(Command::Voice(voice, Change::Start(start)));
        }
        outbox.flush();
        mixer.render(&mut vec![[0.0; 2]; self.latency()]);
        collect(frames, |out| mixer.render(out))
    }
}

impl Offline {
    /// The next `frames`, as frames × 2 channels. Motion that waits for an update gets one first.
    pub fn render(&mut self, frames: usize) -> Array2<f32> {
        collect(frames, |out| self.render_into(out))
    }

    /// As [`render`](Self::render), into interleaved left and right samples.
    pub fn render_into(&mut self, out: &mut [[f32; 2]]) {
        if self.engine.stage.sounds.any_moved() {
            self.engine.update();
        }
        if self.engine.now() == 0 && !out.is_empty() {
            self.run(&mut vec![[0.0; 2]; self.engine.latency()]);
        }
        self.run(out);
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

    fn run(&mut self, mut out: &mut [[f32; 2]]) {
        // A waiting loop is offered a voice on a fixed grid of output frames, not wherever a call ends.
        let tick = u64::from(self.engine.sample_rate().ramp_frames());
        while !out.is_empty() {
            let past_tick = (self.engine.now() + tick - self.engine.latency() as u64) % tick;
            if past_tick == 0 {
                self.engine.update();
            }
            if self.engine.stage.outbox.has_backlog() {
                self.mixer.render(&mut []);
                self.engine.stage.outbox.flush();
            }
            let until_tick =
                if self.engine.stage.has_waiting() { (tick - past_tick) as usize } else { usize::MAX };
            let (span, rest) = out.split_at_mut(until_tick.min(out.len()));
            self.mixer.render(span);
            out = rest;
        }
    }
}

fn collect(frames: usize, render: impl FnOnce(&mut [[f32; 2]])) -> Array2<f32> {
    let mut out = vec![[0.0; 2]; frames];
    render(&mut out);
    out.into()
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
