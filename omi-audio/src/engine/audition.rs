//! Rendering some of the sounds on a mixer of their own, to measure them.

use super::Engine;
use crate::fader::Fader;
use crate::limits::RATES;
use crate::link::{Change, Command};
use crate::mixer::Mixer;
use crate::settings::Settings;
use crate::stage::{Material, Sound};
use crate::stream::Streamer;
use ndarray::Array2;
use std::sync::Arc;

/// The frames that are rendered at once, and those that a stream needs for them at the highest rate.
const BLOCK: usize = 512;
const AHEAD: u64 = (BLOCK as u64 + 8) * *RATES.end() as u64;

impl Engine {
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
        let mut render = |frames: usize| {
            let mut out = vec![[0.0; 2]; frames];
            for block in out.chunks_mut(BLOCK) {
                pumps.iter().for_each(|pump| pump.fill(AHEAD));
                mixer.render(block);
            }
            out
        };
        render(self.latency());
        render(frames).into()
    }
}
