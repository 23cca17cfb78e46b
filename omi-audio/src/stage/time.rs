//! The engine's clock, the game's, which stands still in a pause, and the beat, which follows the game's.

use crate::sample_rate::SampleRate;

/// A stretch of one tempo.
#[derive(Clone, Copy)]
struct Stretch {
    /// Of the game's clock.
    from: u64,
    beat: f64,
    beats_per_minute: f64,
}

pub struct Time {
    pub rate: SampleRate,
    /// The frame on which what is done now takes effect.
    pub now: u64,
    /// The same in seconds, with a device's steps smoothed out.
    pub steady_seconds: f64,
    /// Those two, when the present pause began.
    paused_at: Option<(u64, f64)>,
    /// What the pauses before that come to.
    paused_for: (u64, f64),
    /// In order, and never empty.
    tempo: Vec<Stretch>,
}

impl Time {
    pub fn new(rate: SampleRate) -> Self {
        let tempo = vec![Stretch { from: 0, beat: 0.0, beats_per_minute: 120.0 }];
        Self { rate, now: 0, steady_seconds: 0.0, paused_at: None, paused_for: (0, 0.0), tempo }
    }

    pub fn paused_at(&self) -> Option<u64> {
        self.paused_at.map(|(frame, _)| frame)
    }

    pub fn pause(&mut self) {
        self.paused_at = Some((self.now, self.steady_seconds));
    }

    pub fn resume(&mut self) {
        if let Some((frame, seconds)) = self.paused_at.take() {
            self.paused_for =
                (self.paused_for.0 + self.now - frame, self.paused_for.1 + self.steady_seconds - seconds);
        }
    }

    pub fn game_seconds(&self, steady_seconds: f64) -> f64 {
        self.paused_at.map_or(steady_seconds, |(_, seconds)| seconds) - self.paused_for.1
    }

    fn game_frame(&self, frame: u64) -> u64 {
        self.paused_at().unwrap_or(frame) - self.paused_for.0
    }

    /// The beat and the beats a minute, on a frame of the engine's clock that is not before the last call.
    pub fn beat(&self, frame: u64) -> (f64, f64) {
        self.beat_at(self.game_frame(frame))
    }

    fn beat_at(&self, game_frame: u64) -> (f64, f64) {
        let Stretch { from, beat, beats_per_minute } =
            *self.tempo.iter().rfind(|stretch| stretch.from <= game_frame).unwrap_or(&self.tempo[0]);
        (beat + self.rate.seconds(game_frame - from) * beats_per_minute / 60.0, beats_per_minute)
    }

    /// From `delay` frames after now, and in place of all that was to follow, sets the beat or the tempo.
    pub fn set_tempo(&mut self, delay: u64, beat: Option<f64>, beats_per_minute: Option<f64>) {
        let present = self.game_frame(self.now);
        let from = present.saturating_add(delay);
        let as_it_was = self.beat_at(from);
        self.tempo.retain(|stretch| stretch.from < from);
        let (beat, beats_per_minute) = (beat.unwrap_or(as_it_was.0), beats_per_minute.unwrap_or(as_it_was.1));
        self.tempo.push(Stretch { from, beat, beats_per_minute });
        self.tempo.drain(..self.tempo.partition_point(|stretch| stretch.from <= present).saturating_sub(1));
    }

    /// How far ahead a beat is, if no pause comes between; negative if it has passed.
    pub fn frames_to_beat(&self, beat: f64) -> i64 {
        let stretch = self.tempo.iter().rfind(|stretch| stretch.beat <= beat).unwrap_or(&self.tempo[0]);
        let frames = (beat - stretch.beat) * 60.0 / stretch.beats_per_minute * f64::from(self.rate.hz());
        (stretch.from as f64 - self.game_frame(self.now) as f64 + frames).round() as i64
    }
}
