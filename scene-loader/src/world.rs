//! An opened scene.

mod surroundings;

use crate::animation::{Animation, Animator, ChoiceError};
use crate::clips::Arrivals;
use crate::driver::Driver;
use crate::key::Key;
use crate::walls::Occluder;
use crate::warning::Warning;
use omi_audio::model::{Document, Emitter, EmitterKind, PropertyError, Setting, Source};
use omi_audio::{Clip, Engine, Pose};
use scene_bridge::{Bridge, EmitterKey, PlacedEmitter};
use vrml97::{EventError, Scene, Starter};

/// The sound of one scene. Dropping it silences it.
///
/// A clone shares the clips, waiting for any that are on their way. It starts the loops anew on its first update.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) bridge: Bridge,
    pub(crate) warnings: Vec<Warning>,
    /// While clips are on their way.
    pub(crate) arrivals: Option<Arrivals>,
    pub(crate) animator: Animator,
    pub(crate) scenes: Vec<Option<String>>,
    pub(crate) scene: Option<usize>,
    /// Of a VRML97 world.
    pub(crate) driver: Option<Driver>,
    pub(crate) occluder: Occluder,
}

impl World {
    /// Adds an emitter that loops `clip` from the start, at a position, pose or world matrix.
    #[must_use]
    pub fn with_loop(
        self,
        name: &str,
        clip: Clip,
        kind: impl Into<EmitterKind>,
        pose: impl Into<Pose>,
    ) -> Self {
        self.with(
            name,
            Source { looping: true, autoplay: true, ..Source::default() },
            clip,
            kind.into(),
            pose.into(),
        )
    }

    /// Adds an emitter that plays `clip` once each time that it is [started](Self::start).
    #[must_use]
    pub fn with_one_shot(
        self,
        name: &str,
        clip: Clip,
        kind: impl Into<EmitterKind>,
        pose: impl Into<Pose>,
    ) -> Self {
        self.with(name, Source::default(), clip, kind.into(), pose.into())
    }

    fn with(mut self, name: &str, source: Source, clip: Clip, kind: EmitterKind, pose: Pose) -> Self {
        self.bridge.add(Emitter { name: Some(name.into()), kind, ..Emitter::default() }, source, clip, pose);
        self
    }

    /// Makes `camera` (a pose or a world matrix) the listener, and brings the engine up to date with the world.
    /// Call it on every frame; the first call starts what plays by itself. With an offline engine, that call
    /// waits for the clips.
    pub fn update(&mut self, engine: &mut Engine, camera: impl Into<Pose>) {
        self.update_from_camera(engine, |_| camera.into());
    }

    /// As [`update`](Self::update), with a listener that follows the file's own [camera](Self::camera) without
    /// lagging an animation by a frame. `listener` is given the camera, or else the default pose.
    pub fn update_from_camera(&mut self, engine: &mut Engine, listener: impl FnOnce(Pose) -> Pose) {
        self.take_clips(engine.is_offline());
        self.bridge.prepare(engine);
        engine.together(|engine| {
            self.animator.update(&mut self.bridge, engine);
            let listener = listener(self.camera().unwrap_or_default());
            if let (Some(driver), None) = (&mut self.driver, &self.arrivals) {
                engine.set_listener(listener);
                driver.update(&mut self.bridge, engine);
            }
            if self.occluder.is_on {
                self.move_walls();
            }
            self.occluder.update(engine);
            self.bridge.update(engine, listener);
        });
    }

    /// What was wrong with the file. While it [is loading](Self::is_loading), updates add to the end.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Whether clips were still on their way at the last update.
    /// See [`Loader::in_background`](crate::Loader::in_background).
    pub fn is_loading(&self) -> bool {
        self.arrivals.is_some()
    }

    /// Returns once every clip has loaded or failed.
    pub fn wait_for_clips(&mut self) {
        self.take_clips(true);
    }

    fn take_clips(&mut self, wait: bool) {
        let last =
            self.arrivals.take_if(|arrivals| arrivals.deliver(wait, &mut self.bridge, &mut self.warnings));
        if let (Some(_), Some(driver)) = (last, &mut self.driver) {
            driver.measure_clips(&self.bridge);
        }
    }

    /// The pose of a glTF scene's listener or else first camera, or of a VRML97 world's bound Viewpoint, as of the last update.
    pub fn camera(&self) -> Option<Pose> {
        self.driver.as_ref().map_or(self.animator.camera(), Driver::camera)
    }

    /// The name of each of a glTF file's scenes. [`Loader::scene`](crate::Loader::scene) picks one.
    pub fn scenes(&self) -> &[Option<String>] {
        &self.scenes
    }

    /// Which of the [`scenes`](Self::scenes) this is.
    pub fn scene(&self) -> Option<usize> {
        self.scene
    }

