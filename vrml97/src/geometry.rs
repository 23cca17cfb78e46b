//! From a geometry node to triangles.

mod extrusion;
mod faces;
mod primitives;

use crate::graph::{Graph, Node};
use crate::value::{NodeId, Value};
use glam::Vec3;
use primitives::Primitive;
use rustc_hash::FxHashMap;

/// Three corners, in no particular winding.
pub type Triangle = [[f32; 3]; 3];

/// What makes two nodes the same mesh. The instances of a PROTO share their lists, so an address stands for one.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Primitive(Primitive),
    Fields(Vec<usize>),
}

pub struct Reader<'a> {
    graph: &'a Graph,
    limit: u64,
    triangles_left: u64,
    read: FxHashMap<Key, Option<usize>>,
    pub meshes: Vec<Vec<Triangle>>,
    pub faults: Vec<(NodeId, String)>,
    pub has_too_many_triangles: bool,
}

impl<'a> Reader<'a> {
    pub fn new(graph: &'a Graph, limit: u64) -> Self {
        Self {
            graph,
            limit,
            triangles_left: limit,
            read: FxHashMap::default(),
            meshes: Vec::new(),
            faults: Vec::new(),
            has_too_many_triangles: false,
        }
    }

    /// The index of a Shape's mesh and the scale to give it, if it has a surface.
    pub fn mesh_of(&mut self, shape: NodeId) -> Option<(usize, Vec3)> {
        let id = self.graph.concrete(*self.graph[shape].nodes("geometry").first()?);
        let node = &self.graph[id];
        let primitive = Primitive::of(node);
        let key = primitive.map_or_else(|| self.key(node), |(primitive, _)| Key::Primitive(primitive));
        let mesh = self.read.get(&key).copied().unwrap_or_else(|| {
            let mut triangles = Vec::new();
            if let Err(reason) = self.triangulate(node, &mut triangles) {
                self.faults.push((id, reason));
            }
            let mesh = (!triangles.is_empty()).then_some(self.meshes.len());
            self.meshes.extend(mesh.map(|_| triangles));
            self.read.insert(key, mesh);
            mesh
        });
        Some((mesh?, primitive.map_or(Vec3::ONE, |(_, scale)| scale)))
    }

    fn key(&self, node: &Node) -> Key {
        let identity = |value: &Value| match value {
            Value::Bool(flag) => (*flag).into(),
            Value::Int32(number) => *number as usize,
            Value::Float(number) => number.to_bits() as usize,
            Value::Int32s(list) => list.as_ptr().addr(),
            Value::Floats(list) => list.as_ptr().addr(),
            _ => 0,
        };
        let addresses = [node.type_name().as_ptr().addr(), self.points(node).as_ptr().addr()];
        Key::Fields(node.values.iter().map(identity).chain(addresses).collect())
    }

    fn points(&self, node: &Node) -> &'a [[f32; 3]] {
        node.nodes("coord").first().map_or(&[], |&coord| self.graph[self.graph.concrete(coord)].list("point"))
    }

    /// The error is a reason to show. What could be read is kept in spite of it.
    fn triangulate(&mut self, node: &Node, out: &mut Vec<Triangle>) -> Result<(), String> {
        if let Some((primitive, _)) = Primitive::of(node) {
            let triangles = primitive.triangles();
            self.spend(triangles.len() as u64)?;
            *out = triangles;
            return Ok(());
        }
        match node.type_name() {
            "IndexedFaceSet" => {
                let Some(Value::Int32s(indices)) = node.value("coordIndex") else { return Ok(()) };
                // Paid before the list is looked at, so that a long one without faces is not free.
                let least = indices.len() as u64 / 4;
                self.spend(least)?;
                let faces = indices.split(|&index| index < 0);
                let count: u64 = faces.clone().map(|face| face.len().saturating_sub(2) as u64).sum();
                self.spend(count.saturating_sub(least))?;
                Ok(faces::indexed(faces, self.points(node), node.is("convex"), out)?)
            }
            "ElevationGrid" => self.elevation_grid(node, out),
            "Extrusion" => {
                let (rows, columns) = (node.list::<3>("spine").len(), node.list::<2>("crossSection").len());
                self.spend((2 * rows as u64).saturating_mul(columns as u64))?;
                Ok(extrusion::triangulate(node, out)?)
            }
            "IndexedLineSet" | "PointSet" => Ok(()),
            other => Err(format!("the surface of a {other:.200?} node is not read")),
        }
    }

    /// Clause 6.17.
    fn elevation_grid(&mut self, node: &Node, out: &mut Vec<Triangle>) -> Result<(), String> {
        let count =
            |field| if let Some(&Value::Int32(count @ 0..)) = node.value(field) { count as usize } else { 0 };
        let (columns, rows, heights) = (count("xDimension"), count("zDimension"), node.list::<1>("height"));
        if heights.len() < columns.saturating_mul(rows) {
            return Err("it has fewer heights than xDimension times zDimension".into());
        }
        self.spend(2 * (columns.saturating_sub(1) * rows.saturating_sub(1)) as u64)?;
        let ([across], [along]) = (node.floats("xSpacing"), node.floats("zSpacing"));
        let point = |row: usize, column: usize| {
            Vec3::new(column as f32 * across, heights[row * columns + column][0], row as f32 * along)
        };
        faces::grid(rows, columns, point, out);
        Ok(())
    }

    fn spend(&mut self, triangles: u64) -> Result<(), String> {
        self.has_too_many_triangles |= triangles > self.triangles_left;
        let too_many = || format!("it passes the limit of {} triangles", self.limit);
        self.triangles_left = self.triangles_left.checked_sub(triangles).ok_or_else(too_many)?;
        Ok(())
    }
}
