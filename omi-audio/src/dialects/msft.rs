//! `MSFT_audio_emitter`: emitters that pick one clip at random, and that animations start.

use crate::khr::ProblemKind;
use crate::khr::draft::Draft;
use crate::khr::fields::Fields;
use crate::khr::positional::{self, ALL_ROUND};
use crate::limits::GAINS;
use crate::model::{Axis, BeyondMax, Cone, Distance, DistanceModel, Emitter, Positional, Selection, Source};
use std::f32::consts::PI;

pub const NAME: &str = "MSFT_audio_emitter";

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
        let sources = fields.objects("clips", |mut choice| {
            let audio = choice.index("clip", "clips", clips.len()).map(|index| clips[index]);
            let weight = choice.number("weight", 0.0..=1e30, 1.0);
            draft.add_source(choice.pointer(), Source { audio, weight, looping, ..Source::default() })
        });
        let cone = cone(&mut fields);
        let emitter = Emitter {
            name: fields.text("name"),
            kind: Positional { distance: distance(&mut fields), cone }.into(),
            axis: if cone.is_some() { Axis::PlusZ } else { Axis::MinusZ },
            gain: fields.number("volume", GAINS, 1.0),
            sources,
            selection: Selection::OneByWeight,
            ..Emitter::default()
        };
        draft.add_emitter(fields.pointer(), emitter)
    })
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
    let [inner, outer] = ["innerAngle", "outerAngle"].map(|key| 2.0 * fields.number(key, 0.0..=PI, PI));
    let cone = Cone { inner_angle: inner.min(outer), outer_angle: outer, outer_gain: 0.0 };
    (cone.inner_angle < ALL_ROUND).then_some(cone)
}

pub fn events(fields: &mut Fields<'_>, emitters: &[usize]) -> Vec<Event> {
    let events = fields.objects("events", |mut event| {
        let seconds = event.number("time", 0.0..=f32::MAX, 0.0);
        let offset = event.number("startOffset", 0.0..=f32::MAX, 0.0);
        for (key, expected) in [("action", "an action"), ("emitter", "an index")] {
            if !event.has(key) {
                event.report(key, ProblemKind::Unexpected { expected });
            }
        }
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
