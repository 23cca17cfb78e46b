//! Closing a converted loop on a whole frame. Its true length is up to half a frame off one, so its last stretch is
//! read that much faster or slower: 0.03 cent in a long loop.

use super::error::ClipError;
use super::source::Source;
use crate::kaiser;
use std::ops::Range;
use std::sync::LazyLock;

/// The most frames that are stretched. A stream must know of its end this long before.
pub const LONGEST: u64 = 32_768;
const TAPS: usize = 64;
/// How far the taps reach to either side.
pub const REACH: u64 = TAPS as u64 / 2 + 1;
const PIECE: usize = 2048;
const PHASES: usize = 256;
const KAISER_BETA: f64 = 10.0;

/// `frames` of `source`, read further and further ahead until that comes to `slip`, which is within ±1.
pub fn stretch(
    source: &mut impl Source,
    channels: usize,
    frames: Range<u64>,
    slip: f64,
) -> Result<Vec<Vec<f32>>, ClipError> {
    static TABLE: LazyLock<Vec<Vec<f32>>> = LazyLock::new(|| {
        let row = |phase| kaiser::response(TAPS, 1.0, KAISER_BETA, phase as f64 / PHASES as f64);
        (0..=PHASES).map(row).collect()
    });
    let (length, mut planes) = ((frames.end - frames.start) as usize, vec![Vec::new(); channels]);
    let needed = length + 2 * REACH as usize;
    planes.iter_mut().for_each(|plane: &mut Vec<f32>| plane.reserve_exact(needed));
    // In pieces, because each layer below keeps room for the longest read.
    for done in (0..needed).step_by(PIECE) {
        source.read_padded(frames.start - REACH + done as u64, PIECE.min(needed - done), &mut planes)?;
    }
    let sample = |plane: &[f32], frame: usize| {
        let place = (frame as u64 + REACH) as f64 + slip * frame as f64 / length as f64;
        let (window, phase) =
            (&plane[place as usize + 1 - TAPS / 2..][..TAPS], place.fract() * PHASES as f64);
        let [before, after] = [0, 1].map(|next| dot(window, &TABLE[phase as usize + next]));
        before + (after - before) * phase.fract() as f32
    };
    Ok(planes.into_iter().map(|plane| (0..length).map(|frame| sample(&plane, frame)).collect()).collect())
}

/// In eight sums, which the compiler keeps in vectors.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let pairs = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    pairs
        .fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]))
        .iter()
        .sum()
}
