//! Recipes for the effects that most games need.

use super::{Wave, Zzfx};
use fastrand::Rng;

/// A family of effects. See [`Zzfx::preset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// A high note that leaps up.
    Coin,
    /// A bright note that falls fast.
    Laser,
    /// Low noise that dies slowly.
    Explosion,
    /// A short, rough thud.
    Hit,
    /// A short note that slides up.
    Jump,
    /// The briefest beep, for a menu.
    Blip,
    /// A rising run of notes.
    PowerUp,
}

impl Preset {
    /// Every one.
    pub const ALL: &[Self] =
        &[Self::Coin, Self::Laser, Self::Explosion, Self::Hit, Self::Jump, Self::Blip, Self::PowerUp];
}

impl Zzfx {
    /// One effect of a family. The same seed always gives the same one.
    pub fn preset(preset: Preset, seed: u64) -> Self {
        let mut dice = Dice(Rng::with_seed(seed));
        let tonal = Self { shape: dice.wave(&[Wave::Sine, Wave::Triangle, Wave::Square]), ..Self::default() };
        let rough = Self { shape: dice.wave(&[Wave::Saw, Wave::Tangent, Wave::Square]), ..Self::default() };
        match preset {
            Preset::Coin => Self {
                frequency: dice.between(800.0, 1400.0),
                sustain: dice.between(0.08, 0.12),
                release: dice.between(0.12, 0.3),
                pitch_jump: dice.between(300.0, 700.0),
                pitch_jump_time: dice.between(0.04, 0.08),
                ..tonal
            },
            Preset::Laser => Self {
                frequency: dice.between(1300.0, 2000.0),
                sustain: dice.between(0.02, 0.06),
                release: dice.between(0.08, 0.16),
                slide: dice.between(-11.0, -7.0),
                ..rough
            },
            Preset::Explosion => Self {
                volume: 1.5,
                frequency: dice.between(40.0, 110.0),
                sustain: dice.between(0.05, 0.2),
                release: dice.between(0.4, 0.9),
                shape: Wave::Noise,
                bit_crush: dice.between(0.1, 0.4),
                sustain_volume: dice.between(0.4, 0.7),
                decay: dice.between(0.05, 0.15),
                filter: dice.between(-900.0, -400.0),
                ..rough
            },
            Preset::Hit => Self {
                frequency: dice.between(180.0, 400.0),
                release: dice.between(0.06, 0.14),
                slide: dice.between(-2.5, -1.0),
                noise: dice.between(1.0, 4.0),
                ..rough
            },
            Preset::Jump => Self {
                frequency: dice.between(180.0, 360.0),
                sustain: dice.between(0.03, 0.08),
                release: dice.between(0.08, 0.18),
                slide: dice.between(3.0, 7.0),
                ..tonal
            },
            Preset::Blip => Self {
                frequency: dice.between(500.0, 1300.0),
                sustain: dice.between(0.01, 0.03),
                release: dice.between(0.01, 0.04),
                ..tonal
            },
            Preset::PowerUp => Self {
                frequency: dice.between(250.0, 450.0),
                sustain: dice.between(0.2, 0.35),
                release: dice.between(0.15, 0.3),
                pitch_jump: dice.between(60.0, 140.0),
                pitch_jump_time: dice.between(0.02, 0.04),
                repeat_time: dice.between(0.06, 0.1),
                ..tonal
            },
        }
    }
}

struct Dice(Rng);

impl Dice {
    /// To two decimals, so that its line is short.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        ((low + (high - low) * self.0.f64()) * 100.0).round() / 100.0
    }

    fn wave(&mut self, waves: &[Wave]) -> Wave {
        waves[self.0.u32(..waves.len() as u32) as usize]
    }
}
