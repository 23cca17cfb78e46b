//! Which parts are the object that carries an emitter, and so do not hide it.
//!
//! A file does not say whether an emitter's neighbours are its radio or its room, so their size decides.

use super::part::Part;
use glam::Vec3A;
use std::ops::Range;

/// Metres. A car is shorter, and most buildings are longer.
const LONGEST_PARENT: f32 = 6.0;

/// Metres. An appliance is shorter, and most rooms are longer.
const LONGEST_NEIGHBOUR: f32 = 3.0;

/// Metres, for an emitter that was put just in front of its loudspeaker.
const NEIGHBOUR_MARGIN: f32 = 0.1;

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
        self.own.contains(&index)
            || (self.parent == Some(index) && part.length() <= LONGEST_PARENT)
            || (self.neighbours.contains(&index)
                && part.length() <= LONGEST_NEIGHBOUR
                && part.distance_to(self.position) <= NEIGHBOUR_MARGIN)
    }
}
