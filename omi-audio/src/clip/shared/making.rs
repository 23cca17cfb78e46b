//! The ways to make a clip.

use super::Clip;
use crate::clip::body::{Body, Part};
use crate::clip::error::{ClipError, ClipFlaw};
use crate::clip::pcm::{self, Pcm};
use crate::clip::source::Source;
use crate::clip::storage::Storage;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

impl Clip {
    /// A clip of one channel at `hz` frames a second, from 1000 to 768000. Full scale is ±1.
    pub fn mono(samples: impl Into<Vec<f32>>, hz: u32) -> Result<Self, ClipError> {
        Self::in_memory(vec![samples.into()], hz, Vec::new())
    }

    /// A clip of two channels. The shorter is padded with silence.
    pub fn stereo(left: impl Into<Vec<f32>>, right: impl Into<Vec<f32>>, hz: u32) -> Result<Self, ClipError> {
        Self::in_memory(vec![left.into(), right.into()], hz, Vec::new())
    }

    /// Decodes any [`Format`](crate::Format), recognised by content. More than two channels are mixed down.
    ///
    /// This and every other way to read a file need the default feature `decoders`.
    pub fn decode(bytes: impl Into<Vec<u8>>) -> Result<Self, ClipError> {
        Self::decode_within(bytes, Self::MAX_BYTES)
    }

    /// As [`decode`](Self::decode), but gives up as soon as the result is known to pass `max_bytes`.
    pub fn decode_within(bytes: impl Into<Vec<u8>>, max_bytes: u64) -> Result<Self, ClipError> {
        Self::from_reader(Cursor::new(bytes.into()), Storage::Memory, max_bytes)
    }

    /// Reads and decodes all of a file. The path is the application's own, and is not confined.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ClipError> {
        Self::open_as(path, Storage::Memory)
    }

    /// As [`open`](Self::open), in memory or streamed.
    pub fn open_as(path: impl AsRef<Path>, storage: Storage) -> Result<Self, ClipError> {
        Self::from_reader(File::open(path)?, storage, Self::MAX_BYTES)
    }

    /// A clip of all that `file` holds. If it is kept in memory, it may take `max_bytes`. If it is streamed, `file`
    /// is read on an engine's decoding thread for as long as the clip lives, and needs no buffer of its own.
    pub fn from_reader(
        file: impl Read + Seek + Send + 'static,
        storage: Storage,
        max_bytes: u64,
    ) -> Result<Self, ClipError> {
        cfg_select! {
            feature = "decoders" => {
                use crate::clip::error::guarded;
                use crate::clip::file::{Opened, open};

                match guarded(|| open(file, storage, max_bytes.min(Self::MAX_BYTES)))? {
                    Opened::Whole { samples, hz, flaws } => Self::in_memory(samples, hz, flaws),
                    Opened::Streamed { file, hz, channels } => {
                        let body = Body(vec![Part::File(file)]);
                        let flaws = body.flaws();
                        Ok(Self::with_body(body, hz, channels, flaws))
                    }
                }
            }
            _ => {
                drop((file, storage, max_bytes));
                Err(ClipError::NoDecoders)
            }
        }
    }

    /// One clip of several that follow each other with no gap. They must have one sample rate. It is stereo if any of
    /// them is, and streamed if any is.
    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<Self, ClipError> {
        let parts = Vec::from_iter(parts);
        let hz = parts.first().ok_or(ClipError::Empty)?.sample_rate();
        if let Some(other) = parts.iter().find(|part| part.sample_rate() != hz) {
            return Err(ClipError::MixedRates(hz, other.sample_rate()));
        }
        let body = Body(parts.iter().flat_map(|part| part.body().0.clone()).collect());
        let channels = parts.iter().map(|part| part.channel_count()).fold(1, usize::max);
        let flaws = parts.iter().flat_map(|part| part.flaws()).copied().collect();
        if parts.iter().any(|part| part.is_streamed()) {
            return Ok(Self::with_body(body, hz, channels, flaws));
        }
        let (frames, mut samples) =
            (parts.iter().map(|part| part.frames()).sum(), vec![Vec::new(); channels]);
        pcm::check_size(frames as u64, channels, hz, Self::MAX_BYTES)?;
        body.reader().read(0, frames, &mut samples)?;
        Self::in_memory(samples, hz, flaws)
    }

    fn in_memory(channels: Vec<Vec<f32>>, hz: u32, mut flaws: Vec<ClipFlaw>) -> Result<Self, ClipError> {
        let (frames, count) = (channels.iter().map(Vec::len).max().unwrap_or(0), channels.len());
        pcm::check_size(frames as u64, count, hz, Self::MAX_BYTES)?;
        if frames == 0 {
            return Err(ClipError::Empty);
        }
        let (pcm, replaced) = Pcm::new(channels);
        flaws.extend((replaced > 0).then_some(ClipFlaw::BadSamples { count: replaced }));
        Ok(Self::with_body(Body(vec![Part::Memory(pcm.into())]), hz, count, flaws))
    }
}
