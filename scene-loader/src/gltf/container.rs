//! Finding the JSON and the binary chunk (glTF 2.0, section 4), without reading the chunk.

use crate::error::Error;
use crate::fetch::read_range;
use crate::resolver::Resource;
use std::borrow::Cow;
use std::io::SeekFrom;
use std::ops::Range;

const HEADER: u64 = 12;
const CHUNK_HEADER: u64 = 8;

pub struct Container {
    json: Vec<u8>,
    /// Where in the file a GLB's binary chunk is.
    pub binary: Option<Range<u64>>,
    /// Where those two end.
    end: u64,
}

impl Container {
    pub fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.json).0
    }

    /// A GLB's chunks of other types, with their headers.
    pub fn other_chunks(&self, file: &mut dyn Resource) -> std::io::Result<Vec<u8>> {
        let (mut rest, mut end) = (read_range(file, self.end..u64::MAX)?, 0);
        let length_at = |at: usize| match rest[at..].as_chunks().0 {
            [length, kind, ..] if *kind != [0; 4] => {
                Some(CHUNK_HEADER as usize + u32::from_le_bytes(*length) as usize)
            }
            _ => None,
        };
        while let Some(length) = length_at(end).filter(|&length| length <= rest.len() - end) {
            end += length;
        }
        rest.truncate(end);
        Ok(rest)
    }

    pub fn read(file: &mut dyn Resource, max_text: u64) -> Result<Self, Error> {
        let size = file.seek(SeekFrom::End(0))?;
        let (mut text, mut binary) = (0..size, None);
        if let Some((b"glTF", version)) =
            words(file, 0, size)?.as_ref().map(|(magic, version)| (magic, version))
        {
            if *version != 2u32.to_le_bytes() {
                return Err(Error::Version(u32::from_le_bytes(*version).to_string()));
            }
            // The header's total length is not needed, and exporters get it wrong.
            let json = chunk(file, HEADER, b"JSON", size)?.filter(|json| json.end <= size);
            text =
                json.ok_or_else(|| Error::NotAScene("the GLB is cut short, or has no JSON chunk".into()))?;
            for start in [text.end.next_multiple_of(4), text.end] {
                binary = chunk(file, start, b"BIN\0", size)?.or(binary);
            }
        }
        if text.end - text.start > max_text {
            return Err(Error::TooLarge { what: "bytes of scene text", most: max_text });
        }
        let end = binary.as_ref().unwrap_or(&text).end.next_multiple_of(4);
        Ok(Self { json: read_range(file, text)?, binary, end })
    }
}

fn chunk(
    file: &mut dyn Resource,
    start: u64,
    kind: &[u8; 4],
    size: u64,
) -> std::io::Result<Option<Range<u64>>> {
    let header = words(file, start, size)?.filter(|(_, found)| found == kind);
    let data = start + CHUNK_HEADER;
    Ok(header.map(|(length, _)| data..data + u64::from(u32::from_le_bytes(length))))
}

/// The two words at `start`, if the file has them.
fn words(file: &mut dyn Resource, start: u64, size: u64) -> std::io::Result<Option<([u8; 4], [u8; 4])>> {
    if start + 8 > size {
        return Ok(None);
    }
    let mut words = [[0; 4]; 2];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(words.as_flattened_mut())?;
    Ok(Some(words.into()))
}
