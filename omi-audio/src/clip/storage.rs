//! The choice between memory and streaming.

use super::pcm;

/// Whether a clip is decoded whole, or while it plays. Both give the same samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// Decoded at once. Any number of sounds share the samples.
    Memory,
    /// Decoded while it plays, anew for each sound. The file stays open.
    Stream,
    /// Streamed if its samples take more than 8 MiB, which is 22 seconds of stereo.
    #[default]
    Automatic,
    /// Streamed if its samples take more than this many bytes, as
    /// [`Clip::decoded_bytes`](crate::Clip::decoded_bytes) counts them.
    StreamAbove(u64),
}

impl Storage {
    /// The most bytes of samples that are kept in memory.
    pub fn threshold(self) -> u64 {
        match self {
            Self::Memory => u64::MAX,
            Self::Stream => 0,
            Self::Automatic => 8 << 20,
            Self::StreamAbove(bytes) => bytes,
        }
    }

    /// The same in frames.
    pub(super) fn most_frames(self, channels: usize, hz: u32) -> u64 {
        let bytes_a_second = pcm::decoded_bytes(hz.into(), channels, hz);
        (self.threshold() as f64 / bytes_a_second as f64 * f64::from(hz)) as u64
    }
}
