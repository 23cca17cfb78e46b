//! Hubs' `audio` component, in which a node holds all there is to its sound.

use crate::khr::draft::Draft;
use crate::khr::fields::Fields;
use crate::khr::positional::{self, ALL_ROUND};
use crate::khr::{Problem, ProblemKind};
use crate::limits::GAINS;
use crate::model::{
    Audio, AudioData, Axis, Cone, Distance, Emitter, EmitterKind, Positional, Source, Unread,
};

pub const NAMES: [&str; 2] = ["MOZ_hubs_components", "HUBS_components"];

/// Components that have or alter sound, and what a warning calls each.
const UNSUPPORTED: [(&str, &str); 3] =
    [("video", "Hubs' video"), ("audio-target", "Hubs' audio-target"), ("audio-zone", "Hubs' audio-zone")];

/// Each setting, and the name of its default in the scene's `audio-settings`.
const SCENE_DEFAULTS: [(&str, &str); 8] = [
    ("gain", "mediaVolume"),
    ("distanceModel", "mediaDistanceModel"),
    ("refDistance", "mediaRefDistance"),
    ("maxDistance", "mediaMaxDistance"),
    ("rolloffFactor", "mediaRolloffFactor"),
    ("coneInnerAngle", "mediaConeInnerAngle"),
    ("coneOuterAngle", "mediaConeOuterAngle"),
    ("coneOuterGain", "mediaConeOuterGain"),
];

/// The scene's defaults may stand on any node, so settings are read last.
#[derive(Debug, Default)]
pub struct Hubs {
    defaults: Unread,
    unsettled: Vec<Unsettled>,
}

#[derive(Debug)]
struct Unsettled {
    emitter: usize,
    pointer: String,
    settings: Unread,
}

impl Hubs {
    /// Returns the node's emitter, if it has one.
    pub fn read_block(&mut self, block: &mut Fields<'_>, draft: &mut Draft) -> Option<usize> {
        for (key, name) in UNSUPPORTED {
            if block.has(key) {
                block.report(key, ProblemKind::Unsupported(name));
            }
        }
        let members = |block: &Fields<'_>, key| block.peek(key).and_then(|value| value.as_object()).cloned();
        if self.defaults.is_empty() {
            self.defaults = members(block, "audio-settings").unwrap_or_default();
        }
        let emitter = block.inside("audio", |audio| {
            let data = audio.text("src").filter(|src| !src.is_empty()).map(AudioData::Uri);
            let source = Source {
                audio: Some(draft.add_audio(audio.pointer(), Audio { data, ..Audio::default() })),
                looping: audio.flag("loop").unwrap_or(false),
                autoplay: audio.flag("autoPlay").unwrap_or(false),
                ..Source::default()
            };
            let sources = vec![draft.add_source(audio.pointer(), source)];
            audio.rename("volume", "gain");
            Some(draft.add_emitter(audio.pointer(), Emitter { sources, ..Emitter::default() }))
        })?;
        // The settings moved from the component to a sibling, which wins where a file has both.
        let mut settings = members(block, "audio").unwrap_or_default();
        settings.extend(
            members(block, "audio-params").into_iter().flatten().filter(|(_, value)| !value.is_null()),
        );
        let pointer = format!("{}/{}", block.pointer(), block.spelling(["audio-params", "audio"]));
        self.unsettled.push(Unsettled { emitter, pointer, settings });
        Some(emitter)
    }

    pub fn finish(self, draft: &mut Draft, problems: &mut Vec<Problem>) {
        for Unsettled { emitter, pointer, settings } in self.unsettled {
            let mut fields = Fields::new(settings.into(), pointer, problems);
            for (key, default) in SCENE_DEFAULTS {
                if let Some(value) =
                    self.defaults.get(default).filter(|value| value.is_number() || is_word(value))
                {
                    fields.adopt(key, value.clone());
                }
            }
            let emitter = &mut draft.document.emitters[emitter];
            (emitter.gain, emitter.kind) = (fields.number("gain", GAINS, 0.5), kind(&mut fields));
            if matches!(emitter.kind, EmitterKind::Positional(Positional { cone: Some(_), .. })) {
                emitter.axis = Axis::PlusZ;
            }
        }
    }
}

/// A default is copied for every emitter, so it must be short.
fn is_word(value: &serde_json::Value) -> bool {
    value.as_str().is_some_and(|word| word.len() < 32)
}

/// The defaults are those of the Hubs client.
fn kind(fields: &mut Fields<'_>) -> EmitterKind {
    let types = [("pannernode", false), ("stereo", true)];
    if fields.word("audioType", "\"pannernode\" or \"stereo\"", &types) == Some(true) {
        return EmitterKind::Global;
    }
    let default = Distance { reference: 5.0, rolloff: 5.0, max: Distance::LINEAR_MAX, ..Distance::default() };
    let cone = Cone {
        inner_angle: fields.number("coneInnerAngle", 0.0..=360.0, 360.0).to_radians(),
        outer_angle: fields.number("coneOuterAngle", 0.0..=360.0, 0.0).to_radians(),
        outer_gain: fields.number("coneOuterGain", 0.0..=1.0, 0.9),
    };
    Positional {
        distance: positional::as_web_audio(positional::distance(fields, default)),
        cone: (cone.inner_angle < ALL_ROUND).then_some(cone),
    }
    .into()
}
