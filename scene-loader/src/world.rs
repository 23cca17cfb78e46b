//! An opened scene.

use crate::warning::Warning;
use omi_audio::{Engine, Pose};
use scene_bridge::{Bridge, EmitterKey, PlacedEmitter};

/// The sound of one scene. Dropping it silences it.
#[derive(Debug)]
pub struct World {
    pub(crate) bridge: Bridge,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) camera: Option<Pose>,
}

impl World {
    /// Makes `camera` (a pose or a world matrix) the listener, and brings the engine up to date with the world.
    /// Call it on every frame; the first call starts the sources that have autoplay.
    pub fn update(&mut self, engine: &mut Engine, camera: impl Into<Pose>) {
        self.bridge.update(engine, camera);
    }

    /// What was wrong with the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The pose of the scene's first camera, if it has one.
    pub fn camera(&self) -> Option<Pose> {
        self.camera
    }

    /// One entry for each place where an emitter stands: the scene's own first, then the nodes' depth first.
    pub fn emitters(&self) -> &[PlacedEmitter] {
        self.bridge.emitters()
    }

    /// An emitter by its index in [`emitters`](Self::emitters), or by its own name or its node's.
    pub fn emitter(&self, key: impl EmitterKey) -> Option<&PlacedEmitter> {
        self.bridge.emitter(key)
    }

    /// As [`emitter`](Self::emitter), to start, stop, move or adjust it.
    pub fn emitter_mut(&mut self, key: impl EmitterKey) -> Option<&mut PlacedEmitter> {
        self.bridge.emitter_mut(key)
    }

    /// Also starts the sources that wait for a trigger.
    pub fn play_all(&mut self) {
        for index in 0..self.emitters().len() {
            if let Some(emitter) = self.emitter_mut(index) {
                emitter.trigger();
            }
        }
    }

    /// The model, its clips, and reports on its emitters.
    pub fn bridge(&self) -> &Bridge {
        &self.bridge
    }
}

/// A world that was built in code.
impl From<Bridge> for World {
    fn from(bridge: Bridge) -> Self {
        Self { bridge, warnings: Vec::new(), camera: None }
    }
}
