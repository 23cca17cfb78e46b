//! Cutting polygons and grids into triangles. An error is a reason to show.

use super::Triangle;
use earcut::Earcut;
use glam::Vec3;

/// Of one concave face. Cutting it can take quadratic time.
const MOST_CORNERS: usize = 20_000;

/// Clause 6.23. A face that cannot be read costs only itself.
pub fn indexed<'a>(
    faces: impl Iterator<Item = &'a [i32]>,
    points: &[[f32; 3]],
    is_convex: bool,
    out: &mut Vec<Triangle>,
) -> Result<(), &'static str> {
    let (mut corners, mut outcome) = (Vec::new(), Ok(()));
    for face in faces.filter(|face| face.len() >= 3) {
        corners.clear();
        corners.extend(face.iter().map_while(|&index| points.get(index as usize)).copied().map(Vec3::from));
        outcome = outcome.and(if corners.len() == face.len() {
            polygon(&corners, is_convex, out)
        } else {
            Err("a face has an index past the end of its points")
        });
    }
    outcome
}

pub fn polygon(corners: &[Vec3], is_convex: bool, out: &mut Vec<Triangle>) -> Result<(), &'static str> {
    if is_convex || corners.len() <= 3 || !corners.iter().all(|corner| corner.is_finite()) {
        fan(corners, out);
        return Ok(());
    } else if corners.len() > MOST_CORNERS {
        return Err("a concave face passes the limit of 20000 corners");
    }
    let offsets = || corners.iter().map(|corner| corner.as_dvec3() - corners[0].as_dvec3());
    let normal: glam::DVec3 = offsets().zip(offsets().skip(1)).map(|(a, b)| a.cross(b)).sum();
    // Seen along the axis that shows the most of it.
    let main = normal.abs().max_position();
    let flat = offsets().map(|offset| [offset[(main + 1) % 3], offset[(main + 2) % 3]]);
    let mut indices: Vec<u32> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    out.extend(
        indices.as_chunks::<3>().0.iter().map(|three| three.map(|at| corners[at as usize].to_array())),
    );
    Ok(())
}

pub fn fan(corners: &[Vec3], out: &mut Vec<Triangle>) {
    out.extend((2..corners.len()).map(|at| [corners[0], corners[at - 1], corners[at]].map(Vec3::into)));
}

/// Joins each `point`, given by its row and column, to its neighbours.
pub fn grid(rows: usize, columns: usize, point: impl Fn(usize, usize) -> Vec3, out: &mut Vec<Triangle>) {
    if columns < 2 {
        return;
    }
    for row in 1..rows {
        for column in 1..columns {
            let (above, left) = (row - 1, column - 1);
            fan(&[point(above, left), point(above, column), point(row, column), point(row, left)], out);
        }
    }
}
