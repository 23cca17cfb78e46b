//! What each animation drives and how long it is, from the JSON alone.

use super::root::Root;
use crate::animation::Part;
use crate::warning::{Cause, Warning};
use gltf::json::animation::Sampler;
use omi_audio::dialects::{Event, Translator};
use omi_audio::model::Property;
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Driven {
    Node(usize, Part),
    Property(Property),
    /// Nothing that sound depends on, as a JSON pointer.
    Other(String),
}

#[derive(Default)]
pub struct Outline {
    pub name: Option<String>,
    /// As the accessors declare it.
    pub seconds: f32,
    /// Each with its index and its sampler's.
    pub channels: Vec<(usize, Driven, usize)>,
    pub samplers: Vec<Sampler>,
    pub events: Vec<Event>,
}

/// The `gltf` crate's own types refuse a channel without a node, which is how a pointer is written.
#[derive(Default, Deserialize)]
#[serde(default)]
struct AnimationFields {
    name: Option<String>,
    channels: Vec<ChannelFields>,
    samplers: Vec<Sampler>,
    extensions: Value,
}

#[derive(Deserialize)]
struct ChannelFields {
    sampler: usize,
    target: TargetFields,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TargetFields {
    node: Option<i64>,
    path: String,
    extensions: Value,
}

#[derive(Deserialize)]
struct Bounds {
    max: [f32; 1],
}

/// An animation that cannot be read is an empty one, so that the others keep their indices.
pub fn read(root: &Root<'_>, translator: &mut Translator, warnings: &mut Vec<Warning>) -> Vec<Outline> {
    let mut ends = HashMap::new();
    let mut end_of = |sampler: &Sampler| {
        let input = sampler.input.value();
        *ends
            .entry(input)
            .or_insert_with(|| root.accessors.get(input).map_or(0.0, |Bounds { max: [end] }| end))
    };
    let outline = |index| {
        let AnimationFields { name, channels, samplers, extensions } =
            root.animations.get(index).unwrap_or_else(|reason| {
                warnings.push(Warning::new(format!("/animations/{index}"), Cause::Malformed(reason)));
                AnimationFields::default()
            });
        let events = translator.events(index, &extensions);
        let channel =
            |(at, ChannelFields { sampler, target })| Some((at, driven(target, translator)?, sampler));
        Outline {
            name,
            seconds: samplers.iter().map(&mut end_of).filter(|end| end.is_finite()).fold(0.0, f32::max),
            channels: channels.into_iter().enumerate().filter_map(channel).collect(),
            samplers,
            events,
        }
    };
    (0..root.animations.len()).map(outline).collect()
}

fn driven(TargetFields { node, path, extensions }: TargetFields, translator: &Translator) -> Option<Driven> {
    let Some(pointer) = extensions["KHR_animation_pointer"]["pointer"].as_str() else {
        let node = usize::try_from(node?).ok()?;
        return Some(part(&path).map_or_else(
            || Driven::Other(format!("/nodes/{node}/{path}")),
            |part| Driven::Node(node, part),
        ));
    };
    let of_node = || {
        let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some(Driven::Node(node.parse().ok()?, part(path)?))
    };
    of_node()
        .or_else(|| translator.property(pointer).map(Driven::Property))
        .or_else(|| Some(Driven::Other(pointer.into())))
}

fn part(path: &str) -> Option<Part> {
    match path {
        "translation" => Some(Part::Translation),
        "rotation" => Some(Part::Rotation),
        "scale" => Some(Part::Scale),
        _ => None,
    }
}
