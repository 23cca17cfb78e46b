//! Between the world and the two views. A view's coordinates are pixels from its middle, with Y down.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles, vec2};
use omi_audio::Pose;

/// Metres before the eye at which lines are cut.
const NEAR: f32 = 0.05;

pub enum Lens {
    FirstPerson {
        to_world: Affine3A,
        to_eye: Affine3A,
        /// In pixels.
        focal_length: f32,
    },
    /// With −Z at the top.
    Overhead { centre: Vec3, pixels_per_metre: f32 },
}

impl Lens {
    /// `eye` must have no scale.
    pub fn first_person(eye: Pose, focal_length: f32) -> Self {
        let to_world = Affine3A::from_mat4(Mat4::from_cols_array_2d(&eye.matrix()));
        Self::FirstPerson { to_world, to_eye: to_world.inverse(), focal_length }
    }

    pub fn point(&self, point: Vec3) -> Option<Vec2> {
        self.segment(point, point).map(|[on_view, _]| on_view)
    }

    /// The part that is before the eye.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let ends = match *self {
            Self::Overhead { centre, pixels_per_metre } => {
                [from, to].map(|end| (end - centre).xz() * pixels_per_metre)
            }
            Self::FirstPerson { to_eye, focal_length, .. } => {
                let [from, to] = [from, to].map(|end| to_eye.transform_point3(end));
                if from.z.min(to.z) > -NEAR {
                    return None;
                }
                let cut = |end: Vec3, other: Vec3| {
                    if end.z > -NEAR { end.lerp(other, (end.z + NEAR) / (end.z - other.z)) } else { end }
                };
                [cut(from, to), cut(to, from)].map(|end| vec2(end.x, -end.y) * focal_length / -end.z)
            }
        };
        Some(ends).filter(|ends| ends.iter().all(|end| end.is_finite()))
    }

    /// What a pixel shows of the level plane at `height`.
    pub fn ground(&self, pixel: Vec2, height: f32) -> Option<Vec3> {
        match *self {
            Self::Overhead { centre, pixels_per_metre } => {
                Some((centre.xz() + pixel / pixels_per_metre).extend(height).xzy())
            }
            Self::FirstPerson { to_world, focal_length, .. } => {
                let (eye, ray) = (
                    Vec3::from(to_world.translation),
                    to_world.transform_vector3(Vec3::new(pixel.x, -pixel.y, -focal_length)),
                );
                Some((height - eye.y) / ray.y)
                    .filter(|reach| (0.0..f32::INFINITY).contains(reach))
                    .map(|reach| eye + ray * reach)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_to_the_right_and_below_is_drawn_there_and_picked_back() {
        let lens = Lens::first_person(Pose::at([0.0, 1.0, 0.0]).facing([1.0, 0.0, 0.0]), 100.0);
        let above = Lens::Overhead { centre: Vec3::X, pixels_per_metre: 10.0 };
        let point = Vec3::new(4.0, 0.0, 2.0);
        assert_eq!(
            [lens.point(point), above.point(point), lens.point(-point)],
            [Some(vec2(50.0, 25.0)), Some(vec2(30.0, 20.0)), None]
        );
        assert_eq!(
            [lens.ground(vec2(50.0, 25.0), 0.0), above.ground(vec2(30.0, 20.0), 0.0)],
            [Some(point); 2]
        );
        assert_eq!(lens.ground(vec2(0.0, -1.0), 0.0), None);
        let [_, cut] = lens.segment(point, Vec3::new(-4.0, 0.0, 2.0)).unwrap();
        assert!(cut.abs_diff_eq(vec2(4000.0, 2000.0), 0.1));
    }
}
