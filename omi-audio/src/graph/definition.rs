//! The graph as the application has described it. It holds no samples and no processor, so a copy is cheap.

use super::error::GraphError;
use super::handles::{Bus, Entrance, Inlet, Node, Outlet, Place};
use crate::processor::Kind;
use crate::rack::{Envelope, Meter, Socket};
use std::sync::Arc;

#[derive(Clone)]
pub enum Role {
    Free,
    Insert,
    /// The two ends of a bus.
    Junction,
    Fader(Arc<Meter>),
}

#[derive(Clone)]
pub struct NodeDef {
    pub serial: u64,
    pub kind: Arc<Kind>,
    pub role: Role,
    /// One or two.
    pub channels: usize,
    /// The planes of the voices that play into it.
    pub width: usize,
    /// The parameters that its processor was made with.
    pub made_with: Arc<[f32]>,
    pub latency: usize,
    /// That of its output, with all that comes before it.
    pub total_latency: usize,
    /// The frame from which it runs.
    pub born: u64,
    pub leaving: Option<Leaving>,
    /// The length of the history of its voices, and then of each output.
    pub histories: [usize; Kind::MAX_PORTS + 1],
}

impl NodeDef {
    /// Of each of its ports.
    pub fn planes(&self) -> usize {
        if self.channels == 1 { 1 } else { self.width }
    }
}

#[derive(Clone, Copy)]
pub struct Leaving {
    pub since: u64,
    /// When it has rung out.
    pub until: u64,
    /// What replaced it.
    pub heir: Option<Node>,
}

#[derive(Clone)]
pub enum Slot {
    Taken(NodeDef),
    /// After this frame, when the mixer has let go of the last node.
    Free(u64),
}

#[derive(Clone)]
pub struct EdgeDef {
    pub id: u64,
    pub edition: u64,
    pub from: (u16, u8),
    pub to: (u16, Socket),
    pub envelope: Envelope,
    pub is_feedback: bool,
    /// In frames. Unless it is feedback or is leaving, compiling sets it.
    pub delay: usize,
    /// If it is leaving, the frame by which it has gone.
    pub until: Option<u64>,
}

impl EdgeDef {
    pub fn is_leaving(&self) -> bool {
        self.until.is_some()
    }
}

#[derive(Clone)]
pub struct BusDef {
    pub name: Bus,
    pub parent: Option<Bus>,
    pub junction: u16,
    pub inserts: Vec<u16>,
    pub fader: u16,
}

impl BusDef {
    /// Its nodes in the order in which they feed each other.
    pub fn chain(&self) -> Vec<u16> {
        [&[self.junction], &self.inserts[..], &[self.fader]].concat()
    }
}

#[derive(Clone, Default)]
pub struct Definition {
    pub slots: Vec<Slot>,
    pub edges: Vec<EdgeDef>,
    /// Master is first. One that is leaving is listed until it has gone.
    pub buses: Vec<BusDef>,
    pub last_id: u64,
}

impl Definition {
    pub fn get(&self, slot: u16) -> Option<&NodeDef> {
        if let Slot::Taken(node) = self.slots.get(usize::from(slot))? { Some(node) } else { None }
    }

    pub fn node(&self, slot: u16) -> &NodeDef {
        self.get(slot).expect("edges and buses name only nodes that are there")
    }

    pub fn node_mut(&mut self, slot: u16) -> &mut NodeDef {
        let Slot::Taken(node) = &mut self.slots[usize::from(slot)] else {
            unreachable!("edges and buses name only nodes that are there")
        };
        node
    }

