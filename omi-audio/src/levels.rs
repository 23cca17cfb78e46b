//! How loud rendered sound is.

use ndarray::{ArrayView1, ArrayView2};

/// The level of each ear over a stretch of sound, as linear amplitudes.
///
/// ```
/// use omi_audio::{Engine, Levels, Play, Synth};
///
/// let mut engine = Engine::offline();
/// engine.play(Synth::tone(1000.0).peak(1.0).clip(), Play::global());
/// let levels = Levels::of(engine.render(48_000).view());
/// approx::assert_abs_diff_eq!(levels.rms_dbfs()[0], -3.01, epsilon = 0.01);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// Root mean square, left and right.
    pub rms: [f32; 2],
    /// The largest magnitude, left and right.
    pub peak: [f32; 2],
}

impl Levels {
    /// Measures the first two channels of frames × channels. One that is missing or empty is silent.
    pub fn of(frames: ArrayView2<'_, f32>) -> Self {
        let mut levels = Self::default();
        for (ear, samples) in frames.columns().into_iter().take(2).enumerate() {
            levels.rms[ear] = rms(samples);
            levels.peak[ear] = samples.fold(0.0, |peak, sample| sample.abs().max(peak));
        }
        levels
    }

    /// [`rms`](Self::rms) in dBFS. A full-scale sine is −3.01.
    pub fn rms_dbfs(&self) -> [f32; 2] {
        self.rms.map(decibels)
    }

    /// [`peak`](Self::peak) in dBFS.
    pub fn peak_dbfs(&self) -> [f32; 2] {
        self.peak.map(decibels)
    }
}

fn rms(samples: ArrayView1<'_, f32>) -> f32 {
    let energy = samples.fold(0.0, |sum, &sample| sum + f64::from(sample).powi(2));
    (energy / samples.len().max(1) as f64).sqrt() as f32
}

/// A linear gain or amplitude in decibels. Silence is minus infinity.
pub fn decibels(amplitude: f32) -> f32 {
    20.0 * amplitude.abs().log10()
}

/// The linear gain of so many decibels. At −200 and below it is silence.
pub fn amplitude(decibels: f32) -> f32 {
    if decibels <= -200.0 { 0.0 } else { 10f32.powf(decibels / 20.0) }
}
