//! From JSON to the model. The draft has no version field and files mix its revisions, so an earlier
//! spelling is recognised field by field.

use super::fields::Fields;
use super::problem::{Problem, ProblemKind};
use crate::limits::{GAINS, RATES};
use crate::model::{
    Audio, AudioData, Cone, Distance, DistanceModel, Document, Ellipsoid, Ellipsoids, Emitter, EmitterKind,
    Positional, Source,
};
use serde_json::Value;
use std::f32::consts::TAU;
use std::ops::RangeInclusive;

const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;

/// Reads the block at a glTF file's `extensions.KHR_audio_emitter`.
///
/// This cannot fail: a bad value is replaced or left out, and listed. Every index in the result is in range.
pub fn read(block: &Value) -> (Document, Vec<Problem>) {
    let mut problems = Vec::new();
    let mut fields = Fields::new(block.clone(), String::new(), &mut problems);
    let audio = fields.objects("audio", audio);
    let sources = fields.objects("sources", |fields| source(fields, audio.len()));
    let emitters = fields.objects("emitters", |fields| emitter(fields, sources.len()));
    let unread = fields.unread();
    (Document { audio, sources, emitters, unread }, problems)
}

/// Reads the `KHR_audio_emitter` block of a node or a scene: the indices of `document`'s emitters that stand
/// there, each once.
pub fn read_references(block: &Value, document: &Document) -> (Vec<usize>, Vec<Problem>) {
    let mut problems = Vec::new();
    let mut fields = Fields::new(block.clone(), String::new(), &mut problems);
    let mut emitters = fields.indices("emitters", "emitters", document.emitters.len());
    emitters.extend(fields.index("emitter", "emitters", document.emitters.len()));
    let mut seen = std::collections::HashSet::new();
    emitters.retain(|&emitter| seen.insert(emitter));
    (emitters, problems)
}

fn audio(mut fields: Fields<'_>) -> Audio {
    // The draft prefers the buffer view; a URI beside it stays unread.
    let view = fields.any_index("bufferView").map(AudioData::BufferView);
    Audio {
        data: view.or_else(|| fields.text("uri").map(AudioData::Uri)),
        name: fields.text("name"),
        mime_type: fields.text("mimeType"),
        unread: fields.unread(),
    }
}

fn source(mut fields: Fields<'_>, audio_count: usize) -> Source {
    fields.rename("autoPlay", "autoplay");
    fields.rename("pitchSpeed", "playbackRate");
    let default = Source::default();
    Source {
        name: fields.text("name"),
        audio: fields.index("audio", "audio", audio_count),
        gain: fields.number("gain", GAINS, default.gain),
        playback_rate: fields.number("playbackRate", RATES, default.playback_rate),
        looping: fields.flag("loop", default.looping),
        autoplay: fields.flag("autoplay", default.autoplay),
        priority: fields.number("priority", f32::MIN..=f32::MAX, default.priority),
        repeat_interval: fields.number("repeatInterval", NOT_NEGATIVE, default.repeat_interval),
        repeat_variance: fields.number("repeatVariance", NOT_NEGATIVE, default.repeat_variance),
        unread: fields.unread(),
    }
}

fn emitter(mut fields: Fields<'_>, source_count: usize) -> Emitter {
    let kind = match fields.text("type").map(|word| word.to_ascii_lowercase()).as_deref() {
        Some("global") => EmitterKind::Global,
        other => {
            if other != Some("positional") {
                fields.report("type", ProblemKind::NoEmitterType);
            }
            for key in ["distanceModel", "refDistance", "maxDistance", "rolloffFactor"] {
                fields.push_down(key, "positional");
            }
            fields.object("positional", placed_kind)
        }
    };
    Emitter {
        kind,
        name: fields.text("name"),
        gain: fields.number("gain", GAINS, 1.0),
        sources: fields.indices("sources", "sources", source_count),
        unread: fields.unread(),
    }
}

fn placed_kind(fields: &mut Fields<'_>) -> EmitterKind {
    let shape = fields.peek("shapeType").map(|shape| shape.as_str().unwrap_or_default().to_ascii_lowercase());
    let has_angles =
        ["coneInnerAngle", "coneOuterAngle", "coneOuterGain"].map(|key| fields.peek(key).is_some());
    let cone = match shape.as_deref() {
        Some("ellipsoid") => {
            fields.text("shapeType");
            return ellipsoids(fields).into();
        }
        Some("cone") => {
            fields.text("shapeType");
            Some(cone(fields))
        }
        // Before `shapeType` existed, an outer angle under a full turn made a cone.
        None => Some(cone(fields)).filter(|cone| cone.outer_angle < TAU - 0.01),
        // Angles that the shape switches off stay unread, and the shape with them.
        Some("omnidirectional") if has_angles.contains(&true) => None,
        Some("omnidirectional") => {
            fields.text("shapeType");
            None
        }
        Some(_) => {
            let expected = "\"omnidirectional\" or \"cone\"";
            fields.report("shapeType", ProblemKind::Unexpected { expected });
            None
        }
    };
    Positional { distance: distance(fields), cone }.into()
}

fn distance(fields: &mut Fields<'_>) -> Distance {
    use DistanceModel::{Exponential, Inverse, Linear};
    let default = Distance::default();
    let models = [("linear", Linear), ("inverse", Inverse), ("exponential", Exponential)];
    let expected = "\"linear\", \"inverse\" or \"exponential\"";
    let model = fields.word("distanceModel", expected, &models).unwrap_or(default.model);
    let rolloffs = if model == Linear { 0.0..=1.0 } else { NOT_NEGATIVE };
    let distance = Distance {
        model,
        reference: fields.number("refDistance", f32::MIN_POSITIVE..=1e30, default.reference),
        max: fields.number("maxDistance", NOT_NEGATIVE, default.max),
        rolloff: fields.number("rolloffFactor", rolloffs, default.rolloff),
        ..default
    };
    if distance.lacks_linear_max() {
        fields.report("maxDistance", ProblemKind::NoLinearMax { used: distance.effective_max() });
    }
    distance
}

fn cone(fields: &mut Fields<'_>) -> Cone {
    let default = Cone::default();
    Cone {
        inner_angle: fields.number("coneInnerAngle", 0.0..=TAU, default.inner_angle),
        outer_angle: fields.number("coneOuterAngle", 0.0..=TAU, default.outer_angle),
        outer_gain: fields.number("coneOuterGain", 0.0..=1.0, default.outer_gain),
    }
}

fn ellipsoids(fields: &mut Fields<'_>) -> Ellipsoids {
    let default = Ellipsoids::default();
    let mut ellipsoid = |front, back, default: Ellipsoid| Ellipsoid {
        front: fields.number(front, NOT_NEGATIVE, default.front),
        back: fields.number(back, NOT_NEGATIVE, default.back),
    };
    Ellipsoids {
        inner: ellipsoid("minFront", "minBack", default.inner),
        outer: ellipsoid("maxFront", "maxBack", default.outer),
        spatialize: fields.flag("spatialize", default.spatialize),
    }
}
