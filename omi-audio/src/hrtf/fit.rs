//! From responses measured in many directions to one filter pair for each harmonic.
//!
//! Third order can follow a head's phase only up to about 2 kHz. Above that the ear heeds levels, so only those are
//! fitted (Schörkhuber, Zaunschirm and Höldrich, "Binaural Rendering of Ambisonic Signals via Magnitude Least
//! Squares", DAGA 2018).

use super::{Hrtf, SECONDS};
use crate::curves::{harmonic_power, harmonics};
use crate::output_mode::HARMONICS;
use crate::sample_rate::SampleRate;
use glam::{Vec3, vec3};
use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;
use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

/// Of the grid, on each side of the head.
const POINTS: usize = 500;
const PHASE_UP_TO_HZ: f32 = 1500.0;
/// Each fits the levels anew, with the phases of the last.
const ROUNDS: usize = 4;
/// No loudspeaker measures below this, and no head changes it.
const LOWEST_HZ: f32 = 60.0;
/// From the start of a filter to the first arrival at the nearer ear, and from that to the middle of the head.
const ONSET_SECONDS: f32 = 0.0006;
const RADIUS_SECONDS: f32 = 0.0002;
/// A measurement is cut to this, which leaves out the room.
const LONGEST_SECONDS: f64 = 0.04;

/// The responses of the left and right ear to one direction.
pub struct Measurement<'a> {
    /// A unit vector: to the right, up and ahead.
    pub bearing: Vec3,
    pub responses: [&'a [f32]; 2],
    /// In frames, on top of what the responses hold.
    pub delays: [f32; 2],
}

/// One bin: for each ear, a value at each point of the grid or for each harmonic.
type Bin = [Vec<Complex32>; 2];

