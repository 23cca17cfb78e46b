//! What a grouping node does to its children: how it moves them, and which it shows.

use crate::graph::Node;
use crate::interface::Kind;
use crate::value::Value;
use crate::viewer::Viewer;
use glam::{Mat4, Quat, Vec3};

/// The frame of a node's children, given its own.
pub fn inner_frame(node: &Node, world: Mat4, viewer: &Viewer) -> Mat4 {
    match node.kind {
        Kind::Transform => world * transform(node),
        Kind::Billboard => world * Mat4::from_quat(billboard(node, world, viewer)),
        _ => world,
    }
}

/// Clause 6.52.
fn transform(node: &Node) -> Mat4 {
    let (center, scale_axes) = (node.vector("center"), node.rotation("scaleOrientation"));
    let (rotation, translation) =
        (node.rotation("rotation") * scale_axes, node.vector("translation") + center);
    Mat4::from_scale_rotation_translation(node.vector("scale"), rotation, translation)
        * Mat4::from_quat(scale_axes.inverse())
        * Mat4::from_translation(-center)
}

/// Turns +Z towards the viewer: about the axis or, with none, keeping the viewer's own up (6.6).
fn billboard(node: &Node, world: Mat4, viewer: &Viewer) -> Quat {
    let towards = viewer.position_in(world);
    let Some(axis) = node.vector("axisOfRotation").try_normalize() else {
        let forward = world.transform_vector3(-towards).into();
        return Viewer { forward, ..*viewer }.orientation_in(world);
    };
    let (from, to) = (Vec3::Z.reject_from_normalized(axis), towards.reject_from_normalized(axis));
    Quat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to)))
}

/// The field that holds a node's children, if one does.
pub fn children_field(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Group | Kind::Transform | Kind::Billboard | Kind::Collision => Some("children"),
        Kind::Switch => Some("choice"),
        Kind::Lod => Some("level"),
        _ => None,
    }
}

/// Which of a node's children are in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    All,
    Only(usize),
    None,
}

/// Clauses 6.46 and 6.26.
pub fn choice(node: &Node, world: Mat4, viewer: &Viewer) -> Choice {
    match (node.kind, node.value("whichChoice")) {
        (Kind::Switch, Some(&Value::Int32(which))) => {
            usize::try_from(which).map_or(Choice::None, Choice::Only)
        }
        (Kind::Lod, _) => {
            let distance = viewer.position_in(world).distance(node.vector("center"));
            let ranges = node.value("range").map_or(&[][..], Value::floats);
            let passed = ranges.iter().take_while(|&&range| range <= distance).count();
            Choice::Only(passed.min(node.nodes("level").len().saturating_sub(1)))
        }
        _ => Choice::All,
    }
}
