//! What walls and distance take from a sound's treble.

use crate::levels::amplitude;
use crate::sample_rate::SampleRate;
use std::f32::consts::{PI, SQRT_2};

/// What a wall leaves of a sound's level, and where it begins to take the treble.
const OCCLUDED_DB: f32 = -8.0;
const OCCLUDED_HZ: f32 = 1000.0;

/// The lag in frames of each of a voice's two poles, which together are 3 dB down at `hz` when `reach` is 1. The cutoff halves with
/// each doubling of `reach`, and stops at 20 Hz.
pub fn low_pass_lag(hz: f32, reach: f32, rate: SampleRate) -> f32 {
    let chord = |hz: f32| 2.0 * (PI * (hz / rate.hz() as f32).min(0.5)).sin();
    let chord = (chord(hz) / reach).max(chord(20.0));
    // Each pole passes 1/√2 of the power there: (1 − p)² × (√2 − 1) = p × chord². Its lag is p / (1 − p).
    let spread = chord * chord / (2.0 * (SQRT_2 - 1.0));
    Some(1.0 / (spread + (spread * (2.0 + spread)).sqrt())).filter(|&lag| lag > 1e-4).unwrap_or(0.0)
}

/// The linear gain of a sound with an occlusion from 0 to 1: even in decibels, down to −8. Its treble loses more.
pub fn occlusion_gain(occlusion: f32) -> f32 {
    if occlusion > 0.0 { amplitude(OCCLUDED_DB * occlusion.min(1.0)) } else { 1.0 }
}

/// The cutoff is about 1 kHz over the square of the occlusion.
pub fn occlusion_lag(occlusion: f32, rate: SampleRate) -> f32 {
    if occlusion > 0.0 { low_pass_lag(OCCLUDED_HZ, 1.0, rate) * occlusion * occlusion } else { 0.0 }
}
