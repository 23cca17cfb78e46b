//! All the parts of a world, where they now stand.
//!
//! A part stays in the tree that was built at loading until it first moves. It then joins a second tree, so that
//! moving never spoils the first, and costs nothing for each part that is still.

use super::carrier::Carrier;
use super::part::Part;
use super::tree::{Cast, Tree};
use glam::{Mat4, Vec3A};
use obvhs::aabb::Aabb;
use scene_bridge::PlacedEmitter;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Layout {
    /// Each with its index among the movers, if it is one.
    parts: Vec<(Part, Option<u32>)>,
    /// By placed emitter.
    carriers: Vec<Carrier>,
    still: Arc<Tree>,
    moving: Tree,
    movers: Vec<Mover>,
    /// How many movers have left their homes. Refitting keeps a tree right, but not quick.
    strays: usize,
}

#[derive(Clone)]
struct Mover {
    part: usize,
    /// Its surroundings when the tree was built, until it leaves them.
    home: Option<Aabb>,
}

impl Layout {
    pub fn new(parts: Vec<Part>, carriers: Vec<Carrier>) -> Self {
        let still = Arc::new(Tree::new(parts.iter().map(Part::bounds), 1));
        Self {
            parts: parts.into_iter().map(|part| (part, None)).collect(),
            carriers,
            still,
            ..Self::default()
        }
    }

    /// It counts once the layout has [settled](Self::settle).
    pub fn add(&mut self, part: Part) {
        self.parts.push((part, Some(self.movers.len() as u32)));
        self.movers.push(Mover { part: self.parts.len() - 1, home: None });
    }

    /// It counts once the layout has [settled](Self::settle).
    pub fn place(&mut self, index: usize, matrix: Mat4, is_shown: bool) {
        let Some((part, mover)) = self.parts.get_mut(index) else { return };
        part.is_shown = is_shown;
        if !part.move_to(matrix) {
            return;
        }
        let at = *mover.get_or_insert_with(|| {
            self.movers.push(Mover { part: index, home: None });
            self.movers.len() as u32 - 1
        }) as usize;
        if at < self.moving.order().len() {
            let bounds = part.bounds();
            self.moving.refit(at, bounds);
            let left = self.movers[at].home.take_if(|home| !home.contains_point(bounds.center()));
            self.strays += usize::from(left.is_some());
        }
    }

    /// Ends a round of changes.
    pub fn settle(&mut self, emitters: &[PlacedEmitter]) {
        for (carrier, emitter) in self.carriers.iter_mut().zip(emitters) {
            carrier.position = emitter.pose().position().into();
        }
        if self.movers.len() > self.moving.order().len() || self.strays > self.movers.len() / 4 {
            let rehome = |mover: &mut Mover| {
                let bounds = self.parts[mover.part].0.bounds();
                let reach = 2.0 * bounds.diagonal().max_element() + 1.0;
                mover.home = Some(Aabb::new(bounds.min - reach, bounds.max + reach));
                bounds
            };
            (self.moving, self.strays) = (Tree::new(self.movers.iter_mut().map(rehome), 1), 0);
        }
    }

    /// Metres from `from` to the first surface before `to`, leaving out what carries the emitter `carrier`.
    pub fn first_surface(&self, from: Vec3A, to: Vec3A, carrier: Option<u32>) -> Option<f32> {
        let (direction, length) = (to - from, from.distance(to));
        if !length.is_finite() || length == 0.0 {
            return None;
        }
        let carrier = carrier.and_then(|emitter| self.carriers.get(emitter as usize));
        let cast = Cast::new();
        let try_part = |index: usize, has_moved: bool| {
            let (part, mover) = &self.parts[index];
            if mover.is_some() == has_moved && !carrier.is_some_and(|carrier| carrier.includes(index, part)) {
                part.cast(from, direction, &cast);
            }
        };
        self.still.cast(from, direction, &cast, |slot| try_part(self.still.order()[slot] as usize, false));
        self.moving.cast(from, direction, &cast, |slot| {
            try_part(self.movers[self.moving.order()[slot] as usize].part, true)
        });
        (cast.end.get() < 1.0).then(|| cast.end.get() * length)
    }
}
