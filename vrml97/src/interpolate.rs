//! The six interpolators (ISO/IEC 14772-1, 4.6.8).

use crate::graph::{Node, to_quaternion, to_rotation};
use crate::value::Value;
use glam::{Quat, Vec3};

/// The numbers in one of its values.
fn width(node: &Node) -> Option<usize> {
    Some(match node.type_name() {
        "ScalarInterpolator" => 1,
        "PositionInterpolator" | "ColorInterpolator" => 3,
        "OrientationInterpolator" => 4,
        _ => node.list::<3>("keyValue").len().checked_div(node.list::<1>("key").len())? * 3,
    })
}

/// What `value_changed` holds before any event.
pub fn first_value(node: &Node) -> Option<Value> {
    let first = node.value("keyValue")?.floats().get(..width(node)?)?;
    Some(match node.value("value_changed")? {
        Value::Float(_) => Value::Float(first[0]),
        Value::Vec3(_) => Value::Vec3(*first.first_chunk()?),
        Value::Rotation(_) => Value::Rotation(*first.first_chunk()?),
        _ => Value::Floats(first.into()),
    })
}

/// The node's value at `fraction`; `None` if it has no keys or too few values.
pub fn interpolate(node: &Node, fraction: f32) -> Option<Value> {
    let (keys, values, width) = (node.value("key")?.floats(), node.value("keyValue")?.floats(), width(node)?);
    let keys = &keys[..keys.len().min(values.len().checked_div(width)?)];
    let next = keys.partition_point(|&key| key <= fraction);
    let (before, after) = (next.saturating_sub(1), next.min(keys.len().checked_sub(1)?));
    let span = keys[after] - keys[before];
    let t = if span > 0.0 { ((fraction - keys[before]) / span).clamp(0.0, 1.0) } else { 0.0 };
    let (from, to) = (&values[before * width..][..width], &values[after * width..][..width]);

    let vectors =
        from.chunks_exact(3).zip(to.chunks_exact(3)).map(|(a, b)| (Vec3::from_slice(a), Vec3::from_slice(b)));
    let value = match node.type_name() {
        "ScalarInterpolator" => Value::Float(from[0] + (to[0] - from[0]) * t),
        "PositionInterpolator" => Value::Vec3(Vec3::from_slice(from).lerp(Vec3::from_slice(to), t).into()),
        "ColorInterpolator" => {
            Value::Vec3(blend_colours(Vec3::from_slice(from), Vec3::from_slice(to), t).into())
        }
        "OrientationInterpolator" => {
            to_rotation(to_quaternion(*from.first_chunk()?).slerp(to_quaternion(*to.first_chunk()?), t))
        }
        "NormalInterpolator" => {
            Value::Floats(vectors.flat_map(|(from, to)| along_sphere(from, to, t).to_array()).collect())
        }
        _ => Value::Floats(from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect()),
    };
    Some(value).filter(Value::is_finite)
}

fn along_sphere(from: Vec3, to: Vec3, t: f32) -> Vec3 {
    let (from, to) = (from.normalize_or(Vec3::Z), to.normalize_or(Vec3::Z));
    Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), t) * from
}

/// In hue, saturation and value, the short way round (6.10).
fn blend_colours(from: Vec3, to: Vec3, t: f32) -> Vec3 {
    let ((from_hue, from), (to_hue, to)) = (to_hsv(from), to_hsv(to));
    // Grey has no hue of its own, and takes the other's.
    let (start, end) = (from_hue.or(to_hue).unwrap_or(0.0), to_hue.or(from_hue).unwrap_or(0.0));
    let hue = start + ((end - start + 3.0).rem_euclid(6.0) - 3.0) * t;
    let [saturation, value] = [0, 1].map(|part| from[part] + (to[part] - from[part]) * t);
    let channel = |sixths: f32| {
        let k = (sixths + hue).rem_euclid(6.0);
        value * (1.0 - saturation * k.min(4.0 - k).clamp(0.0, 1.0))
    };
    Vec3::new(channel(5.0), channel(3.0), channel(1.0))
}

/// The hue in sixths of a turn, and then saturation and value.
fn to_hsv(rgb: Vec3) -> (Option<f32>, [f32; 2]) {
    let (value, top) = (rgb.max_element(), rgb.max_position());
    let chroma = value - rgb.min_element();
    let hue = (chroma > 0.0).then(|| 2.0 * top as f32 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma);
    (hue, [if value > 0.0 { chroma / value } else { 0.0 }, value])
}
