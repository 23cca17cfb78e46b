//! From a glTF file to a world.

mod audio;
mod container;
mod json;
mod nodes;

use crate::error::Error;
use crate::limits::Limits;
use crate::options::Options;
use crate::resolver::{Resolver, Resource};
use crate::warning::{Cause, Warning};
use crate::world::World;
use audio::AudioReader;
use container::Container;
use json::Root;
use nodes::Place;
use omi_audio::khr;
use omi_audio::model::{Document, EmitterKind};
use scene_bridge::Bridge;

/// Extensions with sound that is not played. Naming them explains a silence.
const UNSUPPORTED: [&str; 6] = [
    "KHR_audio",
    "OMI_audio_emitter",
    "MSFT_audio_emitter",
    "MPEG_audio_spatial",
    "KHR_audio_graph",
    "KHR_audio_environment",
];

pub fn load(file: &mut dyn Resource, resolver: &dyn Resolver, options: &Options) -> Result<World, Error> {
    let Container { text, binary } = Container::read(file, options.limits.scene_bytes)?;
    let root = Root::parse(&text)?;
    let mut warnings = Vec::new();
    for name in UNSUPPORTED.into_iter().filter(|name| root.uses(name)) {
        warnings.push(Warning::new(format!("/extensions/{name}"), Cause::UnsupportedExtension(name)));
    }

    let document = read_document(&root, options, &mut warnings);
    let scene = nodes::read_scene(&root, &document, &mut warnings);
    check_places(&scene.places, &document, &options.limits, &mut warnings)?;
    let mut reader = AudioReader::new(&root, file, binary, resolver, &options.limits);
    let clips = reader.clips(&document, scene.places.iter().map(|place| place.emitter), &mut warnings);

    let mut bridge = Bridge::new(document, clips);
    bridge.set_seed(options.seed);
    for Place { emitter, pose, node_name } in scene.places {
        let index = bridge.place(emitter, pose.unwrap_or_default());
        let Some(placed) = index.and_then(|index| bridge.emitter_mut(index)) else { continue };
        if let Some(name) = node_name {
            placed.set_node_name(name);
        }
        if pose.is_none() && placed.kind() != EmitterKind::Global {
            placed.set_kind(EmitterKind::Global);
            warnings.push(Warning::new(
                json::in_block("", &format!("/emitters/{emitter}")),
                Cause::PositionalOnScene,
            ));
        }
    }
    Ok(World { bridge, warnings, camera: scene.camera, driver: None })
}

fn read_document(root: &Root<'_>, options: &Options, warnings: &mut Vec<Warning>) -> Document {
    let (mut document, problems) = khr::read(&root.extensions[khr::NAME]);
    warnings.extend(json::problems_at("", problems));
    for emitter in &mut document.emitters {
        if let (EmitterKind::Positional(positional), Some(rule)) = (&mut emitter.kind, options.beyond_max) {
            positional.distance.beyond_max = rule;
        }
    }
    document
}

fn check_places(
    places: &[Place],
    document: &Document,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    if places.is_empty() && !document.emitters.is_empty() {
        warnings.push(Warning::new(json::in_block("", "/emitters"), Cause::NothingPlaced));
    }
    // Places times sources can be far more than the file's size suggests.
    let sources: u64 = places.iter().map(|place| document.emitters[place.emitter].sources.len() as u64).sum();
    limits.check_placed_sources(sources)
}
