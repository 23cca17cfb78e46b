//! Reading the curves of an emitter that has a place.

use super::fields::Fields;
use super::problem::ProblemKind;
use crate::model::{
    BeyondMax, Cone, Distance, DistanceModel, Ellipsoid, Ellipsoids, EmitterField, EmitterKind, Positional,
};
use serde_json::Value;
use std::f32::consts::TAU;

/// The members that the first revisions, and some exporters, put on the emitter itself.
pub const MEMBERS: [&str; 8] = [
    "shapeType",
    "coneInnerAngle",
    "coneOuterAngle",
    "coneOuterGain",
    "distanceModel",
    "refDistance",
    "maxDistance",
    "rolloffFactor",
];

/// A full turn, less what an exporter's rounding may take off it.
pub const ALL_ROUND: f32 = TAU - 0.01;

/// An angle above this is not 2π rounded up.
const MOST_RADIANS: f64 = 7.0;

/// The names under which the extension was published. Its defaults changed with the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lineage {
    Omi,
    KhrAudio,
    Current,
}

pub fn kind(fields: &mut Fields<'_>, lineage: Lineage) -> EmitterKind {
    let shape = fields.peek("shapeType").map(|shape| shape.as_str().unwrap_or_default().to_ascii_lowercase());
    let has_angles = ["coneInnerAngle", "coneOuterAngle", "coneOuterGain"].iter().any(|key| fields.has(key));
    let cone = match shape.as_deref() {
        Some("ellipsoid") => {
            fields.text("shapeType");
            return ellipsoids(fields).into();
        }
        Some("cone") => {
            fields.text("shapeType");
            Some(cone(fields, lineage))
        }
        // Before `shapeType` existed, the angles alone made a cone.
        None => Some(cone(fields, lineage)).filter(|cone| {
            cone.outer_angle < ALL_ROUND || (lineage != Lineage::Current && cone.inner_angle < ALL_ROUND)
        }),
        // Angles that the shape switches off stay unread, and the shape with them.
        Some("omnidirectional") if has_angles => None,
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
    let distance = match lineage {
        Lineage::Current => distance(fields, Distance::default()),
        _ => as_web_audio(distance(fields, Distance { max: Distance::LINEAR_MAX, ..Distance::default() })),
    };
    Positional { distance, cone }.into()
}

pub fn distance(fields: &mut Fields<'_>, default: Distance) -> Distance {
    use DistanceModel::{Exponential, Inverse, Linear};
    let models = [("linear", Linear), ("inverse", Inverse), ("exponential", Exponential)];
    let expected = "\"linear\", \"inverse\" or \"exponential\"";
    let model = fields.word("distanceModel", expected, &models).unwrap_or(default.model);
    let rolloffs = if model == Linear { 0.0..=1.0 } else { EmitterField::RolloffFactor.range() };
    let default_rolloff = default.rolloff.min(*rolloffs.end());
    let distance = Distance {
        model,
        reference: fields.number("refDistance", EmitterField::RefDistance.range(), default.reference),
        max: fields.number("maxDistance", EmitterField::MaxDistance.range(), default.max),
        rolloff: fields.number("rolloffFactor", rolloffs, default_rolloff),
        ..default
    };
    if distance.lacks_linear_max() {
        fields.report("maxDistance", ProblemKind::NoLinearMax { used: distance.effective_max() });
    }
    distance
}

/// Only the linear model heeds the maximum.
pub fn as_web_audio(distance: Distance) -> Distance {
    match distance.model {
        DistanceModel::Linear => distance,
        _ => Distance { beyond_max: BeyondMax::KeepFading, ..distance },
    }
}

fn cone(fields: &mut Fields<'_>, lineage: Lineage) -> Cone {
    let angles = ["coneInnerAngle", "coneOuterAngle"];
    let in_degrees = angles.iter().find(|key| fields.peek(key).and_then(Value::as_f64) > Some(MOST_RADIANS));
    // The first draft did ask for degrees.
    if let Some(key) = in_degrees.filter(|_| lineage != Lineage::Omi) {
        fields.report(key, ProblemKind::Degrees);
    }
    let turn = if in_degrees.is_some() { 360.0 } else { TAU };
    let [inner_angle, outer_angle] = angles.map(|key| fields.number(key, 0.0..=turn, turn) * (TAU / turn));
    let outer_gain = fields.number("coneOuterGain", EmitterField::ConeOuterGain.range(), 0.0);
    Cone { inner_angle, outer_angle, outer_gain }
}

fn ellipsoids(fields: &mut Fields<'_>) -> Ellipsoids {
    let default = Ellipsoids::default();
    let mut ellipsoid = |front, back, default: Ellipsoid| Ellipsoid {
        front: fields.number(front, 0.0..=f32::MAX, default.front),
        back: fields.number(back, 0.0..=f32::MAX, default.back),
    };
    Ellipsoids {
        inner: ellipsoid("minFront", "minBack", default.inner),
        outer: ellipsoid("maxFront", "maxBack", default.outer),
        spatialize: fields.flag("spatialize").unwrap_or(default.spatialize),
    }
}
