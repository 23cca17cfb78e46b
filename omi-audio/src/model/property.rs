//! The values of a model that can change while it plays (`KHR_audio_emitter`, "glTF Object Model").

use super::space::{EmitterKind, Positional};
use crate::limits::{GAINS, RATES};
use std::f32::consts::TAU;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// One writable value of a [`Document`](super::Document). It parses from a JSON pointer.
///
/// ```
/// use omi_audio::model::{Property, SourceField};
///
/// let property = "/extensions/KHR_audio_emitter/sources/2/loop".parse();
/// assert_eq!(property, Ok(Property::Source(2, SourceField::Loop)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// Of the emitter with this index.
    Emitter(usize, EmitterField),
    /// Of the source with this index.
    Source(usize, SourceField),
}

/// A writable number of an emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EmitterField {
    /// Linear.
    Gain,
    /// Radians, from side to side.
    ConeInnerAngle,
    /// Radians, from side to side.
    ConeOuterAngle,
    /// Linear.
    ConeOuterGain,
    /// Metres.
    MaxDistance,
    /// Metres.
    RefDistance,
    /// How fast gain falls.
    RolloffFactor,
}

/// A writable value of a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SourceField {
    /// Linear.
    Gain,
    /// Speed and pitch together.
    PlaybackRate,
    /// A flag.
    Loop,
    /// A flag. Turning it on starts the source unless it is playing; turning it off stops nothing.
    Autoplay,
    /// A flag that starts and stops the source. The draft lacks it, but published files use it.
    Playing,
}

/// A value for a [`Property`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    /// In the property's own unit.
    Number(f32),
    /// On or off.
    Flag(bool),
}

/// Why a [`Property`] was not set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PropertyError {
    /// The pointer is none of the extension's writable ones.
    #[error("it is not a writable pointer of KHR_audio_emitter")]
    UnknownPointer,
    /// The index is past the last emitter or source.
    #[error("there is no emitter or source with that index")]
    NoSuchItem,
    /// The emitter is global, or has no cone.
    #[error("the emitter is of a type or shape that has no such value")]
    NotApplicable,
    /// The property is a flag.
    #[error("expected true or false")]
    ExpectedFlag,
    /// The property is a number in this range.
    #[error("expected a number from {:?} to {:?}", .0.start(), .0.end())]
    ExpectedNumber(RangeInclusive<f32>),
}

impl Property {
    /// The numbers that it can be, or `None` if it is a flag.
    pub fn range(self) -> Option<RangeInclusive<f32>> {
        match self {
            Self::Emitter(_, field) => Some(field.range()),
            Self::Source(_, SourceField::Gain) => Some(GAINS),
            Self::Source(_, SourceField::PlaybackRate) => Some(RATES),
            Self::Source(_, SourceField::Loop | SourceField::Autoplay | SourceField::Playing) => None,
        }
    }

    /// From the part of a pointer that follows the extension's name, in any revision's spelling.
    pub(crate) fn within_block(pointer: &str) -> Option<Self> {
        let mut steps = pointer.strip_prefix('/')?.splitn(3, '/');
        let (array, index) = (steps.next()?, steps.next()?.parse().ok()?);
        let (emitter, source) = (|field| Self::Emitter(index, field), |field| Self::Source(index, field));
        Some(match (array, steps.next()?) {
            ("emitters", "gain") => emitter(EmitterField::Gain),
            ("emitters", "positional/coneInnerAngle") => emitter(EmitterField::ConeInnerAngle),
            ("emitters", "positional/coneOuterAngle") => emitter(EmitterField::ConeOuterAngle),
            ("emitters", "positional/coneOuterGain") => emitter(EmitterField::ConeOuterGain),
            ("emitters", "positional/maxDistance") => emitter(EmitterField::MaxDistance),
            ("emitters", "positional/refDistance") => emitter(EmitterField::RefDistance),
            ("emitters", "positional/rolloffFactor") => emitter(EmitterField::RolloffFactor),
            ("sources", "gain") => source(SourceField::Gain),
            ("sources", "playbackRate" | "pitchSpeed") => source(SourceField::PlaybackRate),
            ("sources", "loop") => source(SourceField::Loop),
            ("sources", "autoplay" | "autoPlay") => source(SourceField::Autoplay),
            ("sources", "playing") => source(SourceField::Playing),
            _ => return None,
        })
    }
}

impl FromStr for Property {
    type Err = PropertyError;

    fn from_str(pointer: &str) -> Result<Self, PropertyError> {
        let rest = pointer.strip_prefix("/extensions/KHR_audio_emitter");
        rest.and_then(Self::within_block).ok_or(PropertyError::UnknownPointer)
    }
}

impl EmitterField {
    pub(crate) fn range(self) -> RangeInclusive<f32> {
        match self {
            Self::Gain => GAINS,
            Self::ConeInnerAngle | Self::ConeOuterAngle => 0.0..=TAU,
            Self::ConeOuterGain => 0.0..=1.0,
            Self::RefDistance => f32::MIN_POSITIVE..=1e30,
            Self::MaxDistance | Self::RolloffFactor => 0.0..=f32::MAX,
        }
    }

    /// Finds this number among an emitter's gain and curves, if it has one.
    pub fn find<'a>(self, gain: &'a mut f32, kind: &'a mut EmitterKind) -> Option<&'a mut f32> {
        let EmitterKind::Positional(Positional { distance, cone }) = kind else {
            return (self == Self::Gain).then_some(gain);
        };
        Some(match self {
            Self::Gain => gain,
            Self::ConeInnerAngle => &mut cone.as_mut()?.inner_angle,
            Self::ConeOuterAngle => &mut cone.as_mut()?.outer_angle,
            Self::ConeOuterGain => &mut cone.as_mut()?.outer_gain,
            Self::MaxDistance => &mut distance.max,
            Self::RefDistance => &mut distance.reference,
            Self::RolloffFactor => &mut distance.rolloff,
        })
    }
}

impl From<f32> for Setting {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Setting {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}
