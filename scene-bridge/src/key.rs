//! Finding a placed emitter.

use crate::placed::PlacedEmitter;

/// What finds a placed emitter: its index in the order of placing, its name, or else its node's name.
pub trait EmitterKey {
    /// The index of the first of `emitters` that this means.
    fn find(&self, emitters: &[PlacedEmitter]) -> Option<usize>;
}

impl EmitterKey for usize {
    fn find(&self, emitters: &[PlacedEmitter]) -> Option<usize> {
        Some(*self).filter(|&index| index < emitters.len())
    }
}

impl EmitterKey for &str {
    fn find(&self, emitters: &[PlacedEmitter]) -> Option<usize> {
        let by_node = || emitters.iter().position(|emitter| emitter.node_name() == Some(self));
        emitters.iter().position(|emitter| emitter.name() == Some(self)).or_else(by_node)
    }
}
