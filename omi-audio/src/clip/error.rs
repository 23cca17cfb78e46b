//! What can be wrong with a clip.

/// Why there is no clip.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClipError {
    /// The file could not be read; holds the system's reason.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The bytes are in no format that is decoded.
    #[error("is not WAV, MP3, Ogg Vorbis, Opus, FLAC, AIFF or AU; convert it to one of those")]
    UnknownFormat,
    /// The format or codec is known and not decoded; holds its name.
    #[error("is in a format that is not played ({0}); convert it to WAV, MP3, Ogg Vorbis, Opus or FLAC")]
    Unsupported(String),
    /// The crate was built without the feature that decodes files.
    #[error("cannot be decoded: omi-audio was built without its `decoders` feature")]
    NoDecoders,
    /// The format is known, but nothing could be decoded; holds the decoder's reason.
    #[error("is damaged: {0}")]
    Damaged(String),
    /// There is not one frame.
    #[error("holds no samples")]
    Empty,
    /// The rate, in hertz, is outside 1000 to 768000.
    #[error("has a sample rate of {0} Hz, outside 1000 to 768000")]
    SampleRate(u32),
    /// The clips to be joined have these two rates, in hertz.
    #[error("cannot be joined: its parts are at {0} and {1} Hz")]
    MixedRates(u32, u32),
    /// The samples would take too much memory.
    #[error("decodes to more than the limit of {max_bytes} bytes")]
    TooLarge {
        /// The limit.
        max_bytes: u64,
    },
}

impl From<std::io::Error> for ClipError {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// The bytes are a stranger's, and a decoder's bug should cost this one clip.
pub fn guarded<T>(decode: impl FnOnce() -> Result<T, ClipError>) -> Result<T, ClipError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(ClipError::Damaged("the decoder failed".into())))
}

/// Damage that cost a part of a clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClipFlaw {
    /// The data stops, or stops making sense, before its stated end.
    #[error("ends early; playing what is there")]
    EndsEarly,
    /// A later part, such as the next link of a chained Ogg file, has another sample rate.
    #[error("changes its sample rate part-way; only the parts at its first rate are played")]
    ChangesRate,
    /// Some packets could not be decoded, or were lost.
    #[error("has {count} damaged packets, which are left out")]
    BadPackets {
        /// How many. A run that was lost counts as one.
        count: usize,
    },
    /// Some samples were NaN, infinite or absurdly large.
    #[error("has {count} samples that are not finite or far past full scale, which are silenced")]
    BadSamples {
        /// How many.
        count: usize,
    },
}
