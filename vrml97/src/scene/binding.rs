//! The stacks of bindable nodes (ISO/IEC 14772-1, 4.6.10).

use super::Scene;
use crate::graph::{Graph, Node};
use crate::hierarchy::{Hierarchy, Placement};
use crate::interface::Kind;
use crate::value::{NodeId, Value};
use glam::Mat4;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Bindings {
    /// By type name, with the bound node last.
    stacks: BTreeMap<Arc<str>, Vec<NodeId>>,
    /// The first step of the hierarchy on which each Viewpoint stands.
    viewpoints: BTreeMap<NodeId, usize>,
}

impl Bindings {
    /// The first of each type is bound. None in an Inline counts, but for a Viewpoint if the first file has none,
    /// since a world that is a mere wrapper would otherwise have no viewpoint.
    pub fn new(graph: &Graph, hierarchy: &Hierarchy) -> Self {
        let steps = hierarchy
            .steps
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, step)| graph[step.node].kind == Kind::Viewpoint);
        let viewpoints: BTreeMap<_, _> = steps.map(|(at, step)| (step.node, at)).collect();
        let is_bindable = |id: &NodeId| {
            let Node { kind, place, .. } = graph[*id];
            kind == Kind::Bindable && !place.is_inlined && !place.is_after_first
                || viewpoints.contains_key(id)
        };
        let mut candidates: Vec<_> = graph.ids().filter(is_bindable).collect();
        candidates.sort_by_key(|&id| graph[id].place.is_inlined);
        let stacks = candidates
            .into_iter()
            .rev()
            .map(|id| (Arc::clone(&graph[id].interface.name), vec![id]))
            .collect();
        Self { stacks, viewpoints }
    }

    fn top(&self, type_name: &str) -> Option<NodeId> {
        self.stacks.get(type_name)?.last().copied()
    }
}

impl Scene {
    /// The bound Viewpoint, whose matrix includes its own position and orientation.
    pub fn viewpoint(&self) -> Option<Placement> {
        let id = self.bindings.top("Viewpoint")?;
        let (node, step) = (&self.graph[id], &self.hierarchy.steps[*self.bindings.viewpoints.get(&id)?]);
        let matrix = step.world
            * Mat4::from_rotation_translation(node.rotation("orientation"), node.vector("position"));
        Some(Placement { matrix: matrix.to_cols_array_2d(), ..step.placement() })
            .filter(|_| matrix.is_finite())
    }

    pub(super) fn bound(&self, type_name: &str) -> Option<&Node> {
        self.bindings.top(type_name).map(|id| &self.graph[id])
    }

    pub(super) fn bind_first_nodes(&mut self) {
        for id in self.bindings.stacks.values().flatten().copied().collect::<Vec<_>>() {
            self.announce_binding(id, true);
        }
        self.settle();
    }

    pub(super) fn set_bind(&mut self, id: NodeId, bind: bool) {
        let stack = self.bindings.stacks.entry(Arc::clone(&self.graph[id].interface.name)).or_default();
        let before = stack.last().copied();
        stack.retain(|&other| other != id);
        stack.extend(bind.then_some(id));
        let after = stack.last().copied();
        if before != after {
            before.into_iter().for_each(|id| self.announce_binding(id, false));
            after.into_iter().for_each(|id| self.announce_binding(id, true));
        }
    }

    /// `bindTime` comes on unbinding too (6.53).
    fn announce_binding(&mut self, id: NodeId, is_bound: bool) {
        self.emit(id, "isBound", Value::Bool(is_bound));
        self.emit(id, "bindTime", Value::Time(self.span().now));
    }
}
