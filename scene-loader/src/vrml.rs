//! From a VRML97 file to a world.

mod parts;

use crate::clips::{Fallbacks, Means, Work};
use crate::driver::{self, Driver};
use crate::error::Error;
use crate::fetch;
use crate::options::Options;
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::walls::Occluder;
use crate::warning::{Cause, Warning};
use crate::world::World;
use omi_audio::model::{Audio, AudioData, Document};
use scene_bridge::Bridge;
use std::collections::{HashMap, HashSet};
use std::io::SeekFrom;
use std::ops::Range;
use std::sync::Arc;
use vrml97::{Kind, NodeId, Scene};

/// Returns the world, and the work that will bring its clips.
pub fn load<'a>(
    file: &mut dyn Resource,
    name: &str,
    resolver: Arc<dyn Resolver>,
    options: &Options,
) -> Result<(World, Work<'a>), Error> {
    let limits = &options.limits;
    let most = limits.vrml.text_bytes;
    if file.seek(SeekFrom::End(0))? > most {
        return Err(vrml97::Error::TooLarge { what: "bytes of text after inflating", most }.into());
    }
    let bytes = fetch::read_range(file, 0..most)?;
    let mut fetch =
        |reference: &str| fetch::read_whole(&*resolver, reference, most).map_err(|error| error.to_string());
    let mut scene = Scene::load(&bytes, name, &mut fetch, limits.vrml)?;
    drop(bytes);
    limits.check_placed_sources(scene.sounds().len() as u64)?;

    let mut reader = Reader {
        scene: &scene,
        document: Document::default(),
        audio_of: HashMap::new(),
        locations: Vec::new(),
        faults: Vec::new(),
    };
    let mut emitters = HashMap::new();
    let placed: Vec<usize> = scene
        .sounds()
        .map(|place| *emitters.entry(place.node).or_insert_with(|| reader.emitter(place.node)))
        .collect();
    let Reader { document, locations, faults, .. } = reader;
    let mut warnings = warnings(&scene, faults);
    let layout = options.reads_geometry.then(|| parts::layout(&mut scene, name, limits, &mut warnings));
    let occluder = layout.map(Occluder::new).unwrap_or_default();

    let mut bridge = Bridge::new(document, []);
    for (place, emitter) in scene.sounds().zip(placed) {
        let index = bridge.place(emitter, driver::sound_fields(scene.node(place.node)).pose(place.matrix));
        let name = place.named.and_then(|node| scene.node(node).name());
        if let (Some(placed), Some(name)) = (index.and_then(|index| bridge.emitter_mut(index)), name) {
            placed.set_node_name(name.clone());
        }
    }
    let no_views = |_| Err(ResolveError::NotFound);
    let mut means = Means::new(resolver, options);
    means.needs_lengths = true;
    let (work, arrivals) = Work::plan(&mut bridge, means, locations, Fallbacks::AreUsual, no_views);
    let driver = Some(Driver::new(scene, options.epoch));
    Ok((World { warnings, driver, occluder, arrivals: Some(arrivals), ..World::from(bridge) }, work))
}

struct Reader<'a> {
    scene: &'a Scene,
    document: Document,
    /// For each source node, its items among the document's audio.
    audio_of: HashMap<NodeId, Range<usize>>,
    /// Side by side with the document's audio.
    locations: Vec<String>,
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
            source.name = name(clip);
            let mut urls = self.audio(clip);
            (source.audio, source.fallbacks) = (urls.next(), urls.collect());
            emitter.sources.push(self.document.sources.len());
            self.document.sources.push(source);
        }
        self.document.emitters.push(emitter);
        self.document.emitters.len() - 1
    }

    /// Adds an item for each of a source node's URLs, unless they are there.
    fn audio(&mut self, id: NodeId) -> Range<usize> {
        let add = || {
            let (node, first) = (self.scene.node(id), self.document.audio.len());
            let urls = if node.kind() == Kind::AudioClip { self.scene.references(id) } else { Vec::new() };
            if urls.is_empty() {
                self.faults
                    .push((id, if node.kind() == Kind::MovieTexture { Cause::Movie } else { Cause::NoData }));
            }
            for url in urls {
                let name = node.name().map(|name| name.to_string());
                self.document.audio.push(Audio { name, data: Some(AudioData::Uri(url)), ..Audio::default() });
                self.locations.push(self.scene.location(id).to_string());
            }
            first..self.document.audio.len()
        };
        self.audio_of.entry(id).or_insert_with(add).clone()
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
