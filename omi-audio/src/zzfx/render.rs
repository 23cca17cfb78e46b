//! From ZzFX's numbers to its samples.
//!
//! Its noise is the sine of a huge power, so one different bit in the phase gives other samples. The phase is
//! therefore worked out in the order that ZzFX has, with fdlibm's sines and the system's power, as V8 does.

use super::{Wave, Zzfx, ZzfxError};
use crate::clip::Clip;
use libm::{cos, sin, tan};
use std::f64::consts::TAU;

const HZ: f64 = 44_100.0;
const MASTER_VOLUME: f64 = 0.3;
const SHORTEST_ATTACK: f64 = 9.0;
const FILTER_Q: f64 = 2.0;

impl Zzfx {
    /// The longest effect.
    pub const MAX_SECONDS: f64 = 60.0;

    /// Its samples, in mono at 44.1 kHz. The same numbers always give the same clip.
    pub fn clip(&self) -> Result<Clip, ZzfxError> {
        if let Some((number, position)) =
            <[f64; 21]>::from(*self).into_iter().zip(1..).find(|(n, _)| !n.is_finite())
        {
            return Err(ZzfxError::NotANumber { position, text: number.to_string() });
        }
        let envelope = Envelope::new(self);
        if !(1.0..=Self::MAX_SECONDS * HZ).contains(&envelope.length) {
            return Err(ZzfxError::Length(envelope.length / HZ));
        }
        let (mut oscillator, mut filter) =
            (Oscillator::new(self), (self.filter != 0.0).then(|| Filter::new(self.filter)));
        let held_frames = ((self.bit_crush * 100.0).abs() as usize).max(1);
        let (mut samples, mut held) = (Vec::with_capacity(envelope.length as usize), 0.0);
        for frame in 0..envelope.length as usize {
            if (frame + 1).is_multiple_of(held_frames) {
                let dry = self.wave(oscillator.phase) * self.tremolo_at(frame) * envelope.at(frame as f64);
                let echoed = envelope.with_echo(dry, &samples);
                held = filter.as_mut().map_or(echoed, |filter| filter.next(echoed));
            }
            samples.push(held);
            oscillator.advance(self, frame);
        }
        let scaled =
            Vec::from_iter(samples.iter().map(|sample| (sample * self.volume * MASTER_VOLUME) as f32));
        Ok(Clip::mono(scaled, HZ as u32).expect("the rate and the length are within a clip's limits"))
    }

    fn wave(&self, phase: f64) -> f64 {
        let turns = phase / TAU;
        let plain = match self.shape {
            Wave::Sine => sin(phase),
            Wave::Triangle => 1.0 - 4.0 * (turns.round() - turns).abs(),
            Wave::Saw => 1.0 - (2.0 * phase / TAU % 2.0 + 2.0) % 2.0,
            Wave::Tangent => tan(phase).clamp(-1.0, 1.0),
            Wave::Noise => sin(phase.powf(3.0)),
            Wave::Square => return if turns % 1.0 < self.shape_curve / 2.0 { 1.0 } else { -1.0 },
        };
        let magnitude = plain.abs().powf(self.shape_curve);
        if plain < 0.0 { -magnitude } else { magnitude }
    }

    fn repeat_frames(&self) -> Option<f64> {
        Some((self.repeat_time * HZ).trunc()).filter(|&frames| frames != 0.0)
    }

    fn tremolo_at(&self, frame: usize) -> f64 {
        self.repeat_frames()
            .map_or(1.0, |period| 1.0 + self.tremolo * (sin(TAU * frame as f64 / period) - 1.0))
    }
}

/// In radians and frames.
struct Oscillator {
    phase: f64,
    speed: f64,
    slide: f64,
    /// Those two as each repeat begins. A jump raises the next repeat too.
    first_speed: f64,
    first_slide: f64,
    /// The frames towards a jump that is still to come, from 1.
    towards_jump: Option<f64>,
}

impl Oscillator {
    fn new(effect: &Zzfx) -> Self {
        let (speed, slide) = (effect.frequency * (TAU / HZ), effect.slide * (500.0 * TAU / HZ / HZ));
        Self { phase: 0.0, speed, slide, first_speed: speed, first_slide: slide, towards_jump: Some(1.0) }
    }

