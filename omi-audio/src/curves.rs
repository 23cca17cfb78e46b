//! The gain curves, as pure functions.
//!
//! `level = source gain × emitter gain × distance × cone`, and then the pan. These functions run the very
//! code that the engine runs, so what they say is what is heard.
//!
//! ```
//! use omi_audio::curves::{distance_gain, equal_power_pan};
//! use omi_audio::model::Distance;
//!
//! assert_eq!(distance_gain(&Distance::default(), 4.0), 0.25);
//! assert!(equal_power_pan(std::f32::consts::FRAC_PI_2)[0] < 1e-6);
//! ```

mod batch;
mod ears;
mod factors;
mod field;
mod formulas;
mod route;
mod spread;

pub use crate::dulling::occlusion_gain;
pub use factors::Factors;
pub use field::Field;

pub(crate) use batch::Batch;
pub(crate) use ears::Ears;
pub(crate) use route::Route;
#[cfg(feature = "sofa")]
pub(crate) use spread::harmonic_power;
pub(crate) use spread::{diffuse, harmonics, spread};

use crate::lanes::splat;
use crate::model::{Cone, Distance, Ellipsoids};
use crate::pose::Pose;
use fearless_simd::{Level, dispatch};
use formulas::{Cones, Falloffs, Reaches};

/// The gain at `metres` from an emitter, from 0 to 1.
pub fn distance_gain(distance: &Distance, metres: f32) -> f32 {
    let mut falloffs = Falloffs::default();
    falloffs.set(0, distance);
    dispatch!(Level::new(), simd => falloffs.gain(splat(simd, metres))[0])
}

/// The gain at `angle` radians from a cone's axis, from 0 to π.
pub fn cone_gain(cone: &Cone, angle: f32) -> f32 {
    let mut cones = Cones::default();
    cones.set(0, cone);
    dispatch!(Level::new(), simd => cones.gain(splat(simd, angle.abs()))[0])
}

/// The gain at `metres` from the focus and `angle` radians from the front, both in the emitter's own frame.
pub fn ellipsoid_gain(ellipsoids: &Ellipsoids, metres: f32, angle: f32) -> f32 {
    let mut reaches = Reaches::default();
    reaches.set(0, ellipsoids);
    dispatch!(Level::new(), simd => reaches.gain(splat(simd, metres), splat(simd, angle.cos()))[0])
}

/// The bearing of `source` in the listener's horizontal plane, in radians from −π to π: 0 ahead, positive to
/// the right. A source on the listener or straight overhead is at 0.
pub fn azimuth(listener: impl Into<Pose>, source: impl Into<mint::Vector3<f32>>) -> f32 {
    let ears = Ears::new(&listener.into()).unwrap_or_default();
    let offset = glam::Vec3::from(source.into()) - ears.position;
    let (right, ahead) = (offset.dot(ears.right), offset.dot(ears.forward));
    if right.hypot(ahead) > formulas::OVERHEAD * offset.length() { right.atan2(ahead) } else { 0.0 }
}

/// Left and right gains for an [`azimuth`] in radians. Their squares sum to 1, and the rear folds forward.
pub fn equal_power_pan(azimuth: f32) -> [f32; 2] {
    let (right, ahead) = azimuth.sin_cos();
    dispatch!(Level::new(), simd => {
        let [left, right] = formulas::pan(splat(simd, right), splat(simd, ahead), splat(simd, 1.0));
        [left[0], right[0]]
    })
}
