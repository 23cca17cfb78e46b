//! Reading a mesh's triangles (glTF 2.0, section 3.7.2).

use super::accessors::Accessors;
use super::items::Items;
use crate::limits::TRIANGLES_KEPT;
use crate::walls::{Faults, Mesh, Triangle};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const DRACO: &str = "KHR_draco_mesh_compression";
const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// The `gltf` crate's own type refuses a mesh for faults in what is not needed here.
#[derive(Deserialize)]
struct MeshFields {
    primitives: Vec<Primitive>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Primitive {
    attributes: Attributes,
    indices: Option<usize>,
    mode: Option<u32>,
    extensions: Value,
}

#[derive(Default, Deserialize)]
struct Attributes {
    #[serde(rename = "POSITION")]
    position: Option<usize>,
}

pub struct Meshes<'r, 'v, 'a> {
    items: Items<'r>,
    accessors: Accessors<'r, 'v, 'a>,
    limit: u64,
    triangles_left: u64,
    read: HashMap<usize, Option<Arc<Mesh>>>,
}

impl<'r, 'v, 'a> Meshes<'r, 'v, 'a> {
    /// `placed` are those that will be asked for.
    pub fn new(
        items: Items<'r>,
        accessors: Accessors<'r, 'v, 'a>,
        limit: u64,
        placed: HashSet<usize>,
    ) -> Self {
        let mut meshes = Self { items, accessors, limit, triangles_left: limit, read: HashMap::new() };
        let primitives = placed
            .into_iter()
            .flat_map(|index| meshes.items.get(index).map(|MeshFields { primitives }| primitives))
            .flatten();
        let declared = primitives.flat_map(|primitive| meshes.count(&primitive)).fold(0, u64::saturating_add);
        if declared > limit {
            meshes.triangles_left = limit.min(TRIANGLES_KEPT);
        }
        meshes
    }

    /// `None` if it has no surface that can be read.
    pub fn get(&mut self, index: usize, faults: &mut Faults) -> Option<Arc<Mesh>> {
        if !self.read.contains_key(&index) {
            let mesh = self.read_anew(index, faults).unwrap_or_else(|reason| {
                faults.add(|| format!("/meshes/{index}"), &reason);
                None
            });
            self.read.insert(index, mesh);
        }
        self.read[&index].clone()
    }

    fn read_anew(&mut self, index: usize, faults: &mut Faults) -> Result<Option<Arc<Mesh>>, String> {
        let MeshFields { primitives } = self.items.get(index)?;
        let mut triangles = Vec::new();
        for (at, primitive) in primitives.iter().enumerate() {
            if let Err(reason) = self.add(primitive, &mut triangles) {
                faults.add(|| format!("/meshes/{index}/primitives/{at}"), &reason);
            }
        }
        Ok(Mesh::new(triangles)?)
    }

    /// The triangles that it declares. The error is a reason to show.
    fn count(&self, primitive: &Primitive) -> Result<u64, String> {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        match mode {
            ..TRIANGLES => return Ok(0),
            TRIANGLES..=FAN => {}
            _ => return Err(format!("its mode, {mode}, is unknown")),
        }
        let vertices = self.accessors.get(primitive.attributes.position.ok_or("it has no POSITION")?)?;
        // A file may hold the same mesh unpacked as well.
        if primitive.extensions.get(DRACO).is_some() && vertices.buffer_view.is_none() {
            return Err(format!("it is packed with {DRACO}, which is not decoded"));
        }
        let corners = primitive.indices.map_or(Ok(vertices), |indices| self.accessors.get(indices))?.count.0;
        Ok(if mode == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) })
    }

    /// The error is a reason to show.
    fn add(&mut self, primitive: &Primitive, triangles: &mut Vec<Triangle>) -> Result<(), String> {
        let (count @ 1.., Some(position)) = (self.count(primitive)?, primitive.attributes.position) else {
            return Ok(());
        };
        if count > self.triangles_left {
            return Err(format!("it passes the limit of {} triangles", self.limit));
        }

        let numbers = self.accessors.numbers(position, 3)?;
        let points = numbers.as_chunks::<3>().0;
        let indices = primitive.indices.map(|indices| self.accessors.indices(indices)).transpose()?;
        if indices.iter().flatten().any(|&index| index as usize >= points.len()) {
            return Err("an index is past the end of its positions".into());
        }
        let point = |corner: usize| points[indices.as_ref().map_or(corner, |list| list[corner] as usize)];
        // Winding does not matter, since a surface has two sides.
        let corners_of = |at: usize| match primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => [3 * at, 3 * at + 1, 3 * at + 2],
            STRIP => [at, at + 1, at + 2],
            _ => [0, at + 1, at + 2],
        };
        triangles.extend((0..count as usize).map(|at| corners_of(at).map(point)));
        self.triangles_left -= count;
        Ok(())
    }
}
