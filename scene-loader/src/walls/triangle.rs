//! Where a segment crosses a triangle, from either side.
//!
//! The corners are projected along the segment, as by Woop, Benthin and Wald (2013). Two triangles then work out
//! the same number for the edge that they share, so no ray passes between them.

use glam::{Vec2, Vec3, Vec3A};

pub type Triangle = [[f32; 3]; 3];

/// How far a triangle reaches past its edges, as a part of its size. It closes the seams between meshes.
const OVERLAP: f32 = 1e-4;

/// Radians. A segment this near to a triangle's plane runs along it, and only rounding could make it cross.
const GRAZING: f32 = 1e-4;

pub struct Segment {
    origin: Vec3,
    direction: Vec3,
    /// From a point to its two offsets from the line, and its fraction along it.
    projection: [Vec3A; 3],
}

impl Segment {
    pub fn new(origin: Vec3A, direction: Vec3A) -> Self {
        let main = direction.abs().max_position();
        let (first, second) = ((main + 1) % 3, (main + 2) % 3);
        let mut projection = [Vec3A::ZERO; 3];
        (projection[first], projection[second]) = (Vec3A::X, Vec3A::Y);
        projection[main] = Vec3A::new(-direction[first], -direction[second], 1.0) / direction[main];
        Self { origin: origin.into(), direction: direction.into(), projection }
    }

    /// The fraction at which its line crosses.
    #[inline]
    pub fn crossing(&self, triangle: &Triangle) -> Option<f32> {
        let [a, b, c] = [self.project(triangle[0]), self.project(triangle[1]), self.project(triangle[2])];
        let edge = |from: Vec3A, to: Vec3A| Vec2::perp_dot(from.truncate(), to.truncate());
        let weights = Vec3A::new(edge(b, c), edge(c, a), edge(a, b));
        let weights = weights / weights.element_sum();
        let is_inside = weights.cmpge(Vec3A::splat(-OVERLAP)).all();
        (is_inside && !self.runs_along(triangle)).then(|| weights.dot(Vec3A::new(a.z, b.z, c.z)))
    }

    #[inline]
    fn project(&self, corner: [f32; 3]) -> Vec3A {
        let (offset, [x, y, z]) = (Vec3::from(corner) - self.origin, self.projection);
        x * offset.x + y * offset.y + z * offset.z
    }

    fn runs_along(&self, triangle: &Triangle) -> bool {
        let (normal, direction) = (normal(triangle).as_dvec3(), self.direction.as_dvec3());
        normal.dot(direction).powi(2)
            <= f64::from(GRAZING).powi(2) * normal.length_squared() * direction.length_squared()
    }
}

/// As long as twice its area.
pub fn normal(triangle: &Triangle) -> Vec3 {
    let [a, b, c] = triangle.map(Vec3::from);
    (b - a).cross(c - a)
}
