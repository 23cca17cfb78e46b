//! Reading a clip between its frames, with a Kaiser-windowed sinc.
//!
//! Above rate 1 the filter must also remove what would alias, so each eighth of an octave of rate has a
//! lower cutoff. Up to rate 2 sixteen taps do; each octave beyond doubles them.

use super::block::{BLOCK, WIDEST};
use crate::limits::RATES;
use crate::playhead::ONE;
use fearless_simd::{f32x4, f32x16, prelude::*};
use fearless_simd_macros::simd;
use std::f64::consts::PI;
use std::sync::LazyLock;

const BANDS_PER_OCTAVE: usize = 8;
const OCTAVES: usize = (*RATES.end() as usize).ilog2() as usize;
/// The share of the output's bandwidth at which the response is 6 dB down.
const CUTOFF: f64 = 0.92;
const KAISER_BETA: f64 = 7.4;
/// Rows of a 16-tap table, as a power of two. A longer filter is smoother, and needs fewer.
const PHASE_BITS: u32 = 6;

pub const MOST_TAPS: usize = WIDEST << (OCTAVES - 1);
/// The most clip frames that one block can read.
pub const LONGEST_WINDOW: usize = (BLOCK << OCTAVES) + MOST_TAPS + WIDEST;

/// Sixteen taps at one phase, and their change up to the next phase.
#[repr(align(64))]
struct Row {
    taps: [f32; WIDEST],
    deltas: [f32; WIDEST],
}

pub struct Filter {
    /// The fastest step that it serves.
    top_step: u64,
    /// There are `WIDEST << doublings` taps.
    doublings: u32,
    rows: Vec<Row>,
}

pub struct Filters(Vec<Filter>);

impl Filters {
    /// Built on first use, so call it before the audio thread does.
    pub fn shared() -> &'static Self {
        static FILTERS: LazyLock<Filters> = LazyLock::new(|| {
            let bands = 0..=OCTAVES * BANDS_PER_OCTAVE;
            Filters(bands.map(|band| Filter::new((band as f64 / BANDS_PER_OCTAVE as f64).exp2())).collect())
        });
        &FILTERS
    }

    #[inline]
    pub fn for_step(&self, step: u64) -> &Filter {
        &self.0[self.0.partition_point(|filter| filter.top_step < step).min(self.0.len() - 1)]
    }
}

impl Filter {
    fn new(top_rate: f64) -> Self {
        let doublings = (top_rate.log2().ceil() as u32).saturating_sub(1);
        let (taps, phases) = (WIDEST << doublings, 1 << (PHASE_BITS - doublings));
        let responses: Vec<Vec<f32>> = (0..=phases)
            .map(|phase| response(taps, CUTOFF / top_rate, f64::from(phase) / f64::from(phases)))
            .collect();
        let rows = responses.windows(2).flat_map(|pair| {
            let chunks = pair[0].as_chunks::<WIDEST>().0.iter().zip(pair[1].as_chunks::<WIDEST>().0);
            chunks.map(|(&taps, next)| Row { taps, deltas: std::array::from_fn(|tap| next[tap] - taps[tap]) })
        });
        Self { top_step: (top_rate * ONE as f64) as u64, doublings, rows: rows.collect() }
    }

    pub fn taps(&self) -> usize {
        WIDEST << self.doublings
    }

    /// How many of the taps lie before the frame that the playhead is on.
    pub fn taps_before(&self) -> usize {
        self.taps() / 2 - 1
    }
}

/// The taps for a point `fraction` past a frame, scaled to pass a constant unchanged.
fn response(taps: usize, cutoff: f64, fraction: f64) -> Vec<f32> {
    let half = (taps / 2) as f64;
    let weight = |tap: usize| {
        let offset = tap as f64 - (half - 1.0) - fraction;
        let angle = PI * cutoff * offset;
        let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
        sinc * bessel_i0(KAISER_BETA * (1.0 - (offset / half).powi(2)).max(0.0).sqrt())
    };
    let weights: Vec<f64> = (0..taps).map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| (weight / total) as f32).collect()
}

fn bessel_i0(x: f64) -> f64 {
    (1..20).rev().fold(1.0, |rest, k| 1.0 + rest * x * x * (0.25 / f64::from(k * k)))
}

/// A run of output frames: the first is `fraction` past a clip frame, and each is `step` past the one before,
/// a step that shrinks by `slope` each time.
#[derive(Clone, Copy)]
pub struct Run {
    pub fraction: u64,
    pub step: u64,
    pub slope: i64,
}

/// Fills `out`, of at most a block. `window` begins with the first frame's first tap.
#[simd]
pub fn interpolate<S: Simd>(simd: S, filter: &Filter, window: &[f32], run: Run, out: &mut [f32]) {
    match filter.doublings {
        0 => convolve::<S, 1>(simd, filter, window, run, out),
        1 => convolve::<S, 2>(simd, filter, window, run, out),
        2 => convolve::<S, 4>(simd, filter, window, run, out),
        _ => convolve::<S, 8>(simd, filter, window, run, out),
    }
}

#[inline(always)]
fn convolve<S: Simd, const VECTORS: usize>(
    simd: S,
    filter: &Filter,
    window: &[f32],
    run: Run,
    out: &mut [f32],
) {
    let phase_bits = PHASE_BITS - VECTORS.ilog2();
    let phases = &filter.rows.as_chunks::<VECTORS>().0[..1 << phase_bits];
    let Run { fraction: mut position, mut step, slope } = run;
    // Summing across a vector is slow, so each frame stops at four lanes and sixteen finish together.
    let mut partial = [[0.0; 4]; WIDEST];
    for out in out.chunks_mut(WIDEST) {
        for partial in &mut partial[..out.len()] {
            let (frame, fraction) = ((position / ONE) as usize, position as u32);
            let samples = window[frame..frame + VECTORS * WIDEST].as_chunks::<WIDEST>().0;
            let between = f32x16::splat(simd, (fraction << phase_bits) as f32 / ONE as f32);
            let mut sum = f32x16::splat(simd, -0.0);
            for (row, samples) in phases[(fraction >> (32 - phase_bits)) as usize].iter().zip(samples) {
                let (taps, deltas) =
                    (f32x16::load_array_ref(simd, &row.taps), f32x16::load_array_ref(simd, &row.deltas));
                sum = deltas.mul_add(between, taps).mul_add(f32x16::load_array_ref(simd, samples), sum);
            }
            let (low, high) = sum.split();
            let (low, high) = (low + high).split();
            f32x4::store_array(low + high, partial);
            position += step;
            step = step.wrapping_add_signed(-slope);
        }
        let quarter = |index: usize| f32x16::from_slice(simd, partial[4 * index..][..4].as_flattened());
        let sums = add_pairs(add_pairs(quarter(0), quarter(1)), add_pairs(quarter(2), quarter(3)));
        match out.as_mut_array() {
            Some(out) => sums.store_array(out),
            None => out.copy_from_slice(&sums.as_slice()[..out.len()]),
        }
    }
}

#[inline(always)]
fn add_pairs<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (even, odd) = first.deinterleave(second);
    even + odd
}
