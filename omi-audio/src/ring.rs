//! A window on an endless run of frames, with one writer, that the mixer reads at any place.
//!
//! A queue would not do: a voice that fades out and the one that replaces it read the same frames, and an
//! interpolator looks back.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

// Through the crate, so that a model checker can put its own in their place.
use crate::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::atomic::{AtomicU32, AtomicU64};
use std::ops::Range;

/// The frames before the wanted one that are kept. The engine's idea of a place may lag by a callback.
pub const HISTORY: u64 = 8192;

pub struct Ring {
    /// The bits of floats. A frame's place is its number modulo the length, which is a power of two.
    planes: Vec<Box<[AtomicU32]>>,
    /// Whether a reader that runs dry waits for the next frame. If not, it keeps time.
    pub waits: bool,
    /// The frames that have been written since the last gap.
    start: AtomicU64,
    written: AtomicU64,
    /// The frame that is played next.
    wanted: AtomicU64,
    end: AtomicU64,
}

impl Ring {
    /// One that can hold at least `frames` ahead, with nothing before `first`.
    pub fn new(channels: usize, frames: u64, first: u64, waits: bool) -> Self {
        let plane = |_| (0..(frames + HISTORY).next_power_of_two()).map(|_| AtomicU32::new(0)).collect();
        let planes = (0..channels).map(plane).collect();
        Self {
            planes,
            waits,
            start: first.into(),
            written: first.into(),
            wanted: first.into(),
            end: u64::MAX.into(),
        }
    }

    pub fn channels(&self) -> usize {
        self.planes.len()
    }

    pub fn filled(&self) -> Range<u64> {
        // In this order, a gap that is being made looks like no frames.
        let written = self.written.load(Acquire);
        self.start.load(Acquire).max(written.saturating_sub(self.planes[0].len() as u64))..written
    }

    pub fn wanted(&self) -> u64 {
        self.wanted.load(Acquire)
    }

    pub fn set_wanted(&self, frame: u64) {
        self.wanted.store(frame, Release);
    }

    /// The frame after the last that there will be, once that is known.
    pub fn end(&self) -> Option<u64> {
        Some(self.end.load(Acquire)).filter(|&end| end != u64::MAX)
    }

    pub fn close(&self) {
        self.end.store(self.written.load(Relaxed), Release);
    }

    /// Leaves a gap, and goes on from `frame`.
    pub fn skip_to(&self, frame: u64) {
        self.start.store(frame, Release);
        self.written.store(frame, Release);
    }

    /// The writer must keep within the frames that it asked for, ahead of the wanted one.
    pub fn write(&self, planes: &[Vec<f32>]) {
        let first = self.written.load(Relaxed);
        for (channel, samples) in planes.iter().enumerate() {
            let [head, tail] = self.cells(channel, first, samples.len());
            head.iter()
                .chain(tail)
                .zip(samples)
                .for_each(|(cell, sample)| cell.store(sample.to_bits(), Relaxed));
        }
        self.written.store(first + planes[0].len() as u64, Release);
    }

    /// Copies one channel, or with `None` the average of both. Frames that it does not hold are silent.
    pub fn read(&self, channel: Option<usize>, first: i64, out: &mut [f32]) {
        let filled = self.filled();
        let (from, to) = (first.max(filled.start as i64), (first + out.len() as i64).min(filled.end as i64));
        out.fill(0.0);
        if from >= to {
            return;
        }
        let out = &mut out[(from - first) as usize..(to - first) as usize];
        let (channels, share) = channel.map_or((0..2, 0.5), |channel| (channel..channel + 1, 1.0));
        for channel in channels {
            let [head, tail] = self.cells(channel, from as u64, out.len());
            let (out_head, out_tail) = out.split_at_mut(head.len());
            for (out, cells) in [(out_head, head), (out_tail, tail)] {
                out.iter_mut()
                    .zip(cells)
                    .for_each(|(out, cell)| *out += share * f32::from_bits(cell.load(Relaxed)));
            }
        }
    }

    fn cells(&self, channel: usize, first: u64, frames: usize) -> [&[AtomicU32]; 2] {
        let plane = &self.planes[channel];
        let head = &plane[(first % plane.len() as u64) as usize..];
        [&head[..frames.min(head.len())], &plane[..frames.saturating_sub(head.len())]]
    }
}
