//! The level of many emitters together, at any number of places.

use super::batch::Batch;
use super::ears::Ears;
use super::occlusion_gain;
use super::route::Route;
use crate::clip::Clip;
use crate::lanes::LANES;
use crate::model::EmitterKind;
use crate::pose::Pose;
use crate::walls::Walls;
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
    sounds: Vec<Voiced>,
}

/// What walls need to know of a sound.
#[derive(Clone)]
struct Voiced {
    /// `None` for a global one.
    position: Option<[f32; 3]>,
    carrier: Option<u32>,
    /// The square of its frequency over that of each pole of a full occlusion, as if it were one tone.
    brightness: f32,
}

impl Field {
    /// Adds a clip that plays with a linear `gain` from an emitter of this kind.
    pub fn add(&mut self, clip: &Clip, gain: f32, kind: impl Into<EmitterKind>, pose: impl Into<Pose>) {
        let (route, lane) = (Route::Emitter(kind.into()), self.sounds.len() % LANES);
        let (pose, brightness) = (pose.into(), (clip.share_behind_walls().sqrt().recip() - 1.0).max(0.0));
        self.sounds.push(Voiced {
            position: route.is_placed().then(|| pose.position()),
            carrier: None,
            brightness,
        });
        self.batches.resize(self.sounds.len().div_ceil(LANES), Batch::default());
        let batch = &mut self.batches[(self.sounds.len() - 1) / LANES];
        batch.set(lane, &route, &pose);
        batch.set_gain(lane, gain * (clip.mean_square(route.is_mono()) * route.pan_power()).sqrt());
    }

    /// Gives the sound that was added last a [carrier](crate::Play::carrier).
    pub fn set_carrier(&mut self, object: u32) {
        self.sounds.last_mut().into_iter().for_each(|sound| sound.carrier = Some(object));
    }

    /// As [`dbfs`](Self::dbfs) for one place, less what walls take. This traces each sound, so is far slower.
    pub fn dbfs_behind(&self, walls: &Walls, place: [f32; 3]) -> f32 {
        let (listener, mut total) = (Ears { position: place.into(), ..Ears::default() }, 0.0);
        for (batch, sounds) in self.batches.iter().zip(self.sounds.chunks(LANES)) {
            let mut powers = [0.0; LANES];
            dispatch!(Level::new(), simd => batch.add_power(simd, &listener, &mut powers));
            for (sound, power) in sounds.iter().zip(powers).filter(|&(_, power)| power > 0.0) {
                let amount =
                    sound.position.map_or(0.0, |source| walls.occlusion(place, source, sound.carrier));
                total += power * (occlusion_gain(amount) / (1.0 + sound.brightness * amount.powi(4))).powi(2);
            }
        }
        10.0 * total.log10()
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
        write!(f, "Field({} sounds)", self.sounds.len())
    }
}
