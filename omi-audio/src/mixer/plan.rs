//! Steps that wait for their frames.

use crate::link::Step;

pub struct Plan<T> {
    steps: Box<[Step<T>]>,
    taken: usize,
}

/// An empty one holds no memory.
impl<T> Default for Plan<T> {
    fn default() -> Self {
        Self { steps: Box::default(), taken: 0 }
    }
}

impl<T> Plan<T> {
    /// Returns the old steps, unless there were none. A new plan can cross with a step that it repeats, so those that
    /// were taken are passed over.
    pub fn replace(&mut self, mut steps: Box<[Step<T>]>, clock: u64) -> Option<Box<[Step<T>]>> {
        let mut taken = 0;
        for at in 0..steps.partition_point(|step| step.frame <= clock) {
            if self.steps[..self.taken].iter().any(|old| old.id == steps[at].id) {
                steps[taken..=at].rotate_right(1);
                taken += 1;
            }
        }
        Some(std::mem::replace(self, Self { steps, taken }).steps).filter(|old| !old.is_empty())
    }

    pub fn next_frame(&self) -> u64 {
        self.steps.get(self.taken).map_or(u64::MAX, |step| step.frame)
    }

    pub fn take_due(&mut self, clock: u64) -> Option<&T> {
        let step = self.steps.get(self.taken).filter(|step| step.frame <= clock)?;
        self.taken += 1;
        Some(&step.deed)
    }
}
