//! A place in a clip, and how fast it moves.
//!
//! The arithmetic is on integers, so any way of cutting time into steps arrives at the same place. That lets
//! the engine keep time for a sound that is not mixed, and hand it back to the mixer in phase.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

/// One clip frame, in the units of positions and steps.
pub const ONE: u64 = 1 << 32;

#[derive(Clone, Copy, Debug)]
pub struct Playhead {
    position: u64,
    /// The step per output frame once the ramp is over.
    target: u64,
    /// How much the step shrinks on each frame of the ramp.
    slope: i64,
    ramp_left: u32,
    has_moved: bool,
}

impl Playhead {
    pub fn new(frame: u64, rate: f32) -> Self {
        Self { position: frame * ONE, target: step_of(rate), slope: 0, ramp_left: 0, has_moved: frame > 0 }
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    #[inline]
    pub fn frame(&self) -> usize {
        (self.position / ONE) as usize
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
        self.target == ONE && self.ramp_left == 0 && self.position.is_multiple_of(ONE)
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

    /// `loop_frames` is the length of a clip that loops.
    #[inline]
    pub fn advance(&mut self, frames: u64, loop_frames: Option<usize>) {
        let position = u128::from(self.position) + self.travel(frames);
        self.position = match loop_frames.map(|length| length as u128 * u128::from(ONE)) {
            Some(length) if position >= length => (position % length) as u64,
            _ => position.try_into().unwrap_or(u64::MAX),
        };
        self.ramp_left -= frames.min(self.ramp_left.into()) as u32;
        self.has_moved |= frames > 0;
    }

    /// The output frames that pass before it reaches the clip frame `end`.
    pub fn frames_until(&self, end: usize) -> u64 {
        let distance = (end as u64 * ONE).saturating_sub(self.position);
        let (mut low, mut high) = (0, u64::from(self.ramp_left));
        if let Some(rest) = distance.checked_sub(self.travel(high) as u64) {
            return high + rest.div_ceil(self.target);
        }
        while low < high {
            let middle = low.midpoint(high);
            if self.travel(middle) < distance.into() { low = middle + 1 } else { high = middle }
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
            let (end, mut stepping, mut frames) = (rng.usize(2..3000), leaping, 0);
            let mut summed = stepping.position();
            while stepping.frame() < end {
                summed += stepping.step().0;
                stepping.advance(1, None);
                frames += 1;
            }
            assert_eq!(leaping.frames_until(end), frames);
            leaping.advance(frames, None);
            assert_eq!(leaping.position(), summed);
        }
    }
}
