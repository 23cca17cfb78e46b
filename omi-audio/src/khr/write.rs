//! From the model to JSON, in the current draft's spelling.

use super::read::{OPUS, VORBIS};
use crate::model::{
    Audio, AudioData, Cone, Distance, DistanceModel, Document, Ellipsoids, Emitter, EmitterKind, Positional,
    Source, Unread,
};
use serde_json::Value;

/// The block for a glTF file's `extensions.KHR_audio_emitter`. Defaults are left out, and whatever was
/// unread is written back. What the extension cannot say is not written:
/// [`BeyondMax`](crate::model::BeyondMax), an emitter's axis, selection and acoustics, and a source's weight and
/// fallbacks.
pub fn write(document: &Document) -> Value {
    Object(document.unread.clone())
        .list("audio", document.audio.iter().map(audio))
        .list("sources", document.sources.iter().map(source))
        .list("emitters", document.emitters.iter().map(emitter))
        .into()
}

struct Object(Unread);

impl Object {
    fn some(mut self, key: &str, value: Option<impl Into<Value>>) -> Self {
        if let Some(value) = value {
            self.0.insert(key.into(), value.into());
        }
        self
    }

    fn flag(self, key: &str, value: bool, default: bool) -> Self {
        self.some(key, (value != default).then_some(value))
    }

    fn number(self, key: &str, value: f32, default: f32) -> Self {
        // Through its shortest decimal, 0.3 is written as 0.3 and not as 0.30000001192092896.
        self.some(key, value.to_string().parse::<f64>().ok().filter(|_| value != default))
    }

    /// Adds to an extension's object, keeping whatever else is in it.
    fn encoding(mut self, extension: &str, audio: Option<usize>) -> Self {
        if let Some(audio) = audio {
            child(child(&mut self.0, "extensions"), extension).insert("audio".into(), audio.into());
        }
        self
    }

    fn list(self, key: &str, items: impl Iterator<Item: Into<Value>>) -> Self {
        let items: Vec<Value> = items.map(Into::into).collect();
        self.some(key, (!items.is_empty()).then_some(items))
    }
}

fn child<'a>(members: &'a mut Unread, key: &str) -> &'a mut Unread {
    let value = members.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = Unread::new().into();
    }
    value.as_object_mut().expect("it was just made an object")
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        object.0.into()
    }
}

fn audio(audio: &Audio) -> Object {
    let object = Object(audio.unread.clone())
        .some("name", audio.name.as_deref())
        .some("mimeType", audio.mime_type.as_deref());
    match &audio.data {
        Some(AudioData::Uri(uri)) => object.some("uri", Some(uri.as_str())),
        Some(AudioData::BufferView(view)) => object.some("bufferView", Some(*view)),
        None => object,
    }
}

fn source(source: &Source) -> Object {
    let default = Source::default();
    Object(source.unread.clone())
        .some("name", source.name.as_deref())
        .some("audio", source.audio)
        .encoding(OPUS, source.opus)
        .encoding(VORBIS, source.vorbis)
        .number("gain", source.gain, default.gain)
        .number("playbackRate", source.playback_rate, default.playback_rate)
        .flag("loop", source.looping, default.looping)
        .flag("autoplay", source.autoplay, default.autoplay)
        .number("priority", source.priority, default.priority)
        .number("repeatInterval", source.repeat_interval, default.repeat_interval)
        .number("repeatVariance", source.repeat_variance, default.repeat_variance)
}

fn emitter(emitter: &Emitter) -> Object {
    let unread = emitter.unread.get("positional").and_then(Value::as_object);
    let unread = Object(unread.cloned().unwrap_or_default());
    let (kind, placed) = match &emitter.kind {
        EmitterKind::Global => ("global", unread),
        EmitterKind::Positional(curves) => ("positional", positional(unread, curves)),
        EmitterKind::Ellipsoid(curves) => ("positional", ellipsoids(unread, curves)),
    };
    Object(emitter.unread.clone())
        .some("name", emitter.name.as_deref())
        .some("type", Some(kind))
        .number("gain", emitter.gain, 1.0)
        .list("sources", emitter.sources.iter().copied())
        .some("positional", Some(placed).filter(|placed| !placed.0.is_empty()))
}

fn positional(object: Object, Positional { distance, cone }: &Positional) -> Object {
    let default = Distance::default();
    let (model, rolloff) = match distance.model {
        DistanceModel::Linear => (Some("linear"), distance.rolloff),
        DistanceModel::Inverse | DistanceModel::Logarithmic | DistanceModel::Custom(_) => {
            (None, distance.rolloff)
        }
        DistanceModel::Exponential => (Some("exponential"), distance.rolloff),
        DistanceModel::InverseSquare => (Some("exponential"), 2.0 * distance.rolloff),
    };
    let mut object = object
        .some("distanceModel", model)
        .number("refDistance", distance.reference, default.reference)
        .number("maxDistance", distance.max, default.max)
        .number("rolloffFactor", rolloff, default.rolloff);
    let Some(cone) = cone else { return object };
    // Angles kept from an omnidirectional emitter must not stand in for this cone's defaults.
    object.0.retain(|key, _| !key.starts_with("cone"));
    let default = Cone::default();
    object
        .some("shapeType", Some("cone"))
        .number("coneInnerAngle", cone.inner_angle, default.inner_angle)
        .number("coneOuterAngle", cone.outer_angle, default.outer_angle)
        .number("coneOuterGain", cone.outer_gain, default.outer_gain)
}

fn ellipsoids(object: Object, ellipsoids: &Ellipsoids) -> Object {
    let default = Ellipsoids::default();
    object
        .some("shapeType", Some("ellipsoid"))
        .number("minFront", ellipsoids.inner.front, default.inner.front)
        .number("minBack", ellipsoids.inner.back, default.inner.back)
        .number("maxFront", ellipsoids.outer.front, default.outer.front)
        .number("maxBack", ellipsoids.outer.back, default.outer.back)
        .flag("spatialize", ellipsoids.spatialize, default.spatialize)
}
