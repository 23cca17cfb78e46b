//! Finding the chunks of a WAV or AIFF file, whatever its outer size says.

use super::bytes::Bytes;
use std::ops::Range;

pub const FILE_HEADER: usize = 12;
pub const CHUNK_HEADER: usize = 8;
/// A writer that cannot seek back states about 2 or 4 GiB, meaning "to the end".
const UNKNOWN_SIZE: u64 = 0x7f00_0000;
/// Real files have a dozen.
pub const MOST_CHUNKS: usize = 10_000;
const LONGEST_FORMAT: u64 = 4096;

type ReadSize = fn([u8; 4]) -> u32;

/// The two chunks that matter.
pub struct Chunks {
    pub format: Vec<u8>,
    /// Within the file.
    pub data: Range<u64>,
    /// Whether the data stops before its stated end.
    pub is_cut_short: bool,
}

pub fn find(bytes: &Bytes, [format_id, data_id]: [&[u8; 4]; 2], size: ReadSize) -> Option<Chunks> {
    let (mut at, mut format, mut data) = (FILE_HEADER as u64, None, None);
    for _ in 0..MOST_CHUNKS {
        let (id, contents) = chunk_at(bytes, at, size)?;
        let length = contents.end - contents.start;
        // A chunk of odd size should be followed by a zero byte, and sometimes is not.
        at = contents.end + u64::from(length % 2 == 1 && chunk_at(bytes, contents.end, size).is_none());
        if &id == format_id && contents.end <= bytes.len() {
            format = bytes.part(contents.start, length.min(LONGEST_FORMAT) as usize).ok();
        } else if &id == data_id {
            data = Some(contents);
        }
        if format.is_some() && data.is_some() {
            break;
        }
    }
    let (format, mut data) = format.zip(data)?;
    let is_cut_short = data.end > bytes.len() && data.end - data.start < UNKNOWN_SIZE;
    if data.end > bytes.len() || data.is_empty() && chunk_at(bytes, data.start, size).is_none() {
        data.end = bytes.len();
    }
    Some(Chunks { format, data, is_cut_short })
}

fn chunk_at(bytes: &Bytes, at: u64, read_size: ReadSize) -> Option<([u8; 4], Range<u64>)> {
    let [id, size] = *bytes.part(at, CHUNK_HEADER).ok()?.as_chunks().0.first_chunk()?;
    let start = at + CHUNK_HEADER as u64;
    let is_name = id.iter().all(|&byte| byte.is_ascii_graphic() || byte == b' ');
    is_name.then(|| (id, start..start + u64::from(read_size(size))))
}
