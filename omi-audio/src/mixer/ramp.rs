//! A value on its way to a target, in a straight line.

/// The value is measured back from the target, so it lands on it exactly and no error builds up.
#[derive(Clone, Copy)]
pub struct Ramp<const N: usize> {
    pub target: [f32; N],
    /// How far from the target the value is, for each frame that is left.
    pub slope: [f32; N],
    pub left: u32,
}

impl<const N: usize> Ramp<N> {
    pub fn steady(value: [f32; N]) -> Self {
        Self { target: value, slope: [0.0; N], left: 0 }
    }

    /// The value `frames` after the last one that was mixed.
    #[inline]
    pub fn after(&self, frames: usize) -> [f32; N] {
        let left = self.left.saturating_sub(frames as u32) as f32;
        std::array::from_fn(|i| self.target[i] + self.slope[i] * left)
    }

    #[inline]
    pub fn head_for(&mut self, target: [f32; N], frames: u32) {
        let now = self.after(0);
        let slope = std::array::from_fn(|i| (now[i] - target[i]) / frames as f32);
        *self = Self { target, slope, left: frames };
    }

    #[inline]
    pub fn advance(&mut self, frames: usize) {
        self.left = self.left.saturating_sub(frames as u32);
    }

    #[inline]
    pub fn scaled(&self, by: [f32; N]) -> Self {
        let scale = |values: [f32; N]| std::array::from_fn(|i| values[i] * by[i]);
        Self { target: scale(self.target), slope: scale(self.slope), left: self.left }
    }

    #[inline]
    pub fn rests_at(&self, value: [f32; N]) -> bool {
        self.left == 0 && self.target == value
    }
}
