//! The rate at which an engine runs.

use std::fmt;
use std::str::FromStr;

/// An engine's frames per second, from 8000 to 192000. Default 48000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SampleRate(u32);

/// A rate that is not a [`SampleRate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a sample rate is a whole number of hertz from 8000 to 192000")]
pub struct SampleRateError;

impl SampleRate {
    /// The rate of `hz` frames a second.
    pub const fn new(hz: u32) -> Result<Self, SampleRateError> {
        if matches!(hz, 8000..=192_000) { Ok(Self(hz)) } else { Err(SampleRateError) }
    }

    /// Frames per second.
    pub const fn hz(self) -> u32 {
        self.0
    }

    /// The whole number of frames nearest to `seconds`; 0 for a negative time.
    pub fn frames(self, seconds: f64) -> u64 {
        (seconds * f64::from(self.0)).round() as u64
    }

    /// How long `frames` last, in seconds.
    pub fn seconds(self, frames: u64) -> f64 {
        frames as f64 / f64::from(self.0)
    }

    /// The frames over which every change is spread: 10 ms.
    pub(crate) const fn ramp_frames(self) -> u32 {
        self.0 / 100
    }
}

impl Default for SampleRate {
    fn default() -> Self {
        Self(48_000)
    }
}

impl FromStr for SampleRate {
    type Err = SampleRateError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::new(text.parse().map_err(|_| SampleRateError)?)
    }
}

impl fmt::Display for SampleRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
