//! Every curve at once, for one emitter and one listener.

use super::batch::Batch;
use super::batch::Path;
use super::ears::Ears;
use super::route::Route;
use crate::model::EmitterKind;
use crate::pose::Pose;
use fearless_simd::{Level, dispatch};

/// What stands between an emitter and the ears. All but `metres` are linear gains.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Factors {
    /// How far the listener is.
    pub metres: f32,
    /// From the distance model or the ellipsoids.
    pub distance: f32,
    /// From the cone; 1 without one.
    pub cone: f32,
    /// Left and right.
    pub pan: [f32; 2],
}

impl Factors {
    /// The factors of an emitter of this kind, standing at `emitter` and heard from `listener`.
    pub fn new(kind: impl Into<EmitterKind>, emitter: impl Into<Pose>, listener: impl Into<Pose>) -> Self {
        let mut batch = Batch::default();
        batch.set(0, &Route::Emitter(kind.into()), &emitter.into());
        let ears = Ears::new(&listener.into()).unwrap_or_default();
        dispatch!(Level::new(), simd => {
            let Path { metres, distance, cone, pan } = batch.path(simd, &ears);
            Self { metres: metres[0], distance: distance[0], cone: cone[0], pan: [pan[0][0], pan[1][0]] }
        })
    }

    /// Their product, for the left and right ear.
    pub fn ears(&self) -> [f32; 2] {
        self.pan.map(|pan| pan * self.distance * self.cone)
    }
}
