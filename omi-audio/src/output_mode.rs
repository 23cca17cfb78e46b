//! What the player listens on.

use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_1_SQRT_2;

/// The channels of third-order ambisonics.
pub const HARMONICS: usize = 16;
/// The most that a bus carries: left and right, and then the harmonics.
pub const MOST_PLANES: usize = 2 + HARMONICS;

/// How sounds that have a place in three dimensions reach the listener. Global, panned and 2D sounds go straight to
/// the front left and right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OutputMode {
    /// Left and right, panned at equal power.
    #[default]
    Stereo,
    /// Left and right for headphones, through an [`Hrtf`](crate::Hrtf).
    Binaural,
    /// Front left and right at 45°, and back left and right at 135°.
    Quad,
    /// Front left and right at 30°, centre, a silent LFE, and back left and right at 110°.
    #[serde(rename = "5.1")]
    Surround51,
    /// Front left and right at 30°, centre, a silent LFE, back left and right at 150°, and side left and right at 90°.
    #[serde(rename = "7.1")]
    Surround71,
    /// Third-order ambisonics in ACN order, with SN3D levels. Left and right stand at 30°.
    Ambix,
}

impl OutputMode {
    /// How many channels come out, in the order that each mode lists.
    pub const fn channels(self) -> usize {
        match self {
            Self::Stereo | Self::Binaural => 2,
            Self::Quad => 4,
            Self::Surround51 => 6,
            Self::Surround71 => 8,
            Self::Ambix => HARMONICS,
        }
    }

    /// How many a bus carries.
    pub(crate) const fn planes(self) -> usize {
        if let Self::Binaural | Self::Ambix = self { MOST_PLANES } else { self.channels() }
    }

    /// What each plane of a bus gives to the left and the right where only stereo will do.
    pub(crate) fn stereo_shares(self) -> &'static [[f32; 2]] {
        const LEFT: [f32; 2] = [1.0, 0.0];
        const RIGHT: [f32; 2] = [0.0, 1.0];
        const CENTRE: [f32; 2] = [FRAC_1_SQRT_2; 2];
        /// Makes a sound at the side as loud there as panning would.
        const SIDEWAYS: [f32; 2] = [1.0 - FRAC_1_SQRT_2, FRAC_1_SQRT_2 - 1.0];
        match self {
            Self::Quad => &[LEFT, RIGHT, LEFT, RIGHT],
            Self::Surround51 | Self::Surround71 => &[LEFT, RIGHT, CENTRE, [0.0; 2], LEFT, RIGHT, LEFT, RIGHT],
            // A stereo engine can turn binaural.
            Self::Stereo | Self::Binaural | Self::Ambix => &[LEFT, RIGHT, CENTRE, SIDEWAYS],
        }
    }
}
