//! The changes that one revision can make.

mod buses;
mod chain;

use super::books::Graph;
use super::definition::{EdgeDef, Role, find_param};
use super::draft::{AT_ONCE, Draft, Fade};
use super::effect::Effect;
use super::error::{GraphError, check};
use super::handles::{Inlet, Node, Outlet};
use crate::limits::GAINS;
use crate::rack::{FadeCurve, Socket};
use std::ops::RangeInclusive;

const LEVELS: RangeInclusive<f32> = -*GAINS.end()..=*GAINS.end();
const FEEDBACK_FRAMES: RangeInclusive<f32> = 128.0..=4_194_304.0;

/// One revision of the graph. See [`Engine::edit`](crate::Engine::edit).
///
/// A connection comes and goes over 10 ms, unless [`fade`](Self::fade) says otherwise.
pub struct Patch<'a> {
    pub(super) graph: &'a Graph,
    pub(super) draft: &'a mut Draft,
    pub(super) fade: Option<Fade>,
}

impl Patch<'_> {
    /// Makes the changes after this one cross-fade over `seconds`, from 0 to 3600.
    pub fn fade(&mut self, seconds: f64, curve: FadeCurve) -> Result<(), GraphError> {
        check("a fade's seconds", seconds as f32, 0.0..=3600.0)?;
        self.fade = Some((self.draft.rate.frames(seconds), curve));
        Ok(())
    }

    /// Adds a node, connected to nothing.
    pub fn add(&mut self, effect: Effect) -> Result<Node, GraphError> {
        self.make(&effect, Role::Free).map(|slot| self.draft.definition.handle(slot))
    }

    /// Adds an output to all else that reaches an input or a parameter.
    pub fn connect(&mut self, from: impl Into<Outlet>, to: impl Into<Inlet>) -> Result<(), GraphError> {
        self.send(from, to, 1.0)
    }

    /// As [`connect`](Self::connect), at a linear level, which for a parameter is the depth in its own unit. If the two
    /// are connected already, this changes the level.
    pub fn send(
        &mut self,
        from: impl Into<Outlet>,
        to: impl Into<Inlet>,
        level: f32,
    ) -> Result<(), GraphError> {
        self.join(&from.into(), &to.into(), level, None)
    }

    /// As [`send`](Self::send), through a delay of 128 to 4,194,304 frames. Only such a connection may close a loop.
    pub fn feed_back(
        &mut self,
        from: impl Into<Outlet>,
        to: impl Into<Inlet>,
        level: f32,
        frames: usize,
    ) -> Result<(), GraphError> {
        check("a feedback's frames", frames as f32, FEEDBACK_FRAMES)?;
        self.join(&from.into(), &to.into(), level, Some(frames))
    }

    /// Takes a connection away.
    pub fn disconnect(&mut self, from: impl Into<Outlet>, to: impl Into<Inlet>) -> Result<(), GraphError> {
        let (from, to) =
            (self.draft.definition.outlet(&from.into())?, self.draft.definition.inlet(&to.into())?);
        self.draft.unlink(self.draft.find(from, to).ok_or(GraphError::NotConnected)?, 0, self.fade);
        Ok(())
    }

    /// Removes a node and its connections. It rings on, unfed, for its tail. An insert's bus is joined up round it, and
    /// sounds that played into it go to Master.
    pub fn remove(&mut self, node: Node) -> Result<(), GraphError> {
        let slot = self.draft.definition.find(node)?;
        // The sounds of a node that goes later move at the next call after that.
        let node = self.draft.definition.node(slot);
        let has_grace =
            self.draft.frame > self.draft.now && matches!(node.role, Role::Free) && node.kind.inputs > 0;
        self.ring_out(&[slot], has_grace);
        if let Some((bus, at)) = self.place_in_chain(slot) {
            self.draft.definition.buses[bus].inserts.remove(at);
            self.restring(bus, at, slot);
        }
        Ok(())
    }

    /// Cross-fades from a node to a new one, which takes its place, its sounds, and those of its connections that it
    /// has the ports and parameters for.
    pub fn replace(&mut self, node: Node, effect: Effect) -> Result<Node, GraphError> {
        let old = self.draft.definition.find(node)?;
        let new = self.make(&effect, self.draft.definition.node(old).role.clone())?;

        let [old_kind, kind] = [old, new].map(|slot| self.draft.definition.node(slot).kind.clone());
        let frame = self.draft.frame;
        let is_taken_over = |edge: &&EdgeDef| match edge.until {
            None => edge.from.0 == old || edge.to.0 == old,
            Some(until) => edge.to.0 == old && edge.from.0 != old && until > frame,
        };
        let fade = self.fade.unwrap_or(self.draft.usual_fade());
        for edge in Vec::from_iter(self.draft.definition.edges.iter().filter(is_taken_over).cloned()) {
            let from = if edge.from.0 == old {
                (usize::from(edge.from.1) < kind.outputs).then_some((new, edge.from.1))
            } else {
                Some(edge.from)
            };
            let to = match edge.to {
                (other, _) if other != old => Some(edge.to),
                (_, Socket::Input(port)) => {
                    (usize::from(port) < kind.inputs).then_some((new, Socket::Input(port)))
                }
                (_, Socket::Sidechain) => kind.has_sidechain.then_some((new, Socket::Sidechain)),
                (_, Socket::Param(index)) => kind
                    .find(old_kind.params[usize::from(index)].param.0)
                    .map(|index| (new, Socket::Param(index as u8))),
            };
            let Some((from, to)) = from.zip(to) else { continue };
            if edge.from.0 != old && (edge.is_leaving() || edge.envelope.end() > frame) {
                self.draft.branch(&edge, to);
            } else {
                let fade = if edge.from.0 == old { Some(fade) } else { self.heirs_feed() };
                self.draft.link(from, to, edge.envelope.to, edge.is_feedback.then_some(edge.delay), fade);
            }
        }
        self.draft.hurry_forebears(node, fade);
        self.draft.unlink_all(0, Some(fade), |edge| edge.from.0 == old);
        self.draft.unlink_all(fade.0, None, |edge| edge.to.0 == old);
        let heir = self.draft.definition.handle(new);
        self.draft.retire(&[old], Some(heir));
        if let Some((bus, at)) = self.place_in_chain(old) {
            self.draft.definition.buses[bus].inserts[at] = new;
            self.restring(bus, at, old);
        }
        Ok(heir)
    }

    /// A node and its heir are both fed in full, and only their outputs fade. Unless that is slow, it hides the start.
    fn heirs_feed(&self) -> Option<Fade> {
        AT_ONCE.filter(|_| self.fade.is_none_or(|(frames, _)| frames <= self.draft.usual_fade().0))
    }

    fn join(
        &mut self,
        from: &Outlet,
        to: &Inlet,
        level: f32,
        feedback: Option<usize>,
    ) -> Result<(), GraphError> {
        let (from, to) = (self.draft.definition.outlet(from)?, self.draft.definition.inlet(to)?);
        check("a connection's level", level, LEVELS)?;
        if to.1 == Socket::Sidechain {
            self.draft.unlink_all(0, self.fade, |edge| edge.to == to && edge.from != from);
        }
        let last_id = self.draft.definition.last_id;
        self.draft.link(from, to, if level.abs() < 1e-10 { 0.0 } else { level }, feedback, self.fade);
        // A fade over a new delay's silence would be wasted.
        if let Some(edge) = self.draft.definition.edges.last_mut().filter(|edge| edge.id > last_id) {
            edge.envelope.start += feedback.unwrap_or(0) as u64;
        }
        Ok(())
    }

    fn make(&mut self, effect: &Effect, role: Role) -> Result<u16, GraphError> {
        let (kind, values) = (self.graph.kind(&effect.kind)?, self.values_of(effect)?);
        if matches!(role, Role::Insert) && kind.inputs == 0 {
            return Err(GraphError::NoSuchPort);
        }
        self.draft.add(kind, role, if effect.is_mono || kind.is_mono { 1 } else { 2 }, values)
    }

    pub(super) fn values_of(&self, effect: &Effect) -> Result<Vec<f32>, GraphError> {
        let kind = self.graph.kind(&effect.kind)?;
        let mut values = Vec::from_iter(kind.params.iter().map(|info| info.default));
        for (name, value) in &effect.values {
            let index = find_param(kind, name, usize::MAX)?;
            values[index] = check(kind.params[index].param.0, *value, kind.params[index].range.clone())?;
        }
        Ok(values)
    }
}

impl std::fmt::Debug for Patch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Patch").field("frame", &self.draft.frame).finish_non_exhaustive()
    }
}
