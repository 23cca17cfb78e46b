//! One sound being mixed.

use super::ramp::Ramp;
use super::sinc::MOST_TAPS;
use crate::link::{Load, Start};
use crate::playhead::Playhead;

pub const SILENCE: [f32; 2] = [0.0; 2];

pub struct Voice {
    pub load: Load,
    pub gains: Ramp<2>,
    pub playhead: Playhead,
    /// Whether any of it has been mixed. Until then it can change, or go, without a ramp.
    pub was_heard: bool,
    looping: bool,
}

impl Voice {
    /// A sound at its first frame starts at its level, however late it arrives, so that its attack is whole.
    /// Any other catches up with the clock and fades in.
    pub fn new(start: Start, clock: u64, ramp_frames: u32) -> Self {
        let Start { load, looping, gains, playhead, frame } = start;
        let mut voice = Self { load, gains: Ramp::steady(gains), playhead, was_heard: false, looping };
        if playhead.has_moved() {
            voice.playhead.advance(clock.saturating_sub(frame), voice.loop_frames());
            voice.gains = Ramp::steady(SILENCE);
            voice.gains.head_for(gains, ramp_frames);
        }
        voice
    }

    #[inline]
    pub fn set_gains(&mut self, gains: [f32; 2], ramp_frames: u32) {
        if self.playhead.has_moved() {
            self.gains.head_for(gains, ramp_frames);
        } else {
            self.gains = Ramp::steady(gains);
        }
    }

    /// The gains of one of its channels: mono feeds both ears, and each side of stereo its own.
    #[inline]
    pub fn channel_gains(&self, channel: usize) -> Ramp<2> {
        let mut gains = self.gains;
        if self.load.pcm.is_stereo() {
            (gains.target[1 - channel], gains.slope[1 - channel]) = (0.0, 0.0);
        }
        gains
    }

    #[inline]
    pub fn advance(&mut self, frames: usize) {
        self.playhead.advance(frames as u64, self.loop_frames());
        self.gains.advance(frames);
        self.was_heard = true;
    }

    /// Whether only zeros are left. An interpolated clip rings on until the last tap has passed its end.
    #[inline]
    pub fn has_ended(&self) -> bool {
        let ringing = if self.playhead.is_on_frames() { 0 } else { MOST_TAPS / 2 };
        !self.looping && self.playhead.frame() >= self.load.pcm.frames() + ringing
    }

    /// Where its next samples are in memory.
    #[inline]
    pub fn address(&self, channel: usize) -> *const f32 {
        self.load.pcm.padded(channel).as_ptr().wrapping_add(self.playhead.frame())
    }

    #[inline]
    pub fn loop_frames(&self) -> Option<usize> {
        self.looping.then(|| self.load.pcm.frames())
    }

    /// Copies from frame `first` on, where a loop repeats in both directions and a one-shot has silence.
    pub fn copy(&self, channel: usize, first: i64, mut out: &mut [f32]) {
        let clip = &self.load.pcm.padded(channel)[..self.load.pcm.frames()];
        let length = clip.len() as i64;
        if self.looping {
            let mut rest = &clip[first.rem_euclid(length) as usize..];
            while !out.is_empty() {
                let (span, after) = out.split_at_mut(rest.len().min(out.len()));
                span.copy_from_slice(&rest[..span.len()]);
                (out, rest) = (after, clip);
            }
        } else {
            out.fill(0.0);
            let (from, to) = (first.max(0), (first + out.len() as i64).min(length));
            if from < to {
                out[(from - first) as usize..(to - first) as usize]
                    .copy_from_slice(&clip[from as usize..to as usize]);
            }
        }
    }
}
