//! Tying sounds to the life of a value.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Lets an engine tell at a glance that no owner has gone, without asking each sound.
static DROPS: AtomicUsize = AtomicUsize::new(0);

pub fn drops() -> usize {
    DROPS.load(Ordering::Acquire)
}

/// Stops the sounds that it owns when it is dropped, with no further call to the engine. Give it sounds with
/// [`Play::owned_by`](crate::Play::owned_by).
#[derive(Debug, Default)]
pub struct Owner(Tether);

impl Owner {
    /// An owner of no sound yet.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn tether(&self) -> Tether {
        self.0.clone()
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.cut.store(true, Ordering::Relaxed);
        DROPS.fetch_add(1, Ordering::Release);
    }
}

/// How a sound or a voice watches its owner.
#[derive(Clone, Debug, Default)]
pub struct Tether {
    cut: Arc<AtomicBool>,
}

impl Tether {
    #[inline]
    pub fn is_cut(&self) -> bool {
        self.cut.load(Ordering::Relaxed)
    }
}
