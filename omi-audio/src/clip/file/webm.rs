//! What symphonia does not pass on from a WebM file (RFC 9559): the padding at a track's end, and whether the file
//! is whole.

use super::bytes::Bytes;
use std::io::{BufReader, Read};

const SEGMENT: u64 = 0x0853_8067;
const CLUSTER: u64 = 0x0f43_b675;
const BLOCK_GROUP: u64 = 0x20;
const BLOCK: u64 = 0x21;
const DISCARD_PADDING: u64 = 0x35a2;

#[derive(Default)]
pub struct Webm {
    /// Each padded block's track, and the seconds to drop from its end.
    pub paddings: Vec<(u64, f64)>,
    pub is_cut_short: bool,
}

pub fn survey(bytes: &Bytes) -> Webm {
    let mut file = Elements { reader: BufReader::new(bytes.clone()), left: bytes.len() };
    let (mut webm, mut track, mut nanoseconds) = (Webm::default(), None, None);
    while let Some(id) = file.number() {
        let before = file.left;
        let size = file.number().unwrap_or(u64::MAX);
        // Stepping into a parent needs no size, which a recorder may not have known.
        if matches!(id, SEGMENT | CLUSTER | BLOCK_GROUP) && size != u64::MAX {
            let is_unknown = u64::from(size.count_ones()) == 7 * (before - file.left);
            webm.is_cut_short |= size > file.left && !is_unknown;
            (track, nanoseconds) = (None, None);
            continue;
        }
        let Some(left_after) = file.left.checked_sub(size) else {
            webm.is_cut_short = true;
            break;
        };
        match id {
            BLOCK => track = file.number(),
            // A negative one pads the start, which the codec's own header covers.
            DISCARD_PADDING if (1..=8).contains(&size) => {
                nanoseconds = file.big_endian(0, size as u32).filter(|value| value >> (8 * size - 1) == 0)
            }
            _ => {}
        }
        if matches!(id, BLOCK | DISCARD_PADDING) {
            webm.paddings.extend(track.zip(nanoseconds.map(|nanoseconds| nanoseconds as f64 / 1e9)));
        }
        if file.reader.seek_relative(file.left as i64 - left_after as i64).is_err() {
            break;
        }
        file.left = left_after;
    }
    webm
}

struct Elements {
    reader: BufReader<Bytes>,
    left: u64,
}

impl Elements {
    /// A variable-size integer (RFC 8794, section 4), without its marker bit.
    fn number(&mut self) -> Option<u64> {
        let first = self.big_endian(0, 1)?;
        let more = (first as u8).leading_zeros();
        self.big_endian(first & (0x7f >> more), more)
    }

    fn big_endian(&mut self, high: u64, length: u32) -> Option<u64> {
        let bytes = &mut [0; 8][..length as usize];
        self.reader.read_exact(bytes).ok()?;
        self.left -= u64::from(length);
        Some(bytes.iter().fold(high, |number, &byte| number << 8 | u64::from(byte)))
    }
}
