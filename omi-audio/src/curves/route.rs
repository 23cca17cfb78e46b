//! How a sound reaches the ears.

use crate::model::{Ellipsoids, EmitterKind, Planar, Positional};
use std::f32::consts::FRAC_1_SQRT_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Emitter(EmitterKind),
    Planar(Planar),
    /// Fixed gains for the left and right ear; `mono` averages the clip's channels first.
    Direct {
        ears: [f32; 2],
        mono: bool,
    },
}

impl Route {
    /// The ear gains, unless they follow the listener.
    pub(super) fn fixed_ears(&self) -> Option<[f32; 2]> {
        match *self {
            Self::Emitter(EmitterKind::Global) => Some([1.0; 2]),
            Self::Emitter(EmitterKind::Ellipsoid(Ellipsoids { spatialize: false, .. })) => {
                Some([FRAC_1_SQRT_2; 2])
            }
            Self::Emitter(_) | Self::Planar(_) => None,
            Self::Direct { ears, .. } => Some(ears),
        }
    }

    /// The mean of the squares of the two ears' gains, which panning does not change.
    pub fn pan_power(&self) -> f32 {
        self.fixed_ears().map_or(0.5, |[left, right]| 0.5 * (left * left + right * right))
    }

    /// Whether turning the emitter changes anything.
    pub fn has_direction(&self) -> bool {
        matches!(
            self,
            Self::Emitter(
                EmitterKind::Ellipsoid(_) | EmitterKind::Positional(Positional { cone: Some(_), .. })
            )
        )
    }

    /// Whether it has a distance from the listener, in metres.
    pub fn is_placed(&self) -> bool {
        matches!(self, Self::Emitter(kind) if *kind != EmitterKind::Global)
    }

    /// Whether it is heard from a direction in three dimensions.
    pub fn has_bearing(&self) -> bool {
        self.is_placed() && self.fixed_ears().is_none()
    }

    pub fn is_mono(&self) -> bool {
        matches!(self, Self::Direct { mono: true, .. }) || self.fixed_ears().is_none()
    }
}