    /// A glTF file's animations. At first, each loops unless it drives something that an earlier one does.
    pub fn animations(&self) -> &[Animation] {
        self.animator.animations()
    }

    /// An animation by its index or name, to play, pause, seek or stop it.
    pub fn animation_mut(&mut self, key: impl Into<Key>) -> Option<&mut Animation> {
        self.animator.find(&key.into()).map(|index| &mut self.animator.animations_mut()[index])
    }

    /// Plays these animations from their starts, and stops all others. On an error nothing changes.
    pub fn choose_animations(&mut self, keys: impl IntoIterator<Item: Into<Key>>) -> Result<(), ChoiceError> {
        self.animator.choose(keys.into_iter().map(Into::into))
    }

    /// Stops every animation.
    pub fn stop_animations(&mut self) {
        self.animator.animations_mut().iter_mut().for_each(Animation::stop);
    }

    /// Sets a number or a flag by its JSON pointer, such as `/extensions/KHR_audio_emitter/emitters/0/gain`,
    /// from the next update. The indices are the [model's](Bridge::document), whatever the file's dialect.
    pub fn set(&mut self, pointer: &str, value: impl Into<Setting>) -> Result<(), PropertyError> {
        self.animator.release(&mut self.bridge);
        self.bridge.set(pointer.parse()?, value)
    }

    /// The value at a JSON pointer, as the file, an animation or [`set`](Self::set) left it.
    pub fn get(&self, pointer: &str) -> Result<Setting, PropertyError> {
        self.bridge.get(pointer.parse()?)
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
        self.animator.release(&mut self.bridge);
        self.bridge.emitter_mut(key)
    }

    /// Also starts the sources that wait for a trigger or a script, on the next update.
    pub fn play_all(&mut self) {
        let first = self.driver.as_mut().map_or(0, Driver::start_all);
        for index in first..self.emitters().len() {
            if let Some(emitter) = self.emitter_mut(index) {
                emitter.trigger();
            }
        }
    }

    /// On the next update, fires the VRML97 sensors with this name (see [`Scene::trigger`]), or else
    /// [starts](Self::start) the emitter that has it.
    pub fn trigger(&mut self, name: &str) -> Result<(), EventError> {
        match &mut self.driver {
            Some(driver) if driver.scene.can_trigger(name) => driver.scene.trigger(name),
            _ => EmitterKey::find(&name, self.emitters())
                .map(|index| self.start(index))
                .ok_or_else(|| EventError::NoTrigger(name.into())),
        }
    }

    /// On the next update, starts an emitter as a visitor's click would. In VRML97 that fires a sensor which starts
    /// it, if there is one.
    pub fn start(&mut self, key: impl EmitterKey) {
        let Some(index) = key.find(self.emitters()) else { return };
        if !self.driver.as_mut().is_some_and(|driver| driver.start(index)) {
            self.emitter_mut(index).into_iter().for_each(PlacedEmitter::play);
        }
    }

    /// Whether [`trigger`](Self::trigger) would find anything by this name.
    pub fn can_trigger(&self, name: &str) -> bool {
        self.vrml().is_some_and(|scene| scene.can_trigger(name)) || self.emitter(name).is_some()
    }

    /// What in the file can start an emitter. With none, only the application can. A glTF animation that
    /// starts it is a [`Starter::Timer`].
    pub fn starters(&self, key: impl EmitterKey) -> Vec<Starter> {
        let Some(index) = key.find(self.emitters()) else { return Vec::new() };
        if let Some(starters) = self.driver.as_ref().and_then(|driver| driver.starters(index)) {
            return starters;
        }
        let (document, emitter) = (self.bridge.document(), self.emitters()[index].model_index());
        let mut sources = document.emitters[emitter].sources.iter();
        let autoplays =
            sources.any(|&source| document.sources.get(source).is_some_and(|source| source.autoplay));
        let cueing = self.animator.starters(emitter, &document.emitters[emitter].sources).into_iter();
        let timers = cueing
            .map(|at| Starter::Timer(self.animations()[at].name().map_or(at.to_string().into(), Into::into)));
        autoplays.then_some(Starter::Itself).into_iter().chain(timers).collect()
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

/// A world with nothing in it.
impl Default for World {
    fn default() -> Self {
        Bridge::new(Document::default(), []).into()
    }
}

/// A world that was built in code.
impl From<Bridge> for World {
    fn from(bridge: Bridge) -> Self {
        Self {
            bridge,
            warnings: Vec::new(),
            arrivals: None,
            animator: Animator::default(),
            scenes: Vec::new(),
            scene: None,
            driver: None,
            occluder: Occluder::default(),
        }
    }
}
