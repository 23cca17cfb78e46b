//! Cutting a FLAC file down to its format and its frames (RFC 9639, section 8). Symphonia refuses a file for a fault in
//! a comment or a cover, and reads them all again each time that a loop goes back.

use super::bytes::{Bytes, Recoding};
use super::chunks::MOST_CHUNKS;

const MARK: &[u8] = b"fLaC";
const IS_LAST: u8 = 0x80;
/// The mark, a block's header, and the 34 bytes of the block that every file begins with.
const HEADER: usize = 42;

/// `None` for anything else.
pub fn without_metadata(bytes: &Bytes, start: &[u8]) -> Option<Bytes> {
    let mut header = start.get(..HEADER).filter(|header| header.starts_with(MARK))?.to_vec();
    header[MARK.len()] |= IS_LAST;
    let mut at = MARK.len() as u64;
    for _ in 0..MOST_CHUNKS {
        let [kind, high, middle, low] = *bytes.part(at, 4).ok()?.first_chunk()?;
        at += 4 + u64::from(u32::from_be_bytes([0, high, middle, low]));
        if kind & IS_LAST != 0 {
            return (at <= bytes.len()).then(|| bytes.rewrapped(&header, at..bytes.len(), Recoding::None));
        }
    }
    None
}
