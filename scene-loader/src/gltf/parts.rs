//! Placing a scene's meshes, and finding those that carry each emitter.

use super::json::Root;
use super::meshes::Meshes;
use super::nodes::{Scene, Step};
use crate::limits::SHAPES_KEPT;
use crate::walls::{Carrier, Faults, Layout, Part, TOO_FAR};
use crate::warning::Warning;
use serde::Deserialize;
use serde_json::Value;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// A node's mesh, and what would put it elsewhere than at the node.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Holder {
    mesh: Value,
    skin: Value,
    extensions: Value,
}

impl Holder {
    /// The index of a node's mesh, if it has one. The error is a reason to show.
    pub fn mesh_of(root: &Root<'_>, node: usize) -> Option<Result<usize, &'static str>> {
        let Self { mesh, skin, extensions } = root.nodes.get(node).ok()?;
        let index = mesh.as_f64().filter(|index| *index >= 0.0 && index.fract() == 0.0);
        (!mesh.is_null()).then(|| match index {
            _ if !skin.is_null() => Err("its mesh is skinned, and skins are not followed"),
            _ if extensions.get(INSTANCING).is_some() => {
                Err("its mesh is placed by EXT_mesh_gpu_instancing, which is not read")
            }
            Some(index) => Ok(index as usize),
            None => Err("its mesh is not an index"),
        })
    }
}

/// Also tells each step which part it has.
pub fn layout(
    scene: &mut Scene,
    mut meshes: Meshes<'_, '_, '_>,
    most: u64,
    warnings: &mut Vec<Warning>,
) -> Layout {
    let (mut parts, mut faults) = (Vec::new(), Faults::default());
    let placed = scene.steps.iter().filter(|step| matches!(step.mesh, Some(Ok(_)))).count();
    let kept = if placed as u64 > most { most.min(SHAPES_KEPT) } else { most };
    // For each step, the parts on and below it. The walk was depth first, so they lie together.
    let mut below = Vec::with_capacity(scene.steps.len());
    for step in &mut scene.steps {
        let (first, location) = (parts.len(), || format!("/nodes/{}", step.node));
        match step.mesh {
            Some(Ok(_)) if first as u64 >= kept => {
                faults.add(location, &format!("it passes the limit of {most} placed shapes"))
            }
            Some(Ok(mesh)) => {
                parts.extend(meshes.get(mesh, &mut faults).map(|mesh| Part::new(mesh, step.world)))
            }
            Some(Err(reason)) => faults.add(location, reason),
            None => {}
        }
        if parts.get(first).is_some_and(Part::is_too_far) {
            faults.add(location, TOO_FAR);
        }
        step.part = (first < parts.len()).then_some(first);
        below.push(first..parts.len());
    }
    for (index, step) in scene.steps.iter().enumerate().rev() {
        if let Some(parent) = step.parent {
            below[parent].end = below[parent].end.max(below[index].end);
        }
    }

    let mut carriers = vec![Carrier::default(); scene.places.len()];
    for (Step { parent, places, .. }, own) in scene.steps.iter().zip(&below) {
        carriers[places.clone()].fill(Carrier {
            own: own.clone(),
            parent: parent.and_then(|parent| scene.steps[parent].part),
            neighbours: parent.map_or(0..0, |parent| below[parent].clone()),
            ..Carrier::default()
        });
    }
    warnings.extend(faults.into_warnings());
    Layout::new(parts, carriers)
}
