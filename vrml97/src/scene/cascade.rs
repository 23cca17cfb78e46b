//! Events on their way along routes (ISO/IEC 14772-1, 4.10).
//!
//! A route carries at most one event in a cascade. That is the standard's rule for breaking loops, and it
//! bounds a cascade's length by the number of routes.

use super::Scene;
use crate::graph::Port;
use crate::interface::{Access, Kind};
use crate::interpolate::interpolate;
use crate::value::{FieldType, NodeId, Value};
use std::collections::VecDeque;

#[derive(Clone, Debug)]
pub struct Cascade {
    /// Counts cascades from 1.
    number: u64,
    /// For each route, the cascade in which it last carried an event.
    carried_in: Vec<u64>,
    queue: VecDeque<(Port, Value)>,
    /// Start and stop times, held until all else has arrived so that their order does not matter.
    pub held_times: Vec<(Port, Value)>,
    /// Time-dependent nodes with a field that has changed.
    pub touched: Vec<NodeId>,
}

impl Cascade {
    pub fn new(routes: usize) -> Self {
        Self {
            number: 1,
            carried_in: vec![0; routes],
            queue: VecDeque::new(),
            held_times: Vec::new(),
            touched: Vec::new(),
        }
    }
}

impl Scene {
    /// Makes a node send from one of its own eventOuts, if it has one of that name.
    pub(super) fn emit(&mut self, node: NodeId, field: &str, value: Value) {
        if let Some(port) = self.graph.port(node, field) {
            self.publish(port, value);
        }
    }

    /// Stores a value, and sends it along the field's routes.
    pub(super) fn publish(&mut self, port: Port, value: Value) {
        let cascade = &mut self.cascade;
        for route in self.graph.routes_from(port) {
            if std::mem::replace(&mut cascade.carried_in[route], cascade.number) != cascade.number {
                cascade.queue.push_back((self.graph.routes[route].to, value.clone()));
            }
        }
        self.note_for_host(port, &value);
        let is_new = self.graph[port] != value;
        self.is_stale |= is_new && self.hierarchy.contains(port.node) && self.shapes_paths(port);
        if let (Some(shapes), true) = (&mut self.shapes, is_new) {
            shapes.note(port.node, &self.graph[port.node]);
        }
        self.revision += u64::from(self.graph[port.node].kind == Kind::AudioClip);
        self.graph[port] = value;
    }

    /// A sensor's own events, which come on every step of the viewer, move nothing.
    fn shapes_paths(&self, port: Port) -> bool {
        !matches!(self.graph[port.node].kind, Kind::ProximitySensor | Kind::VisibilitySensor | Kind::Instance)
    }

    /// Delivers all that has been sent, and all that follows from it, and then opens the next cascade.
    pub(super) fn settle(&mut self) {
        loop {
            while let Some((port, value)) = self.cascade.queue.pop_front() {
                self.receive(port, value);
            }
            if self.cascade.held_times.is_empty() && self.cascade.touched.is_empty() {
                break;
            }
            self.review_clocks();
        }
        self.cascade.number += 1;
    }

    pub(super) fn receive(&mut self, port: Port, value: Value) {
        let node = &self.graph[port.node];
        let field = &node.interface.fields[port.field as usize];
        // Only a route from a field of unknown type can bring the wrong kind of value.
        if !value.is_like(&self.graph[port]) && field.field_type != FieldType::UNKNOWN {
            return;
        }
        match (node.kind, &*field.name, &value) {
            (Kind::Instance, ..) => self.publish(port, value),
            (Kind::TimeSensor | Kind::AudioClip | Kind::MovieTexture, ..) => self.receive_timing(port, value),
            _ if field.access == Access::Exposed => self.publish(port, value),
            (Kind::Script | Kind::Unknown, ..) => self.graph[port] = value,
            (Kind::Interpolator, _, &Value::Float(fraction)) => {
                if let Some(value) = interpolate(node, fraction) {
                    self.emit(port.node, "value_changed", value);
                }
            }
            (_, "set_bind", &Value::Bool(bind)) => self.set_bind(port.node, bind),
            (_, name @ ("addChildren" | "removeChildren"), _) => {
                let (children, given) = (node.nodes("children"), value.nodes());
                let kept = children.iter().filter(|child| name == "addChildren" || !given.contains(child));
                let added = given.iter().filter(|child| name == "addChildren" && !children.contains(child));
                self.emit(port.node, "children", Value::Nodes(kept.chain(added).copied().collect()));
            }
            // Such as `set_coordIndex`, which replaces a field that is not exposed.
            (_, name, _) => {
                if let Some(target) =
                    name.strip_prefix("set_").and_then(|name| self.graph.port(port.node, name))
                {
                    self.graph[target] = value;
                }
            }
        }
    }
}
