//! The inner loop: samples × ramped gains, added to the sum.

use super::ramp::Ramp;
use crate::block::{Stereo, WIDEST};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

/// One channel of one voice.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// At least the block's frames, rounded up to [`WIDEST`].
    pub samples: &'a [f32],
    pub gains: Ramp<2>,
}

/// Adds `N` inputs in one pass, because loading and storing the sum costs as much as an input does.
/// Each is added in turn, so the result does not depend on how inputs are grouped.
///
/// `upcoming` are the samples of the next call. Waiting for memory is most of the cost of a large mix, so
/// they are asked for now.
#[simd]
pub fn accumulate<S: Simd, const N: usize>(
    simd: S,
    inputs: &[Input<'_>; N],
    upcoming: &[*const f32; N],
    sum: &mut Stereo,
    frames: usize,
) {
    if inputs.iter().all(|input| input.gains.left == inputs[0].gains.left) {
        add::<S, N, true>(simd, inputs, upcoming, sum, frames);
    } else {
        add::<S, N, false>(simd, inputs, upcoming, sum, frames);
    }
}

/// Ramps that began with one update are `IN_STEP`, which spares registers and a third of the work.
#[inline(always)]
fn add<S: Simd, const N: usize, const IN_STEP: bool>(
    simd: S,
    inputs: &[Input<'_>; N],
    upcoming: &[*const f32; N],
    sum: &mut Stereo,
    frames: usize,
) {
    let vectors = frames.div_ceil(WIDEST);
    let [left, right] = sum.each_mut().map(|plane| &mut plane.0.as_chunks_mut::<WIDEST>().0[..vectors]);
    let mut samples: [&[[f32; WIDEST]]; N] = [&[]; N];
    for (samples, input) in samples.iter_mut().zip(inputs) {
        *samples = &input.samples.as_chunks().0[..vectors];
    }
    let mut elapsed = f32x16::from_fn(simd, |lane| lane as f32 + 1.0);
    for at in 0..vectors {
        let mut sums = [f32x16::load_array_ref(simd, &left[at]), f32x16::load_array_ref(simd, &right[at])];
        for voice in 0..N {
            prefetch(upcoming[voice].wrapping_add(at * WIDEST));
            let Ramp { target, slope, .. } = inputs[voice].gains;
            let left = inputs[if IN_STEP { 0 } else { voice }].gains.left;
            let to_go = (f32x16::splat(simd, left as f32) - elapsed).max(0.0);
            let sample = f32x16::load_array_ref(simd, &samples[voice][at]);
            sums[0] = sample.mul_add(to_go.mul_add(slope[0], target[0]), sums[0]);
            sums[1] = sample.mul_add(to_go.mul_add(slope[1], target[1]), sums[1]);
        }
        sums[0].store_array(&mut left[at]);
        sums[1].store_array(&mut right[at]);
        elapsed += WIDEST as f32;
    }
}

#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "measured in docs/performance.md"))]
fn prefetch(address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, which faults on no address, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}
