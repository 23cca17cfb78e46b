//! The nodes and routes of a world after expansion.

use crate::interface::{Interface, Kind};
use crate::value::{NodeId, Value};
use glam::{Quat, Vec3};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// One node. Each instance of a PROTO or an Inline has its own; a USE is the same node again.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) interface: Arc<Interface>,
    pub(crate) kind: Kind,
    pub(crate) name: Option<Arc<str>>,
    /// One for each field of the interface; for an event, the latest.
    pub(crate) values: Box<[Value]>,
    /// Children that are in no field: a PROTO's first node, an Inline's content, and strays.
    pub(crate) inner: Vec<NodeId>,
    /// The PROTO instance in whose body it stands.
    pub(crate) instance: Option<NodeId>,
    pub(crate) place: Place,
}

/// Where a node was written.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub file: u32,
    pub offset: u32,
    /// The file against which its URLs are resolved.
    pub base: u32,
    pub is_inlined: bool,
    pub is_after_first: bool,
}

impl Node {
    /// How it behaves.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The name of its type, such as `Transform` or a PROTO's.
    pub fn type_name(&self) -> &str {
        &self.interface.name
    }

    /// The name that DEF gave it.
    pub fn name(&self) -> Option<&Arc<str>> {
        self.name.as_ref()
    }

    /// The present value of a field, or the latest of an event.
    #[inline(always)]
    pub fn value(&self, field: &str) -> Option<&Value> {
        // Inlined, a literal name is compared as integers.
        let index = self.interface.find(field).or_else(|| Some(self.interface.spelled(field)?.0));
        index.map(|index| &self.values[index])
    }

    /// Whether an `SFBool` field is TRUE.
    #[inline(always)]
    pub fn is(&self, field: &str) -> bool {
        self.value(field) == Some(&Value::Bool(true))
    }

    /// The first `N` numbers of a field made of floats; zeros if it has fewer.
    #[inline(always)]
    pub fn floats<const N: usize>(&self, field: &str) -> [f32; N] {
        self.value(field).and_then(|value| value.floats().first_chunk().copied()).unwrap_or([0.0; N])
    }

    /// The items of a field made of floats, each of `N`.
    #[inline(always)]
    pub(crate) fn list<const N: usize>(&self, field: &str) -> &[[f32; N]] {
        self.value(field).map_or(&[], |value| value.floats().as_chunks().0)
    }

    #[inline(always)]
    pub(crate) fn time(&self, field: &str) -> f64 {
        if let Some(Value::Time(time)) = self.value(field) { *time } else { 0.0 }
    }

    #[inline(always)]
    pub(crate) fn vector(&self, field: &str) -> Vec3 {
        self.floats(field).into()
    }

    #[inline(always)]
    pub(crate) fn rotation(&self, field: &str) -> Quat {
        to_quaternion(self.floats(field))
    }

    #[inline(always)]
    pub(crate) fn nodes(&self, field: &str) -> &[NodeId] {
        self.value(field).map_or(&[], Value::nodes)
    }
}

/// A rotation about no axis is none.
pub fn to_quaternion([x, y, z, angle]: [f32; 4]) -> Quat {
    Vec3::new(x, y, z).try_normalize().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, angle))
}

pub fn to_rotation(quaternion: Quat) -> Value {
    let (axis, angle) = quaternion.to_axis_angle();
    Value::Rotation(axis.extend(angle).into())
}

/// One field of one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port {
    pub node: NodeId,
    pub field: u32,
}

impl Port {
    pub fn new(node: NodeId, field: usize) -> Self {
        Self { node, field: field as u32 }
    }
}

/// A ROUTE, or one direction of an IS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub from: Port,
    pub to: Port,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub roots: Vec<NodeId>,
    /// Sorted, once expansion is over.
    pub routes: Vec<Route>,
}

impl Graph {
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn port(&self, node: NodeId, field: &str) -> Option<Port> {
        self[node].interface.find(field).map(|field| Port::new(node, field))
    }

    pub fn field_name(&self, port: Port) -> &Arc<str> {
        &self[port.node].interface.fields[port.field as usize].name
    }

    /// The indices of the routes that leave `port`.
    pub fn routes_from(&self, port: Port) -> std::ops::Range<usize> {
        let first = self.routes.partition_point(|route| route.from < port);
        first..first + self.routes[first..].iter().take_while(|route| route.from == port).count()
    }

    /// The node that a PROTO instance stands for; any other node stands for itself.
    pub fn concrete(&self, mut id: NodeId) -> NodeId {
        // A body's own nodes are made after the instance, which keeps this from going round.
        while let (Kind::Instance, Some(&first)) = (self[id].kind, self[id].inner.first())
            && first > id
        {
            id = first;
        }
        id
    }

    /// The files against which to try a node's URLs. In a PROTO the standard's base is the file that instantiates
    /// it (4.5.3). Many browsers took the file in which the URL is written, and worlds were made for them.
    pub fn bases(&self, id: NodeId) -> Vec<u32> {
        let outwards = std::iter::successors(Some(id), |&id| self[id].instance);
        [self[id].place.base].into_iter().chain(outwards.map(|id| self[id].place.file)).collect()
    }

    /// Its own name or, in a PROTO, that of the nearest instance that has one, or else of the PROTO.
    pub fn label(&self, id: NodeId) -> Option<&Arc<str>> {
        let mut outwards = std::iter::successors(Some(id), |&id| self[id].instance);
        outwards.find_map(|id| self[id].name()).or_else(|| Some(&self[self[id].instance?].interface.name))
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Index<Port> for Graph {
    type Output = Value;

    fn index(&self, port: Port) -> &Value {
        &self[port.node].values[port.field as usize]
    }
}

impl IndexMut<Port> for Graph {
    fn index_mut(&mut self, port: Port) -> &mut Value {
        &mut self[port.node].values[port.field as usize]
    }
}
