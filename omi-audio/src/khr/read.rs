//! From JSON to the model. The draft has no version field and files mix its revisions, so an earlier
//! spelling is recognised field by field, whatever name the extension goes by.

use super::draft::Draft;
use super::fields::Fields;
use super::positional::{self, Lineage};
use super::problem::{Problem, ProblemKind};
use crate::limits::{GAINS, RATES};
use crate::model::{Axis, Document, Emitter, EmitterKind, Positional, Source};
use serde_json::Value;
use std::collections::{HashMap, HashSet};

pub const OPUS: &str = "OMI_audio_opus";
pub const VORBIS: &str = "OMI_audio_ogg_vorbis";

/// Reads the block at a glTF file's `extensions.KHR_audio_emitter`.
///
/// This cannot fail: a bad value is replaced or left out, and listed. Every index in the result is in range.
pub fn read(block: &Value) -> (Document, Vec<Problem>) {
    let (mut draft, mut problems) = (Draft::default(), Vec::new());
    let mut fields = Fields::new(block.clone(), String::new(), &mut problems);
    read_block(&mut fields, Lineage::Current, &mut draft);
    (Document { unread: fields.unread(), ..draft.document }, problems)
}

/// Reads the `KHR_audio_emitter` block of a node or a scene: the indices of `document`'s emitters that stand
/// there, each once.
pub fn read_references(block: &Value, document: &Document) -> (Vec<usize>, Vec<Problem>) {
    let mut problems = Vec::new();
    let mut fields = Fields::new(block.clone(), String::new(), &mut problems);
    (references(&mut fields, document.emitters.len()), problems)
}

/// The emitters that a node or scene lists, out of `count`.
pub fn references(fields: &mut Fields<'_>, count: usize) -> Vec<usize> {
    let mut emitters = fields.indices(fields.spelling(["emitters", "audioEmitters"]), "emitters", count);
    emitters.extend(fields.index(fields.spelling(["emitter", "audioEmitter"]), "emitters", count));
    let mut seen = HashSet::new();
    emitters.retain(|&emitter| seen.insert(emitter));
    emitters
}

/// From the indices that a block uses to those of the document.
#[derive(Debug, Default)]
pub struct Indices {
    pub sources: Vec<usize>,
    pub emitters: Vec<usize>,
}

pub fn read_block(fields: &mut Fields<'_>, lineage: Lineage, draft: &mut Draft) -> Indices {
    let audio = fields.objects("audio", |file| draft.read_file(file));
    let sources = fields.objects(fields.spelling(["sources", "audioSources", "audioClips"]), |item| {
        let (origin, source) = (item.pointer().to_owned(), source(item, &audio, draft));
        draft.add_source(origin, source)
    });
    let mut variants = Variants::default();
    let emitters = fields.objects(fields.spelling(["emitters", "audioEmitters"]), |mut item| {
        let (origin, flags) = (item.pointer().to_owned(), EmitterFlags::read(&mut item));
        let mut emitter = emitter(item, &sources, lineage);
        for source in &mut emitter.sources {
            *source = variants.of(*source, flags, draft);
        }
        draft.add_emitter(origin, emitter)
    });
    Indices { sources, emitters }
}

/// A source was at first a list of encodings, then a file, and now points at a file.
fn source(mut fields: Fields<'_>, audio: &[usize], draft: &mut Draft) -> Source {
    let default = Source::default();
    if let Some(pitch) = blender_pitch(&fields) {
        fields.adopt("pitchSpeed", pitch);
    }
    fields.rename("autoPlay", "autoplay");
    fields.rename("pitchSpeed", "playbackRate");
    let pointed_at = |fields: &mut Fields<'_>| Some(audio[fields.index("audio", "audio", audio.len())?]);
    let mut encoding = |name| {
        fields.peek("extensions")?.get(name)?.get("audio")?;
        fields.object("extensions", |extensions| extensions.object(name, pointed_at))
    };
    let (opus, vorbis) = (encoding(OPUS), encoding(VORBIS));
    let mut listed = fields.objects("sources", |file| draft.read_file(file)).into_iter();
    let source = Source {
        name: fields.text("name"),
        audio: pointed_at(&mut fields).or_else(|| listed.next()),
        opus,
        vorbis,
        fallbacks: listed.collect(),
        gain: fields.number("gain", GAINS, default.gain),
        playback_rate: fields.number("playbackRate", RATES, default.playback_rate),
        looping: fields.flag("loop").unwrap_or(default.looping),
        autoplay: fields.flag("autoplay").or_else(|| fields.flag("playing")).unwrap_or(default.autoplay),
        priority: fields.number("priority", f32::MIN..=f32::MAX, default.priority),
        repeat_interval: fields.number("repeatInterval", 0.0..=f32::MAX, default.repeat_interval),
        repeat_variance: fields.number("repeatVariance", 0.0..=f32::MAX, default.repeat_variance),
        ..default
    };
    if source.audio.is_none() && (fields.has("uri") || fields.has("bufferView")) {
        Source { audio: Some(draft.read_file(fields)), ..source }
    } else {
        Source { unread: fields.unread(), ..source }
    }
}

