//! A world's calls that concern its walls and zones.

use super::World;
use crate::driver::Driver;
use crate::walls::{Mesh, Part};
use glam::{Mat4, Vec3};
use omi_audio::Pose;
use omi_audio::model::{Surroundings, Zone};

impl World {
    /// Adds a zone, which changes the sound while the listener is in it.
    #[must_use]
    pub fn with_zone(mut self, zone: Zone) -> Self {
        self.surroundings_mut().zones.push(zone);
        self
    }

    /// Its zones and what is outside them, to add to or change. See [`Bridge::surroundings_mut`](crate::Bridge::surroundings_mut).
    pub fn surroundings_mut(&mut self) -> &mut Surroundings {
        self.bridge.surroundings_mut()
    }

    /// Adds a box that hides sounds while [occlusion is on](Self::set_occlusion). It is centred on a position, pose
    /// or world matrix, and `size` is in metres along that pose's X, Y and Z. One of the three may be 0. A box that
    /// is not finite hides nothing.
    #[must_use]
    pub fn with_wall(self, size: [f32; 3], pose: impl Into<Pose>) -> Self {
        let matrix = Mat4::from_cols_array_2d(&pose.into().matrix()) * Mat4::from_scale(Vec3::from(size));
        self.occluder.layout().add(Part::new(Mesh::cube(), matrix));
        self
    }

    /// Whether the world's geometry hides sounds, from the next update. Default off. The geometry is what
    /// [`Loader::occlusion`](crate::Loader::occlusion) read and [`with_wall`](Self::with_wall) added. While this is
    /// on, it is the engine's [walls](omi_audio::Engine::set_walls), in place of any others.
    pub fn set_occlusion(&mut self, is_on: bool) {
        self.occluder.is_on = is_on;
    }

    /// Whether occlusion is [switched on](Self::set_occlusion).
    pub fn has_occlusion(&self) -> bool {
        self.occluder.is_on
    }

    pub(super) fn move_walls(&mut self) {
        let mut layout = self.occluder.layout();
        self.animator.take_moved_parts(|part, matrix| layout.place(part, matrix, true));
        if let Some(Driver { scene, .. }) = &mut self.driver {
            scene.take_moved_shapes(|part, shape| {
                layout.place(part, Mat4::from_cols_array_2d(&shape.matrix), shape.is_shown)
            });
        }
        layout.settle(self.bridge.emitters());
    }
}
