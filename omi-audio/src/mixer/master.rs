//! What happens to the sum of the voices.

use super::limiter::Limiter;
use super::muffle::Muffle;
use super::outlet::Outlet;
use super::ramp::Ramp;
use crate::limits::{GAINS, NEGLIGIBLE};
use crate::link::{Control, Head};
use crate::output_mode::OutputMode;
use crate::rack::Port;
use crate::sample_rate::SampleRate;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

pub struct Master {
    /// The author's gain and the player's volume, and their product.
    factors: [f32; 2],
    pub outlet: Outlet,
    gain: Ramp<1>,
    muffle: Muffle,
    limiter: Limiter,
    level: Level,
    ramp_frames: u32,
}

impl Master {
    pub fn new(level: Level, rate: SampleRate, mode: OutputMode) -> Self {
        let (muffle, limiter) = (Muffle::new(rate, mode.channels()), Limiter::new(rate, mode.channels()));
        Self {
            factors: [1.0; 2],
            outlet: Outlet::new(mode),
            gain: Ramp::steady([1.0]),
            muffle,
            limiter,
            level,
            ramp_frames: rate.ramp_frames(),
        }
    }

    pub fn latency(&self) -> usize {
        self.muffle.latency() + self.limiter.latency()
    }

    /// In silence there is nothing to click, and a ramp would colour the start of the next sound.
    pub fn set(&mut self, control: Control, is_sounding: bool) {
        match control {
            Control::Gain(gain) => self.factors[0] = gain,
            Control::Volume(volume) => self.factors[1] = volume,
            Control::Param(_) => return,
            Control::Muffle(amount) => {
                return steer(&mut self.muffle.amount, amount, is_sounding, self.ramp_frames);
            }
        }

        let gain = (self.factors[0] * self.factors[1]).min(*GAINS.end());
        steer(&mut self.gain, gain, is_sounding, self.ramp_frames);
    }

    /// The limiter's present gain, and the frames for which that has been under 1.
    pub fn limiting(&self) -> (f32, u64) {
        (self.limiter.gain(), self.limiter.limited_frames)
    }

    /// Returns one that is no longer needed.
    pub fn set_head(&mut self, head: Box<Head>) -> Option<Box<Head>> {
        self.outlet.set_head(head, self.ramp_frames)
    }

    /// Turns the first frames of `bus` into `out`, and returns the peak of each side.
    pub fn process(&mut self, bus: &mut Port, out: &mut [f32], channels: usize) -> [f32; 2] {
        dispatch!(self.level, simd => process(simd, self, bus, out, channels))
    }
}

fn steer(ramp: &mut Ramp<1>, value: f32, is_sounding: bool, frames: u32) {
    let target = [if value < NEGLIGIBLE { 0.0 } else { value }];
    if !is_sounding {
        *ramp = Ramp::steady(target);
    } else if ramp.target != target {
        ramp.head_for(target, frames);
    }
}

#[simd]
fn process<S: Simd>(
    simd: S,
    master: &mut Master,
    bus: &mut Port,
    out: &mut [f32],
    channels: usize,
) -> [f32; 2] {
    let (gain, frames) = (master.gain, out.len() / channels);
    let (planes, sides) = master.outlet.channels(simd, bus, channels, frames);
    if !gain.rests_at([1.0]) {
        for plane in planes.iter_mut() {
            for (frame, sample) in plane.0[..frames].iter_mut().enumerate() {
                *sample *= gain.after(frame + 1)[0];
            }
        }
    }
    master.gain.advance(frames);
    master.muffle.process(planes, frames);
    let peaks = master.limiter.process(planes, out);
    [0, 1].map(|side| {
        let own = peaks.iter().zip(sides).filter(|(_, shares)| shares[side] > 0.0);
        own.fold(0.0, |highest, (peak, _)| peak.max(highest)).min(1.0)
    })
}
