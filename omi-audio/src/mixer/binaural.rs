//! From the harmonics of the whole mix to two ears: one pair of short filters each, however many voices there are.

use super::ramp::Ramp;
use crate::block::{Delay, Plane, WIDEST};
use crate::link::Head;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

/// Enough sums side by side that none waits for its last product.
const PIECE: usize = 2 * WIDEST;

pub struct Binaural {
    head: Box<Head>,
    /// The one before it, and how much of that is still heard.
    old: Option<Box<Head>>,
    old_share: Ramp<1>,
    /// One that came during that fade, and waits for its end; or one that is over, and waits to be freed.
    spare: Option<Box<Head>>,
    /// The frames of the spare's fade, if it has one to come.
    next_fade: Option<u32>,
    /// The frames until what it has been fed has all come out.
    ringing: usize,
}

impl Binaural {
    pub fn new(head: Box<Head>) -> Self {
        Self { head, old: None, old_share: Ramp::steady([0.0]), spare: None, next_fade: None, ringing: 0 }
    }

    /// Cross-fades to another, and returns one that is no longer needed.
    pub fn change(&mut self, head: Box<Head>, frames: u32) -> Option<Box<Head>> {
        self.next_fade = (self.is_ringing() && self.old_share.left > 0).then_some(frames);
        if self.next_fade.is_some() { self.spare.replace(head) } else { self.fade_to(head, frames) }
    }

    fn fade_to(&mut self, mut head: Box<Head>, frames: u32) -> Option<Box<Head>> {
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
        for first in (0..frames).step_by(PIECE) {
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
        if let Some(frames) = self.next_fade.take_if(|_| self.old_share.left == 0) {
            self.spare = self.spare.take().and_then(|head| self.fade_to(head, frames));
        }
    }
}

/// For each ear, the frames from `first` on.
#[simd]
fn convolve<S: Simd>(simd: S, taps: &[[f32; 2]], inputs: &[Delay], first: usize) -> [[f32; PIECE]; 2] {
    let ([mut left, mut right], length) = ([[f32x16::splat(simd, 0.0); 2]; 2], taps.len() / inputs.len());
    for (taps, input) in taps.chunks_exact(length).zip(inputs) {
        let samples = &input.padded()[first + Head::LONGEST - length..];
        for (&[to_left, to_right], window) in taps.iter().rev().zip(samples.array_windows::<PIECE>()) {
            let (early, late) =
                (f32x16::from_slice(simd, &window[..WIDEST]), f32x16::from_slice(simd, &window[WIDEST..]));
            left = [early.mul_add(to_left, left[0]), late.mul_add(to_left, left[1])];
            right = [early.mul_add(to_right, right[0]), late.mul_add(to_right, right[1])];
        }
    }
    let mut heard = [[0.0; PIECE]; 2];
    left[0].store_slice(&mut heard[0][..WIDEST]);
    left[1].store_slice(&mut heard[0][WIDEST..]);
    right[0].store_slice(&mut heard[1][..WIDEST]);
    right[1].store_slice(&mut heard[1][WIDEST..]);
    heard
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output_mode::{HARMONICS, MOST_PLANES};
    use fearless_simd::{Level, dispatch};

    #[test]
    fn a_head_that_comes_during_a_fade_waits_for_its_end() {
        let head = |gain| Head::new(vec![[gain; 2]; HARMONICS]);
        let (mut binaural, mut heard) = (Binaural::new(head(0.0)), Vec::new());
        for block in 0..12 {
            let mut planes: [Plane; MOST_PLANES] = Default::default();
            planes[2].0.fill(1.0);
            dispatch!(Level::new(), simd => binaural.process(simd, &mut planes, true, 32));
            heard.extend(&planes[0].0[..32]);
            if let Some(&gain) = [1.0, 5.0, -1.0].get(block) {
                binaural.change(head(gain), 100);
            }
        }
        assert!(heard.array_windows().all(|[last, next]: &[f32; 2]| (next - last).abs() < 0.021));
        assert_eq!(heard.last(), Some(&-1.0));
    }
}
