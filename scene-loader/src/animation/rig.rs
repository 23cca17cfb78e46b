//! The nodes that can move an emitter, a zone, the camera or a wall.

use super::curve::rotation;
use glam::{Affine3A, Mat4, Vec4, Vec4Swizzles};
use omi_audio::Pose;
use scene_bridge::Bridge;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Translation,
    Rotation,
    Scale,
}

/// A node's transform within its parent.
#[derive(Clone, Copy, Debug)]
pub enum Local {
    /// Its last row is not used.
    Matrix(Mat4),
    /// Indexed by [`Part`].
    Parts([Vec4; 3]),
}

impl Local {
    pub fn matrix(&self) -> Mat4 {
        match *self {
            Self::Matrix(matrix) => Affine3A::from_mat4(matrix).into(),
            Self::Parts([translation, turn, scale]) => {
                Mat4::from_scale_rotation_translation(scale.xyz(), rotation(turn), translation.xyz())
            }
        }
    }

    /// glTF forbids animating a node that has a matrix, but viewers take the matrix apart.
    pub fn parts(&self) -> [Vec4; 3] {
        match *self {
            Self::Matrix(_) => {
                let (scale, turn, translation) = self.matrix().to_scale_rotation_translation();
                [translation.extend(0.0), turn.into(), scale.extend(0.0)]
            }
            Self::Parts(parts) => parts,
        }
    }
}

/// What stands on a node.
#[derive(Clone, Debug, Default)]
pub struct Cargo {
    pub emitters: Range<usize>,
    /// A part of the walls. The list of moved parts holds this while it is listed.
    pub wall: Option<usize>,
    pub zone: Option<usize>,
}

#[derive(Clone, Debug)]
struct Joint {
    parent: Option<usize>,
    parts: [Vec4; 3],
    /// What they make. `None` once it has been turned or scaled.
    local: Option<Mat4>,
    world: Mat4,
    cargo: Cargo,
    has_moved: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Each after its parent.
    joints: Vec<Joint>,
    has_moved: bool,
    /// Each with its joint.
    moved_walls: Vec<(usize, usize)>,
    pub camera_joint: Option<usize>,
    pub camera: Option<Pose>,
}

impl Rig {
    /// Returns the joint's index.
    pub fn add(&mut self, parent: Option<usize>, local: Local, world: Mat4, cargo: Cargo) -> usize {
        self.joints.push(Joint {
            parent,
            parts: local.parts(),
            local: Some(local.matrix()),
            world,
            cargo,
            has_moved: false,
        });
        self.joints.len() - 1
    }

    pub fn set(&mut self, joint: usize, part: Part, value: Vec4) {
        let joint = &mut self.joints[joint];
        (joint.parts[part as usize], joint.has_moved, self.has_moved) = (value, true, true);
        match (&mut joint.local, part) {
            (Some(local), Part::Translation) => local.w_axis = value.with_w(1.0),
            (local, _) => *local = None,
        }
    }

    pub fn take_moved_parts(&mut self, mut moved: impl FnMut(usize, Mat4)) {
        for (wall, joint) in self.moved_walls.drain(..) {
            self.joints[joint].cargo.wall = Some(wall);
            moved(wall, self.joints[joint].world);
        }
    }

    /// Moves what stands on or below the joints that were set.
    pub fn carry(&mut self, bridge: &mut Bridge) {
        if !std::mem::take(&mut self.has_moved) {
            return;
        }
        for index in 0..self.joints.len() {
            let (earlier, [joint, ..]) = self.joints.split_at_mut(index) else { continue };
            let parent = joint.parent.map(|parent| &earlier[parent]);
            joint.has_moved |= parent.is_some_and(|parent| parent.has_moved);
            if joint.has_moved {
                let local = *joint.local.get_or_insert_with(|| Local::Parts(joint.parts).matrix());
                joint.world = parent.map_or(local, |parent| parent.world * local);
                self.moved_walls.extend(joint.cargo.wall.take().map(|wall| (wall, index)));
                if let Some(zone) =
                    joint.cargo.zone.and_then(|zone| bridge.surroundings_mut().zones.get_mut(zone))
                {
                    zone.pose = Pose::from_matrix(joint.world);
                }
                for emitter in joint.cargo.emitters.clone() {
                    bridge
                        .emitter_mut(emitter)
                        .into_iter()
                        .for_each(|placed| placed.set_pose(Pose::from_matrix(joint.world)));
                }
            }
        }
        self.joints.iter_mut().for_each(|joint| joint.has_moved = false);
        // A camera that is scaled to nothing has no direction, and stays where it last had one.
        let camera = self.camera_joint.map(|joint| Pose::from_matrix(self.joints[joint].world));
        self.camera = camera.filter(|pose| pose.is_finite() && pose.forward() != [0.0; 3]).or(self.camera);
    }
}
