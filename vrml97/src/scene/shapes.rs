//! The world's surfaces, for a host that asks for them, and which of them have moved.

use super::Scene;
use crate::error::Error;
use crate::geometry::{Reader, Triangle};
use crate::graph::{Graph, Node};
use crate::hierarchy::{Hierarchy, Step};
use crate::interface::Kind;
use crate::limits::Limits;
use crate::value::NodeId;
use crate::viewer::Viewer;
use glam::{Mat4, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// What [`Scene::read_shapes`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shapes {
    /// The triangles of each distinct geometry, in its own frame and in no particular winding.
    pub meshes: Vec<Vec<Triangle>>,
    /// Each place where a Shape with a surface stands, over every branch of every Switch and LOD.
    pub placed: Vec<PlacedShape>,
    /// For each of [`Scene::sounds`], the placed shapes in the nearest group above it that has any. Without such a
    /// group, those that are in no group.
    pub beside_sounds: Vec<Range<usize>>,
    /// The geometry nodes that could not be read, or not wholly, each with the reason.
    pub faults: Vec<(NodeId, String)>,
    /// Whether some of that is for the limit on triangles.
    pub has_too_many_triangles: bool,
}

/// One place where a Shape stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedShape {
    /// The Shape.
    pub node: NodeId,
    /// An index into [`Shapes::meshes`].
    pub mesh: usize,
    /// From the mesh's frame to the world's, in metres, by columns.
    pub matrix: [[f32; 4]; 4],
    /// Whether every Switch and LOD above it has chosen this branch.
    pub is_shown: bool,
}

/// A hierarchy apart from that of the sounds, which is refreshed only below what has changed.
#[derive(Clone, Debug)]
pub struct Follower {
    hierarchy: Hierarchy,
    /// By step.
    leaves: Vec<Option<Leaf>>,
    /// Each group with each of its steps, sorted.
    groups: Vec<(NodeId, usize)>,
    /// The steps of Billboards and LODs.
    watchers: Vec<usize>,
    viewer: Viewer,
    changed: FxHashSet<NodeId>,
}

#[derive(Clone, Copy, Debug)]
struct Leaf {
    index: usize,
    mesh: usize,
    scale: Vec3,
}

impl Leaf {
    fn at(&self, step: &Step) -> PlacedShape {
        let matrix = (step.world * Mat4::from_scale(self.scale)).to_cols_array_2d();
        PlacedShape { node: step.node, mesh: self.mesh, matrix, is_shown: step.is_shown }
    }
}

impl Follower {
    /// Takes note that one of a node's fields has a new value.
    pub fn note(&mut self, id: NodeId, node: &Node) {
        if self.hierarchy.contains(id) && is_group(node) {
            self.changed.insert(id);
        }
    }
}

impl Scene {
    /// Makes triangles of every face set, elevation grid, extrusion and primitive as it now is, and begins to
    /// follow where each stands. Geometry past `most_triangles` is a fault. It is an error if the Shapes and the
    /// nodes above them stand in more than `most_placed` places.
    pub fn read_shapes(&mut self, most_triangles: u64, most_placed: u64) -> Result<Shapes, Error> {
        let graph = &self.graph;
        let is_leaf = |node: &Node| node.kind == Kind::Sound || node.type_name() == "Shape";
        let limits = Limits { path_steps: most_placed, ..self.limits };
        let (mut hierarchy, _) = Hierarchy::leading_to(is_leaf, "placed shapes", graph, &limits)?;
        hierarchy.refresh(graph, &self.viewer);
        let steps = &hierarchy.steps;

        let (mut reader, mut known) = (Reader::new(graph, most_triangles), FxHashMap::default());
        let (mut leaves, mut placed) = (vec![None; steps.len()], Vec::new());
        // For each step, the first shape at or after it among those in groups. Those in none are numbered first.
        let (groups_above, mut firsts, mut bare) = (groups_above(graph, steps), Vec::new(), 0);
        for is_in_group in [false, true] {
            (firsts, bare) = (Vec::with_capacity(steps.len() + 1), placed.len());
            for (at, step) in steps.iter().enumerate() {
                firsts.push(placed.len());
                if groups_above[at].is_some() == is_in_group
                    && graph[step.node].type_name() == "Shape"
                    && let Some((mesh, scale)) =
                        *known.entry(step.node).or_insert_with(|| reader.mesh_of(step.node))
                {
                    placed.push(leaves[at].insert(Leaf { index: placed.len(), mesh, scale }).at(step));
                }
            }
        }
        firsts.push(placed.len());

        let all_of =
            |wanted: fn(&Node) -> bool| (0..steps.len()).filter(move |&at| wanted(&graph[steps[at].node]));
        let beside = |sound: usize| {
            let above = std::iter::successors(groups_above[sound], |&group| groups_above[group]);
            let mut shapes = above.map(|group| firsts[group]..firsts[steps[group].end]);
            shapes.find(|shapes| !shapes.is_empty()).unwrap_or(0..bare)
        };
        let beside_sounds = all_of(|node| node.kind == Kind::Sound).map(beside).collect();
        let watchers = all_of(|node| matches!(node.kind, Kind::Billboard | Kind::Lod)).collect();
        let mut groups = Vec::from_iter(all_of(is_group).map(|at| (steps[at].node, at)));
        groups.sort_unstable();
        let (viewer, changed) = (self.viewer, FxHashSet::default());
        self.shapes = Some(Follower { hierarchy, leaves, groups, watchers, viewer, changed });
        let Reader { meshes, faults, has_too_many_triangles, .. } = reader;
        Ok(Shapes { meshes, placed, beside_sounds, faults, has_too_many_triangles })
    }

    /// Calls `moved` for each shape that has moved, appeared or gone since the last call, with its index in
    /// [`Shapes::placed`]. Events that change a geometry node itself are not followed.
    pub fn take_moved_shapes(&mut self, mut moved: impl FnMut(usize, PlacedShape)) {
        let Some(Follower { hierarchy, leaves, groups, watchers, viewer, changed }) = &mut self.shapes else {
            return;
        };
        let mut tops = Vec::new();
        for node in changed.drain() {
            let from_first = &groups[groups.partition_point(|&(other, _)| other < node)..];
            tops.extend(from_first.iter().take_while(|(other, _)| *other == node).map(|&(_, at)| at));
        }
        if std::mem::replace(viewer, self.viewer) != self.viewer {
            tops.extend(watchers.iter().filter(|&&at| hierarchy.refresh_step(at, &self.graph, viewer)));
        }
        tops.sort_unstable();
        let mut done = 0;
        for top in tops {
            let below = top.max(done)..hierarchy.steps[top].end;
            done = done.max(below.end);
            for at in below {
                if let (true, Some(leaf)) = (hierarchy.refresh_step(at, &self.graph, viewer), &leaves[at]) {
                    moved(leaf.index, leaf.at(&hierarchy.steps[at]));
                }
            }
        }
    }
}

/// A PROTO instance only stands for its first node.
fn is_group(node: &Node) -> bool {
    !matches!(node.kind, Kind::Instance | Kind::Sound | Kind::Plain)
}

/// For each step, that of the nearest group above it.
fn groups_above(graph: &Graph, steps: &[Step]) -> Vec<Option<usize>> {
    let mut groups: Vec<Option<usize>> = Vec::with_capacity(steps.len());
    for step in steps {
        groups.push(
            step.parent.and_then(|at| if is_group(&graph[steps[at].node]) { Some(at) } else { groups[at] }),
        );
    }
    groups
}
