//! A compiled plan: the order in which nodes run, and what reaches each. It names nodes by slot, and owns none.

use super::envelope::Envelope;
use super::node::Node;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Socket {
    Input(u8),
    Sidechain,
    Param(u8),
}

pub struct Edge {
    pub id: u64,
    /// Changes when the envelope does.
    pub edition: u64,
    pub node: u16,
    pub port: u8,
    pub socket: Socket,
    pub envelope: Envelope,
    /// In frames, for feedback or to make up for latency elsewhere.
    pub delay: usize,
    /// Whether nothing else reads that port, so that its buffer can be taken and not copied.
    pub is_only_reader: bool,
}

pub struct Step {
    pub node: u16,
    /// Those that reach it, in the order of their sockets.
    pub edges: Range<usize>,
    /// The frames by which the voices that play into it are delayed.
    pub voice_delay: usize,
    pub is_second_output_read: bool,
}

#[derive(Default)]
pub struct Wiring {
    /// When it takes effect.
    pub frame: u64,
    pub steps: Vec<Step>,
    pub edges: Vec<Edge>,
    /// Indices into `edges`, in the order of their ids.
    pub by_id: Vec<usize>,
    /// Each node that is being replaced and its heir, oldest first. The two hear each other's voices.
    pub heirs: Vec<[usize; 2]>,
    /// The node whose first output is heard.
    pub output: u16,
    /// The shortest feedback. A longer block would need frames that it has not made yet.
    pub longest_block: usize,
    /// The slots that it empties. Their nodes go back inside the plan before it.
    pub retired: Vec<(u16, Option<Box<Node>>)>,
}

impl Wiring {
    /// Carries on the fades of the plan before. One that is new begins now, however late the plan has come.
    pub fn follow(&mut self, before: &Self, clock: u64) {
        let late = clock - self.frame;
        for edge in &mut self.edges {
            let found = before.by_id.binary_search_by_key(&edge.id, |&index| before.edges[index].id);
            match found.map(|at| &before.edges[before.by_id[at]]) {
                Ok(old) if old.edition == edge.edition => edge.envelope = old.envelope,
                old => {
                    edge.envelope.start = edge.envelope.start.saturating_add(late);
                    edge.envelope.from = old.map_or(edge.envelope.from, |old| old.envelope.at(clock));
                }
            }
        }
    }
}
