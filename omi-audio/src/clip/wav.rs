//! Mending WAV files. Recorders that were cut off, pipes and old editors leave sizes wrong and padding out,
//! and a strict reader refuses those.

use std::ops::Range;

const FILE_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
/// A writer that cannot seek back states about 2 or 4 GiB, meaning "to the end".
const UNKNOWN_SIZE: usize = 0x7fff_0000;

/// The format tags of samples that are stored one by one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Integer = 1,
    Float = 3,
    ALaw = 6,
    MuLaw = 7,
}

/// The format tags of MPEG layers I and II, and of layer III.
const MPEG: [u16; 2] = [0x50, 0x55];

/// Cuts a WAV file down to its format and its samples, with true sizes, or to the MPEG stream in it. Anything
/// else is left as it is. Returns whether the samples stop before their stated end.
pub fn mend(bytes: &mut Vec<u8>) -> bool {
    let is_wav = bytes.starts_with(b"RIFF") && bytes.get(8..FILE_HEADER) == Some(b"WAVE");
    let Some((format, mut data)) = is_wav.then(|| find_chunks(bytes)).flatten() else { return false };
    let is_cut_short = data.end > bytes.len() && data.len() < UNKNOWN_SIZE;
    if data.end > bytes.len() || data.is_empty() && chunk_at(bytes, data.start).is_none() {
        data.end = bytes.len();
    }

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
            wrap(bytes, &plain_format(Encoding::Integer, channels, hz, bits / 8), data);
        }
        _ => {
            let format = bytes[format].to_vec();
            wrap(bytes, &format, data);
        }
    }
    is_cut_short
}

/// The contents of a `fmt ` chunk, for samples of `width` bytes.
pub fn plain_format(encoding: Encoding, channels: u16, hz: u32, width: u16) -> Vec<u8> {
    let block = channels.wrapping_mul(width);
    let [tag, channels, block_size, bits] =
        [encoding as u16, channels, block, 8 * width].map(u16::to_le_bytes);
    let [hz, byte_rate] = [hz, hz.wrapping_mul(block.into())].map(u32::to_le_bytes);
    [&tag[..], &channels, &hz, &byte_rate, &block_size, &bits, &[0; 2]].concat()
}

/// Makes `bytes` a WAV file of the samples at `data`.
pub fn wrap(bytes: &mut Vec<u8>, format: &[u8], data: Range<usize>) {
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

/// The contents of `fmt ` and of `data`, which may be stated to run past the end.
fn find_chunks(bytes: &[u8]) -> Option<(Range<usize>, Range<usize>)> {
    let (mut at, mut format, mut data) = (FILE_HEADER, None, None);
    while format.is_none() || data.is_none() {
        let (id, contents) = chunk_at(bytes, at)?;
        // A chunk of odd size should be followed by a zero byte, and sometimes is not.
        let is_unpadded = chunk_at(bytes, contents.end).is_some();
        at = contents.end + usize::from(contents.len() % 2 == 1 && !is_unpadded);
        match id {
            b"fmt " if contents.end <= bytes.len() => format = Some(contents),
            b"data" => data = Some(contents),
            _ => {}
        }
    }
    format.zip(data)
}

fn chunk_at(bytes: &[u8], at: usize) -> Option<(&[u8; 4], Range<usize>)> {
    let [id, size] = bytes.get(at..)?.as_chunks().0.first_chunk()?;
    let start = at + CHUNK_HEADER;
    let is_name = id.iter().all(|&byte| byte.is_ascii_graphic() || byte == b' ');
    is_name.then(|| (id, start..start.saturating_add(u32::from_le_bytes(*size) as usize)))
}
