//! One place where a mesh stands.

use super::FARTHEST;
use super::mesh::Mesh;
use super::tree::Cast;
use glam::{Affine3A, Mat3A, Mat4, Vec3A};
use obvhs::aabb::Aabb;
use std::sync::Arc;

#[derive(Clone)]
pub struct Part {
    mesh: Arc<Mesh>,
    frame: Affine3A,
    /// Of the frame's axes. `None` if it is scaled to a line or a point, or is too far away.
    inverse: Option<Mat3A>,
    pub is_shown: bool,
}

impl Part {
    pub fn new(mesh: Arc<Mesh>, matrix: Mat4) -> Self {
        let mut part = Self { mesh, frame: Affine3A::NAN, inverse: None, is_shown: true };
        part.move_to(matrix);
        part
    }

    /// Returns whether that is anywhere new.
    pub fn move_to(&mut self, matrix: Mat4) -> bool {
        let frame = Affine3A::from_mat4(matrix);
        if std::mem::replace(&mut self.frame, frame) == frame {
            return false;
        }
        let inverse = self.bounds_in_range().and_then(|_| thickened(frame.matrix3).try_inverse());
        self.inverse = inverse.filter(Mat3A::is_finite);
        true
    }

    pub fn is_too_far(&self) -> bool {
        self.bounds_in_range().is_none()
    }

    /// In the world. They are always finite.
    pub fn bounds(&self) -> Aabb {
        self.bounds_in_range().unwrap_or(Aabb::from_point(Vec3A::ZERO))
    }

    fn bounds_in_range(&self) -> Option<Aabb> {
        let centre = self.frame.transform_point3a(self.mesh.bounds.center());
        let half = self.frame.matrix3.abs() * self.mesh.bounds.diagonal() / 2.0;
        let is_in_range = (centre.abs() + half).cmple(Vec3A::splat(FARTHEST)).all();
        is_in_range.then(|| Aabb::new(centre - half, centre + half))
    }

    /// The sides of its own box in metres, shortest first, which are the same however it is turned.
    pub fn sides(&self) -> [f32; 3] {
        let Mat3A { x_axis, y_axis, z_axis } = self.frame.matrix3;
        let scale = Vec3A::new(x_axis.length(), y_axis.length(), z_axis.length());
        let mut sides = (scale * self.mesh.bounds.diagonal()).to_array();
        sides.sort_unstable_by(f32::total_cmp);
        sides
    }

    /// Metres from its own box to `point`.
    pub fn distance_to(&self, point: Vec3A) -> f32 {
        let Some(inverse) = self.inverse else { return f32::INFINITY };
        let local = inverse * (point - self.frame.translation);
        let nearest = local.max(self.mesh.bounds.min).min(self.mesh.bounds.max);
        self.frame.transform_point3a(nearest).distance(point)
    }

    pub fn cast(&self, origin: Vec3A, direction: Vec3A, cast: &Cast) {
        if let (Some(inverse), true) = (self.inverse, self.is_shown) {
            self.mesh.cast(inverse * (origin - self.frame.translation), inverse * direction, cast);
        }
    }
}

/// What is scaled flat is still a wall, so it is given just enough depth to have an inverse.
fn thickened(axes: Mat3A) -> Mat3A {
    let widest_span = |Mat3A { x_axis: x, y_axis: y, z_axis: z }| {
        let longer = |a: Vec3A, b: Vec3A| if a.length_squared() < b.length_squared() { b } else { a };
        longer(longer(x.cross(y), y.cross(z)), z.cross(x))
    };
    let normal = widest_span(axes);
    let least_depth = 1e-5 * normal.length().sqrt();
    if axes.determinant().abs() > 0.5 * least_depth * normal.length() {
        return axes;
    }
    let (lost, depth) =
        (widest_span(axes.transpose()).normalize_or_zero(), normal.normalize_or_zero() * least_depth);
    axes + Mat3A::from_cols(depth * lost.x, depth * lost.y, depth * lost.z)
}
