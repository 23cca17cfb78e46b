//! All of a scene's placed emitters.

mod clips;
mod properties;
mod reports;

use crate::agenda::Agenda;
use crate::key::EmitterKey;
use crate::placed::PlacedEmitter;
use crate::shelf::{Shelf, Slot};
use crate::track::Track;
use fastrand::Rng;
use omi_audio::model::{Audio, Document, Emitter, Environment, Source, Surroundings};
use omi_audio::{Clip, Engine, EngineId, Owner, Pose};
use std::sync::Arc;

/// A model whose emitters stand in a scene. Dropping it silences them.
#[derive(Debug)]
pub struct Bridge {
    document: Document,
    shelf: Shelf,
    /// Whether the tracks have yet to hear of a change to it.
    has_shelf_changed: bool,
    /// Of the document's emitters, to be shared by all their places.
    names: Vec<Option<Arc<str>>>,
    placed: Vec<PlacedEmitter>,
    /// For each of the document's emitters, where it is in `placed`.
    places: Vec<Vec<usize>>,
    /// For each of the document's sources, the placed emitters that play it, and as which track.
    uses: Vec<Vec<(usize, usize)>>,
    agenda: Agenda,
    /// `None` leaves the engine's environment to the application.
    surroundings: Option<Surroundings>,
    /// What they gave at the last update.
    environment: Environment,
    /// How many of the placed emitters have their clips converted.
    prepared: usize,
    has_updated: bool,
    rng: Rng,
    /// The engine of the last update, and the owner of the sounds on it.
    engine: Option<EngineId>,
    owner: Owner,
}

/// A copy is on no engine yet, and begins as the original would on [another](Bridge::update).
impl Clone for Bridge {
    fn clone(&self) -> Self {
        let mut copy = Self {
            document: self.document.clone(),
            shelf: self.shelf.clone(),
            names: self.names.clone(),
            placed: self.placed.clone(),
            places: self.places.clone(),
            uses: self.uses.clone(),
            agenda: self.agenda.clone(),
            surroundings: self.surroundings.clone(),
            rng: self.rng.clone(),
            engine: None,
            owner: Owner::new(),
            ..*self
        };
        copy.change_engine();
        copy
    }
}

impl Bridge {
    /// `clips` has the decoded form of each item of the document's `audio`, or `None` where there is none.
    /// No emitter sounds until it is [placed](Self::place).
    pub fn new(document: Document, clips: impl IntoIterator<Item = Option<Clip>>) -> Self {
        Self {
            names: document.emitters.iter().map(|emitter| emitter.name.as_deref().map(Arc::from)).collect(),
            places: vec![Vec::new(); document.emitters.len()],
            uses: vec![Vec::new(); document.sources.len()],
            document,
            shelf: Shelf(clips.into_iter().map(Slot::from).collect()),
            has_shelf_changed: false,
            placed: Vec::new(),
            agenda: Agenda::default(),
            surroundings: None,
            environment: Environment::default(),
            prepared: 0,
            has_updated: false,
            rng: Rng::with_seed(0),
            engine: None,
            owner: Owner::new(),
        }
    }

    /// Picks the sequence of waits between repeats, and of random sources. Default 0, so every run is the same.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// Stands the document's `emitter` at a position, pose or world matrix, and returns its index among the
    /// placed emitters; `None` if the document has no such emitter. Autoplay starts on the next update.
    pub fn place(&mut self, emitter: usize, pose: impl Into<Pose>) -> Option<usize> {
        let model = self.document.emitters.get(emitter)?;
        let track = |&index: &usize| {
            let source = self.document.sources.get(index)?;
            Some(Track::new(index, source, self.shelf.slot_of(source)))
        };
        let (place, tracks) = (self.placed.len(), Vec::from_iter(model.sources.iter().filter_map(track)));
        tracks.iter().enumerate().for_each(|(at, track)| self.uses[track.source].push((place, at)));
        let mut placed = PlacedEmitter::new(emitter, model, self.names[emitter].clone(), tracks);
        placed.set_pose(pose);
        self.placed.push(placed);
        self.places[emitter].push(place);
        self.agenda.grow();
        Some(place)
    }

    /// Adds an emitter with one source and its clip to the model, and [places](Self::place) it.
    pub fn add(&mut self, emitter: Emitter, source: Source, clip: Clip, pose: impl Into<Pose>) -> usize {
        let Document { audio, sources, emitters, .. } = &mut self.document;
        self.names.push(emitter.name.as_deref().map(Arc::from));
        audio.push(Audio { name: emitter.name.clone(), ..Audio::default() });
        sources.push(Source { audio: Some(audio.len() - 1), ..source });
        emitters.push(Emitter { sources: vec![sources.len() - 1], ..emitter });
        self.shelf.0.resize(audio.len() - 1, Slot::Empty);
        self.shelf.0.push(Slot::Filled(clip));
        self.places.push(Vec::new());
        self.uses.push(Vec::new());
        self.place(self.places.len() - 1, pose).expect("the emitter was just added")
    }

    /// The indices of the placed emitters at which one of the document's emitters stands.
    pub fn places(&self, emitter: usize) -> &[usize] {
        self.places.get(emitter).map_or(&[], Vec::as_slice)
    }

    /// The model.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Its zones, if it has been given any surroundings.
    pub fn surroundings(&self) -> Option<&Surroundings> {
        self.surroundings.as_ref()
    }

    /// Its zones, to add to or move. From now on updates [set](Engine::set_environment) the listener's environment.
    pub fn surroundings_mut(&mut self) -> &mut Surroundings {
        self.surroundings.get_or_insert_default()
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
        self.agenda.add(index);
        self.placed.get_mut(index)
    }

    /// Converts the clips of newly placed emitters for `engine`, which can take a while. An update begins with
    /// this; call it yourself before a group that holds the update, since the clock stands still in one.
    pub fn prepare(&mut self, engine: &mut Engine) {
        if self.engine.replace(engine.id()).is_some_and(|last| last != engine.id()) {
            self.change_engine();
        }
        if std::mem::take(&mut self.has_shelf_changed) {
            self.hand_out_clips();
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
            self.follow_zones(engine);
            self.agenda.visit_each(|index| {
                self.placed[index].apply(index, engine, &self.document, &self.owner, &mut self.rng)
            });
            engine.update();
        });
        self.has_updated = true;
    }

    /// An engine has one environment. Among its bridges the latest change wins, and having none displaces no other's.
    fn follow_zones(&mut self, engine: &mut Engine) {
        let Some(surroundings) = &self.surroundings else { return };
        let (wanted, present) = (surroundings.at(engine.listener().position()), engine.environment());
        let (last, none) = (std::mem::replace(&mut self.environment, wanted), Environment::default());
        if present == none || present == last || wanted != last && wanted != none {
            engine.set_environment(wanted, Some(&self.owner));
        }
    }

    fn change_engine(&mut self) {
        (self.owner, self.prepared) = (Owner::new(), 0);
        for index in 0..self.placed.len() {
            self.placed[index].tracks.iter_mut().for_each(Track::change_engine);
            self.agenda.add(index);
        }
    }
}
