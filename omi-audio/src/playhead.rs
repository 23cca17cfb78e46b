//! How far a sound has gone from the start of its clip, laps of a loop included, and how fast it moves.
//!
//! The arithmetic is on integers, so any way of cutting time into steps arrives at the same place. That lets
//! the engine keep time for a sound that is not mixed, and hand it back to the mixer in phase.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

/// One clip frame, in the units of positions and steps.
pub const ONE: u64 = 1 << 32;

#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    frame: u64,
    fraction: u32,
    /// The step per output frame once the ramp is over.
    target: u64,
    /// How much the step shrinks on each frame of the ramp.
    slope: i64,
    ramp_left: u32,
    has_moved: bool,
}

impl Playhead {
    pub fn new(frame: u64, rate: f32) -> Self {
        Self { frame, fraction: 0, target: step_of(rate), slope: 0, ramp_left: 0, has_moved: frame > 0 }
    }

    #[inline]
    pub fn fraction(&self) -> u64 {
        self.fraction.into()
    }

    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// At another frame, with its ramp over.
    pub fn moved_to(self, frame: u64) -> Self {
        Self { frame, fraction: 0, ramp_left: 0, has_moved: frame > 0, ..self }
    }

    /// The same place in another lap of a loop.
    pub fn in_lap(self, frame: u64) -> Self {
        Self { frame, ..self }
    }

    /// Whether this is past the sound's very first frame.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    /// The same place, as the first frame of a sound.
    pub fn as_beginning(self) -> Self {
        Self { has_moved: false, ..self }
    }

    pub fn ramp_left(&self) -> usize {
        self.ramp_left as usize
    }

    /// The step from this frame to the next, and how much each later step shrinks while the ramp lasts.
    #[inline]
    pub fn step(&self) -> (u64, i64) {
        let slope = if self.ramp_left > 0 { self.slope } else { 0 };
        (self.target.wrapping_add_signed(slope * i64::from(self.ramp_left)), slope)
    }

    /// The steps at the start and at the end of the present ramp; without one, the step twice.
    pub fn ramp_ends(&self, ramp_frames: u32) -> [u64; 2] {
        [self.target.wrapping_add_signed(self.step().1 * i64::from(ramp_frames)), self.target]
    }

    /// Whether it lands on every frame of the clip in turn, so that nothing needs interpolating.
    #[inline]
    pub fn is_on_frames(&self) -> bool {
        self.target == ONE && self.ramp_left == 0 && self.fraction == 0
    }

    pub fn set_rate(&mut self, rate: f32, ramp_frames: u32) {
        let (step, target) = (self.step().0, step_of(rate));
        if target != self.target {
            self.slope = (step as i64 - target as i64) / i64::from(ramp_frames);
            self.ramp_left = if self.has_moved { ramp_frames } else { 0 };
            self.target = target;
        }
    }

    /// How far it goes in `frames` output frames.
    #[inline]
    pub fn travel(&self, frames: u64) -> u128 {
        let (left, ramped) = (i64::from(self.ramp_left), frames.min(self.ramp_left.into()) as i64);
        let extra = self.slope * (ramped * left - ramped * (ramped - 1) / 2);
        (u128::from(frames) * u128::from(self.target)).wrapping_add_signed(extra.into())
    }

    #[inline]
    pub fn advance(&mut self, frames: u64) {
        self.has_moved |= frames > 0;
        if self.is_on_frames() {
            self.frame = self.frame.saturating_add(frames);
            return;
        }

        let past_frame = u128::from(self.fraction) + self.travel(frames);
        (self.frame, self.fraction) =
            (self.frame.saturating_add((past_frame >> 32) as u64), past_frame as u32);
        self.ramp_left -= frames.min(self.ramp_left.into()) as u32;
    }

    /// The output frames that pass before it reaches the clip frame `end`.
    pub fn frames_until(&self, end: u64) -> u64 {
        let distance =
            (u128::from(end.saturating_sub(self.frame)) << 32).saturating_sub(self.fraction.into());
        let (mut low, mut high) = (0, u64::from(self.ramp_left));
        if let Some(rest) = distance.checked_sub(self.travel(high)) {
            return rest.div_ceil(self.target.into()).try_into().unwrap_or(u64::MAX).saturating_add(high);
        }
        while low < high {
            let middle = low.midpoint(high);
            if self.travel(middle) < distance { low = middle + 1 } else { high = middle }
        }
        low
    }
}

fn step_of(rate: f32) -> u64 {
    (f64::from(rate) * ONE as f64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_leap_lands_where_single_steps_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut leaping = Playhead::new(1, 0.1 + 4.0 * rng.f32());
            leaping.set_rate(0.1 + 4.0 * rng.f32(), 480);
            let (end, mut stepping, mut frames) = (rng.u64(2..3000), leaping, 0);
            let mut summed = ONE;
            while stepping.frame() < end {
                summed += stepping.step().0;
                stepping.advance(1);
                frames += 1;
            }
            assert_eq!(leaping.frames_until(end), frames);
            leaping.advance(frames);
            assert_eq!(leaping.frame() * ONE + leaping.fraction(), summed);
        }
    }
}
