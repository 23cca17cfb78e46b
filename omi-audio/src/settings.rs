//! What the player chooses.

use crate::output_mode::OutputMode;
use serde::{Deserialize, Serialize};

/// The player's preferences, to show on a settings screen and to save. A missing field reads as its default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Whether there is sound at all. Default true.
    pub enabled: bool,
    /// Linear; multiplies the author's gains. Default 1.
    pub volume: f32,
    /// How many sounds are mixed at once, at most [`MAX_VOICES`](Self::MAX_VOICES). Default 256.
    pub voices: usize,
    /// What the player listens on. Default `None`: stereo, or binaural where a world asks for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<OutputMode>,
    /// How sounds are played at a rate other than 1. Default sinc.
    #[serde(skip_serializing_if = "Pitching::is_default")]
    pub pitching: Pitching,
}

/// How a clip is read between its frames. Its conversion to the engine's rate is always band-limited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pitching {
    /// Band-limited: noise and distortion are 79 dB down, up to 12 kHz.
    #[default]
    Sinc,
    /// Along straight lines, at about half the cost. At 10 kHz they are only 22 dB down.
    Linear,
}

impl Pitching {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Settings {
    /// The largest pool. More than this is taken as this.
    pub const MAX_VOICES: usize = 65_536;

    /// Whether anything can be heard. If not, sounds only keep time and no device is opened.
    pub fn is_audible(&self) -> bool {
        self.enabled && self.volume > 0.0 && self.voices > 0
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { enabled: true, volume: 1.0, voices: 256, output: None, pitching: Pitching::Sinc }
    }
}
