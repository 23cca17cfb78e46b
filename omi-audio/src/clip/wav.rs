//! Mending WAV files. Recorders that were cut off, pipes and old editors leave sizes wrong and padding out,
//! and a strict reader refuses those.

use super::error::ClipFlaw;
use std::ops::Range;

const FILE_HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
/// A writer that cannot seek back states about 2 or 4 GiB, meaning "to the end".
const UNKNOWN_SIZE: usize = 0x7fff_0000;

/// Cuts a WAV file down to its format and its samples, with true sizes. Anything else is left as it is.
pub fn mend(bytes: &mut Vec<u8>) -> Option<ClipFlaw> {
    if !bytes.starts_with(b"RIFF") || bytes.get(8..FILE_HEADER) != Some(b"WAVE") {
        return None;
    }
    let (format, mut data) = find_chunks(bytes)?;
    let is_cut_short = data.end > bytes.len() && data.len() < UNKNOWN_SIZE;
    if data.end > bytes.len() || data.is_empty() && chunk_at(bytes, data.start).is_none() {
        data.end = bytes.len();
    }

    let size = |length: usize| (length as u32).to_le_bytes();
    let mut header = [&b"RIFF....WAVEfmt "[..], &size(format.len()), &bytes[format]].concat();
    header.resize(header.len().next_multiple_of(2), 0);
    header.extend([*b"data", size(data.len())].as_flattened());
    bytes.truncate(data.end);
    bytes.splice(..data.start, header);
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    let total = size(bytes.len() - CHUNK_HEADER);
    bytes[4..8].copy_from_slice(&total);
    is_cut_short.then_some(ClipFlaw::EndsEarly)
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