    fn advance(&mut self, effect: &Zzfx, frame: usize) {
        self.slide += effect.delta_slide * (500.0 * TAU / (HZ * HZ * HZ));
        self.speed += self.slide;
        let step = self.speed * cos(effect.modulation * (TAU / HZ) * frame as f64);
        let scatter =
            if effect.noise == 0.0 { 0.0 } else { step * effect.noise * sin((frame as f64).powf(5.0)) };
        self.phase += step + scatter;

        self.towards_jump = self.towards_jump.map(|frames| frames + 1.0);
        if self.towards_jump.take_if(|frames| *frames > effect.pitch_jump_time * HZ).is_some() {
            let jump = effect.pitch_jump * (TAU / HZ);
            (self.speed, self.first_speed) = (self.speed + jump, self.first_speed + jump);
        }
        if effect.repeat_frames().is_some_and(|period| (frame + 1) as f64 % period == 0.0) {
            (self.speed, self.slide) = (self.first_speed, self.first_slide);
            self.towards_jump.get_or_insert(1.0);
        }
    }
}

/// In frames.
struct Envelope {
    attack: f64,
    decay: f64,
    sustain: f64,
    release: f64,
    echo: f64,
    length: f64,
    level: f64,
}

impl Envelope {
    fn new(effect: &Zzfx) -> Self {
        let [attack, decay, sustain, release, echo] =
            [effect.attack, effect.decay, effect.sustain, effect.release, effect.delay]
                .map(|seconds| seconds * HZ);
        let attack = if attack == 0.0 { SHORTEST_ATTACK } else { attack };
        let length = (attack + decay + sustain + release + echo).trunc();
        Self { attack, decay, sustain, release, echo, length, level: effect.sustain_volume }
    }

    fn at(&self, frame: f64) -> f64 {
        let Self { attack, decay, sustain, release, echo, length, level } = *self;
        match frame {
            _ if frame < attack => frame / attack,
            _ if frame < attack + decay => 1.0 + (level - 1.0) * (frame - attack) / decay,
            _ if frame < attack + decay + sustain => level,
            _ if frame < length - echo => level * (length - echo - frame) / release,
            _ => 0.0,
        }
    }

    /// The mean of a sample and of the output one echo ago, which dies away over the last echo's length.
    fn with_echo(&self, sample: f64, so_far: &[f64]) -> f64 {
        if self.echo == 0.0 {
            return sample;
        }
        let frame = so_far.len() as f64;
        let earlier = (frame >= self.echo).then(|| so_far.get((frame - self.echo) as usize)).flatten();
        sample.midpoint(earlier.map_or(0.0, |earlier| earlier * ((self.length - frame) / self.echo).min(1.0)))
    }
}

/// The high-pass or low-pass of the Audio EQ Cookbook.
struct Filter {
    forward: [f64; 3],
    back: [f64; 2],
    inputs: [f64; 2],
    outputs: [f64; 2],
}

impl Filter {
    fn new(setting: f64) -> Self {
        let (angle, side) = (TAU * 2.0 * setting.abs() / HZ, setting.signum());
        let (cosine, alpha) = (cos(angle), sin(angle) / (2.0 * FILTER_Q));
        let edge = (1.0 + side * cosine) / 2.0;
        let forward = [edge, -2.0 * side * edge, edge].map(|term| term / (1.0 + alpha));
        let back = [-2.0 * cosine, 1.0 - alpha].map(|term| term / (1.0 + alpha));
        Self { forward, back, inputs: [0.0; 2], outputs: [0.0; 2] }
    }

    fn next(&mut self, input: f64) -> f64 {
        let Self { forward, back, inputs, outputs } = *self;
        let output = forward[0] * input + forward[1] * inputs[0] + forward[2] * inputs[1]
            - back[0] * outputs[0]
            - back[1] * outputs[1];
        (self.inputs, self.outputs) = ([input, inputs[0]], [output, outputs[0]]);
        output
    }
}
