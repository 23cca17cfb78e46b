//! A periodic wave. The steps of the saw and the square are rounded over two frames, which lowers their aliases.

use crate::limits::GAINS;
use crate::processor::{Io, Kind, Param, ParamRate, Processor};
use std::f32::consts::TAU;

const TURN: f64 = (1u64 << 32) as f64;

/// An oscillator's wave, from −1 to 1. As a [parameter](Param::WAVEFORM) these are 0 to 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waveform {
    /// Rises from 0.
    #[default]
    Sine,
    /// Rises from 0.
    Triangle,
    /// Rises from 0.
    Saw,
    /// High for its first half.
    Square,
}

pub fn kind() -> Kind {
    Kind::new("oscillator", |setup| Oscillator { phase: 0, rate: setup.rate.hz().into() })
        .param(Param::FREQUENCY_HZ, -24_000.0..=24_000.0, 440.0, ParamRate::Audio)
        .param(Param::GAIN, -GAINS.end()..=*GAINS.end(), 1.0, ParamRate::Audio)
        .param(Param::WAVEFORM, 0.0..=3.0, 0.0, ParamRate::Switch)
        .ports(0, 1)
        .mono()
}

struct Oscillator {
    phase: u32,
    rate: f64,
}

impl Processor for Oscillator {
    fn process(&mut self, io: Io<'_, '_>) {
        let &[frequency, gain, waveform] = io.params else { return };
        let waveform = waveform.at(0).round() as u8;
        for (frame, sample) in io.main[0].iter_mut().enumerate() {
            let step = (f64::from(frequency.at(frame)) / self.rate).clamp(-0.5, 0.5);
            let turns = |ahead: u32| (f64::from(self.phase.wrapping_add(ahead << 30) as i32) / TURN) as f32;
            let saw = |ahead| saw(turns(ahead), step.abs() as f32);
            let wave = match waveform {
                0 => (TAU * turns(0)).sin(),
                1 => 1.0 - 4.0 * turns(3).abs(),
                2 => saw(0),
                _ => saw(0) - saw(2),
            };
            *sample = wave * gain.at(frame);
            self.phase = self.phase.wrapping_add((step * TURN).round() as i64 as u32);
        }
    }
}

/// `turns` is from −½ to ½, and the wave steps between those.
fn saw(turns: f32, step: f32) -> f32 {
    let nearness = (1.0 - (0.5 - turns.abs()) / step.max(1e-9)).max(0.0);
    2.0 * turns - nearness * nearness * turns.signum()
}
