//! The Kaiser-windowed sinc, for reading a signal between its frames.

use std::f64::consts::PI;

/// The taps for a point `fraction` past a frame, scaled to pass a constant unchanged. The first is
/// `taps / 2 − 1` before that frame, and `cutoff` is a share of the bandwidth.
pub fn response(taps: usize, cutoff: f64, beta: f64, fraction: f64) -> Vec<f32> {
    let half = (taps / 2) as f64;
    let weight = |tap: usize| {
        let offset = tap as f64 - (half - 1.0) - fraction;
        let angle = PI * cutoff * offset;
        let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
        sinc * bessel_i0(beta * (1.0 - (offset / half).powi(2)).max(0.0).sqrt())
    };
    let weights: Vec<f64> = (0..taps).map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| (weight / total) as f32).collect()
}

fn bessel_i0(x: f64) -> f64 {
    (1..20).rev().fold(1.0, |rest, k| 1.0 + rest * x * x * (0.25 / f64::from(k * k)))
}
