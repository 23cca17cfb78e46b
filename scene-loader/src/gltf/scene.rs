//! Walking one scene to find where its emitters, its camera and its meshes stand.

use super::items::Index;
use super::node::Node;
use super::root::Root;
use crate::animation::Local;
use crate::error::Error;
use crate::options::Options;
use crate::warning::{Cause, Warning};
use glam::{Mat4, Vec4};
use omi_audio::Pose;
use omi_audio::dialects::Translator;
use omi_audio::khr::ProblemKind;
use omi_audio::model::Zone;
use serde::Deserialize;
use serde_json::Value;
use std::ops::Range;
use std::sync::Arc;

/// The extension that puts a zone or a listener on a node.
pub const ENVIRONMENT: &str = "KHR_audio_environment";

/// One reference to an emitter.
pub struct Place {
    pub emitter: usize,
    /// Its index and pose. `None` on the scene itself.
    pub node: Option<(usize, Pose)>,
    pub node_name: Option<Arc<str>>,
}

/// One node of the scene.
pub struct Step {
    pub node: usize,
    /// An index into the steps.
    pub parent: Option<usize>,
    pub local: Local,
    pub world: Mat4,
    pub places: Range<usize>,
    /// Only if geometry is read. The error is a reason to show.
    pub mesh: Option<Result<usize, &'static str>>,
    /// What its mesh is among the walls, once they are laid out.
    pub part: Option<usize>,
    /// Its index among the zones, once they are placed.
    pub zone: Option<usize>,
    /// Whether an emitter, the camera, a zone, a listener or such a mesh is on it or below it.
    pub carries: bool,
}

impl Step {
    /// A rotation must be of length 1, and a matrix must end in the row 0, 0, 0, 1. Exporters round both.
    fn bad_transform(&self) -> Option<Warning> {
        let (member, cause) = match self.local {
            Local::Parts([_, rotation, _]) if (rotation.length() - 1.0).abs() > 0.01 => {
                ("rotation", Cause::Field(ProblemKind::NotUnit { length: rotation.length() }))
            }
            Local::Matrix(matrix) if !matrix.row(3).abs_diff_eq(Vec4::W, 0.001) => {
                ("matrix", Cause::Projective)
            }
            _ => return None,
        };
        Some(Warning::new(format!("/nodes/{}/{member}", self.node), cause))
    }
}

#[derive(Default)]
pub struct Scene {
    pub places: Vec<Place>,
    /// Depth first. Those that carry nothing are dropped as the walk leaves them.
    pub steps: Vec<Step>,
    /// The first, and its node.
    pub camera: Option<(usize, Pose)>,
    /// How many steps have a mesh.
    mesh_count: u64,
    /// The nodes whose mesh came after the limit was reached. They get no step for it.
    pub past_limit: Vec<usize>,
    /// Of the whole file.
    pub node_count: usize,
}

/// The `gltf` crate's own type refuses a scene without nodes, which is how one with only music is written.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SceneFields {
    nodes: Vec<Index>,
}

pub fn read(
    root: &Root<'_>,
    index: usize,
    options: &Options,
    translator: &mut Translator,
    warnings: &mut Vec<Warning>,
) -> Result<Scene, Error> {
    let mut scene = Scene::empty(root);
    let mut warn = |location: String, reason| warnings.push(Warning::new(location, Cause::Malformed(reason)));
    let SceneFields { nodes: tops } = root.scenes.get(index).unwrap_or_else(|reason| {
        warn(format!("/scenes/{index}"), reason);
        SceneFields::default()
    });
    let on_scene = translator.scene(index, &root.scenes.extensions(index));
    scene.places.extend(on_scene.into_iter().map(|emitter| Place { emitter, node: None, node_name: None }));

    let mut visited = vec![false; root.nodes.len()];
    // A stack of our own, so that depth costs no more than breadth.
    let mut stack = Vec::new();
    if !stack_up(&mut stack, &tops, None) {
        warn(format!("/scenes/{index}/nodes"), NO_INDEX.into());
    }
    while let Some((index, parent)) = stack.pop() {
        scene.leave_all_below(parent);
        let mut warn_of = |key: &str, reason| warn(format!("/nodes/{index}/{key}"), reason);
        let node = if visited.get_mut(index).is_some_and(|visited| std::mem::replace(visited, true)) {
            Err("it is reached again, by a cycle or a second parent".into())
        } else {
            root.nodes.get_what_fits(index, &mut warn_of)
        };
        let children = node.and_then(|node: Node| {
            let extensions = node.extensions().unwrap_or_else(|error| {
                warn_of("extensions", error.to_string());
                Value::Null
            });
            scene.visit(index, &node, &extensions, parent, options, translator)?;
            Ok(node.children)
        });
        match children {
            Ok(children) if stack_up(&mut stack, &children, Some(scene.steps.len() - 1)) => {}
            Ok(_) => warn(format!("/nodes/{index}/children"), NO_INDEX.into()),
            Err(reason) => warn(format!("/nodes/{index}"), reason),
        }
        // Each place counts for one source at least, so the rest need not be read.
        options.limits.check_placed_sources(scene.places.len() as u64)?;
    }
    scene.leave_all_below(None);
    warnings.extend(scene.steps.iter().filter_map(Step::bad_transform));
    scene.camera.into_iter().for_each(|(node, _)| translator.set_camera(node));
    Ok(scene)
}

