//! Extrusion: a cross-section swept along a spine (clause 6.18).

use super::{Triangle, faces};
use crate::graph::{Node, to_quaternion};
use glam::{Mat3, Quat, Vec3};

/// The error is a reason to show.
pub fn triangulate(node: &Node, out: &mut Vec<Triangle>) -> Result<(), &'static str> {
    let (spine, section) = (node.list::<3>("spine"), node.list::<2>("crossSection"));
    if spine.len() < 2 || section.len() < 2 {
        return Ok(());
    }
    let spine = Vec::from_iter(spine.iter().copied().map(Vec3::from));
    let (scales, turns) = (node.list::<2>("scale"), node.list::<4>("orientation"));
    let frame = |(at, plane): (usize, Mat3)| {
        let [x, z] = scales.get(at).or(scales.last()).copied().unwrap_or([1.0; 2]);
        let turn = turns.get(at).or(turns.last()).map_or(Quat::IDENTITY, |&turn| to_quaternion(turn));
        plane * Mat3::from_quat(turn) * Mat3::from_diagonal(Vec3::new(x, 1.0, z))
    };
    let frames = Vec::from_iter(planes(&spine).into_iter().enumerate().map(frame));
    let point =
        |row: usize, at: usize| spine[row] + frames[row] * Vec3::new(section[at][0], 0.0, section[at][1]);
    faces::grid(spine.len(), section.len(), point, out);
    for (_, row) in [("beginCap", 0), ("endCap", spine.len() - 1)].into_iter().filter(|(cap, _)| node.is(cap))
    {
        faces::polygon(&Vec::from_iter((0..section.len()).map(|at| point(row, at))), node.is("convex"), out)?;
    }
    Ok(())
}

/// The axes of the cross-section's plane at each point. Points that coincide have the same.
fn planes(spine: &[Vec3]) -> Vec<Mat3> {
    let runs = || spine.chunk_by(|a, b| a == b);
    let points = Vec::from_iter(runs().map(|run| run[0]));
    let last = points.len() - 1;
    let is_closed = last > 1 && points[0] == points[last];
    let arms = |at: usize| {
        let before = if at == 0 && is_closed { last - 1 } else { at.saturating_sub(1) };
        let after = if at == last && is_closed { 1 } else { last.min(at + 1) };
        (points[before] - points[at], points[after] - points[at])
    };
    let bend = |at| {
        let (back, on) = arms(at);
        // Rounding must not make a bend in a straight spine.
        Some(on.normalize_or_zero().cross(back.normalize_or_zero())).filter(|z| z.length() > 1e-5)
    };
    let mut z = (0..=last).find_map(bend);
    let plane = |at| {
        let (back, on) = arms(at);
        let y = (on - back).try_normalize().or((-back).try_normalize()).unwrap_or(Vec3::Y);
        z = z.map(|old| bend(at).map_or(old, |new| if new.dot(old) < 0.0 { -new } else { new }));
        match z.and_then(|z| y.cross(z).try_normalize()) {
            Some(x) => Mat3::from_cols(x, y, x.cross(y)),
            None => Mat3::from_quat(Quat::from_rotation_arc(Vec3::Y, y)),
        }
    };
    (0..=last).map(plane).zip(runs()).flat_map(|(plane, run)| std::iter::repeat_n(plane, run.len())).collect()
}
