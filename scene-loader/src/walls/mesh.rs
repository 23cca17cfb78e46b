//! Triangles in a frame of their own.

use super::tree::{Cast, Tree};
use super::triangle::{self, Segment, Triangle};
use super::{FARTHEST, TOO_FAR};
use glam::{Vec3, Vec3A};
use obvhs::aabb::Aabb;
use std::sync::{Arc, LazyLock};

pub struct Mesh {
    /// By slot of the tree.
    triangles: Vec<Triangle>,
    tree: Tree,
    pub bounds: Aabb,
}

impl Mesh {
    /// `None` if no triangle has any area. The error is a reason to show.
    pub fn new(mut triangles: Vec<Triangle>) -> Result<Option<Arc<Self>>, &'static str> {
        if !triangles.as_flattened().as_flattened().iter().all(|number| number.abs() <= FARTHEST) {
            return Err(TOO_FAR);
        }
        triangles.retain(|triangle| triangle::normal(triangle) != Vec3::ZERO);
        Ok((!triangles.is_empty()).then(|| Self::build(&triangles)))
    }

    pub fn empty() -> Arc<Self> {
        Arc::new(Self { triangles: Vec::new(), tree: Tree::default(), bounds: Aabb::from_point(Vec3A::ZERO) })
    }

    /// One metre each way, about the origin.
    pub fn cube() -> Arc<Self> {
        static CUBE: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
            let face = |index: usize| {
                let [a, b, c, d] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[u, v]| {
                    let mut corner = [(index / 3) as f32 - 0.5, u, v];
                    corner.rotate_right(index % 3);
                    corner
                });
                [[a, b, c], [a, c, d]]
            };
            Mesh::build(&Vec::from_iter((0..6).flat_map(face)))
        });
        Arc::clone(&CUBE)
    }

    fn build(triangles: &[Triangle]) -> Arc<Self> {
        let boxes = triangles.iter().map(|triangle| Aabb::from_points(&triangle.map(Vec3A::from)));
        let bounds = boxes.clone().fold(Aabb::empty(), |all, one| all.union(&one));
        let tree = Tree::new(boxes, 4);
        let triangles = tree.order().iter().map(|&index| triangles[index as usize]).collect();
        Arc::new(Self { triangles, tree, bounds })
    }

    /// Shortens `cast` to the first triangle on the segment.
    pub fn cast(&self, origin: Vec3A, direction: Vec3A, cast: &Cast) {
        let mut segment = None;
        self.tree.cast(origin, direction, cast, |slot| {
            let segment = segment.get_or_insert_with(|| Segment::new(origin, direction));
            if let Some(at) = segment.crossing(&self.triangles[slot])
                && (0.0..cast.end.get()).contains(&at)
            {
                cast.end.set(at);
            }
        });
    }
}
