//! What symphonia does not pass on from a WebM file (RFC 9559): the padding at a track's end, and whether the file
//! is whole.

const MAGIC: &[u8] = b"\x1a\x45\xdf\xa3";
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

/// `None` if it is no WebM or Matroska.
pub fn survey(file: &[u8]) -> Option<Webm> {
    let mut bytes = file.starts_with(MAGIC).then_some(file)?;
    let (mut webm, mut track, mut nanoseconds) = (Webm::default(), None, None);
    while let Some(id) = number(&mut bytes) {
        let before = bytes.len();
        let size = number(&mut bytes).unwrap_or(u64::MAX);
        // Stepping into a parent needs no size, which a recorder may not have known.
        if matches!(id, SEGMENT | CLUSTER | BLOCK_GROUP) && size != u64::MAX {
            let is_unknown = size.count_ones() as usize == 7 * (before - bytes.len());
            webm.is_cut_short |= size > bytes.len() as u64 && !is_unknown;
            (track, nanoseconds) = (None, None);
            continue;
        }
        let Some(mut data) = bytes.split_off(..size as usize) else {
            webm.is_cut_short = true;
            break;
        };
        match id {
            BLOCK => track = number(&mut data),
            // A negative one pads the start, which the codec's own header covers.
            DISCARD_PADDING if data.first().is_some_and(|&first| first < 0x80) => {
                nanoseconds = Some(big_endian(0, data))
            }
            _ => continue,
        }
        webm.paddings.extend(track.zip(nanoseconds.map(|nanoseconds| nanoseconds as f64 / 1e9)));
    }
    Some(webm)
}

/// A variable-size integer (RFC 8794, section 4), without its marker bit.
fn number(bytes: &mut &[u8]) -> Option<u64> {
    let first = *bytes.split_off_first()?;
    let rest = bytes.split_off(..first.leading_zeros() as usize)?;
    Some(big_endian(u64::from(first) & (0x7f >> rest.len()), rest))
}

fn big_endian(high: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(high, |number, &byte| number << 8 | u64::from(byte))
}
