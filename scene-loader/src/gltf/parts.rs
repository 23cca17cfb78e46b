//! Placing a scene's meshes, and finding those that carry each emitter.

use super::meshes::Meshes;
use super::scene::{Scene, Step};
use crate::limits::SHAPES_KEPT;
use crate::walls::{Carrier, Faults, Layout, Part, TOO_FAR};
use crate::warning::Warning;

/// Also tells each step which part it has.
pub fn layout(
    scene: &mut Scene,
    mut meshes: Meshes<'_, '_, '_>,
    most: u64,
    warnings: &mut Vec<Warning>,
) -> Layout {
    let (mut parts, mut faults) = (Vec::new(), Faults::default());
    let kept = if scene.past_limit.is_empty() { most } else { SHAPES_KEPT };
    let too_many = format!("it passes the limit of {most} placed shapes");
    // For each step, the parts on and below it. The walk was depth first, so they lie together.
    let mut below = Vec::with_capacity(scene.steps.len());
    for step in &mut scene.steps {
        let (first, location) = (parts.len(), || format!("/nodes/{}", step.node));
        match step.mesh {
            Some(Ok(_)) if first as u64 >= kept => faults.add(location, &too_many),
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
    scene.past_limit.iter().for_each(|node| faults.add(|| format!("/nodes/{node}"), &too_many));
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
