//! Sun's AU format: six big-endian words, and then samples of kinds that WAV has too.

use super::bytes::Bytes;
use super::wav::{self, Encoding, Samples};
use crate::clip::error::ClipError;

const HEADER: u64 = 24;

/// A WAV file with an AU file's samples, and whether they stop before their stated end. `None` for anything else.
pub fn to_wav(bytes: &Bytes, start: &[u8]) -> Result<Option<(Bytes, bool)>, ClipError> {
    let Some([b".snd", words @ ..]) =
        start.as_chunks::<4>().0.first_chunk::<6>().map(|words| words.each_ref())
    else {
        return Ok(None);
    };
    let [start, size, encoding, hz, channels] = words.map(|word| u32::from_be_bytes(*word));
    let (encoding, width) = match encoding {
        1 => (Encoding::MuLaw, 1),
        2..=5 => (Encoding::Integer, encoding as u16 - 1),
        6 => (Encoding::Float, 4),
        7 => (Encoding::Float, 8),
        27 => (Encoding::ALaw, 1),
        other => return Err(ClipError::Unsupported(format!("AU encoding {other}"))),
    };
    let start = u64::from(start).max(HEADER).min(bytes.len());
    // An unknown size is all ones, or from some writers zero.
    let end = if size == 0 || size == u32::MAX { bytes.len() } else { start + u64::from(size) };
    let samples = Samples { encoding, width, channels: channels.try_into().unwrap_or(0), hz };
    Ok(Some((wav::wrap_signed(bytes, samples, true, start..end.min(bytes.len())), end > bytes.len())))
}
