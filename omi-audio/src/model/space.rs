//! How an emitter fills the space round it.

use super::distance::Distance;
use crate::pose::Pose;
use glam::Mat3;
use std::f32::consts::TAU;

/// How an emitter's sound reaches the listener.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EmitterKind {
    /// The same everywhere. Stereo stays stereo, and mono reaches both ears at unity.
    Global,
    /// From a point, with glTF's curves. Channels are averaged to mono.
    Positional(Positional),
    /// From a point, with VRML97's curves.
    Ellipsoid(Ellipsoids),
}

/// The curves of a positional emitter. The scale of its node does not change them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Positional {
    /// The fall with distance.
    pub distance: Distance,
    /// The fall with direction. Default none: the same all round.
    pub cone: Option<Cone>,
}

/// The curves of a sound in a flat world, in the game's own units, such as pixels. X is to the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Planar {
    /// The distance at which it has fallen silent. Above 0; default 2000.
    pub max_distance: f32,
    /// Gain is `(1 − d / max_distance)` to this power. At least 0; default 1.
    pub attenuation: f32,
    /// How far to the side it is when it is heard in one ear only. Above 0; default 1000.
    pub pan_distance: f32,
}

impl Default for Planar {
    fn default() -> Self {
        Self { max_distance: 2000.0, attenuation: 1.0, pan_distance: 1000.0 }
    }
}

impl Planar {
    pub(crate) fn is_usable(&self) -> bool {
        let positive = |value: f32| value > 0.0 && value.is_finite();
        positive(self.max_distance)
            && positive(self.pan_distance)
            && (0.0..f32::INFINITY).contains(&self.attenuation)
    }
}

/// The axis of its node along which an emitter faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    /// As a camera does.
    #[default]
    MinusZ,
    /// As in the older glTF dialects.
    PlusZ,
}

impl Axis {
    /// The pose of an emitter that stands on `node`.
    #[inline]
    pub fn aim(self, node: Pose) -> Pose {
        let turned = |axes: Mat3| Mat3::from_cols(-axes.x_axis, axes.y_axis, -axes.z_axis);
        if self == Self::PlusZ { Pose { axes: node.axes.map(turned), ..node } } else { node }
    }
}

/// A beam along the emitter's −Z. Gain is linear in angle between the two cones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// Full width of the cone in which gain is 1, in radians from 0 to 2π. Default 2π.
    pub inner_angle: f32,
    /// Full width of the cone outside which gain is `outer_gain`, in radians from 0 to 2π. Default 2π.
    pub outer_angle: f32,
    /// Linear, from 0 to 1. Default 0.
    pub outer_gain: f32,
}

impl Default for Cone {
    fn default() -> Self {
        Self { inner_angle: TAU, outer_angle: TAU, outer_gain: 0.0 }
    }
}

/// VRML97's two ellipsoids (ISO/IEC 14772-1, 6.42), with a focus at the emitter and their fronts along its
/// −Z. They are measured in the emitter's own frame, so its scale stretches them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoids {
    /// Gain is 1 inside this one. Default 1 m each way.
    pub inner: Ellipsoid,
    /// Gain has fallen by 20 dB at this one, and is 0 outside it. Default 10 m each way.
    pub outer: Ellipsoid,
    /// Whether the sound is panned. If not, it is centred at −3 dB and stereo stays stereo. Default true.
    pub spatialize: bool,
}

impl Default for Ellipsoids {
    fn default() -> Self {
        Self {
            inner: Ellipsoid { front: 1.0, back: 1.0 },
            outer: Ellipsoid { front: 10.0, back: 10.0 },
            spatialize: true,
        }
    }
}

/// An ellipsoid of revolution, by its reach from one focus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    /// Metres ahead, at least 0.
    pub front: f32,
    /// Metres behind, at least 0.
    pub back: f32,
}

impl EmitterKind {
    /// Whether every number is finite and not negative, and the reference distance is above 0.
    pub fn is_usable(&self) -> bool {
        let usable = |values: &[f32]| values.iter().all(|value| (0.0..f32::INFINITY).contains(value));
        match self {
            Self::Global => true,
            Self::Positional(Positional { distance, cone }) => {
                distance.reference > 0.0
                    && usable(&[distance.reference, distance.max, distance.rolloff])
                    && cone.is_none_or(|cone| usable(&[cone.inner_angle, cone.outer_angle, cone.outer_gain]))
            }
            Self::Ellipsoid(Ellipsoids { inner, outer, .. }) => {
                usable(&[inner.front, inner.back, outer.front, outer.back])
            }
        }
    }
}

impl From<Positional> for EmitterKind {
    fn from(positional: Positional) -> Self {
        Self::Positional(positional)
    }
}

impl From<Ellipsoids> for EmitterKind {
    fn from(ellipsoids: Ellipsoids) -> Self {
        Self::Ellipsoid(ellipsoids)
    }
}
