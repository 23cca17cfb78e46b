//! A look-ahead limiter that holds ±1 and leaves anything quieter exactly as it was.
//!
//! The gain that a peak needs is held for at least the look-ahead, and then averaged over the look-ahead.
//! So the average has arrived by the time the delayed peak comes out.

use crate::block::{Delay, Plane};
use crate::output_mode::HARMONICS;
use crate::sample_rate::SampleRate;

const LOOK_AHEAD_SECONDS: f64 = 0.002;
/// Longer than half a cycle of the lowest bass, which would otherwise be shaped and not scaled.
const HOLD_SECONDS: f64 = 0.03;
const RELEASE_DB_PER_SECOND: f64 = 60.0;
/// A gain of 1 in the average, which is kept in integers so that it returns to exactly that.
const UNITY: u64 = 1 << 48;

pub struct Limiter {
    inputs: Vec<Delay>,
    held: f64,
    hold_left: u64,
    hold_frames: u64,
    release: f64,
    /// How far the release can raise the gain within the look-ahead.
    headroom: f64,
    recent: Vec<u64>,
    oldest: usize,
    total: u64,
    pub limited_frames: u64,
}

impl Limiter {
    pub fn new(rate: SampleRate, channels: usize) -> Self {
        let look_ahead = rate.frames(LOOK_AHEAD_SECONDS) as usize;
        let release = 10f64.powf(RELEASE_DB_PER_SECOND / 20.0 / f64::from(rate.hz()));
        Self {
            inputs: vec![Delay::new(look_ahead); channels],
            held: 1.0,
            hold_left: 0,
            hold_frames: rate.frames(HOLD_SECONDS),
            release,
            headroom: release.powi(look_ahead as i32 + 1),
            recent: vec![UNITY; look_ahead + 1],
            oldest: 0,
            total: UNITY * (look_ahead as u64 + 1),
            limited_frames: 0,
        }
    }

    pub fn latency(&self) -> usize {
        self.recent.len() - 1
    }

    pub fn gain(&self) -> f32 {
        (self.total as f64 / (UNITY * self.recent.len() as u64) as f64) as f32
    }

    /// Writes the limited, interleaved `block` to `out`, and returns each channel's peak before that.
    #[inline(always)]
    pub fn process(&mut self, block: &[Plane], out: &mut [f32]) -> [f32; HARMONICS] {
        let (frames, mut peaks) = (out.len() / block.len(), [0.0; HARMONICS]);
        if let ([left, right], [delayed_left, delayed_right, ..]) = (block, &mut self.inputs[..]) {
            let delayed =
                delayed_left.push(&left.0[..frames]).iter().zip(delayed_right.push(&right.0[..frames]));
            for (frame, (&left, &right)) in out.as_chunks_mut().0.iter_mut().zip(delayed) {
                *frame = [left, right];
            }
        } else {
            for (channel, (plane, delay)) in block.iter().zip(&mut self.inputs).enumerate() {
                let pairs = out.chunks_exact_mut(block.len()).zip(delay.push(&plane.0[..frames]));
                pairs.for_each(|(frame, &sample)| frame[channel] = sample);
            }
        }
        for (highest, plane) in peaks.iter_mut().zip(block) {
            *highest = peak(&plane.0[..frames]);
        }
        let full = UNITY * self.recent.len() as u64;
        if self.total < full || peak(&peaks) > 1.0 {
            for (at, frame) in out.chunks_exact_mut(block.len()).enumerate() {
                let magnitude = block.iter().fold(0.0, |highest, plane| plane.0[at].abs().max(highest));
                let gain = self.follow(magnitude.into()) as f64 / full as f64;
                self.limited_frames += u64::from(gain < 1.0);
                frame
                    .iter_mut()
                    .for_each(|sample| *sample = ((f64::from(*sample) * gain) as f32).clamp(-1.0, 1.0));
            }
        }
        peaks
    }

    /// Takes the magnitude of the frame going in, and returns the total of the recent gains.
    #[inline]
    fn follow(&mut self, magnitude: f64) -> u64 {
        if magnitude > 1.0 && magnitude * self.held * self.headroom >= 1.0 {
            self.held = self.held.min(1.0 / magnitude);
            self.hold_left = self.hold_frames;
        } else if self.hold_left > 0 {
            self.hold_left -= 1;
        } else {
            self.held = (self.held * self.release).min(1.0);
        }
        let newest = (self.held * UNITY as f64) as u64;
        self.total = self.total - std::mem::replace(&mut self.recent[self.oldest], newest) + newest;
        self.oldest = if self.oldest + 1 == self.recent.len() { 0 } else { self.oldest + 1 };
        self.total
    }
}

/// Magnitudes order as their bits do, and an integer maximum is one that the compiler vectorises.
#[inline(always)]
fn peak(samples: &[f32]) -> f32 {
    f32::from_bits(samples.iter().fold(0, |peak, sample| peak.max(sample.abs().to_bits())))
}
