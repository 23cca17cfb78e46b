//! Cutting off the tags that taggers put round a file of any format. Left to the demuxer, one before a file hides its
//! header, one after it costs FLAC its last frame, and the bytes of a cover can pass for samples.

use super::bytes::{Bytes, Recoding};
use crate::clip::format::{ID3_HEADER, id3_length};
use std::io;

/// Real files have one or two.
const MOST_TAGS: usize = 16;
/// Some taggers leave zeros after a tag, and do not count them in its size.
const MOST_PADDING: usize = 16_384;
const ID3V1: u64 = 128;
const APE_FOOTER: u64 = 32;

pub fn strip(bytes: &Bytes) -> io::Result<Bytes> {
    let (mut start, mut end) = (0, bytes.len());
    for _ in 0..MOST_TAGS {
        let length = id3_length(&bytes.part(start, ID3_HEADER)?);
        // One that claims all of the file is wrong, and the demuxer may still find sound in it.
        let Some(after) = length.map(|length| start + length as u64).filter(|&after| after < end) else {
            break;
        };
        start = after + bytes.part(after, MOST_PADDING)?.iter().take_while(|&&byte| byte == 0).count() as u64;
    }
    let last = |end: u64, length: u64| {
        end.checked_sub(length)
            .filter(|&at| at > start)
            .map_or(Ok(Vec::new()), |at| bytes.part(at, length as usize))
    };
    // Where there are both, ID3v1 is the last. An APE tag alone could have its mark in that place.
    if last(end, ID3V1)?.starts_with(b"TAG") && ape_length(&last(end, APE_FOOTER)?).is_none() {
        end -= ID3V1;
    }
    end -= ape_length(&last(end, APE_FOOTER)?).filter(|&length| length < end - start).unwrap_or(0);
    Ok(bytes.rewrapped(&[], start..end, Recoding::None))
}

/// The size in its footer leaves out its header, which the highest flag announces.
fn ape_length(footer: &[u8]) -> Option<u64> {
    let words = footer.strip_prefix(b"APETAGEX")?.as_chunks().0.first_chunk()?;
    let [_version, size, _items, flags] = words.map(u32::from_le_bytes).map(u64::from);
    Some(size + (flags >> 31) * APE_FOOTER)
}
