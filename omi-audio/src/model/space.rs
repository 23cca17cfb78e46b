//! The parameters of the gain curves.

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

/// How gain falls with distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// The shape of the fall. Default inverse.
    pub model: DistanceModel,
    /// Metres within which gain is 1. Above 0; default 1.
    pub reference: f32,
    /// Metres at which [`beyond_max`](Self::beyond_max) applies. Default 0, which means never. The linear
    /// model needs one above the reference, and takes 10000 without. The logarithmic
    /// takes 100 times the reference.
    pub max: f32,
    /// How fast gain falls. At least 0, and at most 1 for the linear model; default 1.
    pub rolloff: f32,
    /// What happens past the maximum. Default hold.
    pub beyond_max: BeyondMax,
}

impl Default for Distance {
    fn default() -> Self {
        Self {
            model: DistanceModel::Inverse,
            reference: 1.0,
            max: 0.0,
            rolloff: 1.0,
            beyond_max: BeyondMax::Hold,
        }
    }
}

impl Distance {
    /// Web Audio's default `maxDistance`, in metres.
    pub(crate) const LINEAR_MAX: f32 = 10_000.0;

    pub(crate) fn lacks_linear_max(&self) -> bool {
        self.model == DistanceModel::Linear && self.max <= self.reference
    }

    /// The maximum that applies, in metres; infinite where there is none.
    pub(crate) fn effective_max(&self) -> f32 {
        if self.lacks_linear_max() {
            Self::LINEAR_MAX.max(2.0 * self.reference)
        } else if self.model == DistanceModel::Logarithmic && self.max <= self.reference {
            100.0 * self.reference
        } else if self.max > 0.0 {
            self.max
        } else {
            f32::INFINITY
        }
    }
}

/// The shapes of fall, with `d` raised to at least `reference`. glTF has only the first three: written to a file,
/// the inverse square becomes exponential with twice the rolloff, and the last two become inverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DistanceModel {
    /// `1 − rolloff × (d − reference) / (max − reference)`, down to silence.
    Linear,
    /// `reference / (reference + rolloff × (d − reference))`: like a real object.
    #[default]
    Inverse,
    /// `(d / reference) ^ −rolloff`.
    Exponential,
    /// The square of the inverse model: 12 dB for each doubling of distance.
    InverseSquare,
    /// `1 − rolloff × ln(d / reference) / ln(max / reference)`, down to silence.
    Logarithmic,
    /// Straight lines between points. The reference and the rolloff play no part.
    Custom(Curve),
}

/// Gain against distance, as straight lines between points. Before the first and after the last, it holds.
///
/// ```
/// use omi_audio::curves::distance_gain;
/// use omi_audio::model::{Curve, Distance, DistanceModel};
///
/// let curve = Curve::new(&[[2.0, 1.0], [10.0, 0.5], [50.0, 0.0]]).unwrap();
/// let distance = Distance { model: DistanceModel::Custom(curve), ..Distance::default() };
/// assert_eq!(distance_gain(&distance, 30.0), 0.25);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve(&'static [[f32; 2]]);

/// It holds no NaN.
impl Eq for Curve {}

impl Curve {
    /// Each point is metres and a linear gain. `None` unless there is one, the metres are finite and rise, and the
    /// gains are from 0 to 1. For points that are read while the program runs, use [`Vec::leak`].
    pub fn new(points: &'static [[f32; 2]]) -> Option<Self> {
        let is_usable = |&[metres, gain]: &[f32; 2]| metres.is_finite() && (0.0..=1.0).contains(&gain);
        let rises = points.is_sorted_by(|near, far| near[0] < far[0]);
        (!points.is_empty() && rises && points.iter().all(is_usable)).then_some(Self(points))
    }

    pub(crate) fn gain(self, metres: f32) -> f32 {
        let next = self.0.partition_point(|point| point[0] < metres);
        let ([from, near], [to, far]) = (self.0[next.saturating_sub(1)], self.0[next.min(self.0.len() - 1)]);
        if from < to { near + (far - near) * ((metres - from) / (to - from)) } else { near }
    }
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

/// What happens past the maximum distance. Players disagree, so this is a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BeyondMax {
    /// Gain stays where it was, as `KHR_audio_emitter` says.
    #[default]
    Hold,
    /// The curve goes on, as Web Audio's inverse and exponential models do.
    KeepFading,
    /// Nothing is heard, as in Godot.
    Silence,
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
