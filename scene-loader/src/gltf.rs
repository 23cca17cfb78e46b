//! From a glTF file to a world.

mod accessors;
mod budget;
mod container;
mod items;
mod keyframes;
mod meshes;
mod node;
mod outline;
mod parts;
mod root;
mod scene;
mod silences;
mod views;

use crate::buffer::{Buffer, SceneFile};
use crate::clips::{Fallbacks, Means, Work};
use crate::error::Error;
use crate::options::Options;
use crate::resolver::Resolver;
use crate::walls::Occluder;
use crate::warning::{Cause, Warning};
use crate::world::World;
use accessors::Accessors;
use budget::Budget;
pub use container::Container;
use meshes::Meshes;
use omi_audio::dialects::{Origins, Translation, Translator};
use omi_audio::model::{Document, EmitterKind};
use root::Root;
use scene::{Place, Scene};
use scene_bridge::Bridge;
use std::sync::Arc;
use views::Views;

/// Returns the world, and the work that will bring its clips.
pub fn load<'a>(
    mut file: SceneFile<'a>,
    resolver: Arc<dyn Resolver>,
    options: &Options,
) -> Result<(World, Work<'a>), Error> {
    let container = Container::read(file.resource(), options.limits.scene_bytes)?;
    let text = container.text();
    let root = Root::parse(&text, options.limits.extension_values)?;
    let (mut warnings, scenes) = (Vec::new(), root.scene_names());
    warnings.extend(
        root.later_version().map(|version| Warning::new("/asset/minVersion", Cause::LaterVersion(version))),
    );

    let mut translator = Translator::new(&root.extensions);
    let chosen = chosen_scene(&root, &scenes, options, &mut warnings)?;
    let mut scene = match chosen {
        Some(index) => scene::read(&root, index, options, &mut translator, &mut warnings)?,
        None => Scene::empty(&root),
    };
    let outlines = outline::read(&root, &mut translator, &mut warnings);
    let Translation { document, origins, problems, mut surroundings, zone_nodes, listener_node, .. } =
        translator.finish();
    warnings.extend(
        problems.into_iter().map(|problem| Warning::new(problem.pointer, Cause::Field(problem.kind))),
    );

    let mut bridge = bridge(document, &origins, &scene.places, options, &mut warnings)?;
    if root.uses(scene::ENVIRONMENT) {
        scene.place(&mut surroundings.zones, &zone_nodes, listener_node);
        *bridge.surroundings_mut() = surroundings;
    }
    silences::explain(&root, &bridge, &origins, &mut warnings);
    let mut views = Views::new(&root, container.binary.clone().map(|chunk| Buffer::within(file, chunk)));
    let mut occluder = Occluder::default();
    if options.reads_geometry {
        let limits = &options.limits;
        let accessors = Accessors::new(&root, &mut views, &*resolver, Budget::of_meshes(limits));
        let placed = scene.steps.iter().filter_map(|step| step.mesh?.ok());
        let meshes = Meshes::new(root.meshes(), accessors, limits.triangles, placed.collect());
        occluder = Occluder::new(parts::layout(&mut scene, meshes, limits.placed_shapes, &mut warnings));
    }
    let accessors = Accessors::new(&root, &mut views, &*resolver, Budget::of_keyframes(&options.limits));
    let animator = keyframes::animator(outlines, &scene, &bridge, accessors, &mut warnings);
    let find_view = |view| views.find(view).map(|(span, _)| span);
    let (work, arrivals) = Work::plan(
        &mut bridge,
        Means::new(resolver, options),
        origins.audio,
        Fallbacks::AreAFault,
        find_view,
    );
    let arrivals = Some(arrivals);
    Ok((World { warnings, animator, scenes, scene: chosen, arrivals, occluder, ..World::from(bridge) }, work))
}

/// All of a file's JSON, to be written again.
pub fn whole_json(container: &Container) -> Result<serde_json::Value, Error> {
    let text = container.text();
    if vrml97::is_vrml(text.as_bytes()) {
        return Err(Error::NotAScene("it is VRML, where only glTF will do".into()));
    }
    Root::parse(&text, u64::MAX)?;
    serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| Error::NotAScene(error.to_string()))
}

/// Without a `scene` the first is played, as viewers do.
fn chosen_scene(
    root: &Root<'_>,
    names: &[Option<String>],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Option<usize>, Error> {
    if let Some(key) = &options.scene {
        let found = key.find(names.iter().map(Option::as_deref));
        return found.map(Some).ok_or_else(|| Error::NoSuchScene { key: key.clone(), count: names.len() });
    }
    let index = root.scene.and_then(|index| index.0).filter(|&index| index < names.len());
    if index.is_none() && root.scene.is_some() {
        warnings.push(Warning::new("/scene", Cause::Malformed("it is not the index of a scene".into())));
    }
    Ok((!names.is_empty()).then_some(index.unwrap_or(0)))
}

fn bridge(
    mut document: Document,
    origins: &Origins,
    places: &[Place],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Bridge, Error> {
    // Places times sources can be far more than the file's size suggests.
    let sources = places.iter().map(|place| document.emitters[place.emitter].sources.len().max(1) as u64);
    options.limits.check_placed_sources(sources.sum())?;
    for emitter in &mut document.emitters {
        if let (EmitterKind::Positional(positional), Some(rule)) = (&mut emitter.kind, options.beyond_max) {
            positional.distance.beyond_max = rule;
        }
    }
    let mut bridge = Bridge::new(document, []);
    bridge.set_seed(options.seed);
    for Place { emitter, node, node_name } in places {
        let index = bridge.place(*emitter, node.unwrap_or_default().1);
        let Some(placed) = index.and_then(|index| bridge.emitter_mut(index)) else { continue };
        if let Some((node, _)) = node {
            placed.set_node(*node);
        }
        if let Some(name) = node_name {
            placed.set_node_name(Arc::clone(name));
        }
        if node.is_none() && placed.kind() != EmitterKind::Global {
            placed.set_kind(EmitterKind::Global);
            warnings.push(Warning::new(&origins.emitters[*emitter], Cause::PositionalOnScene));
        }
    }
    Ok(bridge)
}
