//! A clip with its loop played out for ever.

use super::error::ClipError;
use super::source::{self, Source};
use std::ops::Range;

/// A loop of no more frames is kept in memory, since going back to its start costs more than it does.
const SHORT: u64 = 32_768;

/// Where the frame `at` of a sound that repeats `lap` is found.
#[inline]
pub fn fold(at: u64, lap: &Range<u64>) -> u64 {
    if at < lap.end { at } else { lap.start + (at - lap.start) % (lap.end - lap.start) }
}

pub struct Unrolled<S> {
    source: S,
    /// Not empty. It may be set late, but before its end is read.
    pub lap: Option<Range<u64>>,
    short_lap: Vec<Vec<f32>>,
}

impl<S> Unrolled<S> {
    pub fn new(source: S) -> Self {
        Self { source, lap: None, short_lap: Vec::new() }
    }
}

impl<S: Source> Source for Unrolled<S> {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        let Some(lap) = &self.lap else { return self.source.read(first, frames, out) };
        let (mut next, end, length) = (first, first + frames as u64, lap.end - lap.start);
        while next < end {
            let at = fold(next, lap);
            let count = (lap.end - at).min(end - next) as usize;
            if at >= lap.start && length <= SHORT {
                if self.short_lap.is_empty() {
                    self.short_lap = vec![Vec::new(); out.len()];
                    self.source.read_padded(lap.start, length as usize, &mut self.short_lap)?;
                }
                source::append(&self.short_lap, at - lap.start, count, out);
            } else {
                self.source.read_padded(at, count, out)?;
            }
            next += count as u64;
        }
        Ok(frames)
    }
}
