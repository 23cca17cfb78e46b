//! Mending WAV files. Recorders that were cut off, pipes and old editors leave sizes wrong and padding out,
//! and a strict reader refuses those.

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

/// Cuts a WAV file down to its format and its samples, with true sizes, or to the MPEG stream in it. Anything
/// else is left as it is. Returns whether the samples stop before their stated end.
pub fn mend(bytes: &mut Vec<u8>) -> bool {
    let is_wav = bytes.starts_with(b"RIFF") && bytes.get(8..FILE_HEADER) == Some(b"WAVE");
    let found = is_wav.then(|| chunks::find(bytes, [b"fmt ", b"data"], u32::from_le_bytes)).flatten();
    let Some(Chunks { format, data, is_cut_short }) = found else { return false };

    let words: Vec<u16> =
        bytes[format.clone()].as_chunks().0.iter().take(8).map(|&word| u16::from_le_bytes(word)).collect();
    match words[..] {
        [tag, ..] if MPEG.contains(&tag) => {
            bytes.truncate(data.end);
            bytes.drain(..data.start);
        }
        // The byte rate and the block size follow from the rest, and old editors got them wrong.
        [1, channels, hz_low, hz_high, _, _, _, bits @ (8 | 16 | 32)] => {
            let hz = u32::from(hz_high) << 16 | u32::from(hz_low);
            wrap(
                bytes,
                &plain_format(Samples { encoding: Encoding::Integer, width: bits / 8, channels, hz }),
                data,
            );
        }
        _ => {
            let format = bytes[format].to_vec();
            wrap(bytes, &format, data);
        }
    }
    is_cut_short
}

/// Makes `bytes` a WAV file of the samples at `data`, whose integers are all signed.
pub fn wrap_signed(bytes: &mut Vec<u8>, samples: Samples, is_big_endian: bool, data: Range<usize>) {
    if is_big_endian {
        bytes[data.clone()].chunks_exact_mut(samples.width.into()).for_each(<[u8]>::reverse);
    }
    // In WAV, eight bits are unsigned.
    if (samples.encoding, samples.width) == (Encoding::Integer, 1) {
        bytes[data.clone()].iter_mut().for_each(|sample| *sample ^= 0x80);
    }
    wrap(bytes, &plain_format(samples), data);
}

/// The contents of a `fmt ` chunk.
fn plain_format(Samples { encoding, width, channels, hz }: Samples) -> Vec<u8> {
    let block = channels.wrapping_mul(width);
    let [tag, channels, block_size, bits] =
        [encoding as u16, channels, block, 8 * width].map(u16::to_le_bytes);
    let [hz, byte_rate] = [hz, hz.wrapping_mul(block.into())].map(u32::to_le_bytes);
    [&tag[..], &channels, &hz, &byte_rate, &block_size, &bits, &[0; 2]].concat()
}

/// Makes `bytes` a WAV file of the samples at `data`.
fn wrap(bytes: &mut Vec<u8>, format: &[u8], data: Range<usize>) {
    let size = |length: usize| (length as u32).to_le_bytes();
    let mut header = [&b"RIFF....WAVEfmt "[..], &size(format.len()), format].concat();
    header.resize(header.len().next_multiple_of(2), 0);
    header.extend([*b"data", size(data.len())].as_flattened());
    bytes.truncate(data.end);
    bytes.splice(..data.start, header);
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    let total = size(bytes.len() - CHUNK_HEADER);
    bytes[4..8].copy_from_slice(&total);
}
