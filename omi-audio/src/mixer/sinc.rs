//! Reading a clip between its frames, with a Kaiser-windowed sinc.
//!
//! Above rate 1 the filter must also remove what would alias, so each eighth of an octave of rate has a
//! lower cutoff. Up to rate 2 sixteen taps do; each octave beyond doubles them.

use crate::block::{BLOCK, WIDEST};
use crate::kaiser::response;
use crate::limits::RATES;
use crate::playhead::ONE;
use fearless_simd::{f32x16, prelude::*};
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

    /// How many of the taps lie before the frame that the playhead is on.
    pub fn taps_before(&self) -> usize {
        self.taps() / 2 - 1
    }
}

/// A run of output frames: the first is `fraction` past a clip frame, and each is `step` past the one before,
/// a step that shrinks by `slope` each time.
#[derive(Clone, Copy)]
pub struct Run {
    pub fraction: u64,
    pub step: u64,
    pub slope: i64,
}

/// Room for the three passes of [`interpolate`], each a simple loop over the whole run.
#[repr(align(64))]
pub struct Workspace {
    /// For each output frame: its first clip frame, and how far past that it lies.
    frames: [u32; BLOCK],
    fractions: [u32; BLOCK],
    /// How far it lies between two phases of the table, from 0 to 1.
    betweens: [f32; BLOCK],
    /// Its products, summed down to four. Summing across a vector is slow, so the rest is done many at a time.
    partial: [[f32; 4]; BLOCK],
}

impl Default for Workspace {
    fn default() -> Self {
        Self { frames: [0; BLOCK], fractions: [0; BLOCK], betweens: [0.0; BLOCK], partial: [[0.0; 4]; BLOCK] }
    }
}

/// Fills `out`, of at most a block. `window` begins with the first frame's first tap.
#[simd]
pub fn interpolate<S: Simd>(
    simd: S,
    filter: &Filter,
    window: &[f32],
    run: Run,
    work: &mut Workspace,
    out: &mut [f32],
) {
    work.locate(run, PHASE_BITS - filter.doublings, out.len());
    match filter.doublings {
        0 => work.multiply::<S, 1>(simd, filter, window, out.len()),
        1 => work.multiply::<S, 2>(simd, filter, window, out.len()),
        2 => work.multiply::<S, 4>(simd, filter, window, out.len()),
        _ => work.multiply::<S, 8>(simd, filter, window, out.len()),
    }
    work.finish(simd, out);
}

impl Workspace {
    #[inline(always)]
    fn locate(&mut self, run: Run, phase_bits: u32, count: usize) {
        let places = self.frames.iter_mut().zip(&mut self.fractions).zip(&mut self.betweens);
        for (((frame, fraction), between), index) in places.zip(0..count as u32) {
            // Every operand fits in 32 bits or is constant, which lets the compiler use vectors.
            let slowing = i64::from(run.slope as i32) * i64::from((index * index.wrapping_sub(1) / 2) as i32);
            let position =
                run.fraction.wrapping_add(run.step.wrapping_mul(index.into())).wrapping_sub(slowing as u64);
            (*frame, *fraction) = ((position / ONE) as u32, position as u32);
            *between = (*fraction << phase_bits >> 8) as i32 as f32 / (1 << 24) as f32;
        }
    }

    #[inline(always)]
    fn multiply<S: Simd, const VECTORS: usize>(
        &mut self,
        simd: S,
        filter: &Filter,
        window: &[f32],
        count: usize,
    ) {
        let phase_bits = PHASE_BITS - VECTORS.ilog2();
        let phases = &filter.rows.as_chunks::<VECTORS>().0[..1 << phase_bits];
        for at in 0..count.min(BLOCK) {
            let frame = self.frames[at] as usize;
            let samples = window[frame..frame + VECTORS * WIDEST].as_chunks::<WIDEST>().0;
            let mut sum = f32x16::splat(simd, -0.0);
            for (row, samples) in
                phases[(self.fractions[at] >> (32 - phase_bits)) as usize].iter().zip(samples)
            {
                let deltas = f32x16::load_array_ref(simd, &row.deltas);
                let taps = deltas.mul_add(self.betweens[at], f32x16::load_array_ref(simd, &row.taps));
                sum = taps.mul_add(f32x16::load_array_ref(simd, samples), sum);
            }
            let (low, high) = sum.split();
            let (low, high) = (low + high).split();
            (low + high).store_array(&mut self.partial[at]);
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, out: &mut [f32]) {
        for (out, partial) in out.chunks_mut(WIDEST).zip(self.partial.as_chunks::<WIDEST>().0) {
            let quarter = |index: usize| f32x16::from_slice(simd, partial[4 * index..][..4].as_flattened());
            let sums = add_pairs(add_pairs(quarter(0), quarter(1)), add_pairs(quarter(2), quarter(3)));
            match out.as_mut_array() {
                Some(out) => sums.store_array(out),
                None => out.copy_from_slice(&sums.as_slice()[..out.len()]),
            }
        }
    }
}

#[inline(always)]
fn add_pairs<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (even, odd) = first.deinterleave(second);
    even + odd
}
