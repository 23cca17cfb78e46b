//! Where a clip's samples come from.

use super::container::Container;
use super::decode::Decoder;
use super::error::{ClipError, ClipFlaw, guarded};
use super::pcm::Pcm;
use super::source::{self, Source};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[derive(Clone)]
pub enum Part {
    Memory(Arc<Pcm>),
    File(Arc<Streamed>),
}

pub struct Streamed {
    container: Arc<Container>,
    /// Counts the packets, ahead of all that play them, because a file's stated length may be missing or wrong.
    scout: Mutex<Option<Decoder>>,
    /// Its length, and the damage that counting showed.
    measured: OnceLock<(u64, Vec<ClipFlaw>)>,
    /// What decoding has shown.
    flaws: Mutex<Vec<ClipFlaw>>,
}

impl Streamed {
    pub fn new(container: Arc<Container>, mut scout: Decoder) -> Self {
        scout.stop_decoding();
        Self { container, flaws: scout.flaws().into(), scout: Some(scout).into(), measured: OnceLock::new() }
    }

    fn length_within(&self, frames: u64) -> Result<Option<u64>, ClipError> {
        let mut scout = self.scout.lock().unwrap_or_else(PoisonError::into_inner);
        if self.measured.get().is_none() {
            guarded(|| {
                let mut decoder =
                    scout.take().map_or_else(|| Decoder::open(Arc::clone(&self.container)), Ok)?;
                match decoder.length_within(frames)? {
                    Some(length) => _ = self.measured.set((length, decoder.flaws())),
                    None => *scout = Some(decoder),
                }
                Ok(())
            })?;
        }
        Ok(self.measured.get().map(|(length, _)| *length))
    }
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
            Part::File(file) => file.measured.get().map(|(length, _)| *length),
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
        let of_file = |file: &Streamed| {
            let mut flaws = file.flaws.lock().unwrap_or_else(PoisonError::into_inner).clone();
            file.measured.get().into_iter().for_each(|(_, counted)| merge(&mut flaws, counted));
            flaws
        };
        self.0
            .iter()
            .flat_map(|part| if let Part::File(file) = part { of_file(file) } else { Vec::new() })
            .collect()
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

/// Keeps one flaw of each kind.
fn merge(known: &mut Vec<ClipFlaw>, found: &[ClipFlaw]) {
    for flaw in found {
        match known.iter_mut().find(|known| std::mem::discriminant(*known) == std::mem::discriminant(flaw)) {
            Some(known) => *known = flaw.worse(*known),
            None => known.push(*flaw),
        }
    }
}

pub struct BodyReader {
    body: Body,
    /// The decoder of one part.
    open: Option<(usize, Decoder)>,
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
                    let mut decoder = open.map_or_else(|| Decoder::open(Arc::clone(&file.container)), Ok)?;
                    // Packets that were counted and do not decode leave silence at the end.
                    decoder.read_padded(first, count, out)?;
                    merge(&mut file.flaws.lock().unwrap_or_else(PoisonError::into_inner), &decoder.flaws());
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