const NO_INDEX: &str = "one of them is not the index of a node";

/// Adds `nodes` with their parent's step, the first on top. Returns whether each was an index.
fn stack_up(stack: &mut Vec<(usize, Option<usize>)>, nodes: &[Index], parent: Option<usize>) -> bool {
    stack.extend(nodes.iter().rev().filter_map(|node| Some((node.0?, parent))));
    nodes.iter().all(|node| node.0.is_some())
}

impl Scene {
    pub fn empty(root: &Root<'_>) -> Self {
        Self { node_count: root.nodes.len(), ..Self::default() }
    }

    /// Gives each zone the pose of its node, and makes the listener's node the camera.
    pub fn place(&mut self, zones: &mut [Zone], zone_nodes: &[usize], listener_node: Option<usize>) {
        // Both are in the order of the walk.
        let mut zones = zones.iter_mut().zip(zone_nodes).enumerate().peekable();
        for step in &mut self.steps {
            let pose = Pose::from_matrix(step.world);
            if let Some((index, (zone, _))) = zones.next_if(|(_, (_, node))| **node == step.node) {
                (zone.pose, step.zone) = (pose, Some(index));
            }
            if listener_node == Some(step.node) && pose.forward() != [0.0; 3] {
                self.camera = Some((step.node, pose));
            }
        }
    }

    /// Adds a step. The error is a reason to show.
    fn visit(
        &mut self,
        index: usize,
        node: &Node,
        extensions: &Value,
        parent: Option<usize>,
        options: &Options,
        translator: &mut Translator,
    ) -> Result<(), String> {
        let local = node.local();
        let world = parent.map_or(Mat4::IDENTITY, |parent| self.steps[parent].world) * local.matrix();
        if !world.is_finite() {
            return Err("its transform is too large to work with".into());
        }
        let pose = Pose::from_matrix(world);
        let is_camera = node.camera.is_some() && self.camera.is_none() && pose.forward() != [0.0; 3];
        if is_camera {
            self.camera = Some((index, pose));
        }
        let first = self.places.len();
        if !extensions.is_null() {
            let node_name = node.name.as_deref().map(Arc::from);
            let place = |emitter| Place { emitter, node: Some((index, pose)), node_name: node_name.clone() };
            self.places.extend(translator.node(index, extensions).into_iter().map(place));
        }
        let (places, is_marked) = (first..self.places.len(), extensions.get(ENVIRONMENT).is_some());
        let mut mesh = node.mesh(extensions).filter(|_| options.reads_geometry);
        let past_limit = mesh.take_if(|_| self.mesh_count == options.limits.placed_shapes);
        self.past_limit.extend(past_limit.map(|_| index));
        self.mesh_count += u64::from(mesh.is_some());
        let mut carrier =
            (is_camera || is_marked || mesh.is_some() || !places.is_empty()).then_some(self.steps.len());
        self.steps.push(Step {
            node: index,
            parent,
            local,
            world,
            places,
            mesh,
            part: None,
            zone: None,
            carries: false,
        });
        while let Some(step) = carrier.map(|step| &mut self.steps[step]).filter(|step| !step.carries) {
            (step.carries, carrier) = (true, step.parent);
        }
        Ok(())
    }

    fn leave_all_below(&mut self, step: Option<usize>) {
        while self.steps.len() > step.map_or(0, |step| step + 1)
            && self.steps.pop_if(|last| !last.carries).is_some()
        {}
    }
}
