//! A revision that is being made: a copy of the definition, and the new state that goes with it.

use super::definition::{Definition, EdgeDef, Leaving, NodeDef, Role, Slot};
use super::error::{GraphError, within};
use super::handles::{Bus, Node};
use super::switches::Switches;
use crate::output_mode::OutputMode;
use crate::processor::{Kind, Setup};
use crate::rack::{self, Envelope, FadeCurve, MOST_NODES, Order, Socket, Turn, Unit, Wiring};
use crate::sample_rate::SampleRate;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const MOST_LATENCY: usize = 65_536;

/// The length in frames and the shape of a fade that was asked for.
pub type Fade = (u64, FadeCurve);

pub const AT_ONCE: Option<Fade> = Some((0, FadeCurve::Linear));

pub struct Draft {
    pub definition: Definition,
    /// When it takes effect, and when it is made.
    pub frame: u64,
    pub now: u64,
    pub rate: SampleRate,
    pub mode: OutputMode,
    /// Whether nothing has sounded yet, so that nothing can click.
    pub is_quiet: bool,
    pub orders: Vec<Order>,
    /// The new nodes, and their parameters.
    pub fresh: Vec<(u16, Vec<f32>)>,
    pub turns: Vec<Turn>,
    pub switches: Vec<(Bus, Switches)>,
    pub retired: Vec<u16>,
    /// Whether a sound's place may now stand for another node.
    pub moves_sounds: bool,
    pub wiring: Option<Wiring>,
}

pub fn make(kind: &Kind, role: &Role, setup: Setup<'_>) -> (Box<rack::Node>, usize) {
    let unit = match role {
        Role::Junction => Unit::Junction,
        Role::Fader(meter) => Unit::Fader(Arc::clone(meter)),
        Role::Free | Role::Insert => Unit::Processor((kind.make)(setup)),
    };
    let latency = if let Unit::Processor(processor) = &unit { processor.latency() } else { 0 };
    (rack::Node::new(unit, kind, setup.channels, 2, setup.params).into(), latency)
}

