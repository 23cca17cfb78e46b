//! The underwater sound: a blend towards two cascaded moving averages.

use super::ramp::Ramp;
use crate::block::{Delay, Plane};
use crate::sample_rate::SampleRate;
use std::f64::consts::PI;

const CORNER_HZ: f64 = 450.0;

pub struct Muffle {
    pub amount: Ramp<1>,
    /// The frames in each average.
    length: usize,
    inputs: Vec<Delay>,
}

impl Muffle {
    pub fn new(rate: SampleRate, channels: usize) -> Self {
        let length = (f64::from(rate.hz()) / (CORNER_HZ * PI)).round() as usize;
        Self { amount: Ramp::steady([0.0]), length, inputs: vec![Delay::new(2 * length - 2); channels] }
    }

    /// The averages' delay. The dry side has it too, always, or a blend would have a notch.
    pub fn latency(&self) -> usize {
        self.length - 1
    }

    pub fn process(&mut self, block: &mut [Plane], frames: usize) {
        let (length, latency) = (self.length, self.latency());
        for (plane, delay) in block.iter_mut().zip(&mut self.inputs) {
            let out = &mut plane.0[..frames];
            let input = delay.push(out);
            out.copy_from_slice(&input[latency..][..frames]);
            if self.amount.rests_at([0.0]) {
                continue;
            }
            // The running sums start afresh in each block, so that no error outlives one.
            let back =
                |at: usize, frames: usize| at.checked_sub(frames).map_or(0.0, |at| f64::from(input[at]));
            let (mut slope, mut sum, scale) = (0.0, 0.0, 1.0 / (length * length) as f64);
            for at in 0..input.len() {
                slope += back(at, 0) - 2.0 * back(at, length) + back(at, 2 * length);
                sum += slope;
                if let Some(frame) = at.checked_sub(2 * latency) {
                    out[frame] += ((sum * scale) as f32 - out[frame]) * self.amount.after(frame + 1)[0];
                }
            }
        }
        self.amount.advance(frames);
    }
}
