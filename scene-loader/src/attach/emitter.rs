//! Finding the node or scene that gets the emitter, and adding it there.

use super::outcome::{AttachError, AttachNote};
use super::tree::{array, index, items, object, push, remove};
use crate::key::Key;
use omi_audio::dialects::Translator;
use omi_audio::model::{Audio, Document, Emitter, EmitterKind, Source};
use omi_audio::{Format, khr};
use serde_json::{Value, json};
use std::collections::HashSet;

/// How many near names an unknown node gets.
const NEAR: usize = 5;

/// An item of `nodes` or `scenes`.
pub struct Owner(&'static str, usize);

pub fn owner(
    json: &mut Value,
    node: Option<&Key>,
    emitter: &Emitter,
    notes: &mut Vec<AttachNote>,
) -> Result<Owner, AttachError> {
    let scene = index(&json["scene"]).filter(|&scene| scene < items(&json["scenes"]).len()).unwrap_or(0);
    let Some(key) = node else {
        if emitter.kind != EmitterKind::Global {
            return Err(AttachError::NeedsNode);
        }
        if array(json, "scenes")?.is_empty() {
            json["scene"] = push(json, "scenes", json!({}))?.into();
        }
        if has_older_sound(json, &json["scenes"][scene]) {
            let carrier = push(json, "nodes", json!({}))?;
            push(&mut json["scenes"][scene], "nodes", carrier)?;
            return Ok(Owner("nodes", carrier));
        }
        return Ok(Owner("scenes", scene));
    };
    let node = find_node(items(&json["nodes"]), key)?;
    notes.extend((!is_in_scene(json, scene, node)).then_some(AttachNote::OutsideScene));
    if has_older_sound(json, &json["nodes"][node]) {
        let child = push(json, "nodes", json!({}))?;
        push(&mut json["nodes"][node], "children", child)?;
        notes.push(AttachNote::OnAChild);
        return Ok(Owner("nodes", child));
    }
    Ok(Owner("nodes", node))
}

fn find_node(nodes: &[Value], key: &Key) -> Result<usize, AttachError> {
    let names = || nodes.iter().map(|node| node["name"].as_str());
    let wanted = match key {
        Key::Name(name) => name.clone(),
        Key::Index(index) => index.to_string(),
    };
    let namesakes =
        Vec::from_iter(names().enumerate().filter(|(_, name)| *name == Some(&wanted)).map(|(at, _)| at));
    if namesakes.len() > 1 && matches!(key, Key::Name(_)) {
        return Err(AttachError::SharedName(namesakes));
    }
    key.find(names()).ok_or_else(|| {
        // The comparison takes the product of the lengths.
        let short = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
        let wanted = short(&wanted);
        let likeness =
            |name: String| strsim::jaro_winkler(&wanted, &name) + f64::from(name.contains(&wanted));
        let mut near = Vec::from_iter(names().flatten().map(|name| (likeness(short(name)), name)));
        near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        near.dedup();
        AttachError::NoSuchNode {
            key: key.clone(),
            near: near.into_iter().take(NEAR).map(|(_, name)| name.into()).collect(),
        }
    })
}

fn is_in_scene(json: &Value, scene: usize, node: usize) -> bool {
    let (mut stack, mut seen) = (Vec::from_iter(items(&json["scenes"][scene]["nodes"])), HashSet::new());
    while let Some(next) = stack.pop() {
        if let Some(next) = index(next).filter(|&next| seen.insert(next)) {
            stack.extend(items(&json["nodes"][next]["children"]));
        }
    }
    seen.contains(&node)
}

/// Whether what plays there now is in a dialect that the new emitter would supersede.
fn has_older_sound(json: &Value, owner: &Value) -> bool {
    let mut translator = Translator::new(&json["extensions"]);
    let emitters = translator.node(0, &owner["extensions"]);
    emitters.iter().any(|&emitter| emitter >= items(&json["extensions"][khr::NAME]["emitters"]).len())
}

/// Appends to the extension's lists, so that what is in them stays as it was written.
pub fn add(
    json: &mut Value,
    &Owner(list, at): &Owner,
    (audio, format): (Audio, Format),
    source: &Source,
    emitter: &Emitter,
) -> Result<(), AttachError> {
    let block = object(object(json, "extensions")?, khr::NAME)?;
    let [next_audio, next_source, next_emitter] =
        ["audio", "sources", "emitters"].map(|list| items(&block[list]).len());
    let mut source = Source { audio: None, opus: None, vorbis: None, ..source.clone() };
    *match format {
        Format::OggOpus | Format::WebM => &mut source.opus,
        Format::OggVorbis => &mut source.vorbis,
        _ => &mut source.audio,
    } = Some(next_audio);
    let emitter = Emitter { sources: vec![next_source], ..emitter.clone() };
    let new = khr::write(&Document {
        audio: vec![audio],
        sources: vec![source],
        emitters: vec![emitter],
        ..Document::default()
    });
    for list in ["audio", "sources", "emitters"] {
        push(block, list, new[list][0].clone())?;
    }

    let codecs = new["sources"][0]["extensions"].as_object().into_iter().flat_map(|codecs| codecs.keys());
    let used = array(json, "extensionsUsed")?;
    for name in [khr::NAME].into_iter().chain(codecs.map(String::as_str)) {
        if !used.iter().any(|other| other == name) {
            used.push(name.into());
        }
    }

    let block = object(object(&mut json[list][at], "extensions")?, khr::NAME)?;
    // An earlier draft had room for only one.
    if let Some(only) =
        remove(block, "emitter").filter(|only| !only.is_null() && !items(&block["emitters"]).contains(only))
    {
        push(block, "emitters", only)?;
    }
    push(block, "emitters", next_emitter).map(drop)
}
