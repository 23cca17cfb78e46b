//! Clips made from arithmetic.

use crate::clip::Clip;
use crate::sample_rate::SampleRate;
use fastrand::Rng;
use std::f64::consts::TAU;

/// A recipe for a mono clip. The same recipe always gives the same samples.
///
/// ```
/// use omi_audio::Synth;
///
/// let hum = Synth::tone(110.0).harmonics(6).seconds(2.0).clip();
/// let knock = Synth::impact().seconds(0.3).seed(7).clip();
/// assert_eq!((hum.frames(), knock.frames()), (96_000, 14_400));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Synth {
    shape: Shape,
    seconds: f64,
    peak: f32,
    harmonics: u32,
    fade_seconds: f64,
    seed: u64,
    rate: SampleRate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Sweep { from_hz: f64, to_hz: f64 },
    Noise,
    Impact,
}

impl Synth {
    /// A sine. It loops without a seam if it lasts a whole number of cycles.
    pub fn tone(hz: f64) -> Self {
        Self::chirp(hz, hz)
    }

    /// A sine whose frequency moves evenly between two values.
    pub fn chirp(from_hz: f64, to_hz: f64) -> Self {
        Self::new(Shape::Sweep { from_hz, to_hz })
    }

    /// White noise.
    pub fn noise() -> Self {
        Self::new(Shape::Noise)
    }

    /// A burst of noise over a low thump, which dies away by the clip's end.
    pub fn impact() -> Self {
        Self::new(Shape::Impact)
    }

    fn new(shape: Shape) -> Self {
        Self {
            shape,
            seconds: 1.0,
            peak: 0.5,
            harmonics: 1,
            fade_seconds: 0.0,
            seed: 0,
            rate: SampleRate::default(),
        }
    }

    /// Its length, held between one frame and 30 minutes. Default 1.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// The linear amplitude that it stays within. Default 0.5, which is −6 dBFS.
    pub fn peak(self, peak: f32) -> Self {
        Self { peak, ..self }
    }

    /// How many partials a tone or chirp has, the nth at 1/n of the first. Those that would alias are left
    /// out. Default 1.
    pub fn harmonics(self, harmonics: u32) -> Self {
        Self { harmonics, ..self }
    }

    /// Seconds of fade at each end. Default 0.
    pub fn fade(self, seconds: f64) -> Self {
        Self { fade_seconds: seconds, ..self }
    }

    /// Picks the noise, and the phases of the overtones. Default 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The clip's rate. Default 48 kHz.
    pub fn sample_rate(self, rate: SampleRate) -> Self {
        Self { rate, ..self }
    }

    /// Makes the clip.
    pub fn clip(self) -> Clip {
        let frames = self.rate.frames(self.seconds.clamp(0.0, 1800.0)).max(1);
        let length = self.rate.seconds(frames);
        let mut rng = Rng::with_seed(self.seed);
        let mut wave: Box<dyn FnMut(f64) -> f64> = match self.shape {
            Shape::Sweep { from_hz, to_hz } => Box::new(self.sweep(from_hz, to_hz, length, rng)),
            Shape::Noise => Box::new(move |_| 2.0 * rng.f64() - 1.0),
            Shape::Impact => Box::new(impact(length, rng)),
        };
        let sample = |frame| {
            let t = self.rate.seconds(frame);
            let fade =
                if self.fade_seconds > 0.0 { (t.min(length - t) / self.fade_seconds).min(1.0) } else { 1.0 };
            (wave(t) * fade) as f32 * self.peak
        };
        let samples: Vec<f32> = (0..frames).map(sample).collect();
        Clip::mono(samples, self.rate.hz()).expect("the rate and the length are within a clip's limits")
    }

    fn sweep(self, from_hz: f64, to_hz: f64, length: f64, mut rng: Rng) -> impl FnMut(f64) -> f64 {
        let highest = from_hz.abs().max(to_hz.abs()).max(1.0);
        let partials: Vec<(f64, f64)> = (1..=self.harmonics.max(1))
            .map(f64::from)
            .take_while(|n| n * highest < f64::from(self.rate.hz()) / 2.0)
            .map(|n| (n, if n == 1.0 { 0.0 } else { TAU * rng.f64() }))
            .collect();
        let total = partials.iter().map(|(n, _)| 1.0 / n).sum::<f64>().max(1.0);
        move |t| {
            let phase = TAU * t * (from_hz + (to_hz - from_hz) * t / (2.0 * length));
            partials.iter().map(|(n, start)| (n * phase + start).sin() / n).sum::<f64>() / total
        }
    }
}

fn impact(length: f64, mut rng: Rng) -> impl FnMut(f64) -> f64 {
    let thump_hz = 70.0 + 50.0 * rng.f64();
    move |t| {
        let remaining = 1.0 - t / length;
        let crack = (2.0 * rng.f64() - 1.0) * remaining.powi(12);
        let thump = (TAU * thump_hz * t).sin() * remaining.powi(4);
        0.6 * crack + 0.4 * thump
    }
}
