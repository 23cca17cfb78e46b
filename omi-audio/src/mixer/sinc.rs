//! Reading a clip between its frames, with a Kaiser-windowed sinc.
//!
//! Above rate 1 the filter must also remove what would alias, so each eighth of an octave of rate has a
//! lower cutoff. Up to rate 2 sixteen taps do; each octave beyond doubles them.

use super::run::{Fractions, GROUP, Run};
use crate::block::{BLOCK, Plane, WIDEST};
use crate::kaiser::response;
use crate::limits::RATES;
use crate::playhead::ONE;
use fearless_simd::{f32x8, f32x16, mask32x8, prelude::*};
use fearless_simd_macros::simd;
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
            .map(|phase| response(taps, CUTOFF / top_rate, KAISER_BETA, f64::from(phase) / f64::from(phases)))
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
}

/// Fills `out`, of at most a block. `window` begins with the first frame's first tap. What is worked out past its end
/// means nothing.
#[simd]
pub fn interpolate<S: Simd>(
    simd: S,
    filter: &Filter,
    window: &[f32],
    run: Run,
    betweens: &mut Plane,
    out: &mut [[f32; GROUP]],
) {
    let (mut fractions, betweens) =
        (Fractions::new(simd, run), &mut betweens.0.as_chunks_mut().0[..out.len()]);
    for betweens in &mut *betweens {
        fractions.betweens(PHASE_BITS - filter.doublings).store_array(betweens);
    }
    match filter.doublings {
        // The constant takes the ramp out of the usual loop.
        0 if run.slope == 0 => convolve::<S, 1>(simd, filter, window, Run { slope: 0, ..run }, betweens, out),
        0 => convolve::<S, 1>(simd, filter, window, run, betweens, out),
        1 => convolve::<S, 2>(simd, filter, window, run, betweens, out),
        2 => convolve::<S, 4>(simd, filter, window, run, betweens, out),
        _ => convolve::<S, 8>(simd, filter, window, run, betweens, out),
    }
}

#[inline(always)]
fn convolve<S: Simd, const VECTORS: usize>(
    simd: S,
    filter: &Filter,
    window: &[f32],
    mut run: Run,
    betweens: &[[f32; GROUP]],
    out: &mut [[f32; GROUP]],
) {
    let phase_bits = PHASE_BITS - VECTORS.ilog2();
    let phases = &filter.rows.as_chunks::<VECTORS>().0[..1 << phase_bits];
    let Some(last) = window.len().checked_sub(VECTORS * WIDEST) else { return };
    for (out, betweens) in out.iter_mut().zip(betweens) {
        let mut sums = [f32x8::splat(simd, -0.0); GROUP];
        for (sum, &between) in sums.iter_mut().zip(betweens) {
            let (frame, fraction) = run.next();
            let samples = window[frame.min(last)..][..VECTORS * WIDEST].as_chunks().0;
            for (row, samples) in phases[(fraction >> (32 - phase_bits)) as usize].iter().zip(samples) {
                let deltas = f32x16::load_array_ref(simd, &row.deltas);
                let (early, late) = deltas.mul_add(between, f32x16::load_array_ref(simd, &row.taps)).split();
                let samples = f32x16::load_array_ref(simd, samples).split();
                *sum = late.mul_add(samples.1, early.mul_add(samples.0, *sum));
            }
        }
        totals(sums).store_array(out);
    }
}

/// The sum of each vector's lanes. Summing across one is slow, so all eight are done together. Each adds its lanes in
/// the same order, so that a frame does not depend on where its block began.
#[inline(always)]
fn totals<S: Simd>([a, b, c, d, e, f, g, h]: [f32x8<S>; GROUP]) -> f32x8<S> {
    let first = add_lanes::<S, 1>(add_lanes::<S, 2>(a, c, 0x33), add_lanes::<S, 2>(b, d, 0x66), 0x55).split();
    let second =
        add_lanes::<S, 1>(add_lanes::<S, 2>(e, g, 0x33), add_lanes::<S, 2>(f, h, 0x66), 0x55).split();
    first.0.combine(second.1) + first.1.combine(second.0)
}

/// In each half, the sums of lanes that are `APART`: from `a` in the lanes whose bits are set, and from `b` in the rest.
#[inline(always)]
fn add_lanes<S: Simd, const APART: usize>(a: f32x8<S>, b: f32x8<S>, lanes_of_a: u64) -> f32x8<S> {
    let mask = mask32x8::from_bitmask(a.simd, lanes_of_a);
    let others = mask.select(b, a);
    mask.select(a, b) + others.slide_within_blocks::<APART>(others)
}
