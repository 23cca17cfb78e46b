//! A voice's low-pass filter: two equal real poles, each set by the frames that it delays the bass. At 0 it passes
//! everything unchanged, so it can come and go with no click.

use super::ramp::Ramp;
use fearless_simd::{f32x4, prelude::*};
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

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, channel: usize, samples: &mut [f32]) {
        if self.is_open() {
            return;
        }
        let mul_add = |a: f32, b: f32, c: f32| f32x4::splat(simd, a).mul_add(b, c)[0];
        let [mut first, mut second] = self.states[channel].get().unwrap_or([samples[0]; 2]);
        for (frame, sample) in samples.iter_mut().enumerate() {
            let share = 1.0 / (1.0 + self.lag.after(frame + 1)[0]);
            first = mul_add(1.0 - share, first, share * *sample + FLOOR);
            second = mul_add(1.0 - share, second, share * first);
            *sample = second;
        }
        self.states[channel].set(Some([first, second]));
    }
}
