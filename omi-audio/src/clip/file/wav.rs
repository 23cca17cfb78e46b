//! Mending WAV files. Recorders that were cut off, pipes and old editors leave sizes wrong and padding out,
//! and a strict reader refuses those.

use super::bytes::{Bytes, Recoding};
use super::chunks::{self, CHUNK_HEADER, Chunks, FILE_HEADER};
use super::tags;
use crate::clip::error::ClipError;
use std::ops::Range;

/// The format tags of samples that are stored one by one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Integer = 1,
    Float = 3,
    ALaw = 6,
    MuLaw = 7,
}

#[derive(Clone, Copy)]
pub struct Samples {
    pub encoding: Encoding,
    /// The bytes in one, from 1 to 8.
    pub width: u16,
    pub channels: u16,
    pub hz: u32,
}

/// The format tags of MPEG layers I and II, and of layer III.
const MPEG: [u16; 2] = [0x50, 0x55];

/// The tag of a format whose real one begins its GUID, and the rest of that GUID for the usual formats.
const EXTENSIBLE: u16 = 0xfffe;
const GUID_TAIL: &[u8] = b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";

/// The bits of a channel mask that stand for speakers.
const ALL_SPEAKERS: u32 = 0x3_ffff;
/// The masks for three to eight channels, in FLAC's order (RFC 9639, section 9.1.3).
const USUAL_SPEAKERS: [u32; 6] = [0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

/// A WAV file cut down to its format and its samples, with true sizes, or to the MPEG stream in it; and whether the
/// samples stop before their stated end. `None` for anything else.
pub fn mend(bytes: &Bytes, start: &[u8]) -> Result<Option<(Bytes, bool)>, ClipError> {
    let is_long = start.starts_with(b"RF64") || start.starts_with(b"BW64");
    let is_wav = (is_long || start.starts_with(b"RIFF")) && start.get(8..FILE_HEADER) == Some(b"WAVE");
    let chunks = is_wav.then(|| chunks::find(bytes, [b"fmt ", b"data"], u32::from_le_bytes));
    let Some(Chunks { format, mut data, mut is_cut_short }) = chunks.flatten() else { return Ok(None) };
    // The true size is in the first chunk (EBU Tech 3306), where a writer to a pipe leaves zero.
    let sizes = start[FILE_HEADER..].strip_prefix(b"ds64").filter(|_| is_long);
    if let Some(size @ 1..) =
        sizes.and_then(|sizes| Some(u64::from_le_bytes(*sizes.get(12..)?.first_chunk()?)))
    {
        let there = bytes.len() - data.start;
        (data.end, is_cut_short) = (data.start + size.min(there), size > there);
    }
    let mended = match format.first_chunk().map(|&tag| u16::from_le_bytes(tag)) {
        Some(tag) if MPEG.contains(&tag) => tags::strip(&bytes.rewrapped(&[], data, Recoding::None))?,
        _ => wrap(bytes, &mended_format(format)?, data, Recoding::None),
    };
    Ok(Some((mended, is_cut_short)))
}

/// Symphonia takes each format in only some of its spellings. The byte rate and the block size follow from the
/// rest, and old editors got them wrong.
fn mended_format(format: Vec<u8>) -> Result<Vec<u8>, ClipError> {
    let words = Vec::from_iter(format.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)));
    let [tag, channels, hz_low, hz_high, _, _, block, bits, ..] = words[..] else { return Ok(format) };
    // A sample of 12 or 20 bits stands in the high end of its bytes.
    let (hz, width) = (u32::from(hz_high) << 16 | u32::from(hz_low), bits.div_ceil(8));
    let is_extended = tag == EXTENSIBLE && format.get(26..40) == Some(GUID_TAIL);
    let encoding = match (if is_extended { words[12] } else { tag }, width) {
        // Writers disagree on where the spare byte goes, and the wrong guess is noise at full scale.
        (1, 3) if !is_extended && channels.checked_mul(4) == Some(block) => {
            return Err(ClipError::Unsupported("WAV with 24 bits in four bytes".into()));
        }
        (1, 1..=4) => Encoding::Integer,
        (3, 4 | 8) => Encoding::Float,
        (6, 1) => Encoding::ALaw,
        (7, 1) => Encoding::MuLaw,
        _ => return Ok(format),
    };
    let speakers = is_extended.then(|| u32::from(words[11]) << 16 | u32::from(words[10]));
    Ok(format_chunk(Samples { encoding, width, channels, hz }, speakers))
}

/// A WAV file of the samples at `data`, whose integers are all signed.
pub fn wrap_signed(bytes: &Bytes, samples: Samples, is_big_endian: bool, data: Range<u64>) -> Bytes {
    let recoding = match (samples.encoding, samples.width) {
        // In WAV, eight bits are unsigned.
        (Encoding::Integer, 1) => Recoding::FlipSign,
        (_, width @ 2..) if is_big_endian => Recoding::Swap(width),
        _ => Recoding::None,
    };
    wrap(bytes, &format_chunk(samples, None), data, recoding)
}

/// The contents of a `fmt ` chunk. Where a file names no speakers, symphonia would take the fourth of four or five
/// channels for the LFE, which is not played.
fn format_chunk(Samples { encoding, width, channels, hz }: Samples, speakers: Option<u32>) -> Vec<u8> {
    let block = channels.wrapping_mul(width);
    let usual = usize::from(channels).checked_sub(3).and_then(|index| USUAL_SPEAKERS.get(index)).copied();
    let speakers =
        speakers.map(|mask| mask & ALL_SPEAKERS).filter(|&mask| mask != 0 && channels > 2).or(usual);
    // Symphonia knows the extended µ-law by a wrong GUID.
    let speakers = speakers.filter(|_| matches!(encoding, Encoding::Integer | Encoding::Float));
    let [tag, channels, block_size, bits] =
        [encoding as u16, channels, block, 8 * width].map(u16::to_le_bytes);
    let [hz, byte_rate] = [hz, hz.wrapping_mul(block.into())].map(u32::to_le_bytes);
    let common = [&channels[..], &hz, &byte_rate, &block_size, &bits].concat();
    match speakers.map(u32::to_le_bytes) {
        // All of a sample's bits can count as valid.
        Some(mask) => {
            [&EXTENSIBLE.to_le_bytes()[..], &common, &[22, 0], &bits, &mask, &tag, GUID_TAIL].concat()
        }
        None => [&tag[..], &common, &[0; 2]].concat(),
    }
}

/// A WAV file of the samples at `data`.
fn wrap(bytes: &Bytes, format: &[u8], data: Range<u64>, recoding: Recoding) -> Bytes {
    let size = |length: u64| (length.min(u32::MAX.into()) as u32).to_le_bytes();
    let length = data.end - data.start;
    let mut header = [&b"RIFF....WAVEfmt "[..], &size(format.len() as u64), format].concat();
    header.resize(header.len().next_multiple_of(2), 0);
    header.extend([*b"data", size(length)].as_flattened());
    let total = size((header.len() - CHUNK_HEADER) as u64 + length.next_multiple_of(2));
    header[4..8].copy_from_slice(&total);
    bytes.rewrapped(&header, data, recoding)
}
