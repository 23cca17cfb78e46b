//! A node's output, or the sum of the voices that play into it.

use crate::block::{BLOCK, Plane};
use crate::output_mode::MOST_PLANES;

/// Within these, no sum or product that a graph can make overflows or becomes denormal.
const FAINTEST: f32 = 1e-15;
const LOUDEST: f32 = 1e12;

#[derive(Default)]
pub struct Port {
    /// One for each channel.
    pub planes: Vec<Plane>,
    /// How many of them mean what they hold: none, the first two or only one, or all. The rest are silent.
    pub loud: usize,
    /// If anything reads it late.
    pub history: Option<History>,
}

impl Port {
    pub fn new(channels: usize) -> Self {
        Self { planes: vec![Plane::default(); channels], ..Self::default() }
    }

    #[inline(always)]
    pub fn is_loud(&self) -> bool {
        self.loud > 0
    }

    #[inline(always)]
    pub fn loud_planes(&mut self) -> &mut [Plane] {
        &mut self.planes[..self.loud]
    }

    /// Makes at least `count` of its planes, as far as it has them, mean what they hold. Returns all that do.
    #[inline(always)]
    pub fn wake(&mut self, count: usize, frames: usize) -> &mut [Plane] {
        let count = self.enough_for(count);
        if count > self.loud {
            self.planes[self.loud..count].iter_mut().for_each(|plane| plane.clear(frames));
            self.loud = count;
        }
        self.loud_planes()
    }

    #[inline(always)]
    fn enough_for(&self, count: usize) -> usize {
        self.planes.len().min(if count > 2 { usize::MAX } else { count.next_multiple_of(2) })
    }

    /// Silences what is not a number or too faint to matter, and returns each channel's peak.
    #[inline(always)]
    pub fn tame(&mut self, frames: usize) -> [f32; MOST_PLANES] {
        let (mut peaks, mut sounding) = ([0.0; MOST_PLANES], 0);
        for (index, plane) in self.loud_planes().iter_mut().enumerate() {
            // Magnitudes order as their bits do, and the compiler vectorises integers.
            let mut peak = 0;
            for sample in &mut plane.0[..frames] {
                let bits = sample.abs().to_bits();
                let is_sound = (FAINTEST.to_bits()..f32::INFINITY.to_bits()).contains(&bits);
                let kept = if is_sound { bits.min(LOUDEST.to_bits()) } else { 0 };
                (*sample, peak) = (f32::from_bits(kept).copysign(*sample), kept.max(peak));
            }
            (peaks[index], sounding) = (f32::from_bits(peak), if peak > 0 { index + 1 } else { sounding });
        }
        self.loud = self.enough_for(sounding);
        peaks
    }

    #[inline]
    pub fn remember(&mut self, clock: u64, frames: usize) {
        if let Some(history) = &mut self.history {
            history.write(&self.planes[..self.loud], clock, frames);
        }
    }

    /// Takes over the past of the port that it replaces.
    pub fn inherit(&mut self, old: &Self, clock: u64) {
        self.history.iter_mut().zip(&old.history).for_each(|(new, old)| new.inherit(old, clock));
    }
}

/// A port's last frames, each at its number modulo the length. So a change of plan or of delay moves nothing.
pub struct History {
    lines: Vec<Vec<f32>>,
    /// All from this frame on is silent.
    loud_until: u64,
}

impl History {
    /// The length that serves a delay.
    pub fn length_for(delay: usize) -> usize {
        if delay == 0 { 0 } else { (delay + BLOCK).next_power_of_two() }
    }

    pub fn new(channels: usize, length: usize) -> Self {
        Self { lines: vec![vec![0.0; length]; channels], loud_until: 0 }
    }

    /// Takes over what a shorter or narrower one holds.
    pub fn inherit(&mut self, old: &Self, clock: u64) {
        self.loud_until = old.loud_until;
        for (line, old) in self.lines.iter_mut().zip(&old.lines) {
            let mask = line.len() - 1;
            for frame in clock.saturating_sub(old.len() as u64)..clock {
                line[frame as usize & mask] = old[frame as usize & (old.len() - 1)];
            }
        }
    }

    fn write(&mut self, planes: &[Plane], clock: u64, frames: usize) {
        self.loud_until = if planes.is_empty() { self.loud_until } else { clock + frames as u64 };
        for (channel, line) in self.lines.iter_mut().enumerate() {
            let at = clock as usize & (line.len() - 1);
            let (wrapped, rest) = line.split_at_mut(at);
            let first = frames.min(rest.len());
            let samples = planes.get(channel).map_or(&[0.0; BLOCK], |plane| &plane.0);
            rest[..first].copy_from_slice(&samples[..first]);
            wrapped[..frames - first].copy_from_slice(&samples[first..frames]);
        }
    }

    /// Copies the frames `delay` before these into the first of `out`, and returns those. `None` if they are silent.
    pub fn read<'a>(
        &self,
        clock: u64,
        delay: usize,
        frames: usize,
        out: &'a mut [Plane],
    ) -> Option<&'a [Plane]> {
        if self.loud_until == 0 || clock >= self.loud_until + delay as u64 {
            return None;
        }
        for (line, plane) in self.lines.iter().zip(&mut *out) {
            let (wrapped, rest) = line.split_at((clock as usize).wrapping_sub(delay) & (line.len() - 1));
            let first = frames.min(rest.len());
            plane.0[..first].copy_from_slice(&rest[..first]);
            plane.0[first..frames].copy_from_slice(&wrapped[..frames - first]);
        }
        Some(&out[..self.lines.len()])
    }
}
