//! Reading VRML97's `Sound` and `AudioClip` (ISO/IEC 14772-1, 6.42 and 6.4) into the model.
//!
//! The structures have the standard's fields and defaults. Parsing, events and time are other crates' work.
//!
//! ```
//! use omi_audio::curves::Factors;
//! use omi_audio::vrml::Sound;
//!
//! const WORLD: [[f32; 4]; 4] = [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
//! let sound = Sound { max_back: 2.0, ..Sound::default() };
//! let (emitter, clamped) = sound.emitter();
//! let heard_from = |z| Factors::new(emitter.kind, sound.pose(WORLD), [0.0, 0.0, z]).distance;
//! assert!(clamped.is_empty() && heard_from(5.0) > 0.3 && heard_from(-5.0) == 0.0);
//! ```

use crate::limits::RATES;
use crate::model::{Ellipsoid, Ellipsoids, Emitter, Source};
use crate::pose::Pose;
use glam::{Mat3, Mat4};
use std::ops::RangeInclusive;

/// The fields of a `Sound` node, but for its source. Distances are metres in the node's own frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    /// The shared focus of the ellipsoids. Default the origin.
    pub location: [f32; 3],
    /// Where their fronts point. With none, the front distances reach all round. Default +Z.
    pub direction: [f32; 3],
    /// A linear gain from 0 to 1. Default 1.
    pub intensity: f32,
    /// From 0 to 1. Default 0.
    pub priority: f32,
    /// From 0 to `max_front`. Default 1.
    pub min_front: f32,
    /// From 0 to `max_back`. Default 1.
    pub min_back: f32,
    /// At least 0. Default 10.
    pub max_front: f32,
    /// At least 0. Default 10.
    pub max_back: f32,
    /// Whether it is panned. Default true.
    pub spatialize: bool,
}

impl Default for Sound {
    fn default() -> Self {
        let Ellipsoids { inner, outer, spatialize } = Ellipsoids::default();
        Self {
            location: [0.0; 3],
            direction: [0.0, 0.0, 1.0],
            intensity: 1.0,
            priority: 0.0,
            min_front: inner.front,
            min_back: inner.back,
            max_front: outer.front,
            max_back: outer.back,
            spatialize,
        }
    }
}

/// The fields of an `AudioClip` node that say how it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AudioClip {
    /// Speed and pitch together, above 0. Default 1.
    pub pitch: f32,
    /// The field `loop`. Default false.
    pub looping: bool,
}

impl Default for AudioClip {
    fn default() -> Self {
        Self { pitch: 1.0, looping: false }
    }
}

/// A field that was outside its range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{field} {found:?} is out of range; using {used:?}")]
#[non_exhaustive]
pub struct Clamped {
    /// Its name in the standard.
    pub field: &'static str,
    /// The file's number.
    pub found: f32,
    /// What stands in for it.
    pub used: f32,
}

impl Sound {
    /// An emitter with no name or sources yet, to be placed at [`pose`](Self::pose).
    pub fn emitter(&self) -> (Emitter, Vec<Clamped>) {
        let mut clamped = Vec::new();
        let mut clamp = |field, found, most| within(field, found, 0.0..=most, &mut clamped);
        let mut outer = Ellipsoid {
            front: clamp("maxFront", self.max_front, f32::MAX),
            back: clamp("maxBack", self.max_back, f32::MAX),
        };
        let mut inner = Ellipsoid {
            front: clamp("minFront", self.min_front, outer.front),
            back: clamp("minBack", self.min_back, outer.back),
        };
        let gain = clamp("intensity", self.intensity, 1.0);
        if self.direction == [0.0; 3] {
            (inner.back, outer.back) = (inner.front, outer.front);
        }
        let kind = Ellipsoids { inner, outer, spatialize: self.spatialize }.into();
        (Emitter { kind, gain, ..Emitter::default() }, clamped)
    }

    /// A source with no audio yet. When it starts is a matter of the world's time, so it has no autoplay.
    pub fn source(&self, clip: &AudioClip) -> (Source, Vec<Clamped>) {
        let mut clamped = Vec::new();
        let priority = within("priority", self.priority, 0.0..=1.0, &mut clamped);
        let rates = if clip.pitch > 0.0 { RATES } else { 1.0..=1.0 };
        let playback_rate = within("pitch", clip.pitch, rates, &mut clamped);
        (Source { priority, playback_rate, looping: clip.looping, ..Source::default() }, clamped)
    }

    /// Where the emitter stands when the node has this column-major world matrix. Scale and shear are kept.
    pub fn pose(&self, world: impl Into<mint::ColumnMatrix4<f32>>) -> Pose {
        let local = Pose::at(self.location).facing(self.direction);
        let world = Mat4::from(world.into());
        let axes = Mat3::from_mat4(world) * local.axes.unwrap_or(Mat3::IDENTITY);
        Pose { position: world.transform_point3(local.position), axes: Some(axes) }
    }
}

fn within(field: &'static str, found: f32, range: RangeInclusive<f32>, clamped: &mut Vec<Clamped>) -> f32 {
    // Unlike `clamp`, this also replaces NaN.
    let used = found.max(*range.start()).min(*range.end());
    clamped.extend((used != found).then_some(Clamped { field, found, used }));
    used
}
