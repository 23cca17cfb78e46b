//! The choice between memory and streaming.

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
}
