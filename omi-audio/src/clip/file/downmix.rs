//! Folding more than two channels into stereo, with the weights of ITU-R BS.775.

use std::f32::consts::FRAC_1_SQRT_2;
use symphonia::core::audio::{Channels, Position};

const LEFT: Position = Position::REAR_LEFT
    .union(Position::SIDE_LEFT)
    .union(Position::FRONT_LEFT_CENTER)
    .union(Position::TOP_FRONT_LEFT)
    .union(Position::TOP_SIDE_LEFT)
    .union(Position::TOP_REAR_LEFT);
const RIGHT: Position = Position::REAR_RIGHT
    .union(Position::SIDE_RIGHT)
    .union(Position::FRONT_RIGHT_CENTER)
    .union(Position::TOP_FRONT_RIGHT)
    .union(Position::TOP_SIDE_RIGHT)
    .union(Position::TOP_REAR_RIGHT);

/// Each channel's share of the left and the right.
pub fn weights(channels: &Channels) -> Vec<[f32; 2]> {
    let count = channels.count();
    match channels {
        _ if count == 1 => vec![[1.0, 1.0]],
        _ if count == 2 => vec![[1.0, 0.0], [0.0, 1.0]],
        Channels::Positioned(positions) => positions.iter().map(weight).collect(),
        // Nothing says where these belong, so all are heard in the middle.
        _ => vec![[1.0 / count as f32; 2]; count],
    }
}

/// The same for Vorbis, which has an order of its own (Vorbis I, 4.3.9).
pub fn vorbis_weights(count: usize) -> Vec<[f32; 2]> {
    let front = [Position::FRONT_LEFT, Position::FRONT_CENTER, Position::FRONT_RIGHT];
    let (sides, rear) =
        ([Position::SIDE_LEFT, Position::SIDE_RIGHT], [Position::REAR_LEFT, Position::REAR_RIGHT]);
    let order: &[&[Position]] = match count {
        3 => &[&front],
        4 => &[&[Position::FRONT_LEFT, Position::FRONT_RIGHT], &rear],
        5 => &[&front, &rear],
        6 => &[&front, &rear, &[Position::LFE1]],
        7 => &[&front, &sides, &[Position::REAR_CENTER, Position::LFE1]],
        8 => &[&front, &sides, &rear, &[Position::LFE1]],
        _ => return weights(&Channels::Discrete(count as u16)),
    };
    order.concat().into_iter().map(weight).collect()
}

fn weight(position: Position) -> [f32; 2] {
    match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 | Position::LFE2 => [0.0, 0.0],
        _ if LEFT.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
