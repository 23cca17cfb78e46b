//! What happens to the sum of the voices.

use super::block::Stereo;
use super::limiter::Limiter;
use super::muffle::Muffle;
use super::ramp::Ramp;
use crate::sample_rate::SampleRate;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

pub struct Master {
    gain: Ramp<1>,
    muffle: Muffle,
    limiter: Limiter,
    level: Level,
    ramp_frames: u32,
}

impl Master {
    pub fn new(level: Level, rate: SampleRate) -> Self {
        let (muffle, limiter) = (Muffle::new(rate), Limiter::new(rate));
        Self { gain: Ramp::steady([1.0]), muffle, limiter, level, ramp_frames: rate.ramp_frames() }
    }

    pub fn latency(&self) -> usize {
        self.muffle.latency() + self.limiter.latency()
    }

    /// In silence there is nothing to click, and a ramp would colour the start of the next sound.
    pub fn set(&mut self, gain: f32, muffle: f32, is_sounding: bool) {
        for (ramp, target) in [(&mut self.gain, [gain]), (&mut self.muffle.amount, [muffle])] {
            if !is_sounding {
                *ramp = Ramp::steady(target);
            } else if ramp.target != target {
                ramp.head_for(target, self.ramp_frames);
            }
        }
    }

    /// Turns the first frames of `sum` into `out`, and returns their peaks.
    pub fn process(&mut self, sum: &mut Stereo, out: &mut [[f32; 2]]) -> [f32; 2] {
        dispatch!(self.level, simd => process(simd, self, sum, out))
    }
}

#[simd]
fn process<S: Simd>(_: S, master: &mut Master, sum: &mut Stereo, out: &mut [[f32; 2]]) -> [f32; 2] {
    let gain = master.gain;
    if !gain.rests_at([1.0]) {
        for plane in sum.iter_mut() {
            for (frame, sample) in plane.0[..out.len()].iter_mut().enumerate() {
                *sample *= gain.after(frame + 1)[0];
            }
        }
    }
    master.gain.advance(out.len());
    master.muffle.process(sum, out.len());
    master.limiter.process(sum, out)
}
