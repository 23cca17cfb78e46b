//! An opened scene.

use crate::driver::Driver;
use crate::warning::Warning;
use omi_audio::{Engine, Pose};
use scene_bridge::{Bridge, EmitterKey, PlacedEmitter};
use vrml97::{EventError, Scene, Starter};

/// The sound of one scene. Dropping it silences it.
#[derive(Debug)]
pub struct World {
    pub(crate) bridge: Bridge,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) camera: Option<Pose>,
    /// Of a VRML97 world.
    pub(crate) driver: Option<Driver>,
}

impl World {
    /// Makes `camera` (a pose or a world matrix) the listener, and brings the engine up to date with the world.
    /// Call it on every frame; the first call starts what plays by itself.
    pub fn update(&mut self, engine: &mut Engine, camera: impl Into<Pose>) {
        let Some(driver) = &mut self.driver else { return self.bridge.update(engine, camera) };
        self.bridge.prepare(engine);
        engine.together(|engine| {
            engine.set_listener(camera);
            driver.update(&mut self.bridge, engine);
            let listener = engine.listener();
            self.bridge.update(engine, listener);
        });
    }

    /// What was wrong with the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The pose of a glTF scene's first camera, or of a VRML97 world's bound Viewpoint as of the last update.
    pub fn camera(&self) -> Option<Pose> {
        self.driver.as_ref().map_or(self.camera, Driver::camera)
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

    /// Also starts the sources that wait for a trigger or a script, on the next update.
    pub fn play_all(&mut self) {
        if let Some(driver) = &mut self.driver {
            return driver.start_all();
        }
        for index in 0..self.emitters().len() {
            if let Some(emitter) = self.emitter_mut(index) {
                emitter.trigger();
            }
        }
    }

    /// On the next update, fires the VRML97 sensors with this name (see [`Scene::trigger`]), or plays the glTF
    /// emitter that has it.
    pub fn trigger(&mut self, name: &str) -> Result<(), EventError> {
        match &mut self.driver {
            Some(driver) => driver.scene.trigger(name),
            None => self
                .emitter_mut(name)
                .map(PlacedEmitter::play)
                .ok_or_else(|| EventError::NoTrigger(name.into())),
        }
    }

    /// Whether [`trigger`](Self::trigger) would find anything by this name.
    pub fn can_trigger(&self, name: &str) -> bool {
        self.vrml().map_or(self.emitter(name).is_some(), |scene| scene.can_trigger(name))
    }

    /// What in the file can start an emitter. With none, only the application can.
    pub fn starters(&self, key: impl EmitterKey) -> Vec<Starter> {
        let Some(index) = key.find(self.emitters()) else { return Vec::new() };
        if let Some(driver) = &self.driver {
            return driver.starters(index);
        }
        let document = self.bridge.document();
        let mut sources = document.emitters[self.emitters()[index].model_index()].sources.iter();
        let autoplays =
            sources.any(|&source| document.sources.get(source).is_some_and(|source| source.autoplay));
        autoplays.then_some(Starter::Itself).into_iter().collect()
    }

    /// A VRML97 world's scene, to read its fields.
    pub fn vrml(&self) -> Option<&Scene> {
        self.driver.as_ref().map(|driver| &driver.scene)
    }

    /// A VRML97 world's scene, to send it events and take its own. [`update`](Self::update) is what ticks it.
    pub fn vrml_mut(&mut self) -> Option<&mut Scene> {
        self.driver.as_mut().map(|driver| &mut driver.scene)
    }

    /// The model, its clips, and reports on its emitters.
    pub fn bridge(&self) -> &Bridge {
        &self.bridge
    }
}

/// A world that was built in code.
impl From<Bridge> for World {
    fn from(bridge: Bridge) -> Self {
        Self { bridge, warnings: Vec::new(), camera: None, driver: None }
    }
}
