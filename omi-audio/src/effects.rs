//! The built-in kinds of node.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod compressor;
mod delay;
mod envelope;
mod filter;
mod gain;
mod oscillator;
mod reverb;

pub use oscillator::Waveform;

use crate::processor::{Kind, Param};

pub fn built_in() -> impl Iterator<Item = Kind> {
    let kinds = [
        gain::kind(),
        delay::kind(),
        compressor::kind(),
        reverb::kind(),
        oscillator::kind(),
        envelope::kind(),
    ];
    kinds.into_iter().chain(filter::kinds())
}

/// Those of the built-in kinds. [`Engine::kinds`](crate::Engine::kinds) has their ranges and defaults.
impl Param {
    /// Linear. Of a gain, an oscillator, and a bus's fader.
    pub const GAIN: Self = Self("gain");
    /// Of a low-pass and a high-pass.
    pub const CUTOFF_HZ: Self = Self("cutoff_hz");
    /// Of the other filters, and of an oscillator.
    pub const FREQUENCY_HZ: Self = Self("frequency_hz");
    /// A filter's resonance or narrowness. The default, 1/√2, is Butterworth's.
    pub const Q: Self = Self("q");
    /// The boost of a shelf or a peak, and a compressor's make-up.
    pub const GAIN_DB: Self = Self("gain_db");
    /// Of a delay.
    pub const TIME_SECONDS: Self = Self("time_seconds");
    /// Each echo's linear level beside the one before.
    pub const FEEDBACK: Self = Self("feedback");
    /// Of a delay and a reverb: from 0, the input alone, to 1, the effect alone.
    pub const MIX: Self = Self("mix");
    /// The peak level above which a compressor acts.
    pub const THRESHOLD_DB: Self = Self("threshold_db");
    /// The decibels over a compressor's threshold that go in, for each that comes out.
    pub const RATIO: Self = Self("ratio");
    /// The width of the bend round a compressor's threshold.
    pub const KNEE_DB: Self = Self("knee_db");
    /// A compressor's time constant, or the length of an envelope's rise.
    pub const ATTACK_SECONDS: Self = Self("attack_seconds");
    /// A compressor's time constant, or the length of an envelope's last fall.
    pub const RELEASE_SECONDS: Self = Self("release_seconds");
    /// The time in which a reverb falls by 60 dB, or an envelope to its sustain.
    pub const DECAY_SECONDS: Self = Self("decay_seconds");
    /// How much sooner a reverb's treble dies, from 0 to 1.
    pub const DAMPING: Self = Self("damping");
    /// An oscillator's [`Waveform`], as a number.
    pub const WAVEFORM: Self = Self("waveform");
    /// The linear level at which an envelope holds.
    pub const SUSTAIN: Self = Self("sustain");
    /// An envelope rises when this passes ½, and falls when it goes back.
    pub const GATE: Self = Self("gate");
}
