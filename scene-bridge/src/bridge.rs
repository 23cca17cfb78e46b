//! All of a scene's placed emitters.

use crate::placed::PlacedEmitter;
use crate::report::{self, Report};
use crate::track::Track;
use fastrand::Rng;
use omi_audio::model::Document;
use omi_audio::{Clip, Engine, EngineId, Levels, Owner, Pose};
use std::sync::Arc;

/// A model whose emitters stand in a scene. Dropping it silences them.
#[derive(Debug)]
pub struct Bridge {
    document: Document,
    clips: Vec<Option<Clip>>,
    /// Of the document's emitters, to be shared by all their places.
    names: Vec<Option<Arc<str>>>,
    placed: Vec<PlacedEmitter>,
    /// The placed emitters that the next update must visit, so that the others cost nothing.
    agenda: Vec<usize>,
    is_on_agenda: Vec<bool>,
    /// How many of the placed emitters have their clips converted.
    prepared: usize,
    rng: Rng,
    /// The engine of the last update, and the owner of the sounds on it.
    engine: Option<EngineId>,
    owner: Owner,
}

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

impl Bridge {
    /// `clips` has the decoded form of each item of the document's `audio`, or `None` where there is none.
    /// No emitter sounds until it is [placed](Self::place).
    pub fn new(document: Document, clips: impl IntoIterator<Item = Option<Clip>>) -> Self {
        Self {
            names: document.emitters.iter().map(|emitter| emitter.name.as_deref().map(Arc::from)).collect(),
            document,
            clips: clips.into_iter().collect(),
            placed: Vec::new(),
            agenda: Vec::new(),
            is_on_agenda: Vec::new(),
            prepared: 0,
            rng: Rng::with_seed(0),
            engine: None,
            owner: Owner::new(),
        }
    }

    /// Picks the sequence of waits between repeats. Default 0, so every run is the same.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// Stands the document's `emitter` at a position, pose or world matrix, and returns its index among the
    /// placed emitters; `None` if the document has no such emitter. Autoplay starts on the next update.
    pub fn place(&mut self, emitter: usize, pose: impl Into<Pose>) -> Option<usize> {
        let model = self.document.emitters.get(emitter)?;
        let track =
            |&index: &usize| Some(Track::new(index, self.document.sources.get(index)?, self.clip_of(index)));
        let tracks = model.sources.iter().filter_map(track).collect();
        let mut placed = PlacedEmitter::new(emitter, model, self.names[emitter].clone(), tracks);
        placed.set_pose(pose);
        self.placed.push(placed);
        self.is_on_agenda.push(false);
        self.visit(self.placed.len() - 1);
        Some(self.placed.len() - 1)
    }

    /// The model.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The clip of one item of the document's `audio`.
    pub fn clip(&self, audio: usize) -> Option<&Clip> {
        self.clips.get(audio)?.as_ref()
    }

    /// The clip that one of the document's sources plays.
    pub fn clip_of(&self, source: usize) -> Option<&Clip> {
        self.clip(self.document.sources.get(source)?.audio?)
    }

    /// The placed emitters, in the order of placing.
    pub fn emitters(&self) -> &[PlacedEmitter] {
        &self.placed
    }

    /// A placed emitter by index or name.
    pub fn emitter(&self, key: impl EmitterKey) -> Option<&PlacedEmitter> {
        self.placed.get(key.find(&self.placed)?)
    }

    /// A placed emitter by index or name, to start, stop, move or adjust.
    pub fn emitter_mut(&mut self, key: impl EmitterKey) -> Option<&mut PlacedEmitter> {
        let index = key.find(&self.placed)?;
        self.visit(index);
        self.placed.get_mut(index)
    }

    /// Converts the clips of newly placed emitters for `engine`, which can take a while. An update begins with
    /// this; call it yourself before a group that holds the update, since the clock stands still in one.
    pub fn prepare(&mut self, engine: &mut Engine) {
        if self.engine.replace(engine.id()).is_some_and(|last| last != engine.id()) {
            self.change_engine();
        }
        self.placed[self.prepared..].iter().for_each(|emitter| emitter.prepare(engine));
        self.prepared = self.placed.len();
    }

    /// Makes `camera` (a pose or a world matrix) the listener, and brings the engine up to date with the scene.
    /// Call it on every frame. All that it does takes effect together.
    ///
    /// Given another engine than last time, it leaves that one silent and starts its loops and repeats anew.
    pub fn update(&mut self, engine: &mut Engine, camera: impl Into<Pose>) {
        self.prepare(engine);
        engine.together(|engine| {
            engine.set_listener(camera);
            self.agenda.retain(|&index| {
                let stays =
                    self.placed[index].apply(engine, &self.document.sources, &self.owner, &mut self.rng);
                self.is_on_agenda[index] = stays;
                stays
            });
            engine.update();
        });
    }

    /// How a placed emitter sounds as of the last update, and why, with levels over the next `seconds`.
    pub fn report(&self, key: impl EmitterKey, engine: &mut Engine, seconds: f64) -> Option<Report> {
        Some(Report::new(self.emitter(key)?, &self.document.sources, engine, seconds))
    }

    /// The levels of all its emitters together over the next `seconds`, if nothing moved or started.
    pub fn levels(&self, engine: &mut Engine, seconds: f64) -> Levels {
        report::levels(&self.placed, engine, seconds)
    }

    fn change_engine(&mut self) {
        (self.owner, self.prepared) = (Owner::new(), 0);
        for index in 0..self.placed.len() {
            self.placed[index].tracks.iter_mut().for_each(Track::change_engine);
            self.visit(index);
        }
    }

    fn visit(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_on_agenda[index], true) {
            self.agenda.push(index);
        }
    }
}
