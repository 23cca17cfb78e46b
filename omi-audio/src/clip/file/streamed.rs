//! A file that is decoded while it plays, and what its decoders have found out about it.

use super::container::Container;
use super::decode::Decoder;
use crate::clip::body::Encoded;
use crate::clip::error::{ClipError, ClipFlaw, guarded};
use crate::clip::source::Source;
use std::mem::discriminant;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub struct Streamed {
    container: Arc<Container>,
    /// Counts the packets, ahead of all that play them, because a file's stated length may be missing or wrong.
    scout: Mutex<Option<Decoder>>,
    length: OnceLock<u64>,
    /// The worst of each kind that counting or decoding has shown.
    flaws: Mutex<Vec<ClipFlaw>>,
}

impl Streamed {
    pub fn new(container: Arc<Container>, mut scout: Decoder) -> Self {
        scout.stop_decoding();
        Self { container, flaws: scout.flaws().into(), scout: Some(scout).into(), length: OnceLock::new() }
    }

    fn note_flaws(&self, decoder: &Decoder) {
        let count = |flaw: &ClipFlaw| match *flaw {
            ClipFlaw::BadPackets { count } | ClipFlaw::BadSamples { count } => count,
            ClipFlaw::EndsEarly | ClipFlaw::ChangesRate => 0,
        };
        for flaw in decoder.flaws() {
            let mut known = self.flaws.lock().unwrap_or_else(PoisonError::into_inner);
            match known.iter_mut().find(|known| discriminant(*known) == discriminant(&flaw)) {
                Some(known) => *known = std::cmp::max_by_key(flaw, *known, count),
                None => known.push(flaw),
            }
        }
    }
}

impl Encoded for Streamed {
    fn known_length(&self) -> Option<u64> {
        self.length.get().copied()
    }

    fn length_within(&self, frames: u64) -> Result<Option<u64>, ClipError> {
        let mut scout = self.scout.lock().unwrap_or_else(PoisonError::into_inner);
        if self.length.get().is_none() {
            guarded(|| {
                let mut decoder =
                    scout.take().map_or_else(|| Decoder::open(Arc::clone(&self.container)), Ok)?;
                match decoder.length_within(frames)? {
                    Some(length) => {
                        self.note_flaws(&decoder);
                        self.length.get_or_init(|| length);
                    }
                    None => *scout = Some(decoder),
                }
                Ok(())
            })?;
        }
        Ok(self.known_length())
    }

    fn flaws(&self) -> Vec<ClipFlaw> {
        self.flaws.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn reader(self: Arc<Self>) -> Result<Box<dyn Source + Send>, ClipError> {
        Ok(Box::new(Reader { decoder: Decoder::open(Arc::clone(&self.container))?, file: self }))
    }
}

struct Reader {
    file: Arc<Streamed>,
    decoder: Decoder,
}

impl Source for Reader {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        self.decoder.read(first, frames, out).inspect(|_| self.file.note_flaws(&self.decoder))
    }
}
