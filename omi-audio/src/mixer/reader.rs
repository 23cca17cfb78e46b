//! Getting a voice's next samples, by the cheapest way that is right.

use super::sinc::{self, Filter, Filters, LONGEST_WINDOW, Run, Workspace};
use super::voice::Voice;
use crate::block::{Plane, WIDEST};
use crate::playhead::{ONE, Playhead};
use fearless_simd::{Level, dispatch};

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
        let first = voice.playhead.frame() as i64;
        if voice.playhead.is_on_frames()
            && let Some(samples) = voice.in_place(channel, first, frames)
        {
            return &samples[..frames.next_multiple_of(WIDEST)];
        }
        self.read_into(voice, channel, &mut scratch.0[..frames]);
        &scratch.0
    }

    pub fn read_into(&mut self, voice: &Voice, channel: usize, out: &mut [f32]) {
        let (ready, missing) = out.split_at_mut(out.len() - voice.missing);
        self.interpolate(voice, channel, ready);
        missing.fill(0.0);
    }

    fn interpolate(&mut self, voice: &Voice, channel: usize, out: &mut [f32]) {
        let mut playhead = voice.playhead;
        let (ramping, steady) = out.split_at_mut(playhead.ramp_left().min(out.len()));
        for out in [ramping, steady].into_iter().filter(|out| !out.is_empty()) {
            if playhead.is_on_frames() {
                return voice.copy(channel, playhead.frame() as i64, out);
            }
            let [old, new] = playhead.ramp_ends(self.ramp_frames).map(|step| self.filters.for_step(step));
            self.convolve(voice, channel, &playhead, new, out);
            if !std::ptr::eq(old, new) {
                // A step from one cutoff to another would click in the treble, so they cross-fade.
                let fading = &mut Plane::default().0[..out.len()];
                self.convolve(voice, channel, &playhead, old, fading);
                for (frame, (out, fading)) in out.iter_mut().zip(fading).enumerate() {
                    *out +=
                        (*fading - *out) * (playhead.ramp_left() - frame) as f32 / self.ramp_frames as f32;
                }
            }
            playhead.advance(out.len() as u64);
        }
    }

    fn convolve(
        &mut self,
        voice: &Voice,
        channel: usize,
        playhead: &Playhead,
        filter: &Filter,
        out: &mut [f32],
    ) {
        let ((step, slope), fraction) = (playhead.step(), playhead.fraction());
        let first = playhead.frame() as i64 - filter.taps_before() as i64;
        let length =
            ((fraction + playhead.travel(out.len() as u64 - 1) as u64) / ONE) as usize + filter.taps();
        let window = voice.in_place(channel, first, length).unwrap_or_else(|| {
            voice.copy(channel, first, &mut self.window[..length]);
            &self.window
        });
        let run = Run { fraction, step, slope };
        dispatch!(self.level, simd => sinc::interpolate(simd, filter, window, run, &mut self.workspace, out));
    }
}
