//! Reading frames from any place in a clip. Decoding, looping and converting are layers of this one shape, so
//! a clip in memory and a streamed one go through the same code.

use super::error::ClipError;

pub trait Source {
    /// Appends up to `frames` from `first` on to each of one or two planes, and returns how many. That is fewer only
    /// at the end. Going on from the last read is the cheapest.
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError>;

    /// As [`Self::read`], with silence after the end.
    fn read_padded(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<(), ClipError> {
        let missing = frames - self.read(first, frames, out)?;
        out.iter_mut().for_each(|plane| plane.resize(plane.len() + missing, 0.0));
        Ok(())
    }
}

impl<S: Source + ?Sized> Source for Box<S> {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        S::read(self, first, frames, out)
    }
}

impl Source for &[f32] {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        Ok(append(&[*self], first, frames, out))
    }
}

/// As [`Source::read`], from planes in memory. One plane goes to both of two, and two are averaged into one.
pub fn append(planes: &[impl AsRef<[f32]>], first: u64, frames: usize, out: &mut [Vec<f32>]) -> usize {
    let (Some(left), Some(right)) = (planes.first(), planes.last()) else { return 0 };
    let first = first.min(left.as_ref().len() as u64) as usize;
    let frames = frames.min(left.as_ref().len() - first);
    let [left, right] = [left, right].map(|plane| &plane.as_ref()[first..][..frames]);
    match out {
        [only] if planes.len() > 1 => {
            only.extend(left.iter().zip(right).map(|(left, right)| 0.5 * (left + right)))
        }
        _ => out.iter_mut().zip([left, right]).for_each(|(out, plane)| out.extend_from_slice(plane)),
    }
    frames
}
