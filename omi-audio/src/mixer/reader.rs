//! Getting a voice's next samples, by the cheapest way that is right.

use super::linear;
use super::run::{GROUP, Run};
use super::sinc::{self, Filter, Filters, LONGEST_WINDOW};
use super::voice::Voice;
use crate::block::{Plane, WIDEST};
use crate::playhead::{ONE, Playhead};
use crate::settings::Pitching;
use fearless_simd::{Level, dispatch};

pub struct Reader {
    level: Level,
    /// `None` for straight lines.
    filters: Option<&'static Filters>,
    ramp_frames: u32,
    /// For an interpolator's input where it crosses an end of the clip.
    window: Vec<f32>,
    betweens: Box<Plane>,
}

impl Reader {
    pub fn new(level: Level, ramp_frames: u32, pitching: Pitching) -> Self {
        Self {
            level,
            filters: (pitching == Pitching::Sinc).then(Filters::shared),
            ramp_frames,
            window: vec![0.0; LONGEST_WINDOW],
            betweens: Box::default(),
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
        self.read_into(voice, channel, frames, scratch);
        &scratch.0
    }

    /// What it leaves in `out` past `frames` means nothing.
    pub fn read_into(&mut self, voice: &Voice, channel: usize, frames: usize, out: &mut Plane) {
        let (mut playhead, ready) = (voice.playhead, frames - voice.missing);
        let ramping = playhead.ramp_left().min(ready);
        if ramping > 0 {
            self.interpolate(voice, channel, &playhead, ramping, out);
            playhead.advance(ramping as u64);
        }
        if playhead.is_on_frames() {
            voice.copy(channel, playhead.frame() as i64, &mut out.0[ramping..ready]);
        } else if ramping == 0 && ready > 0 {
            self.interpolate(voice, channel, &playhead, ready, out);
        } else if ramping < ready {
            let mut rest = Plane::default();
            self.interpolate(voice, channel, &playhead, ready - ramping, &mut rest);
            out.0[ramping..ready].copy_from_slice(&rest.0[..ready - ramping]);
        }
        out.0[ready..frames].fill(0.0);
    }

    /// The frames are all within a ramp of rate, or all after it.
    fn interpolate(
        &mut self,
        voice: &Voice,
        channel: usize,
        playhead: &Playhead,
        frames: usize,
        out: &mut Plane,
    ) {
        let Some(filters) = self.filters else {
            return self.convolve(voice, channel, playhead, None, frames, out);
        };
        let [old, new] = playhead.ramp_ends(self.ramp_frames).map(|step| filters.for_step(step));
        self.convolve(voice, channel, playhead, Some(new), frames, out);
        if !std::ptr::eq(old, new) {
            // A step from one cutoff to another would click in the treble, so they cross-fade.
            let mut fading = Plane::default();
            self.convolve(voice, channel, playhead, Some(old), frames, &mut fading);
            let (left, share) = (playhead.ramp_left() as i32, 1.0 / self.ramp_frames as f32);
            for ((out, fading), frame) in out.0[..frames].iter_mut().zip(fading.0).zip(0..) {
                *out += (fading - *out) * ((left - frame) as f32 * share);
            }
        }
    }

    /// With no filter, along straight lines.
    fn convolve(
        &mut self,
        voice: &Voice,
        channel: usize,
        playhead: &Playhead,
        filter: Option<&Filter>,
        frames: usize,
        out: &mut Plane,
    ) {
        let ((step, slope), position) = (playhead.step(), playhead.fraction());
        let taps = filter.map_or(linear::TAPS, Filter::taps);
        let first = playhead.frame() as i64 + 1 - taps as i64 / 2;
        let length = ((position + playhead.travel(frames as u64 - 1) as u64) / ONE) as usize + taps;
        let window = voice.in_place(channel, first, length).unwrap_or_else(|| {
            voice.copy(channel, first, &mut self.window[..length]);
            &self.window
        });
        let (run, out) =
            (Run { position, step, slope }, &mut out.0.as_chunks_mut().0[..frames.div_ceil(GROUP)]);
        match filter {
            Some(filter) => {
                dispatch!(self.level, simd => sinc::interpolate(simd, filter, window, run, &mut self.betweens, out))
            }
            None => dispatch!(self.level, simd => linear::interpolate(simd, window, run, out)),
        }
    }
}
