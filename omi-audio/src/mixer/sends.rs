//! The nodes that a voice plays into.

use super::ramp::Ramp;
use crate::link::{MOST_OUTPUTS, Outputs};
use arrayvec::ArrayVec;

#[derive(Clone)]
pub struct Sends(pub ArrayVec<(u16, Ramp<1>), MOST_OUTPUTS>);

impl Sends {
    pub fn steady(outputs: impl IntoIterator<Item = (u16, f32)>) -> Self {
        Self(outputs.into_iter().map(|(node, level)| (node, Ramp::steady([level]))).collect())
    }

    pub fn targets(&self) -> impl Iterator<Item = (u16, f32)> {
        self.0.iter().map(|(node, level)| (*node, level.target[0])).filter(|(_, level)| *level > 0.0)
    }

    /// Those that are not among `outputs` fade out, or go at once if their room is needed.
    pub fn head_for(&mut self, outputs: &Outputs, frames: u32) {
        let wanted =
            |node: u16| outputs.iter().find(|(wanted, _)| *wanted == node).map_or(0.0, |(_, level)| *level);
        for &(node, _) in outputs {
            if !self.0.iter().any(|(known, _)| *known == node) {
                let spare =
                    self.0.iter().position(|&(known, _)| wanted(known) == 0.0).filter(|_| self.0.is_full());
                spare.map(|spare| self.0.remove(spare));
                self.0.push((node, Ramp::steady([0.0])));
            }
        }
        for (node, level) in self.0.iter_mut().filter(|(node, level)| level.target != [wanted(*node)]) {
            level.head_for([wanted(*node)], frames);
        }
    }

    /// The first, if it is at its full level. Voices that share one are mixed together.
    #[inline]
    pub fn plain(&self) -> Option<u16> {
        self.0.first().filter(|(_, level)| level.rests_at([1.0])).map(|(node, _)| *node)
    }

    #[inline]
    pub fn advance(&mut self, frames: usize) {
        self.0.iter_mut().for_each(|(_, level)| level.advance(frames));
        if self.0.len() > 1 {
            self.0.retain(|(_, level)| !level.rests_at([0.0]));
        }
    }
}
