//! Where a clip's samples come from.

use super::error::{ClipError, ClipFlaw};
use super::pcm::Pcm;
use super::source::{self, Source};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

#[derive(Clone)]
pub enum Part {
    Memory(Arc<Pcm>),
    #[cfg_attr(not(feature = "decoders"), expect(dead_code, reason = "only a decoder opens a file"))]
    File(Arc<dyn Encoded>),
}

/// A file that is decoded while it plays.
pub trait Encoded: Send + Sync + RefUnwindSafe {
    /// This never waits.
    fn known_length(&self) -> Option<u64>;

    /// The length, or `None` once it is known to be more than `frames`.
    fn length_within(&self, frames: u64) -> Result<Option<u64>, ClipError>;

    /// The damage that has been met so far, one of each kind.
    fn flaws(&self) -> Vec<ClipFlaw>;

    fn reader(self: Arc<Self>) -> Result<Box<dyn Source + Send>, ClipError>;
}

/// Parts that follow one another. A clip that was not joined has one.
#[derive(Clone)]
pub struct Body(pub Vec<Part>);

impl Body {
    pub fn in_memory(&self) -> Option<&Arc<Pcm>> {
        if let [Part::Memory(pcm)] = &self.0[..] { Some(pcm) } else { None }
    }

    /// This never waits.
    pub fn known_length(&self) -> Option<u64> {
        let length = |part: &Part| match part {
            Part::Memory(pcm) => Some(pcm.frames() as u64),
            Part::File(file) => file.known_length(),
        };
        self.0.iter().map(length).sum()
    }

    /// The length, or `None` once it is known to be more than `frames`.
    pub fn length_within(&self, frames: u64) -> Result<Option<u64>, ClipError> {
        let mut total = 0;
        for part in &self.0 {
            let Some(length) = part.length_within(frames.saturating_sub(total))? else { return Ok(None) };
            total += length;
        }
        Ok(Some(total))
    }

    /// The damage in its files that has been met so far, one of each kind for each.
    pub fn flaws(&self) -> Vec<ClipFlaw> {
        let of_part = |part: &Part| if let Part::File(file) = part { file.flaws() } else { Vec::new() };
        self.0.iter().flat_map(of_part).collect()
    }

    pub fn reader(&self) -> BodyReader {
        BodyReader { body: self.clone(), open: None }
    }
}

impl Part {
    fn length_within(&self, frames: u64) -> Result<Option<u64>, ClipError> {
        match self {
            Self::Memory(pcm) => Ok(Some(pcm.frames() as u64)),
            Self::File(file) => file.length_within(frames),
        }
    }
}

pub struct BodyReader {
    body: Body,
    /// The decoder of one part.
    open: Option<(usize, Box<dyn Source + Send>)>,
}

impl Source for BodyReader {
    fn read(&mut self, mut first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        let mut done = 0;
        for (index, part) in self.body.0.iter().enumerate() {
            let length = part.length_within(first + (frames - done) as u64)?.unwrap_or(u64::MAX);
            let count = length.saturating_sub(first).min((frames - done) as u64) as usize;
            match part {
                _ if count == 0 => {}
                Part::Memory(pcm) => _ = source::append(&Vec::from_iter(pcm.channels()), first, count, out),
                Part::File(file) => {
                    let open =
                        self.open.take().filter(|(open, _)| *open == index).map(|(_, decoder)| decoder);
                    let mut decoder = open.map_or_else(|| Arc::clone(file).reader(), Ok)?;
                    // Packets that were counted and do not decode leave silence at the end.
                    decoder.read_padded(first, count, out)?;
                    self.open = Some((index, decoder));
                }
            }
            (first, done) = (first.saturating_sub(length), done + count);
            if done == frames {
                break;
            }
        }
        Ok(done)
    }
}
