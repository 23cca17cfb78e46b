//! The clip itself.

use super::error::{ClipError, ClipFlaw};
use super::pcm::{self, Form, Pcm};
use super::{convert, decode};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Mono or stereo samples in memory. Cloning shares them.
///
/// A clip keeps the rate that it came with. An engine converts it on first use, and the clip keeps the result.
#[derive(Clone)]
pub struct Clip(Arc<Shared>);

struct Shared {
    original: Arc<Pcm>,
    hz: u32,
    flaws: Vec<ClipFlaw>,
    /// Of its channels as they are, and of their average.
    mean_squares: OnceLock<[f32; 2]>,
    converted: Mutex<Vec<(Form, Arc<Pcm>)>>,
}

impl Clip {
    /// The most that one clip may take, as [`decoded_bytes`](Self::decoded_bytes): 93 minutes of stereo.
    pub const MAX_BYTES: u64 = 2 << 30;

    /// A clip of one channel at `hz` frames a second, from 1000 to 768000. Full scale is ±1.
    pub fn mono(samples: impl Into<Vec<f32>>, hz: u32) -> Result<Self, ClipError> {
        Self::new(vec![samples.into()], hz, Vec::new())
    }

    /// A clip of two channels. The shorter is padded with silence.
    pub fn stereo(left: impl Into<Vec<f32>>, right: impl Into<Vec<f32>>, hz: u32) -> Result<Self, ClipError> {
        Self::new(vec![left.into(), right.into()], hz, Vec::new())
    }

    /// Decodes any [`Format`](crate::Format), recognised by content. More than two channels are mixed down.
    pub fn decode(bytes: impl Into<Vec<u8>>) -> Result<Self, ClipError> {
        Self::decode_within(bytes, Self::MAX_BYTES)
    }

    /// As [`decode`](Self::decode), but gives up as soon as the result is known to pass `max_bytes`.
    pub fn decode_within(bytes: impl Into<Vec<u8>>, max_bytes: u64) -> Result<Self, ClipError> {
        let decoded = decode::decode(bytes.into(), max_bytes.min(Self::MAX_BYTES))?;
        Self::new(decoded.channels, decoded.hz, decoded.flaws)
    }

    /// Reads and decodes a file. The path is the application's own, and is not confined.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ClipError> {
        let unreadable = |error: std::io::Error| ClipError::Unreadable(error.to_string());
        if std::fs::metadata(&path).map_err(unreadable)?.len() > Self::MAX_BYTES {
            return Err(ClipError::TooLarge { max_bytes: Self::MAX_BYTES });
        }
        Self::decode(std::fs::read(path).map_err(unreadable)?)
    }

    fn new(channels: Vec<Vec<f32>>, hz: u32, mut flaws: Vec<ClipFlaw>) -> Result<Self, ClipError> {
        let frames = channels.iter().map(Vec::len).max().unwrap_or(0);
        pcm::check_size(frames, channels.len(), hz, Self::MAX_BYTES)?;
        if frames == 0 {
            return Err(ClipError::Empty);
        }
        let (original, replaced) = Pcm::new(channels);
        flaws.extend((replaced > 0).then_some(ClipFlaw::BadSamples { count: replaced }));
        Ok(Self(Arc::new(Shared {
            original: Arc::new(original),
            hz,
            flaws,
            mean_squares: OnceLock::new(),
            converted: Mutex::default(),
        })))
    }

    /// Frames per second, as it came.
    pub fn sample_rate(&self) -> u32 {
        self.0.hz
    }

    /// Its length at its own rate.
    pub fn frames(&self) -> usize {
        self.0.original.frames()
    }

    /// Its length at playback rate 1.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.0.hz)
    }

    /// The samples of its one or two channels, left first.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.0.original.channels()
    }

    /// The size of its samples at 48 kHz or at its own rate, whichever is more. Limits count this.
    pub fn decoded_bytes(&self) -> u64 {
        pcm::decoded_bytes(self.frames(), self.channels().len(), self.0.hz)
    }

    /// What was wrong with the file. The clip holds all that could be kept.
    pub fn flaws(&self) -> &[ClipFlaw] {
        &self.0.flaws
    }

    /// Its mean power, with its channels averaged to `mono` or as they are.
    pub(crate) fn mean_square(&self, mono: bool) -> f32 {
        self.0.mean_squares.get_or_init(|| {
            let channels = Vec::from_iter(self.channels());
            let frames = channels[0].iter().zip(channels[channels.len() - 1]);
            let add = |[apart, averaged]: [f64; 2], (left, right): (&f32, &f32)| {
                [
                    apart + f64::from(left * left + right * right) / 2.0,
                    averaged + f64::from((left + right).powi(2)) / 4.0,
                ]
            };
            frames.fold([0.0; 2], add).map(|sum| (sum / self.frames() as f64) as f32)
        })[usize::from(mono)]
    }

    /// The samples as a voice reads them.
    pub(crate) fn in_form(&self, form: Form) -> Arc<Pcm> {
        let Shared { original, hz, converted, .. } = &*self.0;
        let same_rate = form.rate.hz() == *hz;
        let form =
            Form { mono: form.mono && original.is_stereo(), looped: form.looped && !same_rate, ..form };
        if same_rate && !form.mono {
            return Arc::clone(original);
        }
        let mut converted = converted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pcm)) = converted.iter().find(|(known, _)| *known == form) {
            return Arc::clone(pcm);
        }
        let pcm = Arc::new(convert::convert(original, *hz, form));
        converted.push((form, Arc::clone(&pcm)));
        pcm
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({} × {} frames at {} Hz)", self.channels().len(), self.frames(), self.0.hz)
    }
}
