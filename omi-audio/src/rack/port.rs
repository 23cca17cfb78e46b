//! A node's output, or the sum of the voices that play into it.

use crate::block::{BLOCK, Plane};

/// Within these, no sum or product that a graph can make overflows or becomes denormal.
const FAINTEST: f32 = 1e-15;
const LOUDEST: f32 = 1e12;

#[derive(Default)]
pub struct Port {
    /// One for each channel. They mean nothing unless it is loud.
    pub planes: Vec<Plane>,
    pub is_loud: bool,
    /// If anything reads it late.
    pub history: Option<History>,
}

impl Port {
    pub fn new(channels: usize) -> Self {
        Self { planes: vec![Plane::default(); channels], ..Self::default() }
    }

    /// Makes its planes mean what they hold.
    #[inline(always)]
    pub fn wake(&mut self, frames: usize) {
        if !std::mem::replace(&mut self.is_loud, true) {
            self.planes.iter_mut().for_each(|plane| plane.clear(frames));
        }
    }

    /// Silences what is not a number or too faint to matter, and returns each channel's peak.
    #[inline(always)]
    pub fn tame(&mut self, frames: usize) -> [f32; 2] {
        let mut peaks = [0; 2];
        for (plane, peak) in self.planes.iter_mut().zip(&mut peaks) {
            // Magnitudes order as their bits do, and the compiler vectorises integers.
            for sample in &mut plane.0[..frames] {
                let bits = sample.abs().to_bits();
                let is_sound = (FAINTEST.to_bits()..f32::INFINITY.to_bits()).contains(&bits);
                let kept = if is_sound { bits.min(LOUDEST.to_bits()) } else { 0 };
                (*sample, *peak) = (f32::from_bits(kept).copysign(*sample), kept.max(*peak));
            }
        }
        self.is_loud = peaks != [0; 2];
        peaks.map(f32::from_bits)
    }

    #[inline]
    pub fn remember(&mut self, clock: u64, frames: usize) {
        if let Some(history) = &mut self.history {
            history.write(self.is_loud.then_some(&self.planes), clock, frames);
        }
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

    /// Takes over what a shorter one holds.
    pub fn inherit(&mut self, old: &Self, clock: u64) {
        self.loud_until = old.loud_until;
        for (line, old) in self.lines.iter_mut().zip(&old.lines) {
            let mask = line.len() - 1;
            for frame in clock.saturating_sub(old.len() as u64)..clock {
                line[frame as usize & mask] = old[frame as usize & (old.len() - 1)];
            }
        }
    }

    fn write(&mut self, planes: Option<&Vec<Plane>>, clock: u64, frames: usize) {
        self.loud_until = planes.map_or(self.loud_until, |_| clock + frames as u64);
        for (channel, line) in self.lines.iter_mut().enumerate() {
            let at = clock as usize & (line.len() - 1);
            let (wrapped, rest) = line.split_at_mut(at);
            let first = frames.min(rest.len());
            let samples = planes.map_or(&[0.0; BLOCK], |planes| &planes[channel].0);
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
