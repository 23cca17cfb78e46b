//! The frequency response of a short filter, straight from the definition of the Fourier transform.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

/// Its real and imaginary part at `hz`.
pub fn at(response: &[f32], hz: f64, rate: u32) -> [f64; 2] {
    let (sin, cos) = (TAU * hz / f64::from(rate)).sin_cos();
    response
        .iter()
        .rfold([0.0; 2], |[re, im], &tap| [re * cos + im * sin + f64::from(tap), im * cos - re * sin])
}

/// Its mean power gain at twelve frequencies, evenly in octaves across a band.
pub fn band_power(response: &[f32], band: Range<f64>, rate: u32) -> f64 {
    let hz = |step: u8| band.start * (band.end / band.start).powf((f64::from(step) + 0.5) / 12.0);
    (0..12).flat_map(|step| at(response, hz(step), rate)).map(|part| part * part).sum::<f64>() / 12.0
}

/// The bands from one frequency to another.
pub fn third_octaves(from: f64, to: f64) -> impl Iterator<Item = Range<f64>> {
    let edge = move |index: u8| from * (f64::from(index) / 3.0).exp2();
    (0..(3.0 * (to / from).log2()).round() as u8).map(move |index| edge(index)..edge(index + 1))
}

/// Unit vectors that cover the sphere evenly, on a spiral round the Z axis.
pub fn directions(count: u16) -> impl Iterator<Item = [f32; 3]> {
    (0..count).map(move |index| {
        let z = 1.0 - f64::from(2 * index + 1) / f64::from(count);
        let ((x, y), flat) = ((f64::from(index) * PI * (1.0 + 5f64.sqrt())).sin_cos(), (1.0 - z * z).sqrt());
        [x * flat, y * flat, z].map(|part| part as f32)
    })
}
