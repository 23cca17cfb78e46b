//! The engine's clock, the game's, which stands still in a pause, and the beat, which follows the game's.

use super::agenda::{Moment, PARKED};
use crate::sample_rate::SampleRate;

/// A stretch of one tempo.
#[derive(Clone, Copy)]
struct Stretch {
    /// Of the game's clock.
    from: u64,
    beat: f64,
    beats_per_minute: f64,
    /// Whether it begins a new count, to which the beats that are scheduled from now on belong.
    is_new_count: bool,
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
        let tempo = vec![Stretch { from: 0, beat: 0.0, beats_per_minute: 120.0, is_new_count: true }];
        Self { rate, now: 0, steady_seconds: 0.0, paused_at: None, paused_for: (0, 0.0), tempo }
    }

    pub fn paused_at(&self) -> Option<u64> {
        self.paused_at.map(|(frame, _)| frame)
    }

    /// A later moment, as an agenda that goes on through a pause must hold it.
    pub fn parked(&self, moment: Moment) -> Moment {
        let frame =
            if moment.is_in_game { moment.frame - self.now + self.parked_now() } else { moment.frame };
        Moment { frame, ..moment }
    }

    /// The present, as such an agenda has it for what a pause holds.
    pub fn parked_now(&self) -> u64 {
        self.paused_at().map_or(self.now, |began| began + PARKED)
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
        let Stretch { from, beat, beats_per_minute, .. } =
            *self.tempo.iter().rfind(|stretch| stretch.from <= game_frame).unwrap_or(&self.tempo[0]);
        (beat + self.rate.seconds(game_frame - from) * beats_per_minute / 60.0, beats_per_minute)
    }

    /// From a moment on, and in place of all that was to follow, sets the beat or the tempo.
    pub fn set_tempo(&mut self, moment: Moment, beat: Option<f64>, beats_per_minute: Option<f64>) {
        let present = self.game_frame(self.now);
        let from = present.saturating_add(moment.frame - self.now);
        let is_new_count = beat.is_some() && moment.beat.is_none()
            || self.tempo.iter().any(|stretch| stretch.from == from && stretch.is_new_count);
        let as_it_was = self.beat_at(from);
        self.tempo.retain(|stretch| stretch.from < from);
        let (beat, beats_per_minute) = (beat.unwrap_or(as_it_was.0), beats_per_minute.unwrap_or(as_it_was.1));
        self.tempo.push(Stretch { from, beat, beats_per_minute, is_new_count });
        self.tempo.drain(..self.tempo.partition_point(|stretch| stretch.from <= present).saturating_sub(1));
    }

    /// How far ahead a beat next comes, if no pause is between; negative if it has passed for good. One that a change
    /// of beat leaps over comes with that leap.
    pub fn frames_to_beat(&self, beat: f64) -> i64 {
        let present = self.game_frame(self.now) as f64;
        let frame_in = |stretch: &Stretch| {
            (stretch.from as f64
                + (beat - stretch.beat) * 60.0 / stretch.beats_per_minute * f64::from(self.rate.hz()))
            .round()
        };
        let comes_in = |(index, stretch): (usize, &Stretch)| {
            let (frame, next) = (frame_in(stretch), self.tempo.get(index + 1));
            match next.map(|next| (next.from as f64, next.beat)) {
                _ if frame < present.max(stretch.from as f64) => None,
                Some((end, next_beat)) if frame > end => (next_beat > beat).then_some(end),
                _ => Some(frame),
            }
        };
        let first = self.tempo.iter().rposition(|stretch| stretch.is_new_count).unwrap_or(0);
        let passed_in =
            self.tempo[first..].iter().rfind(|stretch| stretch.beat <= beat).unwrap_or(&self.tempo[first]);
        (self.tempo.iter().enumerate().skip(first).find_map(comes_in).unwrap_or(frame_in(passed_in))
            - present) as i64
    }
}
