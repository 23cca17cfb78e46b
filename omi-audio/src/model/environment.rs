//! What the space round the listener does to sound.

use crate::doppler::Doppler;
use crate::limits::GAINS;
use std::ops::RangeInclusive;

/// How a space sounds from inside. The default changes nothing. Only `gain` touches global, panned and 2D sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// Default none.
    pub reverb: Option<Reverb>,
    /// From 0, the default, to 1, which is as under water: 3 dB down at 450 Hz, and up to 12 dB an octave above.
    pub muffle: f32,
    /// For an engine that has not been [given its own](crate::Engine::set_doppler). Default none.
    pub doppler: Option<Doppler>,
    /// Whether it is meant for headphones, unless the player has [chosen](crate::Settings::output). Default false.
    pub binaural: bool,
    /// Linear, on everything, within [`GAINS`]. Default 1.
    pub gain: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self { reverb: None, muffle: 0.0, doppler: None, binaural: false, gain: 1.0 }
    }
}

impl From<Reverb> for Environment {
    fn from(reverb: Reverb) -> Self {
        Self { reverb: Some(reverb), ..Self::default() }
    }
}

impl Environment {
    pub(crate) fn is_usable(&self) -> bool {
        (0.0..=1.0).contains(&self.muffle)
            && GAINS.contains(&self.gain)
            && self.doppler.is_none_or(|doppler| doppler.is_usable())
            && self.reverb.is_none_or(|reverb| reverb.is_usable())
    }

    /// The `share` of the way to `inner`. What cannot be blended changes halfway.
    pub(crate) fn towards(&self, inner: &Self, share: f32) -> Self {
        let between = |from: f32, to: f32| from * (1.0 - share) + to * share;
        let reverb = self.reverb.or(inner.reverb).map(|either| {
            let [from, to] =
                [self.reverb, inner.reverb].map(|own| own.unwrap_or(Reverb { level: 0.0, ..either }));
            // Rounding must not take a value out of its range.
            let within = |from: f32, to: f32| between(from, to).max(from.min(to)).min(from.max(to));
            Reverb {
                decay_seconds: within(from.decay_seconds, to.decay_seconds),
                treble_ratio: within(from.treble_ratio, to.treble_ratio),
                level: within(from.level, to.level),
            }
        });
        let (muffle, gain) = (between(self.muffle, inner.muffle), between(self.gain, inner.gain));
        let nearer = if share < 0.5 { self } else { inner };
        Self { reverb, muffle: muffle.min(1.0), gain: gain.min(*GAINS.end()), ..*nearer }
    }
}

/// A room's echoes. The presets are those of `KHR_audio_environment`, and the default is its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reverb {
    /// The time in which it falls by 60 dB, from 0.1 to 30. Default 1.5.
    pub decay_seconds: f32,
    /// How long its treble lasts beside that, from 0.01 to 2. Lower is darker. Default 0.83.
    pub treble_ratio: f32,
    /// Linear, within [`GAINS`]. At 1 the echoes are about as loud as the sounds. Default 0.5.
    pub level: f32,
}

impl Default for Reverb {
    fn default() -> Self {
        Self::new(1.5, 0.83)
    }
}

impl Reverb {
    /// 1.49 s.
    pub const GENERIC: Self = Self::new(1.49, 0.83);
    /// 0.4 s.
    pub const SMALL_ROOM: Self = Self::new(0.4, 0.83);
    /// 1.1 s.
    pub const MEDIUM_ROOM: Self = Self::new(1.1, 0.83);
    /// 4.32 s.
    pub const LARGE_ROOM: Self = Self::new(4.32, 0.59);
    /// 1.49 s.
    pub const BATHROOM: Self = Self::new(1.49, 0.54);
    /// 3.92 s.
    pub const CONCERT_HALL: Self = Self::new(3.92, 0.7);
    /// 5.5 s.
    pub const CATHEDRAL: Self = Self::new(5.5, 0.6);
    /// 2.91 s, and bright.
    pub const CAVE: Self = Self::new(2.91, 1.3);
    /// 7.24 s, and dark.
    pub const ARENA: Self = Self::new(7.24, 0.33);
    /// 10.05 s, and dark.
    pub const HANGAR: Self = Self::new(10.05, 0.23);
    /// 1.79 s.
    pub const CORRIDOR: Self = Self::new(1.79, 0.59);
    /// 1.49 s.
    pub const FOREST: Self = Self::new(1.49, 0.54);
    /// 1.49 s, and very dark.
    pub const UNDERWATER: Self = Self::new(1.49, 0.1);

    pub(crate) const DECAYS: RangeInclusive<f32> = 0.1..=30.0;
    pub(crate) const TREBLE_RATIOS: RangeInclusive<f32> = 0.01..=2.0;

    const fn new(decay_seconds: f32, treble_ratio: f32) -> Self {
        Self { decay_seconds, treble_ratio, level: 0.5 }
    }

    fn is_usable(&self) -> bool {
        Self::DECAYS.contains(&self.decay_seconds)
            && Self::TREBLE_RATIOS.contains(&self.treble_ratio)
            && GAINS.contains(&self.level)
    }
}

/// How one emitter takes part in the environment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Acoustics {
    /// As [`Play::direct`](crate::Play::direct). Default 1.
    pub direct: f32,
    /// As [`Play::reverb`](crate::Play::reverb). Default `None`: 1, or 0 for a global emitter.
    pub reverb: Option<f32>,
    /// As [`Play::air_absorption`](crate::Play::air_absorption), in hertz. Default none.
    pub air_cutoff_hz: Option<f32>,
    /// Whether it heeds the doppler shift. Default true.
    pub doppler: bool,
}

impl Default for Acoustics {
    fn default() -> Self {
        Self { direct: 1.0, reverb: None, air_cutoff_hz: None, doppler: true }
    }
}