impl Draft {
    pub fn add(
        &mut self,
        kind: &Arc<Kind>,
        role: Role,
        channels: usize,
        values: Vec<f32>,
    ) -> Result<u16, GraphError> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        let slots = &mut self.definition.slots;
        let slot = slots
            .iter()
            .position(|slot| matches!(slot, Slot::Free(after) if *after < self.now))
            .unwrap_or(slots.len());
        within(slot + 1, MOST_NODES, "nodes")?;
        let (node, latency) =
            make(kind, &role, Setup { rate: self.rate, channels, params: &values, mode: self.mode });
        if latency > MOST_LATENCY {
            return Err(GraphError::UnusableKind(kind.name));
        }
        slots.resize(slots.len().max(slot + 1), Slot::Free(0));
        slots[slot] = Slot::Taken(NodeDef {
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            kind: Arc::clone(kind),
            role,
            channels,
            width: 2,
            made_with: values[..].into(),
            latency,
            total_latency: latency,
            born: self.frame,
            leaving: None,
            histories: Default::default(),
        });
        self.orders.push(Order::Install(slot as u16, Some(node)));
        self.fresh.push((slot as u16, values));
        Ok(slot as u16)
    }

    pub fn fresh_values(&self, slot: u16) -> Option<&[f32]> {
        self.fresh.iter().find(|(fresh, _)| *fresh == slot).map(|(_, values)| &values[..])
    }

    pub fn is_fresh(&self, slot: u16) -> bool {
        self.fresh_values(slot).is_some()
    }

    pub fn usual_fade(&self) -> Fade {
        (if self.is_quiet { 0 } else { self.rate.ramp_frames().into() }, FadeCurve::default())
    }

    pub fn find(&self, from: (u16, u8), to: (u16, Socket)) -> Option<usize> {
        self.definition.edges.iter().position(|edge| (edge.from, edge.to) == (from, to) && !edge.is_leaving())
    }

    /// Makes a connection, or changes the one that is there. `feedback` is its delay in frames.
    pub fn link(
        &mut self,
        from: (u16, u8),
        to: (u16, Socket),
        level: f32,
        feedback: Option<usize>,
        fade: Option<Fade>,
    ) {
        let is_alike = |edge: &EdgeDef| edge.is_feedback.then_some(edge.delay) == feedback;
        if let Some(index) = self.find(from, to) {
            if is_alike(&self.definition.edges[index]) {
                return self.head_for(index, level, self.frame, fade);
            }
            self.unlink(index, 0, fade);
        }
        // A new node starts from silence or from its first frame, and a fade would only blunt it.
        let fade = fade.or(AT_ONCE.filter(|_| self.is_fresh(from.0)));
        self.definition.last_id += 1;
        self.definition.edges.push(EdgeDef {
            id: self.definition.last_id,
            edition: 0,
            from,
            to,
            envelope: Envelope::steady(0.0),
            is_feedback: feedback.is_some(),
            delay: feedback.unwrap_or(0),
            until: None,
        });
        self.head_for(self.definition.edges.len() - 1, level, self.frame, fade);
    }

    /// Fades a connection out, beginning `wait` frames after the revision.
    pub fn unlink(&mut self, index: usize, wait: u64, fade: Option<Fade>) {
        let (EdgeDef { from, envelope, .. }, start) =
            (self.definition.edges[index].clone(), self.frame.saturating_add(wait));
        // One that is still coming in goes on doing so, and leaves with its node.
        let until = if wait > 0 && envelope.end() > self.frame {
            start.saturating_add(fade.unwrap_or(self.usual_fade()).0)
        } else {
            // What has never been heard has no tail, and nothing to fade.
            let (start, fade) = if self.is_fresh(from.0) { (self.frame, AT_ONCE) } else { (start, fade) };
            self.head_for(index, 0.0, start, fade);
            self.definition.edges[index].envelope.end()
        };
        self.definition.edges[index].until = Some(until);
    }

    /// Adds a connection that is like another in all but where it ends.
    pub fn branch(&mut self, edge: &EdgeDef, to: (u16, Socket)) {
        self.definition.last_id += 1;
        self.definition.edges.push(EdgeDef { id: self.definition.last_id, to, ..edge.clone() });
    }

    /// The same for each connection that `is_chosen`.
    pub fn unlink_all(&mut self, wait: u64, fade: Option<Fade>, is_chosen: impl Fn(&EdgeDef) -> bool) {
        for index in 0..self.definition.edges.len() {
            if !self.definition.edges[index].is_leaving() && is_chosen(&self.definition.edges[index]) {
                self.unlink(index, wait, fade);
            }
        }
    }

    fn head_for(&mut self, index: usize, to: f32, start: u64, fade: Option<Fade>) {
        let (frames, curve) = fade.unwrap_or(self.usual_fade());
        let edge = &mut self.definition.edges[index];
        if edge.envelope.to != to {
            // A fade that begins with this revision has not been heard.
            let from = if edge.envelope.start == self.frame {
                edge.envelope.from
            } else {
                edge.envelope.at(self.frame)
            };
            (edge.envelope, edge.edition) = (Envelope { from, to, start, frames, curve }, edge.edition + 1);
        }
    }

    /// Makes what is still giving way to a node go as soon as that now does.
    pub fn hurry_forebears(&mut self, of: Node, (frames, curve): Fade) {
        for index in 0..self.definition.edges.len() {
            let EdgeDef { from, envelope, .. } = self.definition.edges[index];
            let is_forebear =
                self.definition.node(from.0).leaving.is_some_and(|leaving| leaving.heir == Some(of));
            if is_forebear && envelope.end() > self.frame + frames {
                let edge = &mut self.definition.edges[index];
                edge.envelope =
                    Envelope { from: envelope.at(self.frame), to: 0.0, start: self.frame, frames, curve };
                edge.edition += 1;
            }
        }
    }

    /// Lets nodes run on until all that they feed has faded.
    pub fn retire(&mut self, slots: &[u16], heir: Option<Node>) {
        let ends = self
            .definition
            .edges
            .iter()
            .filter(|edge| slots.contains(&edge.from.0))
            .filter_map(|edge| edge.until);
        let leaving = Leaving { since: self.frame, until: ends.fold(self.frame, u64::max), heir };
        slots.iter().for_each(|&slot| self.definition.node_mut(slot).leaving = Some(leaving));
        self.moves_sounds = true;
    }
}
