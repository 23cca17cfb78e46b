//! A copy of the graph for a mixer that only measures.

use super::books::Graph;
use super::compile::compile;
use super::definition::Role;
use super::draft;
use super::widening::widen;
use crate::processor::Setup;
use crate::rack::{Envelope, Meter, Order, Socket};

impl Graph {
    /// What gives another mixer this graph at rest, with every change made, and with no generator heard.
    pub fn replica(&self) -> Vec<Order> {
        let (mut definition, mut orders) = (self.definition.clone(), Vec::new());
        for (slot, node) in self.definition.nodes() {
            let role = if let Role::Fader(_) = node.role {
                Role::Fader(Meter::new(self.rate, self.mode).into())
            } else {
                node.role.clone()
            };
            let setup = Setup {
                rate: self.rate,
                channels: node.channels,
                params: &self.targets(slot),
                mode: self.mode,
            };
            orders.push(Order::Install(slot, Some(draft::make(&node.kind, &role, setup).0)));
            let copy = definition.node_mut(slot);
            (copy.histories, copy.width) = (Default::default(), 2);
        }
        for edge in &mut definition.edges {
            let is_generated =
                self.definition.node(edge.from.0).kind.inputs == 0 && matches!(edge.to.1, Socket::Input(_));
            edge.envelope = Envelope::steady(if is_generated { 0.0 } else { edge.envelope.to });
        }
        widen(&mut definition, self.mode, self.rate, &mut orders);
        let wiring = compile(&mut definition, 0, &mut orders).expect("it has been compiled before");
        orders.push(Order::Rewire(Some(wiring.into())));
        orders
    }
}
