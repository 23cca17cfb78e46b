//! Lending a world's layout to an engine.

use super::layout::Layout;
use omi_audio::{Engine, EngineId, Ray, Walls};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

#[derive(Default)]
pub struct Occluder {
    /// An engine holds it weakly, so the walls go when the world does.
    layout: Arc<RwLock<Layout>>,
    pub is_on: bool,
    /// The engine that was last given the walls.
    lent_to: Option<EngineId>,
}

impl Occluder {
    /// Switched on.
    pub fn new(layout: Layout) -> Self {
        Self { layout: Arc::new(layout.into()), is_on: true, lent_to: None }
    }

    pub fn layout(&self) -> RwLockWriteGuard<'_, Layout> {
        self.layout.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the engine the walls while occlusion is on, and takes them back once it is off.
    pub fn update(&mut self, engine: &mut Engine) {
        if self.is_on {
            let layout = Arc::downgrade(&self.layout);
            self.lent_to = Some(engine.id());
            engine.set_walls(Some(Walls::new(move |Ray { from, to, carrier, .. }| {
                layout.upgrade()?.read().ok()?.first_surface(from.into(), to.into(), carrier)
            })));
        } else if self.lent_to.take_if(|id| *id == engine.id()).is_some() {
            engine.set_walls(None);
        }
    }
}

/// A copy shares the meshes, and moves its own parts.
impl Clone for Occluder {
    fn clone(&self) -> Self {
        let layout = self.layout.read().unwrap_or_else(PoisonError::into_inner).clone();
        Self { is_on: self.is_on, ..Self::new(layout) }
    }
}

impl std::fmt::Debug for Occluder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Occluder").field("is_on", &self.is_on).finish_non_exhaustive()
    }
}
