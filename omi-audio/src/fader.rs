//! A sound's own gain, on its way to a target by the engine's clock. Both halves keep one, and neither has to step it.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

use crate::limits::NEGLIGIBLE;

#[derive(Clone, Copy, Debug)]
pub struct Fader {
    pub target: f32,
    /// How far from the target it is, for each frame that is left.
    slope: f32,
    /// The first frame after the fade.
    pub end: u64,
}

impl Fader {
    pub fn steady(gain: f32) -> Self {
        Self { target: if gain < NEGLIGIBLE { 0.0 } else { gain }, slope: 0.0, end: 0 }
    }

    /// The gain of the frame before `frame`.
    #[inline]
    pub fn before(&self, frame: u64) -> f32 {
        self.target + self.slope * self.end.saturating_sub(frame) as f32
    }

    /// Scales the samples of the frames from `first` on.
    #[inline(always)]
    pub fn apply(&self, first: u64, samples: &mut [f32]) {
        if self.end <= first {
            return samples.iter_mut().for_each(|sample| *sample *= self.target);
        }
        let left = (self.end - first) as f32;
        for (done, sample) in samples.iter_mut().enumerate() {
            *sample *= self.target + self.slope * (left - (done as i32 + 1) as f32).max(0.0);
        }
    }

    pub fn head_for(&mut self, gain: f32, now: u64, frames: u64) {
        let (from, target) = (self.before(now), Self::steady(gain).target);
        let has_way_to_go = frames > 0 && from != target;
        *self = Self::steady(target);
        if has_way_to_go {
            (self.slope, self.end) = ((from - target) / frames as f32, now.saturating_add(frames));
        }
    }

    /// Puts off what is left of a fade at `now`.
    pub fn postpone(&mut self, now: u64, frames: u64) {
        if self.end > now {
            self.end = self.end.saturating_add(frames);
        }
    }
}
