//! Giving nodes the planes that an output beyond stereo needs. What they do to left and right is not disturbed.

use super::definition::{Definition, Role, Slot};
use crate::output_mode::OutputMode;
use crate::processor::Setup;
use crate::rack::{History, Node, Order, Unit};
use crate::sample_rate::SampleRate;

/// Adds an order for each node that is narrower than `mode` needs.
pub fn widen(definition: &mut Definition, mode: OutputMode, rate: SampleRate, orders: &mut Vec<Order>) {
    for (slot, taken) in (0..).zip(&mut definition.slots) {
        let Slot::Taken(known) = taken else { continue };
        if known.kind.inputs == 0 || std::mem::replace(&mut known.width, mode.planes()) == mode.planes() {
            continue;
        }
        let mut node = Node::new(Unit::Junction, &known.kind, known.planes(), known.width, &[]);
        if matches!(known.role, Role::Free | Role::Insert) && !known.kind.takes_all_planes {
            let setup = Setup { rate, channels: 2, params: &known.made_with, mode };
            node.twins = (1..known.planes() / 2).map(|_| (known.kind.make)(setup)).collect();
        }
        for (port, &length) in [&mut node.voices].into_iter().chain(&mut node.outputs).zip(&known.histories) {
            port.history = (length > 0).then(|| History::new(port.planes.len(), length));
        }
        orders.push(Order::Widen(slot, node.into()));
    }
}
