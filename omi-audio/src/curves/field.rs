//! The level of many emitters together, at any number of places.

use super::batch::{Batch, Ears, Route};
use crate::clip::Clip;
use crate::lanes::LANES;
use crate::model::EmitterKind;
use crate::pose::Pose;
use fearless_simd::{Level, dispatch};

/// How loud a set of sounds is anywhere, by the engine's own curves.
///
/// A level is the RMS of both ears together, so it does not depend on where the listener faces. Each clip counts
/// with its mean power, and powers add as those of unrelated sounds do. Voices and the limiter play no part.
///
/// ```
/// use omi_audio::curves::Field;
/// use omi_audio::model::Positional;
/// use omi_audio::Synth;
///
/// let mut field = Field::default();
/// field.add(&Synth::tone(1000.0).peak(1.0).clip(), 1.0, Positional::default(), [0.0; 3]);
/// approx::assert_abs_diff_eq!(field.dbfs(&[[4.0, 0.0, 0.0]])[0], -18.06, epsilon = 0.01);
/// ```
#[derive(Clone, Default)]
pub struct Field {
    batches: Vec<Batch>,
    count: usize,
}

impl Field {
    /// Adds a clip that plays with a linear `gain` from an emitter of this kind.
    pub fn add(&mut self, clip: &Clip, gain: f32, kind: impl Into<EmitterKind>, pose: impl Into<Pose>) {
        let (route, lane) = (Route::Emitter(kind.into()), self.count % LANES);
        self.count += 1;
        self.batches.resize(self.count.div_ceil(LANES), Batch::default());
        let batch = &mut self.batches[(self.count - 1) / LANES];
        batch.set(lane, &route, &pose.into());
        batch.set_gain(lane, gain * (clip.mean_square(route.is_mono()) * route.pan_power()).sqrt());
    }

    /// The level at each place, in dBFS. Silence is minus infinity.
    pub fn dbfs(&self, places: &[[f32; 3]]) -> Vec<f32> {
        let mut levels = Vec::with_capacity(places.len());
        dispatch!(Level::new(), simd => {
            for &place in places {
                let listener = Ears { position: place.into(), ..Ears::default() };
                let mut powers = [0.0; LANES];
                for batch in &self.batches {
                    batch.add_power(simd, &listener, &mut powers);
                }
                levels.push(10.0 * powers.iter().sum::<f32>().log10());
            }
        });
        levels
    }
}

impl std::fmt::Debug for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Field({} sounds)", self.count)
    }
}
