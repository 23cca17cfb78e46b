//! Test signals, and instruments that measure them.

use ndarray::Array2;
use omi_audio::{Clip, Ending, Engine, Event, Mixer, Offline, SampleRate, Settings, Sound};
use std::f64::consts::{PI, TAU};

/// The rate of a default engine.
pub const HZ: u32 = 48_000;
/// The frames in a ramp at that rate.
pub const RAMP: usize = 480;

/// A sine with a peak of 0.5.
pub fn sine(hz: f64, frames: usize, rate: u32) -> Vec<f32> {
    (0..frames).map(|frame| (0.5 * (TAU * hz * frame as f64 / f64::from(rate)).sin()) as f32).collect()
}

/// One second of [`sine`], which loops cleanly.
pub fn sine_clip(hz: u32) -> Clip {
    Clip::mono(sine(hz.into(), HZ as usize, HZ), HZ).unwrap()
}

/// A constant, so that the output is the gain.
pub fn constant(value: f32, frames: usize) -> Clip {
    Clip::mono(vec![value; frames], HZ).unwrap()
}

/// Uniform noise within ±0.1.
pub fn noise(seed: u64, frames: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..frames).map(|_| 0.2 * rng.f32() - 0.1).collect()
}

/// An offline engine with a pool of this size.
pub fn engine_with_voices(voices: usize) -> Offline {
    Engine::offline_with(Settings { voices, ..Settings::default() }, SampleRate::default())
}

/// Renders past any ramp, and returns the frame after it.
pub fn settled(engine: &mut Offline) -> [f32; 2] {
    let out = engine.render(2 * RAMP);
    [out[[2 * RAMP - 1, 0]], out[[2 * RAMP - 1, 1]]]
}

/// One channel.
pub fn ear(frames: &Array2<f32>, channel: usize) -> Vec<f32> {
    frames.column(channel).to_vec()
}

/// Renders, one after another.
pub fn joined(parts: &[Array2<f32>]) -> Array2<f32> {
    ndarray::concatenate(ndarray::Axis(0), &parts.iter().map(|part| part.view()).collect::<Vec<_>>()).unwrap()
}

/// The largest difference between two signals of one length.
pub fn largest_difference<'a>(
    a: impl IntoIterator<Item = &'a f32>,
    b: impl IntoIterator<Item = &'a f32>,
) -> f32 {
    let (a, b): (Vec<_>, Vec<_>) = (a.into_iter().collect(), b.into_iter().collect());
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(&a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

/// An amplitude in decibels.
pub fn db(amplitude: f64) -> f64 {
    20.0 * amplitude.log10()
}

/// Root mean square.
pub fn rms(samples: &[f32]) -> f64 {
    (samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
}

/// A sine fitted by least squares.
pub struct Fit {
    /// Its peak.
    pub amplitude: f64,
    /// All that it leaves over, relative to it.
    pub thd_n_db: f64,
}

/// Fits a sine of `hz` to samples at `rate`.
pub fn fit(samples: &[f32], hz: f64, rate: u32) -> Fit {
    let basis = |at: usize| (TAU * hz * at as f64 / f64::from(rate)).sin_cos();
    let sum = |term: &dyn Fn(f64, (f64, f64)) -> f64| -> f64 {
        samples.iter().enumerate().map(|(at, &sample)| term(sample.into(), basis(at))).sum()
    };
    let (ss, cc, sc) = (sum(&|_, (s, _)| s * s), sum(&|_, (_, c)| c * c), sum(&|_, (s, c)| s * c));
    let (xs, xc) = (sum(&|x, (s, _)| x * s), sum(&|x, (_, c)| x * c));
    let [a, b] = [xs * cc - xc * sc, xc * ss - xs * sc].map(|term| term / (ss * cc - sc * sc));
    let rest = (sum(&|x, (s, c)| (x - a * s - b * c).powi(2)) / samples.len() as f64).sqrt();
    Fit { amplitude: a.hypot(b), thd_n_db: db(rest * 2f64.sqrt() / a.hypot(b)) }
}

/// The peak of what lies above 4 kHz, in dBFS. Under −60 beside a 200 Hz sine at −6 dBFS counts as no click.
pub fn click_dbfs(samples: &[f32]) -> f64 {
    const HALF: i32 = 64;
    let cutoff = 2.0 * 4000.0 / f64::from(HZ);
    let taps: Vec<f64> = (-HALF..=HALF)
        .map(|tap| {
            let (x, turn) = (f64::from(tap), PI * f64::from(tap) / f64::from(HALF));
            let blackman = 0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
            if tap == 0 { 1.0 - cutoff } else { -blackman * (PI * cutoff * x).sin() / (PI * x) }
        })
        .collect();
    let filtered =
        |window: &[f32]| window.iter().zip(&taps).map(|(&x, tap)| f64::from(x) * tap).sum::<f64>().abs();
    db(samples.windows(taps.len()).map(filtered).max_by(f64::total_cmp).unwrap())
}

/// The frequency of a steady tone at [`HZ`], from the time between its first and last rise through zero.
pub fn frequency(samples: &[f32]) -> f64 {
    let rise = |(at, pair): (usize, &[f32])| {
        (pair[0] < 0.0 && pair[1] >= 0.0).then(|| at as f64 + f64::from(pair[0] / (pair[0] - pair[1])))
    };
    let rises = Vec::from_iter(samples.windows(2).enumerate().filter_map(rise));
    (rises.len() - 1) as f64 * f64::from(HZ) / (rises[rises.len() - 1] - rises[0])
}

/// How far one frequency is above another.
pub fn cents(hz: f64, reference: f64) -> f64 {
    1200.0 * (hz / reference).log2()
}

/// Both halves of an engine with a pool of this size.
pub fn halves(voices: usize) -> (Engine, Mixer) {
    Engine::with_mixer(Settings { voices, ..Settings::default() }, SampleRate::default())
}

/// The sounds that have ended since the last call.
pub fn endings(engine: &mut Engine) -> Vec<(Sound, Ending)> {
    let ending = |event| if let Event::Ended(sound, ending) = event { Some((sound, ending)) } else { None };
    engine.take_events().into_iter().filter_map(ending).collect()
}
