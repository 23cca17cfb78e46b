//! The paths from the top of the world to the nodes whose place matters, and where each now leads.
//!
//! Geometry is on none of the scene's own, so it costs nothing as time passes, however often it is USEd.

use crate::error::Error;
use crate::graph::{Graph, Node};
use crate::interface::Kind;
use crate::limits::{Limits, with_stack};
use crate::transform::{self, Choice};
use crate::value::NodeId;
use crate::viewer::Viewer;
use glam::Mat4;

/// One place where a node stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The node.
    pub node: NodeId,
    /// From its frame to the world's, by columns.
    pub matrix: [[f32; 4]; 4],
    /// Whether every Switch and LOD above it has chosen this branch.
    pub is_shown: bool,
    /// The nearest node at or above it that has a name.
    pub named: Option<NodeId>,
}

/// One node on one path. A parent's step comes before its children's.
#[derive(Clone, Debug)]
pub struct Step {
    pub node: NodeId,
    pub parent: Option<usize>,
    /// The first step after all that are below it.
    pub end: usize,
    /// Where it was in its parent's field of children; `None` for a child that is in no such field.
    slot: Option<usize>,
    named: Option<NodeId>,
    /// The frame of its children. For a leaf, that is its own.
    pub world: Mat4,
    pub is_shown: bool,
    choice: Choice,
}

