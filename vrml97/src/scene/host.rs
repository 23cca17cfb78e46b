//! What the application sends into a world, and reads back.
//!
//! Every PROTO instance and Inline has names of its own, so a name can stand for several nodes. Sending goes to
//! all that fit; reading takes the first, which is the first file's if that has one.

use super::Scene;
use crate::error::EventError;
use crate::graph::Port;
use crate::interface::{Interface, Kind};
use crate::value::{FieldType, NodeId, Value};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

/// One event from a field that is [watched](Scene::watch).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The node's name.
    pub node: Arc<str>,
    /// The field's name, as the node declares it.
    pub field: Arc<str>,
    /// What was sent.
    pub value: Value,
    /// The tick's time, in seconds since 1970.
    pub time: f64,
}

#[derive(Clone, Debug)]
enum Request {
    Send(Vec<(Port, Value)>),
    Trigger(Vec<NodeId>),
}

#[derive(Clone, Debug, Default)]
pub struct Host {
    requests: Vec<Request>,
    watched: HashSet<Port>,
    events: Vec<Event>,
    /// The nodes by their labels, listed when first needed.
    labels: OnceLock<HashMap<Arc<str>, Vec<NodeId>>>,
}

impl Scene {
    /// Sends an event to an eventIn or exposedField, on the next tick. Events arrive in the order of sending.
    pub fn send(&mut self, node: &str, field: &str, value: Value) -> Result<(), EventError> {
        let mut ports = self.ports(node, field, "eventIn", Interface::input)?;
        let type_of = |port: &Port| self.graph[port.node].interface.fields[port.field as usize].field_type;
        let wanted = type_of(&ports[0]).name;
        ports.retain(|port| type_of(port) == FieldType::UNKNOWN || self.graph[*port].is_like(&value));
        if ports.is_empty()
            || !value.is_finite()
            || value.nodes().iter().any(|id| id.index() >= self.graph.nodes.len())
        {
            return Err(EventError::WrongType(wanted));
        }
        self.host.requests.push(Request::Send(ports.into_iter().map(|port| (port, value.clone())).collect()));
        Ok(())
    }

    /// Fires a node on the next tick, as the viewer would:
    ///
    /// | Node | What happens |
    /// |---|---|
    /// | TouchSensor, a drag sensor | It is pointed at, pressed and released, if it is enabled. |
    /// | ProximitySensor, VisibilitySensor | If it is enabled, the viewer enters, and leaves if only that is routed. |
    /// | Viewpoint | It is bound. |
    /// | Collision | The viewer collides. |
    /// | TimeSensor, AudioClip, Sound | It starts, unless it is active. |
    ///
    /// A sensor with no name in a PROTO goes by the name of its instance, or else of the PROTO.
    pub fn trigger(&mut self, name: &str) -> Result<(), EventError> {
        let nodes = self.triggered_by(name);
        if nodes.is_empty() {
            return Err(EventError::NoTrigger(name.into()));
        }
        self.host.requests.push(Request::Trigger(nodes));
        Ok(())
    }

    /// As [`trigger`](Self::trigger), for one node. A name can stand for one in each PROTO instance.
    pub fn trigger_node(&mut self, node: NodeId) {
        self.host.requests.push(Request::Trigger(vec![node]));
    }

    /// Each touch, drag, proximity and visibility sensor that has a route, with the name that triggers it.
    pub fn sensors(&self) -> Vec<(NodeId, Arc<str>)> {
        use Kind::{DragSensor, ProximitySensor, TouchSensor, VisibilitySensor};
        let senders = self.graph.routes.iter().map(|route| route.from.node);
        let sensors = senders.filter(|&id| {
            matches!(self.graph[id].kind, TouchSensor | DragSensor | ProximitySensor | VisibilitySensor)
        });
        BTreeSet::from_iter(sensors)
            .into_iter()
            .filter_map(|id| Some((id, Arc::clone(self.graph.label(id)?))))
            .collect()
    }

    /// Whether [`trigger`](Self::trigger) would find anything by this name.
    pub fn can_trigger(&self, name: &str) -> bool {
        !self.triggered_by(name).is_empty()
    }

    fn triggered_by(&self, name: &str) -> Vec<NodeId> {
        use Kind::{
            AudioClip, Collision, DragSensor, ProximitySensor, Sound, TimeSensor, TouchSensor, Viewpoint,
            VisibilitySensor,
        };
        // The clips and timers of an instance are for its own sensor to start, if it has one.
        let choices: [&[Kind]; 3] = [
            &[TouchSensor, DragSensor, ProximitySensor, VisibilitySensor],
            &[Viewpoint, Collision],
            &[TimeSensor, AudioClip, Sound],
        ];
        let of = |kinds: &[Kind]| {
            self.labelled(name)
                .iter()
                .copied()
                .filter(|&id| kinds.contains(&self.graph[id].kind))
                .collect::<Vec<_>>()
        };
        choices.into_iter().map(of).find(|nodes| !nodes.is_empty()).unwrap_or_default()
    }

