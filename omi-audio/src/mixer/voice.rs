//! One sound being mixed.

use super::block::{Plane, WIDEST};
use super::ramp::Ramp;
use super::sinc::{self, Filters, LONGEST_WINDOW, MOST_TAPS, Run, Workspace};
use crate::link::{Load, Start};
use crate::playhead::{ONE, Playhead};
use fearless_simd::{Level, dispatch};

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
    fn loop_frames(&self) -> Option<usize> {
        self.looping.then(|| self.load.pcm.frames())
    }

    /// Copies from frame `first` on, where a loop repeats in both directions and a one-shot has silence.
    fn copy(&self, channel: usize, first: i64, mut out: &mut [f32]) {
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

/// Gets a voice's next samples, by the cheapest way that is right.
pub struct Reader {
    level: Level,
    filters: &'static Filters,
    ramp_frames: u32,
    /// For an interpolator's input where it crosses an end of the clip.
    window: Vec<f32>,
    workspace: Box<Workspace>,
}

impl Reader {
    pub fn new(level: Level, ramp_frames: u32) -> Self {
        Self {
            level,
            filters: Filters::shared(),
            ramp_frames,
            window: vec![0.0; LONGEST_WINDOW],
            workspace: Box::default(),
        }
    }

    /// At least `frames` samples rounded up to a vector: the clip's own where possible, or else in `scratch`.
    #[inline]
    pub fn read<'a>(
        &mut self,
        voice: &'a Voice,
        channel: usize,
        frames: usize,
        scratch: &'a mut Plane,
    ) -> &'a [f32] {
        let first = voice.playhead.frame();
        if !voice.playhead.is_on_frames() {
            self.interpolate(voice, channel, &mut scratch.0[..frames]);
        } else if first + frames <= voice.load.pcm.frames() {
            return &voice.load.pcm.padded(channel)[first..first + frames.next_multiple_of(WIDEST)];
        } else {
            voice.copy(channel, first as i64, &mut scratch.0[..frames]);
        }
        &scratch.0
    }

    fn interpolate(&mut self, voice: &Voice, channel: usize, out: &mut [f32]) {
        let mut playhead = voice.playhead;
        // The filter may change where a ramp of rate ends, and must do so on that very frame.
        let (ramping, steady) = out.split_at_mut(playhead.ramp_left().min(out.len()));
        for out in [ramping, steady].into_iter().filter(|out| !out.is_empty()) {
            if playhead.is_on_frames() {
                return voice.copy(channel, playhead.frame() as i64, out);
            }
            let filter = self.filters.for_step(playhead.top_step(self.ramp_frames));
            let ((step, slope), fraction) = (playhead.step(), playhead.position() % ONE);
            let first = playhead.frame() as i64 - filter.taps_before() as i64;
            let length =
                ((fraction + playhead.travel(out.len() as u64 - 1) as u64) / ONE) as usize + filter.taps();
            let window = if first >= 0 && first as usize + length <= voice.load.pcm.frames() {
                &voice.load.pcm.padded(channel)[first as usize..]
            } else {
                voice.copy(channel, first, &mut self.window[..length]);
                &self.window
            };
            let run = Run { fraction, step, slope };
            dispatch!(self.level, simd => sinc::interpolate(simd, filter, window, run, &mut self.workspace, out));
            playhead.advance(out.len() as u64, voice.loop_frames());
        }
    }
}
