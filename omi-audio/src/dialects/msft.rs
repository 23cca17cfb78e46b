//! `MSFT_audio_emitter`: emitters that pick one clip at random, and that animations start.

use crate::khr::ProblemKind;
use crate::khr::draft::Draft;
use crate::khr::fields::Fields;
use crate::khr::positional::{self, ALL_ROUND};
use crate::model::{Axis, BeyondMax, Cone, Distance, DistanceModel, Emitter, Positional, Selection, Source};
use serde_json::Value;
use std::f32::consts::PI;

pub const NAME: &str = "MSFT_audio_emitter";

const HEAVIEST: f32 = 1e30;

/// Something that an animation does to an emitter, wherever that stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Since the animation's start.
    pub seconds: f32,
    /// An index into the document's emitters.
    pub emitter: usize,
    /// What happens.
    pub action: Action,
}

/// What an [`Event`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Starts the emitter, or lets it go on if it is paused.
    Play {
        /// Seconds into the clip at which to start.
        offset: f32,
    },
    /// Holds it where it is.
    Pause,
    /// Ends it.
    Stop,
}

/// Returns the document's index of each emitter.
pub fn read_block(fields: &mut Fields<'_>, draft: &mut Draft) -> Vec<usize> {
    let clips = fields.objects("clips", |file| draft.read_file(file));
    fields.objects("emitters", |mut fields| {
        let looping = fields.flag("loop").unwrap_or(false);
        let choices = fields.peek("clips").and_then(Value::as_array).into_iter().flatten();
        let heaviest = choices.filter_map(|choice| choice["weight"].as_f64()).fold(1.0, f64::max);
        let sources = fields.objects("clips", |mut choice| {
            let audio = choice.index("clip", "clips", clips.len()).map(|index| clips[index]);
            let weight = weight(&mut choice, heaviest.min(HEAVIEST.into()) as f32);
            draft.add_source(choice.pointer(), Source { audio, weight, looping, ..Source::default() })
        });
        let cone = cone(&mut fields);
        let emitter = Emitter {
            name: fields.text("name"),
            kind: Positional { distance: distance(&mut fields), cone }.into(),
            axis: if cone.is_some() { Axis::PlusZ } else { Axis::MinusZ },
            gain: fields.number("volume", 0.0..=1.0, 1.0),
            sources,
            selection: Selection::OneByWeight,
            ..Emitter::default()
        };
        draft.add_emitter(fields.pointer(), emitter)
    })
}

/// None may pass 1. Where one does, all are scaled alike, which keeps their odds.
fn weight(choice: &mut Fields<'_>, heaviest: f32) -> f32 {
    let found = choice.number("weight", 0.0..=HEAVIEST, 1.0);
    if found > 1.0 {
        choice.report("weight", ProblemKind::OutOfRange { found: found.into(), used: found / heaviest });
    }
    found / heaviest
}

fn distance(fields: &mut Fields<'_>) -> Distance {
    let default = Distance {
        model: DistanceModel::Exponential,
        max: 256.0,
        beyond_max: BeyondMax::Silence,
        ..Distance::default()
    };
    positional::as_web_audio(positional::distance(fields, default))
}

/// The angles are measured from the axis.
fn cone(fields: &mut Fields<'_>) -> Option<Cone> {
    let outer = fields.number("outerAngle", 0.0..=PI, PI);
    let inner = fields.number("innerAngle", 0.0..=outer, outer);
    let cone = Cone { inner_angle: 2.0 * inner, outer_angle: 2.0 * outer, outer_gain: 0.0 };
    (cone.inner_angle < ALL_ROUND).then_some(cone)
}

pub fn events(fields: &mut Fields<'_>, emitters: &[usize]) -> Vec<Event> {
    let events = fields.objects("events", |mut event| {
        for (key, expected) in [("action", "an action"), ("emitter", "an index"), ("time", "a number")] {
            if !event.has(key) {
                event.report(key, ProblemKind::Unexpected { expected });
            }
        }
        let seconds = event.has("time").then(|| event.number("time", 0.0..=f32::MAX, 0.0))?;
        let offset = event.number("startOffset", 0.0..=f32::MAX, 0.0);
        let actions = [("play", Action::Play { offset }), ("pause", Action::Pause), ("stop", Action::Stop)];
        let action = event.word("action", "\"play\", \"pause\" or \"stop\"", &actions)?;
        Some(Event {
            seconds,
            emitter: emitters[event.index("emitter", "emitters", emitters.len())?],
            action,
        })
    });
    let mut events: Vec<Event> = events.into_iter().flatten().collect();
    events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    events
}
