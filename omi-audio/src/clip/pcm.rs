//! Samples as the mixer reads them: planar, finite, and free of denormals.

use super::error::ClipError;
use crate::limits::{LARGEST_SAMPLE, NEGLIGIBLE};

/// Silent frames after each channel, so that a kernel may finish its last vector.
pub const OVERREAD: usize = 16;

pub struct Pcm {
    /// The second is empty for mono.
    padded: [Vec<f32>; 2],
    frames: usize,
}

impl Pcm {
    /// Also returns how many samples were unusable.
    pub fn new(channels: Vec<Vec<f32>>) -> (Self, usize) {
        let frames = channels.iter().map(Vec::len).max().unwrap_or(0);
        let mut padded = [Vec::new(), Vec::new()];
        let mut unusable = 0;
        for (plane, mut samples) in padded.iter_mut().zip(channels) {
            unusable += clean(&mut samples);
            samples.reserve_exact(frames + OVERREAD - samples.len());
            samples.resize(frames + OVERREAD, 0.0);
            samples.shrink_to_fit();
            *plane = samples;
        }
        (Self { padded, frames }, unusable)
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    pub fn is_stereo(&self) -> bool {
        !self.padded[1].is_empty()
    }

    pub fn channels(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.padded[..1 + usize::from(self.is_stereo())].iter().map(|plane| &plane[..self.frames])
    }

    /// One channel and the [`OVERREAD`] after it.
    #[inline]
    pub fn padded(&self, channel: usize) -> &[f32] {
        &self.padded[channel]
    }
}

/// Silences what is too small to matter or is no sound, and returns how many were the latter.
pub fn clean(samples: &mut [f32]) -> usize {
    let mut unusable = 0;
    for sample in samples {
        let usable = sample.abs() <= LARGEST_SAMPLE;
        unusable += usize::from(!usable);
        *sample = if usable & (sample.abs() >= NEGLIGIBLE) { *sample } else { 0.0 };
    }
    unusable
}

/// A low rate counts at 48 kHz, because conversion is about to multiply it.
pub fn decoded_bytes(frames: u64, channels: usize, hz: u32) -> u64 {
    frames.max(frames * 48_000 / u64::from(hz)) * (channels * size_of::<f32>()) as u64
}

pub fn check_size(frames: u64, channels: usize, hz: u32, max_bytes: u64) -> Result<(), ClipError> {
    if !(1000..=768_000).contains(&hz) {
        Err(ClipError::SampleRate(hz))
    } else if decoded_bytes(frames, channels, hz) > max_bytes {
        Err(ClipError::TooLarge { max_bytes })
    } else {
        Ok(())
    }
}
