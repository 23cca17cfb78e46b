//! From the harmonics of the whole mix to two ears: one pair of short filters each, however many voices there are.

use super::ramp::Ramp;
use crate::block::{Delay, Plane, WIDEST};
use crate::link::Head;
use fearless_simd::{f32x16, prelude::*};

/// Enough sums side by side that none waits for its last product.
const VECTORS: usize = 2;

pub struct Binaural {
    head: Box<Head>,
    /// The one before it, and how much of that is still heard.
    old: Option<Box<Head>>,
    old_share: Ramp<1>,
    /// The frames until what it has been fed has all come out.
    ringing: usize,
}

impl Binaural {
    pub fn new(head: Box<Head>) -> Self {
        Self { head, old: None, old_share: Ramp::steady([0.0]), ringing: 0 }
    }

    /// Cross-fades to another, and returns one that is no longer needed.
    pub fn change(&mut self, mut head: Box<Head>, frames: u32) -> Option<Box<Head>> {
        head.inputs.iter_mut().zip(&self.head.inputs).for_each(|(new, old)| new.inherit(old));
        self.old_share = Ramp::steady([f32::from(self.ringing > 0)]);
        self.old_share.head_for([0.0], frames);
        self.old.replace(std::mem::replace(&mut self.head, head))
    }

    pub fn is_ringing(&self) -> bool {
        self.ringing > 0
    }

    /// Adds to the first two planes what the ears hear of the others.
    #[inline(always)]
    pub fn process<S: Simd>(&mut self, simd: S, planes: &mut [Plane], is_fed: bool, frames: usize) {
        let Some((ears, harmonics)) = planes.split_first_chunk_mut::<2>() else { return };
        let Head { taps, inputs } = &mut *self.head;
        let longest =
            taps.len() / inputs.len() + self.old.as_ref().map_or(0, |old| old.taps.len() / inputs.len());
        self.ringing = if is_fed { longest } else { self.ringing.saturating_sub(frames) };
        inputs.iter_mut().zip(harmonics).for_each(|(input, plane)| _ = input.push(&plane.0[..frames]));
        for first in (0..frames).step_by(VECTORS * WIDEST) {
            let mut heard = convolve(simd, taps, inputs, first);
            if let Some(old) = self.old.as_ref().filter(|_| self.old_share.left > 0) {
                for (new, old) in heard.iter_mut().zip(convolve(simd, &old.taps, inputs, first)) {
                    for (frame, (new, old)) in (first + 1..).zip(new.iter_mut().zip(old)) {
                        *new += (old - *new) * self.old_share.after(frame)[0];
                    }
                }
            }
            for (ear, heard) in ears.iter_mut().zip(heard) {
                ear.0[first..].iter_mut().zip(heard).for_each(|(sum, sample)| *sum += sample);
            }
        }
        self.old_share.advance(frames);
    }
}

#[inline(always)]
fn convolve<S: Simd>(
    simd: S,
    taps: &[[f32; 2]],
    inputs: &[Delay],
    first: usize,
) -> [[f32; VECTORS * WIDEST]; 2] {
    let (mut sums, length) = ([[f32x16::splat(simd, 0.0); VECTORS]; 2], taps.len() / inputs.len());
    for (taps, input) in taps.chunks_exact(length).zip(inputs) {
        let samples = &input.padded()[first + Head::LONGEST - length..];
        for (tap, window) in taps.iter().rev().zip(samples.array_windows::<{ VECTORS * WIDEST }>()) {
            for (vector, samples) in window.as_chunks::<WIDEST>().0.iter().enumerate() {
                let samples = f32x16::load_array_ref(simd, samples);
                sums[0][vector] = samples.mul_add(tap[0], sums[0][vector]);
                sums[1][vector] = samples.mul_add(tap[1], sums[1][vector]);
            }
        }
    }
    let mut heard = [[0.0; VECTORS * WIDEST]; 2];
    for (sum, heard) in sums.as_flattened().iter().zip(heard.as_flattened_mut().as_chunks_mut().0) {
        sum.store_array(heard);
    }
    heard
}
