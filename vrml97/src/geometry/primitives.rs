//! Box, Cone, Cylinder and Sphere (clauses 6.7, 6.11, 6.14 and 6.43).
//!
//! Each is made from −1 to 1 on every axis and then scaled, so that all sizes share one mesh.

use super::{Triangle, faces};
use crate::graph::Node;
use glam::Vec3;
use std::f32::consts::{PI, TAU};

/// Of a circle. The polygon is then within 1% of it.
const SIDES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    Box,
    Sphere,
    Cone { side: bool, bottom: bool },
    Cylinder { side: bool, bottom: bool, top: bool },
}

impl Primitive {
    /// With its scale.
    pub fn of(node: &Node) -> Option<(Self, Vec3)> {
        let number = |field| node.floats::<1>(field)[0];
        let upright = |radius| Vec3::new(number(radius), number("height") / 2.0, number(radius));
        Some(match node.type_name() {
            "Box" => (Self::Box, node.vector("size") / 2.0),
            "Sphere" => (Self::Sphere, Vec3::splat(number("radius"))),
            "Cone" => {
                (Self::Cone { side: node.is("side"), bottom: node.is("bottom") }, upright("bottomRadius"))
            }
            "Cylinder" => (
                Self::Cylinder { side: node.is("side"), bottom: node.is("bottom"), top: node.is("top") },
                upright("radius"),
            ),
            _ => return None,
        })
    }

    pub fn triangles(self) -> Vec<Triangle> {
        let circle = |radius: f32, y| {
            let corner = |at| (at as f32 * TAU / SIDES as f32).sin_cos();
            Vec::from_iter((0..SIDES).map(corner).map(|(x, z)| Vec3::new(radius * x, y, radius * z)))
        };
        let square =
            |y| [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| Vec3::new(x, y, z)).into();
        let latitude = |at| {
            let (radius, y) = (at as f32 * PI / (SIDES / 2) as f32).sin_cos();
            circle(radius.max(0.0), -y)
        };
        let (rings, [side, bottom, top]) = match self {
            Self::Box => (vec![square(-1.0), square(1.0)], [true; 3]),
            Self::Sphere => ((0..=SIDES / 2).map(latitude).collect(), [true, false, false]),
            Self::Cone { side, bottom } => (vec![circle(1.0, -1.0), circle(0.0, 1.0)], [side, bottom, false]),
            Self::Cylinder { side, bottom, top } => {
                (vec![circle(1.0, -1.0), circle(1.0, 1.0)], [side, bottom, top])
            }
        };
        let (mut out, corners) = (Vec::new(), rings[0].len());
        if side {
            faces::grid(rings.len(), corners + 1, |ring, at| rings[ring][at % corners], &mut out);
        }
        for (ring, _) in rings.iter().zip([bottom, top]).filter(|(_, is_closed)| *is_closed) {
            faces::fan(ring, &mut out);
        }
        out
    }
}