/// There must be a measurement.
pub fn fit(measurements: &[Measurement<'_>], rate: SampleRate) -> Hrtf {
    let (grid, taps) = (grid(), rate.frames(SECONDS) as usize);
    let measured = measurements[0].responses[0].len().min(rate.frames(LONGEST_SECONDS) as usize);
    let size = measured.max(4 * taps).next_power_of_two();
    let (basis, bin_hz) =
        (Vec::from_iter(grid.iter().copied().map(harmonics)), rate.hz() as f32 / size as f32);

    let mut fitted: Vec<Bin> = Vec::new();
    for (index, mut wanted) in spectra(measurements, &grid, size).into_iter().enumerate() {
        let hz = index as f32 * bin_hz;
        if hz < LOWEST_HZ {
            wanted.iter_mut().for_each(|ear| ear.fill(Complex32::ONE));
        } else if hz < PHASE_UP_TO_HZ {
            // What all directions share is the loudspeaker and the way from it.
            let shared = unit(wanted.iter().flatten().sum()).conj();
            wanted.iter_mut().flatten().for_each(|value| *value *= shared);
        } else {
            let turn = Complex32::cis(-TAU * bin_hz * RADIUS_SECONDS);
            for (ear, below) in wanted.iter_mut().zip(&fitted[index - 1]) {
                take_phases(ear, &Vec::from_iter(below.iter().map(|gain| gain * turn)), &basis);
                for _ in 1..ROUNDS {
                    let gains = project(ear, &basis);
                    take_phases(ear, &gains, &basis);
                }
            }
        }
        fitted.push(levelled(wanted.map(|ear| project(&ear, &basis))));
    }
    Hrtf { rate, taps: filters(&fitted, bin_hz, taps).into() }
}

/// A spiral that covers the sphere evenly, and its mirror image.
fn grid() -> Vec<Vec3> {
    let pair = |index: usize| {
        let up = 1.0 - (2 * index + 1) as f32 / POINTS as f32;
        let (right, ahead) = (index as f32 * PI * (3.0 - 5f32.sqrt())).sin_cos();
        let flat = (1.0 - up * up).sqrt();
        [vec3(right * flat, up, ahead * flat), vec3(-right * flat, up, ahead * flat)]
    };
    (0..POINTS).flat_map(pair).collect()
}

/// Each point takes the nearest measurement, which also fills the gap that most sets have underneath.
fn spectra(measurements: &[Measurement<'_>], grid: &[Vec3], size: usize) -> Vec<Bin> {
    let fft = RealFftPlanner::new().plan_fft_forward(size);
    let (mut samples, mut spectrum) = (fft.make_input_vec(), fft.make_output_vec());
    let mut bins = vec![Bin::default(); spectrum.len()];
    for point in grid {
        let nearest =
            measurements.iter().max_by(|a, b| a.bearing.dot(*point).total_cmp(&b.bearing.dot(*point)));
        let Some(Measurement { responses, delays, .. }) = nearest else { continue };
        for ear in 0..2 {
            samples.fill(0.0);
            samples.iter_mut().zip(responses[ear]).for_each(|(to, from)| *to = *from);
            fft.process(&mut samples, &mut spectrum).expect("the buffers are the transform's own");
            for (index, (bin, value)) in bins.iter_mut().zip(&spectrum).enumerate() {
                bin[ear].push(value * Complex32::cis(-TAU * index as f32 * delays[ear] / size as f32));
            }
        }
    }
    bins
}

/// Keeps each value's level, and gives it the phase that a fit has there.
fn take_phases(values: &mut [Complex32], gains: &[Complex32], basis: &[[f32; HARMONICS]]) {
    for (value, harmonics) in values.iter_mut().zip(basis) {
        *value = unit(gains.iter().zip(harmonics).map(|(gain, share)| gain * share).sum())
            * value.norm_sqr().sqrt();
    }
}

/// On an even grid the harmonics are orthogonal, so least squares is a weighted mean.
fn project(values: &[Complex32], basis: &[[f32; HARMONICS]]) -> Vec<Complex32> {
    let gain = |index: usize| {
        let sum: Complex32 =
            values.iter().zip(basis).map(|(value, harmonics)| value * harmonics[index]).sum();
        sum / (harmonic_power(index) * basis.len() as f32)
    };
    (0..HARMONICS).map(gain).collect()
}

/// Gives the two ears, over all directions, the power that panning gives them.
fn levelled(mut bin: Bin) -> Bin {
    let power = |ear: &Vec<Complex32>| -> f32 {
        ear.iter().enumerate().map(|(index, gain)| gain.norm_sqr() * harmonic_power(index)).sum()
    };
    let scale = (power(&bin[0]) + power(&bin[1])).sqrt().recip();
    if scale.is_normal() {
        bin.iter_mut().flatten().for_each(|gain| *gain *= scale);
    } else {
        bin.iter_mut().for_each(|ear| ear.fill(Complex32::ZERO));
        bin.iter_mut().for_each(|ear| ear[0] = FRAC_1_SQRT_2.into());
    }
    bin
}

fn filters(fitted: &[Bin], bin_hz: f32, taps: usize) -> Vec<[f32; 2]> {
    let size = 2 * (fitted.len() - 1);
    let (fft, mut filters) = (RealFftPlanner::new().plan_fft_inverse(size), vec![[0.0; 2]; HARMONICS * taps]);
    let (mut spectrum, mut samples) = (fft.make_input_vec(), fft.make_output_vec());
    let rise = |frames: usize, share: usize| {
        (0.5 * PI * ((frames + 1) as f32 / (taps / share).max(1) as f32).min(1.0)).sin()
    };
    for (harmonic, filter) in filters.chunks_mut(taps).enumerate() {
        for ear in 0..2 {
            for (index, (value, bin)) in spectrum.iter_mut().zip(fitted).enumerate() {
                *value = bin[ear][harmonic] * Complex32::cis(-TAU * index as f32 * bin_hz * ONSET_SECONDS);
            }
            (spectrum[0].im, spectrum[size / 2].im) = (0.0, 0.0);
            fft.process(&mut spectrum, &mut samples)
                .expect("the buffers are its own, and their ends are real");
            for (frame, (tap, sample)) in filter.iter_mut().zip(&samples).enumerate() {
                tap[ear] = sample / size as f32 * rise(frame, 30) * rise(taps - 1 - frame, 4);
            }
        }
    }
    filters
}

fn unit(value: Complex32) -> Complex32 {
    Some(value / value.norm_sqr().sqrt()).filter(|unit| unit.is_finite()).unwrap_or(Complex32::ONE)
}
