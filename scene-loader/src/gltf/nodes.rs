//! Walking the default scene to find where its emitters and its camera stand.

use super::json::{self, Item, Root};
use crate::warning::{Cause, Warning};
use glam::{Mat4, Quat, Vec3};
use gltf::json::{Index, Node};
use omi_audio::model::Document;
use omi_audio::{Pose, khr};
use serde::Deserialize;
use serde_json::Value;
use std::sync::Arc;

/// One reference to an emitter.
pub struct Place {
    pub emitter: usize,
    /// `None` on the scene itself.
    pub pose: Option<Pose>,
    pub node_name: Option<Arc<str>>,
}

#[derive(Default)]
pub struct Scene {
    pub places: Vec<Place>,
    pub camera: Option<Pose>,
}

/// The `gltf` crate's own type refuses a scene without nodes, which is how one with only music is written.
#[derive(Deserialize)]
struct SceneFields {
    #[serde(default)]
    nodes: Vec<Index<Node>>,
}

pub fn read_scene(root: &Root<'_>, document: &Document, warnings: &mut Vec<Warning>) -> Scene {
    let mut walk = Walk { document, warnings, scene: Scene::default() };
    let tops = walk.top_nodes(root);
    let mut visited = vec![false; root.nodes.len()];
    // A stack of our own, so that depth costs no more than breadth.
    let mut stack: Vec<_> = tops.into_iter().rev().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((index, parent)) = stack.pop() {
        let was_visited = visited.get_mut(index).is_some_and(|visited| std::mem::replace(visited, true));
        let node = if was_visited {
            Err("it is reached again, by a cycle or a second parent".into())
        } else {
            root.nodes.get_what_fits(index, |key, reason| {
                walk.warnings.push(Warning::new(format!("/nodes/{index}/{key}"), Cause::Malformed(reason)))
            })
        };
        match node.and_then(|node| walk.visit(index, node, parent)) {
            Ok((world, children)) => stack.extend(children.iter().rev().map(|child| (child.value(), world))),
            Err(reason) => {
                walk.warnings.push(Warning::new(format!("/nodes/{index}"), Cause::Malformed(reason)))
            }
        }
    }
    walk.scene
}

struct Walk<'a> {
    document: &'a Document,
    warnings: &'a mut Vec<Warning>,
    scene: Scene,
}

impl Walk<'_> {
    /// Without a `scene` the first is played, as viewers do.
    fn top_nodes(&mut self, root: &Root<'_>) -> Vec<usize> {
        if root.scenes.len() == 0 {
            return Vec::new();
        }
        let chosen =
            root.scene.as_f64().map(|index| index as usize).filter(|&index| index < root.scenes.len());
        if chosen.is_none() && !root.scene.is_null() {
            self.warnings
                .push(Warning::new("/scene", Cause::Malformed("it is not the index of a scene".into())));
        }
        let index = chosen.unwrap_or(0);
        match root.scenes.get::<SceneFields>(index) {
            Ok(Item { fields, block }) => {
                self.place(&format!("/scenes/{index}"), &block, None, None);
                fields.nodes.iter().map(Index::value).collect()
            }
            Err(reason) => {
                self.warnings.push(Warning::new(format!("/scenes/{index}"), Cause::Malformed(reason)));
                Vec::new()
            }
        }
    }

    /// Returns the node's world matrix and its children.
    fn visit(
        &mut self,
        index: usize,
        item: Item<Node>,
        parent: Mat4,
    ) -> Result<(Mat4, Vec<Index<Node>>), String> {
        let Item { fields: node, block } = item;
        let world = parent * local_matrix(&node);
        if !world.is_finite() {
            return Err("its transform is too large to work with".into());
        }
        let pose = Pose::from_matrix(world);
        if node.camera.is_some() && pose.forward() != [0.0; 3] {
            self.scene.camera.get_or_insert(pose);
        }
        if !block.is_null() {
            self.place(&format!("/nodes/{index}"), &block, Some(pose), node.name.map(Into::into));
        }
        Ok((world, node.children.unwrap_or_default()))
    }

    fn place(&mut self, owner: &str, block: &Value, pose: Option<Pose>, node_name: Option<Arc<str>>) {
        let (emitters, problems) = khr::read_references(block, self.document);
        self.warnings.extend(json::problems_at(owner, problems));
        self.scene.places.extend(emitters.into_iter().map(|emitter| Place {
            emitter,
            pose,
            node_name: node_name.clone(),
        }));
    }
}

fn local_matrix(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    // Files round their quaternions, and one that is not of unit length would also scale.
    let rotation = node.rotation.and_then(|rotation| glam::Vec4::from(rotation.0).try_normalize());
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
