//! The ranges that values are held to on entry. Within them no sum or product in the mixer overflows or
//! becomes denormal.

use std::ops::RangeInclusive;

/// The playback rates that a sound can have.
pub const RATES: RangeInclusive<f32> = 1.0 / 1024.0..=16.0;

/// The linear gains that a sound or a volume can have.
pub const GAINS: RangeInclusive<f32> = 0.0..=1e6;

/// A sound below −100 dB in both ears is not mixed.
pub(crate) const AUDIBLE_GAIN: f32 = 1e-5;

/// Samples and gains smaller than this (−200 dB) become zero.
pub(crate) const NEGLIGIBLE: f32 = 1e-10;

/// Floating-point files may exceed ±1, but a sample past this is no sound.
pub(crate) const LARGEST_SAMPLE: f32 = 1e5;
