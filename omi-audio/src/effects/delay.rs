//! Echoes.

use crate::processor::{Io, Kind, Param, ParamRate, Processor, Setup};

/// It has room for this many seconds, or for the time that it is made with.
const LEAST_ROOM: f32 = 2.0;
const FAINT: f32 = 1e-12;

pub fn kind() -> Kind {
    Kind { has_room: |made, wanted| wanted[0] <= made[0].max(LEAST_ROOM), ..Kind::new("delay", Delay::new) }
        .param(Param::TIME_SECONDS, 0.0..=30.0, 0.25, ParamRate::Audio)
        .param(Param::FEEDBACK, -0.99..=0.99, 0.3, ParamRate::Audio)
        .param(Param::MIX, 0.0..=1.0, 0.5, ParamRate::Audio)
        // The echoes that it takes to fall by 100 dB.
        .tail(|values| f64::from(values[0] * (1.0 - 5.0 / values[1].abs().max(FAINT).log10())))
}

struct Delay {
    /// Their length is a power of two.
    lines: Vec<Vec<f32>>,
    /// In frames.
    longest: f64,
    rate: f64,
    at: usize,
    /// Since anything but silence was written.
    quiet_frames: usize,
}

impl Delay {
    fn new(setup: Setup<'_>) -> Self {
        let rate = f64::from(setup.rate.hz());
        let longest = (f64::from(setup.params[0].max(LEAST_ROOM)) * rate).ceil();
        let length = (longest as usize + 2).next_power_of_two();
        Self { lines: vec![vec![0.0; length]; setup.channels], longest, rate, at: 0, quiet_frames: length }
    }
}

impl Processor for Delay {
    fn process(&mut self, io: Io<'_, '_>) {
        let (&[time, feedback, mix], mask) = (io.params, self.lines[0].len() - 1) else { return };
        for frame in 0..io.main[0].len() {
            // In 64ths of a frame, so that a time that is whole in decimals is whole here.
            let back =
                ((f64::from(time.at(frame)) * self.rate).clamp(1.0, self.longest) * 64.0 + 0.5) as usize;
            let (newer, between) = (self.at.wrapping_sub(back / 64), (back % 64) as f32 / 64.0);
            self.quiet_frames = self.quiet_frames.saturating_add(1);
            for (line, samples) in self.lines.iter_mut().zip(&mut *io.main) {
                let echo =
                    line[newer & mask] + (line[newer.wrapping_sub(1) & mask] - line[newer & mask]) * between;
                let kept = Some(samples[frame] + echo * feedback.at(frame)).filter(|kept| kept.abs() > FAINT);
                line[self.at] = kept.unwrap_or(0.0);
                self.quiet_frames = if kept.is_some() { 0 } else { self.quiet_frames };
                samples[frame] = samples[frame] * (1.0 - mix.at(frame)) + echo * mix.at(frame);
            }
            self.at = (self.at + 1) & mask;
        }
    }

    fn is_at_rest(&self) -> bool {
        self.quiet_frames >= self.lines[0].len()
    }
}
