//! Handing each extension block to the reader of its dialect.

use super::msft::{self, Event};
use super::{environment, hubs, mpeg};
use crate::khr::draft::{Draft, Origins};
use crate::khr::fields::Fields;
use crate::khr::positional::Lineage;
use crate::khr::read::{self, Indices};
use crate::khr::{self, Problem, ProblemKind};
use crate::model::{Document, EmitterKind, Property, Surroundings};
use serde_json::Value;
use std::collections::HashMap;

/// The best first: where a node has sound in several, only one is played.
const FAMILY: [(&str, Lineage); 3] =
    [(khr::NAME, Lineage::Current), ("KHR_audio", Lineage::KhrAudio), ("OMI_audio_emitter", Lineage::Omi)];

/// Builds one [`Document`] from the audio extensions of a glTF file. Nothing here can fail: a bad value is
/// replaced or left out, and listed.
///
/// The items of `KHR_audio_emitter` keep their indices, and those of other dialects follow.
#[derive(Debug, Default)]
pub struct Translator {
    draft: Draft,
    problems: Vec<Problem>,
    family: [Indices; FAMILY.len()],
    msft_emitters: Vec<usize>,
    /// The global copy of each of those that the scene lists.
    msft_globals: HashMap<usize, usize>,
    hubs: hubs::Hubs,
    environment: environment::Reader,
}

/// All that a [`Translator`] was shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Translation {
    /// Every index in it is in range.
    pub document: Document,
    /// Where each of its items came from.
    pub origins: Origins,
    /// From `KHR_audio_environment`. Each zone stands at the origin, until it is given the pose of its node.
    pub surroundings: Surroundings,
    /// Side by side with its zones.
    pub zone_nodes: Vec<usize>,
    /// The node from which the file means to be heard, if it names one.
    pub listener_node: Option<usize>,
    /// What was wrong, or is not played.
    pub problems: Vec<Problem>,
}

impl Translator {
    /// Begins with the `extensions` of the file's root.
    pub fn new(extensions: &Value) -> Self {
        let mut new = Self::default();
        let Self { draft, problems, family, msft_emitters, environment, .. } = &mut new;
        if !extensions.is_object() && !extensions.is_null() {
            let kind = ProblemKind::Unexpected { expected: "an object" };
            problems.push(Problem { pointer: "/extensions".into(), kind });
        }
        for ((name, lineage), indices) in FAMILY.into_iter().zip(family) {
            if let Some(mut block) = block("", extensions, name, problems) {
                *indices = read::read_block(&mut block, lineage, draft);
                draft.document.unread.extend(block.unread());
            }
        }
        for (emitter, origin) in draft.document.emitters.iter_mut().zip(&draft.origins.emitters) {
            if !emitter.unread.is_empty() {
                let unread = emitter.unread.clone().into();
                emitter.acoustics =
                    environment::acoustics(&mut Fields::new(unread, origin.clone(), problems));
            }
        }
        if let Some(mut block) = block("", extensions, environment::NAME, problems) {
            environment.read_root(&mut block);
        }
        if let Some(mut block) = block("", extensions, msft::NAME, problems) {
            *msft_emitters = msft::read_block(&mut block, draft);
        }
        new
    }

    /// The document's emitters that a scene lists in its `extensions`.
    pub fn scene(&mut self, index: usize, extensions: &Value) -> Vec<usize> {
        let owner = format!("/scenes/{index}");
        if let Some(mut block) = block(&owner, extensions, environment::NAME, &mut self.problems) {
            self.environment.read_scene(&mut block);
        }
        let mut emitters = self.emitters(&owner, extensions);
        // In this dialect it is the place that makes an emitter global, and a node may have the same one.
        for emitter in emitters.iter_mut().filter(|emitter| self.msft_emitters.binary_search(emitter).is_ok())
        {
            let mut global = self.draft.document.emitters[*emitter].clone();
            global.kind = EmitterKind::Global;
            let copy = || self.draft.add_emitter(self.draft.origins.emitters[*emitter].clone(), global);
            *emitter = *self.msft_globals.entry(*emitter).or_insert_with(copy);
        }
        emitters
    }

