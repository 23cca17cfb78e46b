//! AIFF and AIFF-C. Their samples are of kinds that WAV has too, and as WAV they survive wrong sizes.

use super::bytes::Bytes;
use super::chunks::{self, Chunks, FILE_HEADER};
use super::wav::{self, Encoding, Samples};
use crate::clip::error::ClipError;

/// A WAV file with an AIFF file's samples, and whether they stop before their stated end. `None` for anything else.
pub fn to_wav(bytes: &Bytes, start: &[u8]) -> Result<Option<(Bytes, bool)>, ClipError> {
    if !start.starts_with(b"FORM") || !matches!(start.get(8..FILE_HEADER), Some(b"AIFF" | b"AIFC")) {
        return Ok(None);
    }
    let damaged = || ClipError::Damaged("the AIFF file lacks its format or its samples".into());
    let Chunks { format, data, is_cut_short } =
        chunks::find(bytes, [b"COMM", b"SSND"], u32::from_be_bytes).ok_or_else(damaged)?;
    let (common, compression) = format.split_at_checked(18).ok_or_else(damaged)?;
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
    let width = number(&common[6..8]).div_ceil(8).clamp(1, 8) as u16;
    // The rate is an 80-bit float: a biased exponent, and a mantissa with its point after the first bit.
    let hz = number(&common[10..]) as f64 * (number(&common[8..10]) as f64 - 16_383.0 - 63.0).exp2();

    let compression = compression.first_chunk().filter(|_| start[11] == b'C').unwrap_or(b"NONE");
    let (encoding, width, is_big_endian) = match &compression.map(|letter| letter.to_ascii_lowercase()) {
        b"none" | b"twos" | b"in24" | b"in32" => (Encoding::Integer, width, true),
        b"sowt" => (Encoding::Integer, width, false),
        b"fl32" => (Encoding::Float, 4, true),
        b"fl64" => (Encoding::Float, 8, true),
        b"ulaw" => (Encoding::MuLaw, 1, true),
        b"alaw" => (Encoding::ALaw, 1, true),
        other => return Err(ClipError::Unsupported(format!("AIFF-C compression {}", other.escape_ascii()))),
    };
    let samples = Samples { encoding, width, channels: number(&common[..2]) as u16, hz: hz.round() as u32 };
    // The samples follow an offset, a block size, and as many more bytes as the offset says.
    let first = (data.start + 8 + number(&bytes.part(data.start, 4)?)).min(data.end);
    // With a block size, the last block is padded. Without one, the chunk's size is likelier to be right.
    let stated = number(&common[2..6]) * u64::from(samples.channels) * u64::from(width);
    let is_padded = stated > 0 && number(&bytes.part(data.start + 4, 4)?) > 0;
    let end = if is_padded { data.end.min(first + stated) } else { data.end };
    Ok(Some((wav::wrap_signed(bytes, samples, is_big_endian, first..end), is_cut_short)))
}
