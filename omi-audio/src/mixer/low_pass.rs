//! A voice's low-pass filter: two equal real poles, each set by the frames that it delays the bass. At 0 it passes
//! everything unchanged, so it can come and go with no click.

use super::ramp::Ramp;
use crate::block::Plane;
use crate::lanes::{LANES, Wide, splat};
use crate::limits::NEGLIGIBLE;
use fearless_simd::prelude::*;
use std::cell::Cell;

/// Keeps the state from decaying into denormals. It is at −400 dB.
const FLOOR: f32 = 1e-20;

pub struct LowPass {
    pub lag: Ramp<1>,
    /// For each channel; `None` when it has just come on, and must begin from the signal. A cell, because a voice is
    /// shared while its channels are read.
    states: [Cell<Option<[f32; 2]>>; 2],
}

impl LowPass {
    pub fn new(lag: f32) -> Self {
        Self { lag: Ramp::steady([lag]), states: [const { Cell::new(Some([0.0; 2])) }; 2] }
    }

    pub fn head_for(&mut self, lag: f32, frames: u32) {
        if self.is_open() {
            self.states = Default::default();
        }
        self.lag.head_for([lag], frames);
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.lag.rests_at([0.0])
    }

    pub fn is_quiet(&self) -> bool {
        self.is_open() || self.states.iter().filter_map(Cell::get).flatten().all(|state| state.abs() < 1e-9)
    }

    /// What it leaves past `frames` means nothing.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, channel: usize, frames: usize, plane: &mut Plane) {
        if self.is_open() {
            return;
        }
        let Ramp { target: [target], slope: [slope], left } = self.lag;
        let [first, second] = self.states[channel].get().unwrap_or([plane.0[0]; 2]);
        let mut poles = [splat(simd, first), splat(simd, second)];
        let mut to_go = Wide::from_fn(simd, |lane| left as f32 - 1.0 - lane as f32);
        for samples in &mut plane.0.as_chunks_mut().0[..frames.div_ceil(LANES)] {
            let share = splat(simd, 1.0) / to_go.max(0.0).mul_add(slope, 1.0 + target);
            let decay = Decay::new(-share + 1.0);
            poles[0] = decay.follow(share.mul_add(Wide::load_array_ref(simd, samples), FLOOR), poles[0]);
            poles[1] = decay.follow(share * poles[0], poles[1]);
            poles[1].store_array(samples);
            to_go -= LANES as f32;
        }
        let last = (frames - 1) % LANES;
        self.states[channel].set(Some([poles[0][last], poles[1][last]]));
    }
}

/// How much of what a pole held 1, 2, 4, 8 and 16 frames before is left on each frame of a vector, counting from no
/// further back than the vector's start. With these a pole takes four steps for sixteen frames, and not sixteen.
struct Decay<S: Simd>([Wide<S>; 5]);

impl<S: Simd> Decay<S> {
    #[inline(always)]
    fn new(one: Wide<S>) -> Self {
        let two = longer::<S, 15>(one);
        let four = longer::<S, 14>(two);
        let eight = longer::<S, 12>(four);
        Self([one, two, four, eight, longer::<S, 8>(eight)])
    }

    /// A pole's output, from what is added to it on each frame, and its output for the vector before.
    #[inline(always)]
    fn follow(&self, mut sums: Wide<S>, before: Wide<S>) -> Wide<S> {
        let silence = splat(sums.simd, 0.0);
        sums = silence.slide::<15>(sums).mul_add(self.0[0], sums);
        sums = silence.slide::<14>(sums).mul_add(self.0[1], sums);
        sums = silence.slide::<12>(sums).mul_add(self.0[2], sums);
        sums = silence.slide::<8>(sums).mul_add(self.0[3], sums);
        self.0[4].mul_add(before[LANES - 1], sums)
    }
}

/// The decay over twice as many frames, from that over `LANES − SLIDE`. What could make a denormal is nothing.
#[inline(always)]
fn longer<S: Simd, const SLIDE: usize>(decay: Wide<S>) -> Wide<S> {
    let product = splat(decay.simd, 1.0).slide::<SLIDE>(decay) * decay;
    product.simd_gt(NEGLIGIBLE).select(product, splat(decay.simd, 0.0))
}
