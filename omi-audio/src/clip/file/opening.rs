//! Decoding a file whole, or finding that it is long enough to stream.

use super::container::Container;
use super::decode::Decoder;
use super::streamed::Streamed;
use crate::clip::error::{ClipError, ClipFlaw};
use crate::clip::pcm;
use crate::clip::storage::Storage;
use std::io::{Read, Seek};
use std::sync::Arc;

pub enum Opened {
    Whole { samples: Vec<Vec<f32>>, hz: u32, flaws: Vec<ClipFlaw> },
    Streamed { file: Arc<Streamed>, hz: u32, channels: usize },
}

pub fn open(
    file: impl Read + Seek + Send + 'static,
    storage: Storage,
    max_bytes: u64,
) -> Result<Opened, ClipError> {
    from_container(Container::open(file)?.into(), storage, max_bytes)
}

fn from_container(container: Arc<Container>, storage: Storage, max_bytes: u64) -> Result<Opened, ClipError> {
    let mut decoder = Decoder::open(Arc::clone(&container))?;
    let (hz, channels) = (decoder.hz, decoder.channels());
    let most = decoder.frames_in(storage.threshold());
    // A stated length that is far too small would take all of a long file into memory.
    if storage == Storage::Memory || decoder.stated_frames().is_some_and(|frames| frames <= most) {
        match decoder.read_all(max_bytes.min(storage.threshold())) {
            Err(ClipError::TooLarge { .. }) if storage != Storage::Memory => {}
            samples => return Ok(Opened::Whole { samples: samples?, hz, flaws: decoder.flaws() }),
        }
    }
    if let Some(frames) = decoder.length_within(most)?.filter(|&frames| frames <= most) {
        pcm::check_size(frames, channels, hz, max_bytes)?;
        return from_container(container, Storage::Memory, max_bytes);
    }
    Ok(Opened::Streamed { file: Streamed::new(container, decoder).into(), hz, channels })
}