    /// The document's emitters that stand on a node, from its `extensions`.
    pub fn node(&mut self, index: usize, extensions: &Value) -> Vec<usize> {
        let owner = format!("/nodes/{index}");
        if let Some(mut block) = block(&owner, extensions, environment::NAME, &mut self.problems) {
            self.environment.read_node(index, &mut block);
        }
        self.emitters(&owner, extensions)
    }

    /// Says which node has the camera in use, whose listener comes before the others.
    pub fn set_camera(&mut self, node: usize) {
        self.environment.camera = Some(node);
    }

    /// The events in an animation's `extensions`, in order of time. Show it the scene first.
    pub fn events(&mut self, animation: usize, extensions: &Value) -> Vec<Event> {
        let block = block(&format!("/animations/{animation}"), extensions, msft::NAME, &mut self.problems);
        let events = block.map(|mut block| msft::events(&mut block, &self.msft_emitters)).unwrap_or_default();
        let on_scene =
            |event: Event| self.msft_globals.get(&event.emitter).map(|&emitter| Event { emitter, ..event });
        events.into_iter().flat_map(|event| [Some(event), on_scene(event)]).flatten().collect()
    }

    /// What a JSON pointer into the file, such as `KHR_animation_pointer`'s, means in the document.
    pub fn property(&self, pointer: &str) -> Option<Property> {
        FAMILY.iter().zip(&self.family).find_map(|((name, _), indices)| {
            Some(match Property::within_block(pointer.strip_prefix("/extensions/")?.strip_prefix(name)?)? {
                Property::Emitter(index, field) => Property::Emitter(*indices.emitters.get(index)?, field),
                Property::Source(index, field) => Property::Source(*indices.sources.get(index)?, field),
            })
        })
    }

    /// The document, once all the nodes have been shown.
    pub fn finish(self) -> Translation {
        let Self { mut draft, mut problems, hubs, environment, .. } = self;
        let (surroundings, zone_nodes, listener_node) = environment.finish();
        hubs.finish(&mut draft, &mut problems);
        Translation {
            document: draft.document,
            origins: draft.origins,
            surroundings,
            zone_nodes,
            listener_node,
            problems,
        }
    }

    fn emitters(&mut self, owner: &str, extensions: &Value) -> Vec<usize> {
        let Self { draft, problems, family, msft_emitters, hubs, .. } = self;
        let mut found = Vec::new();
        let listed = FAMILY.iter().zip(&*family).map(|((name, _), indices)| (*name, &indices.emitters));
        for (name, emitters) in listed.chain([(msft::NAME, &*msft_emitters)]) {
            if let Some(mut block) = block(owner, extensions, name, problems) {
                found.push((
                    name,
                    read::references(&mut block, emitters.len()).iter().map(|&at| emitters[at]).collect(),
                ));
            }
        }
        for name in hubs::NAMES {
            if let Some(mut block) = block(owner, extensions, name, problems) {
                found.push((name, hubs.read_block(&mut block, draft).into_iter().collect()));
            }
        }
        if let Some(mut block) = block(owner, extensions, mpeg::NAME, problems) {
            found.push((mpeg::NAME, mpeg::read_block(&mut block, draft)));
        }
        let mut report =
            |name, kind| problems.push(Problem { pointer: format!("{owner}/extensions/{name}"), kind });
        let components = extensions["NEEDLE_components"]["builtin_components"].as_array();
        let has_needle = components.is_some_and(|all| all.iter().any(|one| one["name"] == "AudioSource"));

        found.retain(|(_, emitters): &(_, Vec<usize>)| !emitters.is_empty());
        let mut found = found.into_iter();
        let Some((best, emitters)) = found.next() else {
            if has_needle {
                report("NEEDLE_components", ProblemKind::Unsupported("Needle's AudioSource"));
            }
            return Vec::new();
        };
        found.for_each(|(name, _)| report(name, ProblemKind::Superseded(best)));
        emitters
    }
}

fn block<'a>(
    owner: &str,
    extensions: &Value,
    name: &str,
    problems: &'a mut Vec<Problem>,
) -> Option<Fields<'a>> {
    Some(Fields::new(extensions.get(name)?.clone(), format!("{owner}/extensions/{name}"), problems))
}
