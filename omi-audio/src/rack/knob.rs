//! One parameter of a running node: its automation plus its modulation.

use super::automation::Automation;
use super::port::Port;
use crate::processor::{ParamInfo, ParamRate, Value};

/// The frames between the changes that a control-rate parameter hears.
pub const GRID: u64 = 32;

pub struct Knob {
    pub automation: Automation,
    range: [f32; 2],
    is_audio_rate: bool,
    /// The block's modulation and then, if it moves at audio rate, its values.
    pub signal: Port,
    is_moving: bool,
    /// The modulation on the last frame of the grid.
    held: f32,
}

impl Knob {
    pub fn new(info: &ParamInfo, value: f32) -> Self {
        let (range, is_audio_rate) =
            ([*info.range.start(), *info.range.end()], info.rate == ParamRate::Audio);
        Self {
            automation: Automation::steady(value),
            range,
            is_audio_rate,
            signal: Port::new(1),
            is_moving: false,
            held: 0.0,
        }
    }

    /// Works out a block, once its modulation is in. Returns whether that must be cut on the grid.
    #[inline(always)]
    pub fn prepare(&mut self, clock: u64, frames: usize) -> bool {
        if !self.is_audio_rate {
            return self.signal.is_loud() || self.is_held() || self.automation.end > clock - clock % GRID;
        }
        self.is_moving = self.signal.is_loud() || self.automation.end > clock;
        if self.is_moving {
            self.signal.wake(1, frames);
            let (automation, [low, high]) = (self.automation, self.range);
            for (value, frame) in self.signal.planes[0].0[..frames].iter_mut().zip(clock..) {
                *value = (automation.at(frame) + *value).max(low).min(high);
            }
        }
        false
    }

    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.held != 0.0
    }

    /// Over the part of the block that begins `first` frames after `clock`.
    #[inline(always)]
    pub fn value(&mut self, clock: u64, first: usize, frames: usize) -> Value<'_> {
        let frame = clock + first as u64;
        if self.is_moving {
            return Value::Moving(&self.signal.planes[0].0[first..first + frames]);
        } else if self.is_audio_rate {
            return Value::Steady(self.automation.target);
        } else if frame.is_multiple_of(GRID) {
            self.held = if self.signal.is_loud() { self.signal.planes[0].0[first] } else { 0.0 };
        }
        let heard = self.automation.at((frame - frame % GRID).max(self.automation.start));
        Value::Steady((heard + self.held).max(self.range[0]).min(self.range[1]))
    }
}
