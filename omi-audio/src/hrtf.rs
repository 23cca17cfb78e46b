//! A head's filters, for binaural output.

#[cfg(feature = "sofa")]
mod fit;
#[cfg(feature = "sofa")]
mod sofa;

#[cfg(feature = "sofa")]
pub use sofa::HrtfError;

use crate::kaiser::response;
use crate::output_mode::HARMONICS;
use crate::sample_rate::SampleRate;
use std::sync::Arc;

/// The length of every filter: 128 frames at 44.1 kHz.
const SECONDS: f64 = 128.0 / 44_100.0;
const KAISER_BETA: f64 = 6.0;
/// Of the sinc that converts a filter's rate, at the lower of the two.
const SINC_TAPS: usize = 24;

/// How a head and its ears colour sound from each direction. See [`Engine::set_hrtf`](crate::Engine::set_hrtf).
///
/// The default is derived from the KEMAR measurements of Bill Gardner and Keith Martin (MIT Media Laboratory, 1994).
#[derive(Clone, PartialEq)]
pub struct Hrtf {
    rate: SampleRate,
    /// For each harmonic in turn, its taps for the left and right ear.
    taps: Arc<[[f32; 2]]>,
}

/// `hrtf/sofa.rs` has what makes the table.
impl Default for Hrtf {
    fn default() -> Self {
        let (numbers, _) = include_bytes!("hrtf/kemar.f32").as_chunks();
        let taps = numbers.as_chunks().0.iter().map(|ears| ears.map(f32::from_le_bytes)).collect();
        Self { rate: const { SampleRate::new(44_100) }.unwrap_or_default(), taps }
    }
}

impl Hrtf {
    /// The taps of each harmonic in turn, with the same response at another rate.
    pub(crate) fn taps_at(&self, rate: SampleRate) -> Vec<[f32; 2]> {
        let ratio = f64::from(self.rate.hz()) / f64::from(rate.hz());
        let sinc_taps = 2 * (SINC_TAPS as f64 / 2.0 * ratio.max(1.0)).ceil() as usize;
        // A lower rate rings for longer before the first arrival, and needs room for that.
        let lead = (SINC_TAPS as f64 / 2.0 * (ratio - 1.0).max(0.0)).floor();
        let length = rate.frames(SECONDS + lead / f64::from(self.rate.hz())) as usize;
        let mut converted = vec![[0.0; 2]; HARMONICS * length];
        for frame in 0..length {
            let place = frame as f64 * ratio - lead;
            let weights = response(sinc_taps, ratio.recip().min(1.0), KAISER_BETA, place - place.floor());
            let first = place.floor() as isize + 1 - sinc_taps as isize / 2;
            for (to, from) in converted.chunks_mut(length).zip(self.taps.chunks(self.taps.len() / HARMONICS))
            {
                for (weight, taps) in (first..).zip(&weights).filter_map(|(at, weight)| {
                    Some((weight * ratio as f32, from.get(usize::try_from(at).ok()?)?))
                }) {
                    to[frame] = [to[frame][0] + weight * taps[0], to[frame][1] + weight * taps[1]];
                }
            }
        }
        converted
    }
}

impl std::fmt::Debug for Hrtf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hrtf").field("rate", &self.rate).finish_non_exhaustive()
    }
}
