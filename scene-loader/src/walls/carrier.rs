//! Which parts are the object that carries an emitter, and so do not hide it.
//!
//! A file does not say whether an emitter's neighbours are its radio or its room, so their size decides.

use super::part::Part;
use glam::Vec3A;
use std::ops::Range;

/// Metres. A van is shorter, and most buildings are longer.
const LONGEST: f32 = 6.0;

/// Metres. A van is narrower and lower, and most rooms are wider. An appliance is shorter.
const WIDEST: f32 = 3.0;

/// Metres, for an emitter that was put just in front of its loudspeaker.
const NEIGHBOUR_MARGIN: f32 = 0.1;

/// Metres by which a point inside a box may seem to be outside.
const ROUNDING: f32 = 0.001;

/// Of one placed emitter, as indices of parts.
#[derive(Clone, Default)]
pub struct Carrier {
    /// On its own node, and below that.
    pub own: Range<usize>,
    /// On its parent node.
    pub parent: Option<usize>,
    /// Below its parent node.
    pub neighbours: Range<usize>,
    /// The emitter's. A ray that seeks a way round ends elsewhere.
    pub position: Vec3A,
}

impl Carrier {
    pub fn includes(&self, index: usize, part: &Part) -> bool {
        if self.own.contains(&index) {
            return true;
        }
        let [_, width, length] = part.sides();
        let reach =
            if length <= WIDEST && self.neighbours.contains(&index) { NEIGHBOUR_MARGIN } else { ROUNDING };
        length <= LONGEST
            && width <= WIDEST
            && (self.parent == Some(index) || part.distance_to(self.position) <= reach)
    }
}
