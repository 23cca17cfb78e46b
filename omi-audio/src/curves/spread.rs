//! From a direction to a gain on each plane of a bus.

use crate::output_mode::{HARMONICS, MOST_PLANES, OutputMode};
use glam::{Vec2, Vec3, vec2};
use std::f32::consts::FRAC_1_SQRT_2;

const COS_30: f32 = 0.866_025_4;
const AT_110: Vec2 = vec2(0.939_692_6, -0.342_020_14);

/// Each speaker's plane, and its direction to the right and ahead, clockwise.
fn speakers(mode: OutputMode) -> &'static [(usize, Vec2)] {
    const HALF: f32 = FRAC_1_SQRT_2;
    const LEFT: (usize, Vec2) = (0, vec2(-0.5, COS_30));
    const CENTRE: (usize, Vec2) = (2, Vec2::Y);
    const RIGHT: (usize, Vec2) = (1, vec2(0.5, COS_30));
    const QUAD: &[(usize, Vec2)] =
        &[(0, vec2(-HALF, HALF)), (1, vec2(HALF, HALF)), (3, vec2(HALF, -HALF)), (2, vec2(-HALF, -HALF))];
    const FIVE: &[(usize, Vec2)] = &[LEFT, CENTRE, RIGHT, (5, AT_110), (4, vec2(-AT_110.x, AT_110.y))];
    const SEVEN: &[(usize, Vec2)] = &[
        LEFT,
        CENTRE,
        RIGHT,
        (7, Vec2::X),
        (5, vec2(0.5, -COS_30)),
        (4, vec2(-0.5, -COS_30)),
        (6, Vec2::NEG_X),
    ];
    match mode {
        OutputMode::Quad => QUAD,
        OutputMode::Surround51 => FIVE,
        OutputMode::Surround71 => SEVEN,
        OutputMode::Stereo | OutputMode::Binaural | OutputMode::Ambix => &[],
    }
}

/// The gains of a sound at `level`, whose `bearing` is a unit vector: to the right, up and ahead. The share `strength` of
/// its power comes from there, and the rest from between left and right.
#[inline]
pub fn spread(mode: OutputMode, bearing: Vec3, strength: f32, level: f32) -> [f32; MOST_PLANES] {
    let (mut gains, speakers) = ([0.0; MOST_PLANES], speakers(mode));
    let (centred, placed) = (0.5 * (1.0 - strength), strength.sqrt() * level);
    if speakers.is_empty() {
        gains[..2].fill(centred.sqrt() * level);
        gains[2..].copy_from_slice(&harmonics(bearing).map(|harmonic| harmonic * placed));
        return gains;
    }
    // Towards the zenith it spreads over all of them, so that it can pass overhead without a jump.
    let (overhead, flat) = (bearing.y.powi(4).min(1.0), vec2(bearing.x, bearing.z));
    speakers.iter().for_each(|&(plane, _)| gains[plane] = overhead / speakers.len() as f32);
    // Vector base amplitude panning (Pulkki, JAES 45(6), 1997).
    for (&(first, from), &(second, to)) in speakers.iter().zip(speakers.iter().cycle().skip(1)) {
        let shares = vec2(to.perp_dot(flat), flat.perp_dot(from));
        if shares.min_element() >= 0.0 {
            let shares = shares.normalize_or_zero();
            gains[first] += (1.0 - overhead) * shares.x * shares.x;
            gains[second] += (1.0 - overhead) * shares.y * shares.y;
            break;
        }
    }
    for (plane, power) in gains[..mode.planes()].iter_mut().enumerate() {
        *power = (*power * strength + if plane < 2 { centred } else { 0.0 }).sqrt() * level;
    }
    gains
}

/// The real spherical harmonics in AmbiX's order and scale (Nachbar, Zotter, Deleflie and Sontacchi, 2011).
#[inline]
pub fn harmonics(bearing: Vec3) -> [f32; HARMONICS] {
    let (x, y, z) = (bearing.z, -bearing.x, bearing.y);
    let [root_3, root_15, root_3_8, root_5_8] = [3.0, 15.0, 0.375, 0.625].map(f32::sqrt);
    let (xx, yy, zz) = (x * x, y * y, z * z);
    [
        1.0,
        y,
        z,
        x,
        root_3 * x * y,
        root_3 * y * z,
        1.5 * zz - 0.5,
        root_3 * x * z,
        0.5 * root_3 * (xx - yy),
        root_5_8 * y * (3.0 * xx - yy),
        root_15 * x * y * z,
        root_3_8 * y * (5.0 * zz - 1.0),
        z * (2.5 * zz - 1.5),
        root_3_8 * x * (5.0 * zz - 1.0),
        0.5 * root_15 * z * (xx - yy),
        root_5_8 * x * (xx - 3.0 * yy),
    ]
}

/// The mean square of a harmonic over the sphere.
pub fn harmonic_power(index: usize) -> f32 {
    1.0 / (2 * index.isqrt() + 1) as f32
}

/// The gain on each plane for unrelated signals that come from all round, at the power of one. With two channels they
/// stay in left and right, which is how a head hears them.
pub fn diffuse(mode: OutputMode) -> [f32; MOST_PLANES] {
    let (mut gains, speakers) = ([0.0; MOST_PLANES], speakers(mode));
    speakers.iter().for_each(|&(plane, _)| gains[plane] = (speakers.len() as f32).recip().sqrt());
    if mode == OutputMode::Ambix {
        (0..HARMONICS).for_each(|index| gains[2 + index] = harmonic_power(index).sqrt());
    }
    gains
}
