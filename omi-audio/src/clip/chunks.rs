//! Finding the chunks of a WAV or AIFF file, whatever its outer size says.

use std::ops::Range;

pub const FILE_HEADER: usize = 12;
pub const CHUNK_HEADER: usize = 8;
/// A writer that cannot seek back states about 2 or 4 GiB, meaning "to the end".
const UNKNOWN_SIZE: usize = 0x7f00_0000;

type ReadSize = fn([u8; 4]) -> u32;

/// Where the contents of the two chunks that matter are. Both lie within the file.
pub struct Chunks {
    pub format: Range<usize>,
    pub data: Range<usize>,
    /// Whether the data stops before its stated end.
    pub is_cut_short: bool,
}

pub fn find(bytes: &[u8], [format_id, data_id]: [&[u8; 4]; 2], size: ReadSize) -> Option<Chunks> {
    let (mut at, mut format, mut data) = (FILE_HEADER, None, None);
    while format.is_none() || data.is_none() {
        let (id, contents) = chunk_at(bytes, at, size)?;
        // A chunk of odd size should be followed by a zero byte, and sometimes is not.
        let is_unpadded = chunk_at(bytes, contents.end, size).is_some();
        at = contents.end.saturating_add(usize::from(contents.len() % 2 == 1 && !is_unpadded));
        if id == format_id && contents.end <= bytes.len() {
            format = Some(contents);
        } else if id == data_id {
            data = Some(contents);
        }
    }
    let (format, mut data) = format.zip(data)?;
    let is_cut_short = data.end > bytes.len() && data.len() < UNKNOWN_SIZE;
    if data.end > bytes.len() || data.is_empty() && chunk_at(bytes, data.start, size).is_none() {
        data.end = bytes.len();
    }
    Some(Chunks { format, data, is_cut_short })
}

fn chunk_at(bytes: &[u8], at: usize, read_size: ReadSize) -> Option<(&[u8; 4], Range<usize>)> {
    let [id, size] = bytes.get(at..)?.as_chunks().0.first_chunk()?;
    let start = at + CHUNK_HEADER;
    let is_name = id.iter().all(|&byte| byte.is_ascii_graphic() || byte == b' ');
    is_name.then(|| (id, start..start.saturating_add(read_size(*size) as usize)))
}
