//! Where each output frame of a pitched voice falls in its clip.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

/// The frames that an interpolator works out together.
pub const GROUP: usize = 8;

/// A run of output frames: the first is `position` past a clip frame, and each is `step` past the one before,
/// a step that shrinks by `slope` each time.
#[derive(Clone, Copy)]
pub struct Run {
    pub position: u64,
    pub step: u64,
    pub slope: i64,
}

impl Run {
    /// The next one's clip frame, and how far past that it lies. The integer units are otherwise idle, so this is
    /// cheaper than reading both back from vectors.
    #[inline(always)]
    pub fn next(&mut self) -> (usize, u32) {
        let place = ((self.position >> 32) as usize, self.position as u32);
        self.position = self.position.wrapping_add(self.step);
        self.step = self.step.wrapping_sub(self.slope as u64);
        place
    }
}

/// The same fractions as a [`Run`] gives, a group at a time.
pub struct Fractions<S: Simd> {
    next: u32x8<S>,
    strides: u32x8<S>,
    slowing: u32,
}

impl<S: Simd> Fractions<S> {
    #[inline(always)]
    pub fn new(simd: S, mut run: Run) -> Self {
        let mut firsts = [[0; GROUP]; 2];
        for fraction in firsts.as_flattened_mut() {
            *fraction = run.next().1;
        }
        let (next, later) =
            (u32x8::load_array_ref(simd, &firsts[0]), u32x8::load_array_ref(simd, &firsts[1]));
        Self { next, strides: later - next, slowing: (run.slope as u32).wrapping_mul((GROUP * GROUP) as u32) }
    }

    /// How far each of the next group lies between two of `2 ^ bits` phases, from 0 to 1.
    #[inline(always)]
    pub fn betweens(&mut self, bits: u32) -> f32x8<S> {
        let shares: i32x8<S> = (self.next << bits >> 8).bitcast();
        (self.next, self.strides) = (self.next + self.strides, self.strides - self.slowing);
        shares.to_float::<f32x8<S>>() * (1.0 / (1 << 24) as f32)
    }
}
