//! An encoded file, which any number of decoders read, each from its own place.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use symphonia::core::io::MediaSource;

trait File: Read + Seek + Send {}

impl<T: Read + Seek + Send> File for T {}

/// What is done to samples as they are read, to make them those of a WAV file.
#[derive(Clone, Copy)]
pub enum Recoding {
    None,
    /// Reverses each run of this many bytes.
    Swap(u16),
    FlipSign,
}

/// A part of a file, behind a header of our own making.
#[derive(Clone)]
pub struct Bytes {
    file: Arc<Mutex<dyn File>>,
    header: Arc<[u8]>,
    body: Range<u64>,
    recoding: Recoding,
    at: u64,
}

impl Bytes {
    pub fn new(mut file: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let body = 0..file.seek(SeekFrom::End(0))?;
        Ok(Self {
            file: Arc::new(Mutex::new(file)),
            header: [].into(),
            body,
            recoding: Recoding::None,
            at: 0,
        })
    }

    /// `body` is within these bytes, which have no header of ours.
    pub fn rewrapped(&self, header: &[u8], body: Range<u64>, recoding: Recoding) -> Self {
        let body = self.body.start + body.start..self.body.start + body.end;
        Self { file: Arc::clone(&self.file), header: header.into(), body, recoding, at: 0 }
    }

    pub fn len(&self) -> u64 {
        self.header.len() as u64 + self.body.end - self.body.start
    }

    /// Gives fewer bytes where it ends.
    pub fn part(&self, at: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut part = Vec::with_capacity(length);
        Self { at, ..self.clone() }.take(length as u64).read_to_end(&mut part)?;
        Ok(part)
    }

    fn read_body(&self, offset: u64, out: &mut [u8]) -> io::Result<usize> {
        let length = (self.body.end - self.body.start).saturating_sub(offset).min(out.len() as u64) as usize;
        if length > 0 {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(self.body.start + offset)).map_err(io::Error::other)?;
            // Wrapped, so that a file that fails or has shrunk is told from data that ends.
            file.read_exact(&mut out[..length]).map_err(io::Error::other)?;
        }
        Ok(length)
    }
}

impl Read for Bytes {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = match (self.at.checked_sub(self.header.len() as u64), self.recoding) {
            (None, _) => (&self.header[self.at as usize..]).read(out)?,
            (Some(offset), Recoding::None) => self.read_body(offset, out)?,
            (Some(offset), Recoding::FlipSign) => {
                let length = self.read_body(offset, out)?;
                out[..length].iter_mut().for_each(|sample| *sample ^= 0x80);
                length
            }
            (Some(offset), Recoding::Swap(width)) => {
                let skipped = (offset % u64::from(width)) as usize;
                let mut samples = vec![0; (skipped + out.len()).next_multiple_of(width.into())];
                let length = self.read_body(offset - skipped as u64, &mut samples)?;
                samples.chunks_exact_mut(width.into()).for_each(<[u8]>::reverse);
                (&samples[skipped.min(length)..length]).read(out)?
            }
        };
        self.at += length as u64;
        Ok(length)
    }
}

impl Seek for Bytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(offset) => self.at.checked_add_signed(offset),
            SeekFrom::End(offset) => self.len().checked_add_signed(offset),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

impl MediaSource for Bytes {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.len())
    }
}
