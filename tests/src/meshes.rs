//! Meshes for glTF worlds, and a way to ask what a world's geometry hides.

use crate::worlds::{Animated, Run, loader};
use scene_loader::World;
use serde_json::{Value, json};

/// The corners of a square of two metres about the origin, facing Z, in order round it.
pub const SQUARE: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];

impl Animated {
    /// Adds a mesh of one primitive, as it is.
    pub fn primitive(&mut self, primitive: Value) -> usize {
        self.scene.as_object_mut().unwrap().entry("meshes").or_insert(json!([]));
        self.push("meshes", json!({"primitives": [primitive]}))
    }

    /// Adds a mesh of indexed triangles.
    pub fn mesh(&mut self, points: &[[f32; 3]], indices: &[u32]) -> usize {
        let view = self.view(&Vec::from_iter(indices.iter().flat_map(|index| index.to_le_bytes())));
        let accessor =
            json!({"bufferView": view, "componentType": 5125, "type": "SCALAR", "count": indices.len()});
        let (indices, points) = (self.accessor(accessor), self.floats(points));
        self.primitive(json!({"attributes": {"POSITION": points}, "indices": indices}))
    }

    /// Adds a mesh of the [`SQUARE`].
    pub fn square(&mut self) -> usize {
        self.mesh(&SQUARE, &[0, 1, 2, 0, 2, 3])
    }

    /// Adds a cube of one metre about the origin, with each side cut into `cuts` by `cuts` squares.
    pub fn cube(&mut self, cuts: u32) -> usize {
        let (mut points, mut indices) = (Vec::new(), Vec::new());
        for side in 0..6 {
            for (row, column) in (0..=cuts).flat_map(|row| (0..=cuts).map(move |column| (row, column))) {
                let (at, next) = (points.len() as u32, points.len() as u32 + cuts + 1);
                let mut point = [(side / 3) as f32, row as f32 / cuts as f32, column as f32 / cuts as f32];
                point.rotate_right(side % 3);
                points.push(point.map(|number| number - 0.5));
                if row < cuts && column < cuts {
                    indices.extend([at, at + 1, next + 1, at, next + 1, next]);
                }
            }
        }
        self.mesh(&points, &indices)
    }

    /// Adds a node at the top of the scene.
    pub fn top_node(&mut self, node: Value) -> usize {
        let index = self.push("nodes", node);
        self.scene["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
        index
    }

    /// Opens it with its geometry, and updates it once.
    pub fn with_walls(&self) -> Run {
        Run::begun(loader().occlusion().load_bytes(&self.glb()).unwrap())
    }
}

impl Run {
    /// After its first update.
    pub fn begun(world: World) -> Self {
        let mut run = Self::new(world);
        run.until(0.0);
        run
    }

    /// Whether a surface is on the straight line between two points.
    pub fn blocks(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.engine.walls().is_some_and(|walls| walls.occlusion(from, to, None) > 0.0)
    }

    /// Whether a surface is on the line along Z through a point, within 20 m of the origin.
    pub fn covers(&self, x: f32, y: f32) -> bool {
        self.blocks([x, y, 20.0], [x, y, -20.0])
    }

    /// Whether the first emitter is hidden at all from a point.
    pub fn hides_emitter(&self, from: [f32; 3]) -> bool {
        let to = self.world.emitters()[0].aim().position();
        self.engine.walls().is_some_and(|walls| walls.occlusion(from, to, Some(0)) > 0.0)
    }
}
