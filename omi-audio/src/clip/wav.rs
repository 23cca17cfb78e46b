//! Mending WAV files. Recorders that were cut off, pipes and old editors leave sizes wrong and padding out,
//! and a strict reader refuses those.

use super::bytes::{Bytes, Recoding};
use super::chunks::{self, CHUNK_HEADER, Chunks, FILE_HEADER};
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

/// A WAV file cut down to its format and its samples, with true sizes, or to the MPEG stream in it; and whether the
/// samples stop before their stated end. `None` for anything else.
pub fn mend(bytes: &Bytes, start: &[u8]) -> Option<(Bytes, bool)> {
    let is_wav = start.starts_with(b"RIFF") && start.get(8..FILE_HEADER) == Some(b"WAVE");
    let Chunks { format, data, is_cut_short } =
        is_wav.then(|| chunks::find(bytes, [b"fmt ", b"data"], u32::from_le_bytes))??;

    let words: Vec<u16> = format.as_chunks().0.iter().take(8).map(|&word| u16::from_le_bytes(word)).collect();
    let mended = match words[..] {
        [tag, ..] if MPEG.contains(&tag) => bytes.rewrapped(&[], data, Recoding::None),
        // The byte rate and the block size follow from the rest, and old editors got them wrong.
        [1, channels, hz_low, hz_high, _, _, _, bits @ (8 | 16 | 32)] => {
            let hz = u32::from(hz_high) << 16 | u32::from(hz_low);
            let samples = Samples { encoding: Encoding::Integer, width: bits / 8, channels, hz };
            wrap(bytes, &plain_format(samples), data, Recoding::None)
        }
        _ => wrap(bytes, &format, data, Recoding::None),
    };
    Some((mended, is_cut_short))
}

/// A WAV file of the samples at `data`, whose integers are all signed.
pub fn wrap_signed(bytes: &Bytes, samples: Samples, is_big_endian: bool, data: Range<u64>) -> Bytes {
    let recoding = match (samples.encoding, samples.width) {
        // In WAV, eight bits are unsigned.
        (Encoding::Integer, 1) => Recoding::FlipSign,
        (_, width @ 2..) if is_big_endian => Recoding::Swap(width),
        _ => Recoding::None,
    };
    wrap(bytes, &plain_format(samples), data, recoding)
}

/// The contents of a `fmt ` chunk.
fn plain_format(Samples { encoding, width, channels, hz }: Samples) -> Vec<u8> {
    let block = channels.wrapping_mul(width);
    let [tag, channels, block_size, bits] =
        [encoding as u16, channels, block, 8 * width].map(u16::to_le_bytes);
    let [hz, byte_rate] = [hz, hz.wrapping_mul(block.into())].map(u32::to_le_bytes);
    [&tag[..], &channels, &hz, &byte_rate, &block_size, &bits, &[0; 2]].concat()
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
