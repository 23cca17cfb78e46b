//! A feed-forward compressor on the loudest channel's peaks. The reduction is worked out in decibels, held through the
//! release, and then smoothed by the attack (Giannoulis, Massberg and Reiss, JAES 60(6), 2012).

use crate::block::Plane;
use crate::lanes::{LANES, Wide, exp2, log2};
use crate::processor::{Io, Kind, Param, ParamRate, Processor, Value};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

/// The decibels in a doubling.
const OCTAVE_DB: f32 = 6.020_6;
/// A reduction below this is none. Adding it also keeps the states from becoming denormal.
const FAINT: f32 = 1e-9;

pub fn kind() -> Kind {
    Kind::new("compressor", |setup| Compressor { rate: setup.rate.hz() as f32, ..Compressor::default() })
        .param(Param::THRESHOLD_DB, -80.0..=0.0, -20.0, ParamRate::Control)
        .param(Param::RATIO, 1.0..=100.0, 4.0, ParamRate::Control)
        .param(Param::KNEE_DB, 0.0..=24.0, 6.0, ParamRate::Control)
        .param(Param::ATTACK_SECONDS, 0.0..=1.0, 0.01, ParamRate::Control)
        .param(Param::RELEASE_SECONDS, 0.001..=5.0, 0.2, ParamRate::Control)
        .param(Param::GAIN_DB, -48.0..=48.0, 0.0, ParamRate::Audio)
        .sidechain()
        .on_all_planes()
}

#[derive(Default)]
struct Compressor {
    rate: f32,
    /// The reduction, in doublings. Long time constants need the precision.
    held: f64,
    smoothed: f64,
    work: Plane,
}

impl Processor for Compressor {
    fn process(&mut self, io: Io<'_, '_>) {
        dispatch!(Level::new(), simd => compress(simd, self, io));
    }

    fn is_at_rest(&self) -> bool {
        self.held.max(self.smoothed) < 2.0 * f64::from(FAINT)
    }
}

#[simd]
fn compress<S: Simd>(simd: S, compressor: &mut Compressor, io: Io<'_, '_>) {
    let [threshold, ratio, knee, attack, release] = std::array::from_fn(|index| io.params[index].at(0));
    let (Compressor { rate, held, smoothed, work }, frames) = (compressor, io.main[0].len());
    let work = &mut work.0[..frames.next_multiple_of(LANES)];
    work.fill(0.0);
    let own = io.main.iter().filter(|_| io.sidechain.is_empty()).map(|samples| &**samples);
    for key in own.chain(io.sidechain.iter().copied()) {
        for (peak, sample) in work.iter_mut().zip(key) {
            *peak = if sample.abs() > *peak { sample.abs() } else { *peak };
        }
    }

    let (knee, slope) = ((knee / OCTAVE_DB).max(1e-6), 1.0 - 1.0 / ratio);
    let from_knee = (knee / 2.0 - threshold / OCTAVE_DB).exp2();
    for peaks in work.as_chunks_mut::<LANES>().0 {
        let over = log2((Wide::load_array_ref(simd, peaks) * from_knee).max(1.0));
        let bent = over.min(knee);
        (bent.mul_add(bent * (0.5 / knee), over - bent).mul_add(slope, FAINT)).store_array(peaks);
    }

    let [attack, release] = [attack, release].map(|seconds| (-1.0 / f64::from(seconds * *rate)).exp());
    let (mut peak, mut reduction) = (*held, *smoothed);
    for wanted in &mut work[..frames] {
        peak = if f64::from(*wanted) > peak * release { (*wanted).into() } else { peak * release };
        reduction = reduction * attack + peak * (1.0 - attack);
        *wanted = -reduction as f32;
    }
    (*held, *smoothed) = (peak, reduction);

    for gains in work.as_chunks_mut::<LANES>().0 {
        exp2(Wide::load_array_ref(simd, gains)).store_array(gains);
    }
    match io.params[5] {
        Value::Steady(db) => Value::Steady((db / OCTAVE_DB).exp2()).scale(work),
        Value::Moving(dbs) => {
            work.iter_mut().zip(dbs).for_each(|(gain, db)| *gain *= (db / OCTAVE_DB).exp2())
        }
    }
    for samples in io.main {
        Value::Moving(work).scale(samples);
    }
}
