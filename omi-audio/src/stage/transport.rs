//! Where a sound is in its clip on any frame, worked out with no word from the mixer.

use super::action::{Action, Holds};
use super::agenda::NEVER;
use crate::clip::Shape;
use crate::limits::RATES;
use crate::playhead::Playhead;

#[derive(Clone)]
pub struct Transport {
    /// Where it was on the frame `since`.
    pub playhead: Playhead,
    pub since: u64,
    pub shape: Shape,
    pub holds: Holds,
    /// The rate as the application set it, and the factors on that: a fixed one, and the doppler shift.
    pub rate: f32,
    pub detune: f32,
    pub shift: f32,
}

impl Transport {
    pub fn pace_for(&self, rate: f32) -> f32 {
        (rate * self.detune * self.shift).clamp(*RATES.start(), *RATES.end())
    }

    pub fn playhead_at(&self, frame: u64) -> Playhead {
        let mut playhead = self.playhead;
        if !self.holds.any() {
            playhead.advance(frame.saturating_sub(self.since));
        }
        playhead
    }

    /// The frame on which it finishes.
    pub fn end(&self) -> u64 {
        if self.holds.any() || self.shape.lap.is_some() || !self.shape.is_known() {
            return NEVER;
        }
        self.since.saturating_add(self.playhead.frames_until(self.shape.end))
    }

    /// Returns the rate with all its factors.
    pub fn set_rate(&mut self, rate: f32, frame: u64, ramp_frames: u32) -> f32 {
        (self.playhead, self.since, self.rate) = (self.playhead_at(frame), frame, rate);
        self.playhead.set_rate(self.pace_for(rate), ramp_frames);
        self.pace_for(rate)
    }

    /// Does an action's part on `frame`. `reshape` gives the clip's shape with and without a loop.
    pub fn obey(
        &mut self,
        action: &Action,
        frame: u64,
        ramp_frames: u32,
        reshape: impl FnOnce(bool) -> Shape,
    ) {
        (self.playhead, self.since) = (self.playhead_at(frame), frame);
        match *action {
            Action::Hold(hold, is_held) => self.holds = self.holds.with(hold, is_held),
            Action::Seek(frame, _) => self.playhead = self.playhead.moved_to(frame),
            Action::Rate(rate) => _ = self.set_rate(rate, frame, ramp_frames),
            Action::Looping(looping, _) => {
                self.playhead = self.playhead.in_lap(self.shape.fold(self.playhead.frame()));
                self.shape = reshape(looping);
            }
            _ => {}
        }
    }
}
