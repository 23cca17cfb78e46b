//! An emitter's ranges, cones and ellipsoids, as lines in the world.

use glam::{Mat4, Vec3, vec3};
use omi_audio::Pose;
use omi_audio::model::{BeyondMax, Ellipsoid, EmitterKind, Positional};
use scene_bridge::PlacedEmitter;
use std::f32::consts::{PI, TAU};

const SEGMENTS: usize = 48;

pub struct Line {
    pub points: Vec<Vec3>,
    /// Whether it bounds the full level. If not, it is where the fall ends.
    pub is_inner: bool,
    /// Whether it lies in the emitter's own level plane. The others give a shape its height.
    pub is_level: bool,
}

pub fn outline(emitter: &PlacedEmitter) -> Vec<Line> {
    let (aim, mut lines) = (emitter.aim(), Vec::new());
    let mut add = |frame: Mat4, is_inner, is_level, points: Vec<Vec3>| {
        lines.push(Line {
            points: points.into_iter().map(|point| frame.transform_point3(point)).collect(),
            is_inner,
            is_level,
        });
    };
    let upright = |point: &Vec3| vec3(0.0, point.x, point.z);
    match emitter.kind() {
        EmitterKind::Global => {}
        EmitterKind::Positional(Positional { distance, cone }) => {
            let has_max = distance.max > distance.reference && distance.beyond_max != BeyondMax::KeepFading;
            for (radius, is_inner) in
                [(distance.reference, true)].into_iter().chain(has_max.then_some((distance.max, false)))
            {
                add(
                    Mat4::from_translation(aim.position().into()),
                    is_inner,
                    true,
                    arc(PI, |sin, cos| radius * vec3(sin, 0.0, cos)),
                );
            }
            // Scale does not change a cone.
            let frame = Mat4::from_cols_array_2d(
                &Pose::at(aim.position()).oriented(aim.forward(), aim.up()).matrix(),
            );
            let length = (2.5 * distance.reference).min(if has_max { distance.max } else { f32::MAX });
            for (angle, is_inner) in
                cone.iter().flat_map(|cone| [(cone.inner_angle, true), (cone.outer_angle, false)])
            {
                let fan = [
                    vec![Vec3::ZERO],
                    arc(angle / 2.0, |sin, cos| length * vec3(sin, 0.0, -cos)),
                    vec![Vec3::ZERO],
                ]
                .concat();
                let (radius, depth) = (angle / 2.0).sin_cos();
                add(frame, is_inner, false, fan.iter().map(upright).collect());
                add(
                    frame,
                    is_inner,
                    false,
                    arc(PI, |sin, cos| length * vec3(radius * sin, radius * cos, -depth)),
                );
                add(frame, is_inner, true, fan);
            }
        }
        EmitterKind::Ellipsoid(ellipsoids) => {
            let frame = Mat4::from_cols_array_2d(&aim.matrix());
            for (Ellipsoid { front, back }, is_inner) in [(ellipsoids.inner, true), (ellipsoids.outer, false)]
            {
                // The emitter is at a focus.
                let (middle, long, short) =
                    ((back - front) / 2.0, (front + back) / 2.0, (front * back).sqrt());
                let ellipse = arc(PI, |sin, cos| vec3(short * sin, 0.0, middle - long * cos));
                add(frame, is_inner, false, ellipse.iter().map(upright).collect());
                add(frame, is_inner, false, arc(PI, |sin, cos| vec3(short * sin, short * cos, middle)));
                add(frame, is_inner, true, ellipse);
            }
        }
    }
    lines
}

/// From `−half` to `half` radians.
fn arc(half: f32, point: impl Fn(f32, f32) -> Vec3) -> Vec<Vec3> {
    let count = ((SEGMENTS as f32 * 2.0 * half / TAU).ceil() as usize).max(2);
    (0..=count)
        .map(|step| (half * (2.0 * step as f32 / count as f32 - 1.0)).sin_cos())
        .map(|(sin, cos)| point(sin, cos))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The engine's curves are the judge: each line is where a factor starts or ends its fall.
    #[test]
    fn the_lines_lie_where_the_gain_changes() {
        let world = crate::room::world();
        let [cone, brook] = ["Cone", "Brook"].map(|name| world.emitter(name).unwrap());
        let apex = Vec3::from(cone.pose().position());
        let rims =
            outline(cone).into_iter().filter(|line| !line.is_level && line.points[0].distance(apex) > 1.0);
        let (mut checked, focus) = (0, Vec3::from(brook.pose().position()));
        for Line { points, is_inner, .. } in rims {
            checked += points
                .iter()
                .filter(|point| (cone.factors(point.to_array()).cone - f32::from(is_inner)).abs() < 1e-3)
                .count();
        }
        assert_eq!(checked, 2 * (SEGMENTS + 1));
        for Line { points, is_inner, .. } in outline(brook) {
            let gain = |point: &Vec3, share| brook.factors(focus.lerp(*point, share).to_array()).distance;
            let [inside, outside] = if is_inner { [1.0, 0.995] } else { [0.1, 0.0] };
            assert!(
                points
                    .iter()
                    .all(|point| (gain(point, 0.999) - inside).abs() < 1e-3 && gain(point, 1.02) <= outside)
            );
        }
    }
}
