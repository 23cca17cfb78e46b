//! Asking for a node.

use crate::effects::Waveform;
use crate::processor::Param;
use std::borrow::Cow;

/// A kind of node, and the values that it begins with. The others take their defaults.
///
/// ```
/// use omi_audio::graph::{Effect, Param};
///
/// let telephone = Effect::band_pass(1500.0).with(Param::Q, 1.2);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Effect {
    pub(super) kind: Cow<'static, str>,
    pub(super) values: Vec<(Cow<'static, str>, f32)>,
    pub(super) is_mono: bool,
}

impl Effect {
    /// One of a [registered](crate::Engine::register) kind.
    pub fn new(kind: &'static str) -> Self {
        Self { kind: kind.into(), values: Vec::new(), is_mono: false }
    }

    /// Sets a parameter.
    pub fn with(mut self, param: Param, value: f32) -> Self {
        self.values.retain(|(name, _)| name != param.0);
        self.values.push((param.0.into(), value));
        self
    }

    /// Gives its ports one channel. Stereo comes in as its average, and mono goes out to both sides.
    pub fn mono(self) -> Self {
        Self { is_mono: true, ..self }
    }

    /// Multiplies by a linear gain.
    pub fn gain(gain: f32) -> Self {
        Self::new("gain").with(Param::GAIN, gain)
    }

    /// Is 3 dB down at the cutoff, and falls by 12 dB an octave above it.
    pub fn low_pass(cutoff_hz: f32) -> Self {
        Self::new("low_pass").with(Param::CUTOFF_HZ, cutoff_hz)
    }

    /// Is 3 dB down at the cutoff, and falls by 12 dB an octave below it.
    pub fn high_pass(cutoff_hz: f32) -> Self {
        Self::new("high_pass").with(Param::CUTOFF_HZ, cutoff_hz)
    }

    /// Passes one frequency whole, in a band as wide as that over [`Param::Q`].
    pub fn band_pass(hz: f32) -> Self {
        Self::new("band_pass").with(Param::FREQUENCY_HZ, hz)
    }

    /// Raises or lowers the bass, by half as much at `hz`.
    pub fn low_shelf(hz: f32, gain_db: f32) -> Self {
        Self::new("low_shelf").with(Param::FREQUENCY_HZ, hz).with(Param::GAIN_DB, gain_db)
    }

    /// Raises or lowers the treble, by half as much at `hz`.
    pub fn high_shelf(hz: f32, gain_db: f32) -> Self {
        Self::new("high_shelf").with(Param::FREQUENCY_HZ, hz).with(Param::GAIN_DB, gain_db)
    }

    /// Raises or lowers a band round `hz`.
    pub fn peak(hz: f32, gain_db: f32) -> Self {
        Self::new("peak").with(Param::FREQUENCY_HZ, hz).with(Param::GAIN_DB, gain_db)
    }

    /// Echoes. Later it can be set no longer than this or 2 s, whichever is more.
    pub fn delay(seconds: f32) -> Self {
        Self::new("delay").with(Param::TIME_SECONDS, seconds)
    }

    /// Turns down what passes a peak level, in its input or else in its [sidechain](super::Node::sidechain).
    pub fn compressor(threshold_db: f32, ratio: f32) -> Self {
        Self::new("compressor").with(Param::THRESHOLD_DB, threshold_db).with(Param::RATIO, ratio)
    }

    /// A room whose sound falls by 60 dB in these seconds. Undamped, its tail is as loud as its input.
    pub fn reverb(decay_seconds: f32) -> Self {
        Self::new("reverb").with(Param::DECAY_SECONDS, decay_seconds)
    }

    /// A mono wave, from −1 to 1.
    pub fn oscillator(waveform: Waveform, hz: f32) -> Self {
        Self::new("oscillator").with(Param::WAVEFORM, f32::from(waveform as u8)).with(Param::FREQUENCY_HZ, hz)
    }

    /// A mono level from 0 to 1 that follows [`Param::GATE`]. The times are in seconds.
    pub fn envelope(attack: f32, decay: f32, sustain: f32, release: f32) -> Self {
        let rising =
            Self::new("envelope").with(Param::ATTACK_SECONDS, attack).with(Param::DECAY_SECONDS, decay);
        rising.with(Param::SUSTAIN, sustain).with(Param::RELEASE_SECONDS, release)
    }
}
