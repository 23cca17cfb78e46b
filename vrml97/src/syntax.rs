//! One file as it is written, before anything is expanded. Here a `NodeId` is an index into the file's nodes.

use crate::interface::Interface;
use crate::value::{NodeId, Value};
use crate::warning::Problem;
use std::sync::Arc;

#[derive(Default)]
pub struct Document {
    pub nodes: Vec<Node>,
    pub protos: Vec<Proto>,
    /// Those of `protos` that another file can name.
    pub outer_protos: Vec<usize>,
    pub body: Body,
    /// Each with its offset in the text.
    pub problems: Vec<(u32, Problem)>,
}

/// The statements of a file or of a PROTO.
#[derive(Default)]
pub struct Body {
    pub nodes: Vec<NodeId>,
    pub routes: Vec<Route>,
}

pub struct Node {
    pub interface: Arc<Interface>,
    /// An index into the file's `protos`.
    pub proto: Option<usize>,
    pub name: Option<Arc<str>>,
    /// By index into the interface.
    pub values: Vec<(usize, Value)>,
    pub links: Vec<Link>,
    /// Nodes written in its body outside any field that it has.
    pub strays: Vec<NodeId>,
    pub offset: u32,
}

/// `field IS outer`, as both are spelled.
pub struct Link {
    pub field: Box<str>,
    pub outer: Box<str>,
    pub offset: u32,
}

pub struct Route {
    pub from: (NodeId, Box<str>),
    pub to: (NodeId, Box<str>),
    pub offset: u32,
}

pub struct Proto {
    pub interface: Arc<Interface>,
    pub definition: Definition,
    /// The fewest nodes that an instance has, so that one that doubles is refused before it is made.
    pub instances: u64,
    pub offset: u32,
}

pub enum Definition {
    Here(Body),
    Elsewhere(Value),
}
