//! Sun's AU format: six big-endian words, and then samples of kinds that WAV has too.

use super::error::ClipError;
use super::wav::{self, Encoding, Samples};

const HEADER: usize = 24;

/// Turns an AU file into a WAV file with the same samples. Anything else is left as it is.
pub fn to_wav(bytes: &mut Vec<u8>) -> Result<(), ClipError> {
    let Some([b".snd", words @ ..]) =
        bytes.as_chunks::<4>().0.first_chunk::<6>().map(|words| words.each_ref())
    else {
        return Ok(());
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
    let start = (start as usize).max(HEADER).min(bytes.len());
    // An unknown size is all ones, or from some writers zero.
    let end = if size == 0 { bytes.len() } else { start.saturating_add(size as usize).min(bytes.len()) };
    wav::wrap_signed(
        bytes,
        Samples { encoding, width, channels: channels.try_into().unwrap_or(0), hz },
        true,
        start..end,
    );
    Ok(())
}
