//! Measuring the codebooks of a Vorbis setup header (Vorbis I, 3.2.1). Lewton allocates whatever they declare, and
//! an allocation that fails ends the process, so one damaged byte could cost more than its clip.

use crate::clip::error::ClipError;
use std::io;
use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

/// Entries times dimensions, in all of a file's codebooks.
const MOST_VALUES: u64 = 1 << 22;
const SYNC: u32 = 0x56_4342;

/// `header` begins with its type and its mark. One that is damaged in other ways is left for the decoder to name.
pub fn check(header: &[u8]) -> Result<(), ClipError> {
    if fit(&mut BitReaderRtl::new(header.get(7..).unwrap_or_default())).unwrap_or(true) {
        return Ok(());
    }
    Err(ClipError::Damaged(format!("its Vorbis codebooks pass the limit of {MOST_VALUES} values")))
}

fn fit(bits: &mut BitReaderRtl<'_>) -> io::Result<bool> {
    let mut values = 0;
    for _ in 0..=bits.read_bits_leq32(8)? {
        if bits.read_bits_leq32(24)? != SYNC {
            break;
        }
        let (dimensions, entries) = (bits.read_bits_leq32(16)?, bits.read_bits_leq32(24)?);
        values += u64::from(dimensions.max(1)) * u64::from(entries);
        if values > MOST_VALUES {
            return Ok(false);
        }
        skip_lengths(bits, entries)?;
        let multiplicands = match bits.read_bits_leq32(4)? {
            0 => continue,
            1 if dimensions == 0 => return Ok(false),
            1 => (1..=entries).take_while(|n| n.saturating_pow(dimensions) <= entries).count() as u32,
            _ => entries * dimensions,
        };
        // The minimum and the step, then the width of a multiplicand, then a flag.
        bits.ignore_bits(64)?;
        let width = bits.read_bits_leq32(4)? + 1;
        bits.ignore_bits(1 + multiplicands * width)?;
    }
    Ok(true)
}

fn skip_lengths(bits: &mut BitReaderRtl<'_>, entries: u32) -> io::Result<()> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        bits.ignore_bits(5)?;
        let mut left = entries;
        while left > 0 {
            left = left.saturating_sub(bits.read_bits_leq32(left.ilog2() + 1)?);
        }
        return Ok(());
    }
    let is_sparse = bits.read_bool()?;
    for _ in 0..entries {
        if !is_sparse || bits.read_bool()? {
            bits.ignore_bits(5)?;
        }
    }
    Ok(())
}