    pub fn nodes(&self) -> impl Iterator<Item = (u16, &NodeDef)> {
        (0..self.slots.len() as u16).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    pub fn handle(&self, slot: u16) -> Node {
        Node { slot, serial: self.node(slot).serial }
    }

    pub fn live_buses(&self) -> impl Iterator<Item = &BusDef> {
        self.buses.iter().filter(|bus| self.node(bus.junction).leaving.is_none())
    }

    pub fn live_edges(&self) -> impl Iterator<Item = &EdgeDef> {
        self.edges.iter().filter(|edge| !edge.is_leaving())
    }

    pub fn bus_index(&self, name: &Bus) -> Result<usize, GraphError> {
        let is_it = |bus: &BusDef| bus.name == *name && self.node(bus.junction).leaving.is_none();
        self.buses.iter().position(is_it).ok_or_else(|| GraphError::NoSuchBus(name.clone()))
    }

    pub fn bus(&self, name: &Bus) -> Result<&BusDef, GraphError> {
        Ok(&self.buses[self.bus_index(name)?])
    }

    pub fn find(&self, node: Node) -> Result<u16, GraphError> {
        let is_it = |found: &&NodeDef| found.serial == node.serial && found.leaving.is_none();
        self.get(node.slot).filter(is_it).map(|_| node.slot).ok_or(GraphError::Stale)
    }

    /// The node that has a place's output and parameters.
    pub fn end_of(&self, place: &Place) -> Result<u16, GraphError> {
        match place {
            Place::Bus(name) => Ok(self.bus(name)?.fader),
            Place::Node(node) => self.find(*node),
        }
    }

    pub fn outlet(&self, Outlet { place, port }: &Outlet) -> Result<(u16, u8), GraphError> {
        let slot = self.end_of(place)?;
        let NodeDef { kind, role, .. } = self.node(slot);
        let is_open = *port < kind.outputs && !(*port == 0 && matches!(role, Role::Insert));
        is_open.then_some((slot, *port as u8)).ok_or(GraphError::NoSuchPort)
    }

    pub fn inlet(&self, Inlet { place, socket }: &Inlet) -> Result<(u16, Socket), GraphError> {
        let slot = self.end_of(place)?;
        let NodeDef { kind, role, .. } = self.node(slot);
        match (*socket, place) {
            (Entrance::Input(0), Place::Bus(name)) => Ok((self.bus(name)?.junction, Socket::Input(0))),
            (Entrance::Input(0), _) if matches!(role, Role::Insert) => Err(GraphError::NoSuchPort),
            (Entrance::Input(port), _) if port < kind.inputs => Ok((slot, Socket::Input(port as u8))),
            (Entrance::Sidechain, _) if kind.has_sidechain => Ok((slot, Socket::Sidechain)),
            (Entrance::Param(param), _) => Ok((slot, Socket::Param(self.param(slot, param.0)? as u8))),
            _ => Err(GraphError::NoSuchPort),
        }
    }

    pub fn param(&self, slot: u16, name: &str) -> Result<usize, GraphError> {
        let node = self.node(slot);
        // A fader's other parameters belong to the bus's switches.
        find_param(&node.kind, name, if let Role::Fader(_) = node.role { 1 } else { usize::MAX })
    }

    /// The node that a sound's `place` stands for on a frame, if it takes sound then.
    pub fn sound_inlet(&self, place: &Place, frame: u64) -> Option<u16> {
        let is_there = |node: &NodeDef| node.leaving.is_none_or(|leaving| leaving.since > frame);
        match place {
            Place::Bus(name) => {
                let is_it = |bus: &&BusDef| bus.name == *name && self.node(bus.junction).born <= frame;
                self.buses
                    .iter()
                    .filter(is_it)
                    .map(|bus| bus.junction)
                    .find(|&slot| is_there(self.node(slot)))
            }
            Place::Node(node) => {
                let slot = self.successor(*node, frame).slot;
                let found =
                    self.get(slot).filter(|found| found.serial == self.successor(*node, frame).serial)?;
                (is_there(found) && found.kind.inputs > 0).then_some(slot)
            }
        }
    }

    /// What has replaced a node by a frame, or else itself.
    pub fn successor(&self, mut node: Node, frame: u64) -> Node {
        while let Some(found) = self.get(node.slot).filter(|found| found.serial == node.serial)
            && let Some(Leaving { heir: Some(heir), .. }) =
                found.leaving.filter(|leaving| leaving.since <= frame)
        {
            node = heir;
        }
        node
    }

    /// The first frame on which something that is leaving has gone.
    pub fn first_departure(&self) -> u64 {
        let edges = self.edges.iter().filter_map(|edge| edge.until);
        edges.chain(self.nodes().filter_map(|(_, node)| Some(node.leaving?.until))).min().unwrap_or(u64::MAX)
    }

    /// Drops what had gone by the frame `gone_by`, and returns the slots that will be free after `frame`.
    pub fn sweep(&mut self, gone_by: u64, frame: u64) -> Vec<u16> {
        let has_gone = |node: &NodeDef| node.leaving.is_some_and(|leaving| leaving.until <= gone_by);
        let gone = Vec::from_iter(self.nodes().filter(|(_, node)| has_gone(node)).map(|(slot, _)| slot));
        gone.iter().for_each(|&slot| self.slots[usize::from(slot)] = Slot::Free(frame));
        let is_taken = |slot: u16| matches!(self.slots[usize::from(slot)], Slot::Taken(_));
        self.buses.retain(|bus| is_taken(bus.junction));
        self.edges.retain(|edge| {
            is_taken(edge.from.0) && is_taken(edge.to.0) && edge.until.is_none_or(|until| until > gone_by)
        });
        gone
    }
}

/// Among the first `public` of a kind's.
pub fn find_param(kind: &Kind, name: &str, public: usize) -> Result<usize, GraphError> {
    kind.find(name).filter(|&index| index < public).ok_or_else(|| GraphError::NoSuchParam {
        kind: kind.name,
        name: name.into(),
        known: kind.params.iter().take(public).map(|info| info.param.0).collect(),
    })
}
