//! A file, made fit for the demuxer.

use super::bytes::Bytes;
use super::codec::{VorbisSetup, clip_error};
use super::webm::{self, Webm};
use super::{aiff, au, flac, sniff, tags, wav};
use crate::clip::error::ClipError;
use crate::clip::format::Format;
use std::io::{Read, Seek};
use std::sync::{Arc, OnceLock};
use symphonia::core::common::Limit;
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatReader;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::meta::MetadataOptions;

pub struct Container {
    bytes: Bytes,
    /// As far as its header shows.
    pub is_cut_short: bool,
    /// Of a WebM file. It takes a pass over all of it, and is needed only at its end.
    webm: Option<OnceLock<Webm>>,
    pub vorbis: OnceLock<Arc<VorbisSetup>>,
}

impl Container {
    pub fn open(file: impl Read + Seek + Send + 'static) -> Result<Self, ClipError> {
        let bytes = tags::strip(&Bytes::new(file)?)?;
        let start = bytes.part(0, 64)?;
        if start.is_empty() {
            return Err(ClipError::Empty);
        }
        if let Some(format) = sniff::unplayable_format(&start) {
            return Err(ClipError::Unsupported(format.into()));
        }
        let as_wav =
            au::to_wav(&bytes, &start)?.or(aiff::to_wav(&bytes, &start)?).or(wav::mend(&bytes, &start)?);
        let (bytes, is_cut_short) =
            as_wav.unwrap_or_else(|| (flac::without_metadata(&bytes, &start).unwrap_or(bytes), false));
        Ok(Self {
            bytes,
            is_cut_short,
            vorbis: OnceLock::new(),
            webm: (Format::of(&start) == Some(Format::WebM)).then(OnceLock::new),
        })
    }

    /// A reader at the start of the file.
    pub fn reader(&self) -> Result<Box<dyn FormatReader>, ClipError> {
        // Given the chance, the WebM reader first seeks to an index that a cut file has lost.
        let source: Box<dyn MediaSource> = match self.webm {
            Some(_) => Box::new(ReadOnlySource::new(self.bytes.clone())),
            None => Box::new(self.bytes.clone()),
        };
        let stream = MediaSourceStream::new(source, Default::default());
        let without_pictures = MetadataOptions::default().limit_visual_bytes(Limit::Maximum(0));
        let reader =
            symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), without_pictures);
        reader.map_err(|error| match error {
            Error::Unsupported(what) if what.contains("probe") => ClipError::UnknownFormat,
            other => clip_error(other),
        })
    }

    pub fn is_webm(&self) -> bool {
        self.webm.is_some()
    }

    pub fn webm(&self) -> Option<&Webm> {
        Some(self.webm.as_ref()?.get_or_init(|| webm::survey(&self.bytes)))
    }
}
