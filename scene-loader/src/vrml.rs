//! From a VRML97 file to a world.

mod clips;

use crate::driver::{self, Driver};
use crate::error::Error;
use crate::fetch;
use crate::options::Options;
use crate::resolver::{Resolver, Resource};
use crate::warning::{Cause, Warning};
use crate::world::World;
use clips::ClipReader;
use omi_audio::model::Document;
use scene_bridge::Bridge;
use std::collections::{HashMap, HashSet};
use vrml97::{NodeId, Scene};

pub fn load(
    file: &mut dyn Resource,
    name: &str,
    resolver: &dyn Resolver,
    options: &Options,
) -> Result<World, Error> {
    let limits = &options.limits;
    let bytes = fetch::read_range(file, 0..limits.vrml.text_bytes.saturating_add(1))?;
    let mut fetch = |reference: &str| {
        fetch::read_whole(resolver, reference, limits.vrml.text_bytes).map_err(|error| error.to_string())
    };
    let mut scene = Scene::load(&bytes, name, &mut fetch, limits.vrml)?;
    drop(bytes);
    limits.check_placed_sources(scene.sounds().len() as u64)?;

    let mut reader = Reader {
        scene: &scene,
        document: Document::default(),
        clips: ClipReader::new(resolver, limits),
        faults: Vec::new(),
    };
    let mut emitters = HashMap::new();
    let placed: Vec<usize> = scene
        .sounds()
        .map(|place| *emitters.entry(place.node).or_insert_with(|| reader.emitter(place.node)))
        .collect();
    let Reader { mut document, clips: ClipReader { nodes, audio, clips, .. }, faults, .. } = reader;
    let warnings = warnings(&scene, faults);
    for (node, clip) in nodes.iter().zip(&clips) {
        clip.iter().for_each(|clip| scene.set_duration(*node, clip.seconds()));
    }
    document.audio = audio;

    let mut bridge = Bridge::new(document, clips);
    for (place, emitter) in scene.sounds().zip(placed) {
        let index = bridge.place(emitter, driver::sound_fields(scene.node(place.node)).pose(place.matrix));
        let name = place.named.and_then(|node| scene.node(node).name());
        if let (Some(placed), Some(name)) = (index.and_then(|index| bridge.emitter_mut(index)), name) {
            placed.set_node_name(name.clone());
        }
    }
    Ok(World { bridge, warnings, camera: None, driver: Some(Driver::new(scene, options.epoch)) })
}

struct Reader<'a> {
    scene: &'a Scene,
    document: Document,
    clips: ClipReader<'a>,
    faults: Vec<(NodeId, Cause)>,
}

impl Reader<'_> {
    /// Adds a Sound to the document, with a source of its own, and returns its index there.
    fn emitter(&mut self, id: NodeId) -> usize {
        let name = |id| self.scene.node(id).name().map(|name| name.to_string());
        let sound = driver::sound_fields(self.scene.node(id));
        let (mut emitter, clamped) = sound.emitter();
        self.faults.extend(clamped.into_iter().map(|clamped| (id, Cause::Clamped(clamped))));
        emitter.name = name(id);
        if let Some(clip) = self.scene.source(id) {
            let (mut source, clamped) = sound.source(&driver::clip_fields(self.scene.node(clip)));
            let owner = |field| if field == "pitch" { clip } else { id };
            self.faults
                .extend(clamped.into_iter().map(|clamped| (owner(clamped.field), Cause::Clamped(clamped))));
            (source.name, source.audio) =
                (name(clip), Some(self.clips.audio_of(self.scene, clip, &mut self.faults)));
            emitter.sources.push(self.document.sources.len());
            self.document.sources.push(source);
        }
        self.document.emitters.push(emitter);
        self.document.emitters.len() - 1
    }
}

/// The language's, and then ours. A fault in a PROTO is listed once, however many instances it has.
fn warnings(scene: &Scene, faults: Vec<(NodeId, Cause)>) -> Vec<Warning> {
    let theirs = scene
        .warnings()
        .iter()
        .map(|warning| (warning.location.clone(), Cause::Vrml(warning.problem.clone())));
    let all = theirs.chain(faults.into_iter().map(|(node, cause)| (scene.location(node), cause)));
    let mut seen = HashSet::new();
    all.map(|(location, cause)| Warning::new(location.to_string(), cause))
        .filter(|warning| seen.insert(warning.to_string()))
        .collect()
}
