//! The listener, reduced to what panning needs.

use crate::pose::Pose;
use glam::{Vec2, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub struct Ears {
    pub position: Vec3,
    pub right: Vec3,
    pub forward: Vec3,
    /// Where it is in the flat world.
    pub planar: Vec2,
}

impl Default for Ears {
    fn default() -> Self {
        Self { position: Vec3::ZERO, right: Vec3::X, forward: Vec3::NEG_Z, planar: Vec2::ZERO }
    }
}

impl Ears {
    /// `None` for a pose that is not finite or faces nowhere.
    pub fn new(pose: &Pose) -> Option<Self> {
        let head = pose.head().filter(|_| pose.is_finite())?;
        Some(Self { position: pose.position, right: head.x_axis, forward: -head.z_axis, planar: Vec2::ZERO })
    }

    /// The unit vector towards a place: to the right, up and ahead. `None` for its own.
    #[inline]
    pub fn bearing(&self, place: Vec3) -> Option<Vec3> {
        let (offset, up) = (place - self.position, self.right.cross(self.forward));
        Vec3::new(offset.dot(self.right), offset.dot(up), offset.dot(self.forward)).try_normalize()
    }
}
