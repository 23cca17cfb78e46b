//! Walking one scene to find where its emitters, its camera and its meshes stand.

use super::json::Root;
use super::parts::Holder;
use crate::animation::Local;
use crate::warning::{Cause, Warning};
use glam::{Mat4, Vec3, Vec4};
use gltf::json::{Index, Node};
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
    /// A rotation must be of length 1, which exporters round.
    fn bad_rotation(&self) -> Option<Warning> {
        let Local::Parts([_, rotation, _]) = self.local else { return None };
        let kind = ProblemKind::NotUnit { length: rotation.length() };
        ((rotation.length() - 1.0).abs() > 0.01)
            .then(|| Warning::new(format!("/nodes/{}/rotation", self.node), Cause::Field(kind)))
    }
}

#[derive(Default)]
pub struct Scene {
    pub places: Vec<Place>,
    /// Depth first. Those that carry nothing are dropped as the walk leaves them.
    pub steps: Vec<Step>,
    /// The first, and its node.
    pub camera: Option<(usize, Pose)>,
    /// Of the whole file.
    pub node_count: usize,
}

/// The `gltf` crate's own type refuses a scene without nodes, which is how one with only music is written.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SceneFields {
    nodes: Vec<Index<Node>>,
}

pub fn read_scene(
    root: &Root<'_>,
    index: usize,
    reads_geometry: bool,
    translator: &mut Translator,
    warnings: &mut Vec<Warning>,
) -> Scene {
    let mut scene = Scene { node_count: root.nodes.len(), ..Scene::default() };
    let mut warn = |location: String, reason| warnings.push(Warning::new(location, Cause::Malformed(reason)));
    let SceneFields { nodes: tops } = root.scenes.get(index).unwrap_or_else(|reason| {
        warn(format!("/scenes/{index}"), reason);
        SceneFields::default()
    });
    let on_scene = translator.scene(index, &root.scenes.extensions(index));
    scene.places.extend(on_scene.into_iter().map(|emitter| Place { emitter, node: None, node_name: None }));

    let mut visited = vec![false; root.nodes.len()];
    // A stack of our own, so that depth costs no more than breadth.
    let mut stack: Vec<_> = tops.iter().rev().map(|node| (node.value(), None)).collect();
    while let Some((index, parent)) = stack.pop() {
        scene.leave_all_below(parent);
        let was_visited = visited.get_mut(index).is_some_and(|visited| std::mem::replace(visited, true));
        let node = if was_visited {
            Err("it is reached again, by a cycle or a second parent".into())
        } else {
            root.nodes.get_what_fits(index, |key, reason| warn(format!("/nodes/{index}/{key}"), reason))
        };
        let extensions = if was_visited { Value::Null } else { root.nodes.extensions(index) };
        let is_marked = extensions.get(ENVIRONMENT).is_some();
        let emitters = || translator.node(index, &extensions);
        let mesh = || reads_geometry.then(|| Holder::mesh_of(root, index)).flatten();
        match node.and_then(|node| scene.visit(index, node, parent, mesh(), is_marked, emitters)) {
            Ok(children) => {
                stack.extend(children.iter().rev().map(|child| (child.value(), Some(scene.steps.len() - 1))))
            }
            Err(reason) => warn(format!("/nodes/{index}"), reason),
        }
    }
    scene.leave_all_below(None);
    warnings.extend(scene.steps.iter().filter_map(Step::bad_rotation));
    scene.camera.into_iter().for_each(|(node, _)| translator.set_camera(node));
    scene
}

impl Scene {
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

    /// Adds a step, and returns the node's children.
    fn visit(
        &mut self,
        index: usize,
        node: Node,
        parent: Option<usize>,
        mesh: Option<Result<usize, &'static str>>,
        is_marked: bool,
        emitters: impl FnOnce() -> Vec<usize>,
    ) -> Result<Vec<Index<Node>>, String> {
        let local = local(&node);
        let world = parent.map_or(Mat4::IDENTITY, |parent| self.steps[parent].world) * local.matrix();
        if !world.is_finite() {
            return Err("its transform is too large to work with".into());
        }
        let pose = Pose::from_matrix(world);
        let is_camera = node.camera.is_some() && self.camera.is_none() && pose.forward() != [0.0; 3];
        if is_camera {
            self.camera = Some((index, pose));
        }
        let (first, node_name) = (self.places.len(), node.name.map(Arc::from));
        let place = |emitter| Place { emitter, node: Some((index, pose)), node_name: node_name.clone() };
        self.places.extend(emitters().into_iter().map(place));
        let places = first..self.places.len();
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
        Ok(node.children.unwrap_or_default())
    }

    fn leave_all_below(&mut self, step: Option<usize>) {
        while self.steps.len() > step.map_or(0, |step| step + 1)
            && self.steps.pop_if(|last| !last.carries).is_some()
        {}
    }
}

fn local(node: &Node) -> Local {
    match &node.matrix {
        Some(matrix) => Local::Matrix(Mat4::from_cols_array(matrix)),
        None => Local::Parts([
            node.translation.map_or(Vec3::ZERO, Vec3::from).extend(0.0),
            node.rotation.map_or(Vec4::W, |rotation| rotation.0.into()),
            node.scale.map_or(Vec3::ONE, Vec3::from).extend(0.0),
        ]),
    }
}
