//! Reporting values outside the ranges of ISO/IEC 14772-1, clause 6, in the nodes that place and time sound.

use super::Expander;
use crate::graph::Node;
use crate::interface::Kind;
use crate::value::NodeId;
use crate::warning::Problem;
use std::f32::consts::PI;

impl Expander<'_, '_, '_> {
    /// An exporter makes the same mistake in every node, so a file gets one warning for each field.
    pub(super) fn check_ranges(&mut self, id: NodeId) {
        let node = &self.graph[id];
        if let Some((field, expected)) = fault(node)
            && self.out_of_range.insert((node.place.file, field))
        {
            self.files.warn(node.place.file, node.place.offset, || Problem::OutOfRange { field, expected });
        }
    }
}

/// The field, and what it should be.
fn fault(node: &Node) -> Option<(&'static str, &'static str)> {
    let numbers = |field| node.list::<1>(field).as_flattened();
    let all = |field, is_right: fn(f32) -> bool| numbers(field).iter().copied().all(is_right);
    Some(match node.kind {
        Kind::Transform if !all("scale", |factor| factor > 0.0) => ("scale", "above 0"),
        Kind::TimeSensor if node.time("cycleInterval") <= 0.0 => ("cycleInterval", "above 0"),
        Kind::ProximitySensor | Kind::VisibilitySensor if !all("size", |side| side >= 0.0) => {
            ("size", "0 or more")
        }
        Kind::Viewpoint if !all("fieldOfView", |angle| 0.0 < angle && angle < PI) => {
            ("fieldOfView", "between 0 and π")
        }
        Kind::Bindable if !all("visibilityLimit", |metres| metres >= 0.0) => ("visibilityLimit", "0 or more"),
        Kind::Lod if !(numbers("range").is_sorted() && all("range", |metres| metres >= 0.0)) => {
            ("range", "distances in rising order")
        }
        Kind::Interpolator if !numbers("key").is_sorted() => ("key", "in rising order"),
        _ => return None,
    })
}
