//! From a VRML97 scene's shapes to walls.

use crate::limits::{Limits, TRIANGLES_KEPT};
use crate::walls::{Carrier, Faults, Layout, Mesh, Part, TOO_FAR};
use crate::warning::Warning;
use glam::Mat4;
use vrml97::{PlacedShape, Scene, Shapes};

/// Each part has the index of its placed shape. `name` is the file's.
pub fn layout(scene: &mut Scene, name: &str, limits: &Limits, warnings: &mut Vec<Warning>) -> Layout {
    let mut faults = Faults::default();
    let shapes = scene.read_shapes(limits.triangles, limits.placed_shapes).unwrap_or_else(|error| {
        faults.add(|| name.escape_debug().to_string(), &error.to_string());
        Shapes::default()
    });
    for (node, reason) in &shapes.faults {
        faults.add(|| scene.location(*node).to_string(), reason);
    }
    let mut left = if shapes.has_too_many_triangles { TRIANGLES_KEPT } else { u64::MAX };
    let mesh = |triangles: Vec<_>| {
        let Some(rest) = left.checked_sub(triangles.len() as u64) else { return Ok(None) };
        left = rest;
        Mesh::new(triangles)
    };
    let meshes = Vec::from_iter(shapes.meshes.into_iter().map(mesh));
    let part = |shape: &PlacedShape| {
        let mesh = &meshes[shape.mesh];
        let surface = mesh.clone().ok().flatten().unwrap_or_else(Mesh::empty);
        let mut part = Part::new(surface, Mat4::from_cols_array_2d(&shape.matrix));
        part.is_shown = shape.is_shown;
        if mesh.is_err() || part.is_too_far() {
            faults.add(|| scene.location(shape.node).to_string(), TOO_FAR);
        }
        part
    };
    let parts = shapes.placed.iter().map(part).collect();
    warnings.extend(faults.into_warnings());
    let carrier = |neighbours| Carrier { neighbours, ..Carrier::default() };
    Layout::new(parts, shapes.beside_sounds.into_iter().map(carrier).collect())
}