/// One Blender exporter, known by its `autoPlay`, keeps the playback rate as the only one of the extras.
fn blender_pitch(source: &Fields<'_>) -> Option<Value> {
    let extras =
        source.peek("extras")?.as_object().filter(|extras| extras.len() == 1 && source.has("autoPlay"))?;
    extras.get("pitch").filter(|pitch| pitch.as_f64() > Some(0.0)).cloned()
}

fn emitter(mut fields: Fields<'_>, sources: &[usize], lineage: Lineage) -> Emitter {
    let kind = kind(&mut fields, lineage);
    let axis = axis(&mut fields, kind, lineage);
    let name = fields.text("name");
    let gain = fields.number(fields.spelling(["gain", "volume"]), GAINS, 1.0);
    let mut played = fields.indices(fields.spelling(["sources", "inputs"]), "sources", sources.len());
    if played.is_empty() {
        played.extend(fields.index(fields.spelling(["source", "clip"]), "sources", sources.len()));
    }
    let sources = played.into_iter().map(|index| sources[index]).collect();
    let gain = if fields.flag("muted") == Some(true) { 0.0 } else { gain };
    Emitter { name, kind, axis, gain, sources, unread: fields.unread(), ..Emitter::default() }
}

/// These were the emitter's before they were the source's.
#[derive(Clone, Copy)]
struct EmitterFlags {
    looping: Option<bool>,
    autoplay: Option<bool>,
}

impl EmitterFlags {
    fn read(emitter: &mut Fields<'_>) -> Self {
        let autoplay = emitter.flag(emitter.spelling(["playing", "autoPlay", "autoplay"]));
        Self { looping: emitter.flag("loop"), autoplay }
    }
}

/// The first emitter to play a source sets its flags. A later one that needs others gets a copy.
#[derive(Default)]
struct Variants {
    /// Each used source's `loop` and `autoplay`, as the file has them.
    originals: HashMap<usize, (bool, bool)>,
    by_flags: HashMap<(usize, bool, bool), usize>,
}

impl Variants {
    fn of(&mut self, index: usize, flags: EmitterFlags, draft: &mut Draft) -> usize {
        let (source, is_first) = (&mut draft.document.sources[index], !self.originals.contains_key(&index));
        let original = *self.originals.entry(index).or_insert((source.looping, source.autoplay));
        let (looping, autoplay) = (flags.looping.unwrap_or(original.0), flags.autoplay.unwrap_or(original.1));
        if is_first {
            (source.looping, source.autoplay) = (looping, autoplay);
            self.by_flags.insert((index, looping, autoplay), index);
        }
        *self.by_flags.entry((index, looping, autoplay)).or_insert_with(|| {
            let copy = Source { looping, autoplay, ..draft.document.sources[index].clone() };
            draft.add_source(draft.origins.sources[index].clone(), copy)
        })
    }
}

fn kind(fields: &mut Fields<'_>, lineage: Lineage) -> EmitterKind {
    match fields.text("type").map(|word| word.to_ascii_lowercase()).as_deref() {
        Some("global") => return EmitterKind::Global,
        Some("positional") => {}
        _ => fields.report("type", ProblemKind::NoEmitterType),
    }
    if lineage == Lineage::Omi && !fields.has("positional") {
        return positional::kind(fields, lineage);
    }
    positional::MEMBERS.iter().for_each(|key| fields.push_down(key, "positional"));
    fields.object("positional", |fields| positional::kind(fields, lineage))
}

fn axis(fields: &mut Fields<'_>, kind: EmitterKind, lineage: Lineage) -> Axis {
    match (lineage, kind) {
        (Lineage::Omi, EmitterKind::Positional(Positional { cone: Some(_), .. })) => Axis::PlusZ,
        (Lineage::KhrAudio, EmitterKind::Positional(Positional { cone: Some(_), .. })) => {
            // The text said +Z, and so did the player of its first revision. Those of its second used −Z.
            let axis = if fields.has("source") { Axis::PlusZ } else { Axis::MinusZ };
            fields.report("positional", ProblemKind::UnsettledAxis(axis));
            axis
        }
        _ => Axis::MinusZ,
    }
}
