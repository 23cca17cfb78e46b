//! A bounding volume hierarchy, and the cast of a segment through it.

use glam::{Vec3A, vec3a};
use obvhs::aabb::Aabb;
use obvhs::bvh2::{Bvh2, leaf_collapser};
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use obvhs::ray::{Ray, RayHit};
use std::cell::Cell;

/// The triangles and parts that one cast may try. A usual cast tries a few dozen; this bounds one that meets a
/// heap of surfaces in the same place.
const MOST_TRIES: u32 = 4096;

/// The search for the first surface on a segment. Places on it are fractions, which no transform changes.
pub struct Cast {
    /// The nearest surface so far, or 1.
    pub end: Cell<f32>,
    tries_left: Cell<u32>,
}

impl Cast {
    pub fn new() -> Self {
        Self { end: 1.0.into(), tries_left: MOST_TRIES.into() }
    }
}

#[derive(Clone, Default)]
pub struct Tree(Bvh2);

impl Tree {
    /// Of finite boxes, with up to `per_leaf` together.
    pub fn new(boxes: impl Iterator<Item = Aabb>, per_leaf: u32) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        // The builder joins one pair on each pass where costs tie, so equal or evenly spaced boxes would take
        // quadratic time. Uneven margins break the ties.
        let mut uneven = || vec3a(rng.f32(), rng.f32(), rng.f32()) + 1.0;
        let boxes = Vec::from_iter(boxes.map(|bounds| {
            let margin = margin(bounds);
            Aabb::new(bounds.min - margin * uneven(), bounds.max + margin * uneven())
        }));
        let indices = (0..boxes.len() as u32).collect();
        let mut bvh =
            PlocBuilder::new().build(PlocSearchDistance::Low, &boxes, indices, SortPrecision::U64, 2);
        if per_leaf > 1 {
            leaf_collapser::collapse(&mut bvh, per_leaf, 2.0);
            bvh.nodes.shrink_to_fit();
        }
        Self(bvh)
    }

    /// For each slot, the index of the box that is in it.
    pub fn order(&self) -> &[u32] {
        &self.0.primitive_indices
    }

    /// Gives a box, which must be alone in its leaf, new bounds.
    pub fn refit(&mut self, index: usize, bounds: Aabb) {
        self.0.init_primitives_to_nodes_if_uninit();
        let (node, margin) = (self.0.primitives_to_nodes[index] as usize, margin(bounds));
        self.0.nodes[node].set_aabb(Aabb::new(bounds.min - margin, bounds.max + margin));
        self.0.refit_from(node);
    }

    /// Calls `try_slot`, which may shorten the cast, for each box that the segment may meet.
    #[inline]
    pub fn cast(&self, origin: Vec3A, direction: Vec3A, cast: &Cast, mut try_slot: impl FnMut(usize)) {
        // The crate's own stand-in for 1/0 is small enough to lose a ray that runs along the side of a box.
        let inv_direction = direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        let ray = Ray { origin, direction, inv_direction, tmin: 0.0, tmax: cast.end.get() };
        self.0.ray_traverse(ray, &mut RayHit::none(), |_, slot| {
            let Some(left) = cast.tries_left.get().checked_sub(1) else { return f32::NEG_INFINITY };
            cast.tries_left.set(left);
            try_slot(slot);
            cast.end.get()
        });
    }
}

/// Room for rounding, so that a ray along a shared edge enters the boxes on both sides.
fn margin(bounds: Aabb) -> Vec3A {
    bounds.diagonal() * 1e-3 + bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-6 + 1e-9
}