impl Step {
    pub fn placement(&self) -> Placement {
        Placement {
            node: self.node,
            matrix: self.world.to_cols_array_2d(),
            is_shown: self.is_shown,
            named: self.named,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Interest {
    Unvisited,
    /// On the path that is being walked.
    Open,
    Dull,
    Leads,
}

#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub steps: Vec<Step>,
    interest: Vec<Interest>,
    follows_viewer: bool,
}

impl Hierarchy {
    /// That of the Sounds, Viewpoints and sensors of the viewer.
    /// Also returns the nodes that have one of their own ancestors as a child.
    pub fn new(graph: &Graph, limits: &Limits) -> Result<(Self, Vec<NodeId>), Error> {
        let is_leaf = |node: &Node| {
            matches!(
                node.kind,
                Kind::Sound | Kind::Viewpoint | Kind::ProximitySensor | Kind::VisibilitySensor
            )
        };
        Self::leading_to(is_leaf, "instances on the paths to sounds, sensors and viewpoints", graph, limits)
    }

    /// As [`new`](Self::new), for any leaves. `what` names the steps if there are too many.
    pub fn leading_to(
        is_leaf: fn(&Node) -> bool,
        what: &'static str,
        graph: &Graph,
        limits: &Limits,
    ) -> Result<(Self, Vec<NodeId>), Error> {
        let hierarchy = Self {
            steps: Vec::new(),
            interest: vec![Interest::Unvisited; graph.nodes.len()],
            follows_viewer: false,
        };
        let mut builder =
            Builder { graph, limits, is_leaf, hierarchy, branches: Default::default(), cycles: Vec::new() };
        let mut steps = 0_u64;
        for &root in &graph.roots {
            if builder.survey(root, 0)? {
                steps = steps.saturating_add(builder.steps_from(root));
                if steps > limits.path_steps {
                    return Err(Error::TooLarge { what, most: limits.path_steps });
                }
                builder.walk(root, None, None, 0)?;
            }
        }
        Ok((builder.hierarchy, builder.cycles))
    }

    /// Whether a node is on any path.
    pub fn contains(&self, node: NodeId) -> bool {
        self.interest[node.index()] == Interest::Leads
    }

    /// Whether a Billboard or an LOD is on any path.
    pub fn follows_viewer(&self) -> bool {
        self.follows_viewer
    }

    pub fn refresh(&mut self, graph: &Graph, viewer: &Viewer) {
        for index in 0..self.steps.len() {
            self.refresh_step(index, graph, viewer);
        }
    }

    /// Brings one step into line with its node and its parent's step, and returns whether that changed it.
    #[inline]
    pub fn refresh_step(&mut self, index: usize, graph: &Graph, viewer: &Viewer) -> bool {
        let step = &self.steps[index];
        let (outer, is_shown) =
            step.parent.map(|parent| &self.steps[parent]).map_or((Mat4::IDENTITY, true), |parent| {
                (
                    parent.world,
                    parent.is_shown && step.slot.is_none_or(|slot| shows(graph, parent, slot, step.node)),
                )
            });
        let (node, step) = (&graph[step.node], &mut self.steps[index]);
        let before = (step.is_shown, step.world, step.choice);
        let world = transform::inner_frame(node, outer, viewer);
        step.is_shown = is_shown && world.is_finite();
        step.world = if world.is_finite() { world } else { Mat4::IDENTITY };
        step.choice = transform::choice(node, outer, viewer);
        before != (step.is_shown, step.world, step.choice)
    }
}

/// Events can take a child away, and bring it back in another slot.
fn shows(graph: &Graph, parent: &Step, slot: usize, child: NodeId) -> bool {
    let node = &graph[parent.node];
    let children = transform::children_field(node.kind).map_or(&[][..], |field| node.nodes(field));
    let is_in_place = children.get(slot) == Some(&child);
    match parent.choice {
        Choice::All => is_in_place || children.contains(&child),
        Choice::Only(chosen) if is_in_place => chosen == slot,
        Choice::Only(chosen) => children.get(chosen) == Some(&child),
        Choice::None => false,
    }
}

struct Builder<'a> {
    graph: &'a Graph,
    limits: &'a Limits,
    is_leaf: fn(&Node) -> bool,
    hierarchy: Hierarchy,
    branches: rustc_hash::FxHashMap<NodeId, Branches>,
    cycles: Vec<NodeId>,
}

/// Of a node that leads somewhere.
#[derive(Clone, Default)]
struct Branches {
    /// Those that lead somewhere too, with their slots.
    children: Vec<(NodeId, Option<usize>)>,
    /// Its own, and all below it.
    steps: u64,
}

impl Builder<'_> {
    /// Whether a node is, or leads to, one whose place matters. Each is looked into once.
    fn survey(&mut self, id: NodeId, depth: u64) -> Result<bool, Error> {
        if self.hierarchy.interest[id.index()] != Interest::Unvisited {
            return Ok(self.hierarchy.contains(id));
        }
        self.check_depth(depth)?;
        self.hierarchy.interest[id.index()] = Interest::Open;
        let node = &self.graph[id];
        let listed = transform::children_field(node.kind).map_or(&[][..], |field| node.nodes(field));
        let anywhere =
            node.values.iter().filter(|_| node.kind == Kind::Unknown).flat_map(|value| value.nodes());
        let unlisted = anywhere.chain(&node.inner).map(|&child| (child, None));
        let mut branches = Vec::new();
        for (child, slot) in
            listed.iter().enumerate().map(|(slot, &child)| (child, Some(slot))).chain(unlisted)
        {
            if self.hierarchy.interest[child.index()] == Interest::Open {
                // A vendor's node may refer to its parent, as a Script does.
                self.cycles.extend((node.kind != Kind::Unknown).then_some(id));
            } else if with_stack(|| self.survey(child, depth + 1))? {
                branches.push((child, slot));
            }
        }
        let leads = (self.is_leaf)(node) || !branches.is_empty();
        self.hierarchy.interest[id.index()] = if leads { Interest::Leads } else { Interest::Dull };
        self.hierarchy.follows_viewer |= leads && matches!(node.kind, Kind::Billboard | Kind::Lod);
        if !branches.is_empty() {
            let steps =
                branches.iter().map(|&(child, _)| self.steps_from(child)).fold(1, u64::saturating_add);
            self.branches.insert(id, Branches { children: branches, steps });
        }
        Ok(leads)
    }

    fn steps_from(&self, node: NodeId) -> u64 {
        self.branches.get(&node).map_or(1, |branches| branches.steps)
    }

    fn walk(
        &mut self,
        node: NodeId,
        parent: Option<usize>,
        slot: Option<usize>,
        depth: u64,
    ) -> Result<(), Error> {
        self.check_depth(depth)?;
        let end = self.hierarchy.steps.len() + self.steps_from(node) as usize;
        let steps = &mut self.hierarchy.steps;
        let named = self.graph[node].name().map(|_| node).or_else(|| steps[parent?].named);
        steps.push(Step {
            node,
            parent,
            end,
            slot,
            named,
            world: Mat4::IDENTITY,
            is_shown: false,
            choice: Choice::None,
        });
        let own = steps.len() - 1;
        for (child, slot) in self.branches.get(&node).cloned().unwrap_or_default().children {
            with_stack(|| self.walk(child, Some(own), slot, depth + 1))?;
        }
        Ok(())
    }

    fn check_depth(&self, depth: u64) -> Result<(), Error> {
        if depth < self.limits.depth { Ok(()) } else { Err(Error::too_deep(self.limits)) }
    }
}
