//! Whoever is in the world, and what the sensors make of them.

use glam::{Mat3, Mat4, Quat, Vec3};

/// The shape of the window that a VisibilitySensor assumes.
const ASPECT: f32 = 16.0 / 9.0;

/// The viewer's place in the world, in metres. The default is the origin, facing −Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    /// Where the eye is.
    pub position: [f32; 3],
    /// The unit vector along which it looks.
    pub forward: [f32; 3],
    /// The unit vector through its top, at right angles to `forward`.
    pub up: [f32; 3],
}

impl Default for Viewer {
    fn default() -> Self {
        Self { position: [0.0; 3], forward: [0.0, 0.0, -1.0], up: [0.0, 1.0, 0.0] }
    }
}

/// A sensor's box, in the frame that `world` maps from.
pub struct Region {
    pub world: Mat4,
    pub center: Vec3,
    pub size: Vec3,
}

impl Viewer {
    /// Its position in the frame that `world` maps from.
    pub(crate) fn position_in(&self, world: Mat4) -> Vec3 {
        world.inverse().transform_point3(self.position.into())
    }

    /// Its orientation there.
    pub(crate) fn orientation_in(&self, world: Mat4) -> Quat {
        let to_local = world.inverse();
        let back = to_local.transform_vector3(-Vec3::from(self.forward)).try_normalize();
        let right =
            back.and_then(|back| to_local.transform_vector3(self.up.into()).cross(back).try_normalize());
        back.zip(right).map_or(Quat::IDENTITY, |(back, right)| {
            Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
        })
    }

    pub(crate) fn is_inside(&self, region: &Region) -> bool {
        let offset = (self.position_in(region.world) - region.center).abs();
        offset.cmple(region.size / 2.0).all()
    }

    /// Whether no side of the view has the whole box beyond it. That may say yes near a corner and never wrongly
    /// says no, which is what 6.54 asks. `field_of_view` is the smaller, vertical angle in radians.
    pub(crate) fn sees(&self, region: &Region, field_of_view: f32, far: f32) -> bool {
        let (forward, up) = (Vec3::from(self.forward), Vec3::from(self.up));
        let (right, slope) = (forward.cross(up), (field_of_view.clamp(0.01, 3.13) / 2.0).tan());
        let middle = region.world.transform_point3(region.center) - Vec3::from(self.position);
        let half_edges = Mat3::from_mat4(region.world) * Mat3::from_diagonal(region.size / 2.0);
        let deepest =
            |inward: Vec3| middle.dot(inward) + (half_edges.transpose() * inward).abs().element_sum();
        let (tall, wide) = (forward * slope, forward * slope * ASPECT);
        [forward, tall + up, tall - up, wide + right, wide - right]
            .into_iter()
            .all(|inward| deepest(inward) >= 0.0)
            && -deepest(-forward) <= far
    }
}