    /// The present value of a field, or the latest of an eventOut.
    pub fn value(&self, node: &str, field: &str) -> Result<&Value, EventError> {
        let find =
            |interface: &Interface, name: &str| interface.output(name).or_else(|| interface.find(name));
        Ok(&self.graph[self.ports(node, field, "field", find)?[0]])
    }

    /// Keeps every event from an eventOut or exposedField for [`take_events`](Self::take_events).
    pub fn watch(&mut self, node: &str, field: &str) -> Result<(), EventError> {
        let ports = self.ports(node, field, "eventOut", Interface::output)?;
        self.host.watched.extend(ports);
        Ok(())
    }

    /// The watched events since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.host.events)
    }

    fn labelled(&self, label: &str) -> &[NodeId] {
        let labels = self.host.labels.get_or_init(|| {
            let mut labels = HashMap::<_, Vec<_>>::new();
            let mut ids: Vec<NodeId> = self
                .graph
                .ids()
                .filter(|&id| self.graph[id].name.is_some() || self.graph[id].kind != Kind::Plain)
                .collect();
            ids.sort_by_key(|&id| (self.graph[id].place.is_inlined, self.graph[id].instance.is_some()));
            for (label, id) in ids.into_iter().filter_map(|id| Some((self.graph.label(id)?, id))) {
                labels.entry(Arc::clone(label)).or_default().push(id);
            }
            labels
        });
        labels.get(label).map_or(&[], Vec::as_slice)
    }

    /// At least one.
    fn ports(
        &self,
        node: &str,
        field: &str,
        wanted: &'static str,
        find: impl Fn(&Interface, &str) -> Option<usize>,
    ) -> Result<Vec<Port>, EventError> {
        let mut named = self.labelled(node).iter().filter(|&&id| self.graph[id].name.is_some()).peekable();
        named.peek().ok_or_else(|| EventError::NoNode(node.into()))?;
        let ports: Vec<_> =
            named.filter_map(|&id| Some(Port::new(id, find(&self.graph[id].interface, field)?))).collect();
        if ports.is_empty() {
            Err(EventError::NoField { node: node.into(), field: field.into(), wanted })
        } else {
            Ok(ports)
        }
    }

    pub(super) fn note_for_host(&mut self, port: Port, value: &Value) {
        if !self.host.watched.is_empty() && self.host.watched.contains(&port) {
            let (node, field) = (
                self.graph[port.node].name.clone().unwrap_or_default(),
                Arc::clone(self.graph.field_name(port)),
            );
            self.host.events.push(Event { node, field, value: value.clone(), time: self.span().now });
        }
    }

    pub(super) fn run_host_requests(&mut self) {
        for request in std::mem::take(&mut self.host.requests) {
            match request {
                Request::Send(events) => {
                    events.into_iter().for_each(|(port, value)| self.receive(port, value))
                }
                Request::Trigger(nodes) => nodes.into_iter().for_each(|id| self.fire(id)),
            }
            self.settle();
        }
    }

    fn fire(&mut self, id: NodeId) {
        let (node, now) = (&self.graph[id], Value::Time(self.span().now));
        match node.kind {
            Kind::Viewpoint => self.set_bind(id, true),
            Kind::Collision => self.emit(id, "collideTime", now),
            Kind::Sound | Kind::TimeSensor | Kind::AudioClip => {
                let timed = self.source(id).unwrap_or(id);
                if let Some(port) = self.graph.port(timed, "startTime") {
                    self.receive(port, now);
                }
            }
            _ if !node.is("enabled") => {}
            Kind::ProximitySensor | Kind::VisibilitySensor => {
                let is_routed = |field| {
                    self.graph.port(id, field).is_some_and(|port| !self.graph.routes_from(port).is_empty())
                };
                let only_leaving_matters =
                    is_routed("exitTime") && !is_routed("enterTime") && !is_routed("isActive");
                self.announce_crossing(id, true);
                if only_leaving_matters {
                    self.settle();
                    self.announce_crossing(id, false);
                }
            }
            _ => {
                for (field, is_on) in
                    [("isOver", true), ("isActive", true), ("isActive", false), ("isOver", false)]
                {
                    self.emit(id, field, Value::Bool(is_on));
                    if (field, is_on) == ("isActive", false) {
                        self.emit(id, "touchTime", now.clone());
                    }
                    self.settle();
                }
            }
        }
    }
}
