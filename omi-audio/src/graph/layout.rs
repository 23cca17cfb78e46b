//! The buses as data, to be saved and loaded.

mod apply;
mod capture;
mod json;

use super::error::GraphError;
use super::handles::Bus;
use crate::printable::printable;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What silence is saved as, since JSON has no infinity.
const SILENT_DB: f32 = -200.0;

/// A designer's buses, to be saved and loaded. It never holds the player's sliders.
///
/// ```
/// use omi_audio::graph::BusLayout;
///
/// let text = r#"{"buses": [{"name": "SFX", "inserts": [{"kind": "low_pass", "cutoff_hz": 500}]}]}"#;
/// omi_audio::Engine::offline().set_bus_layout(&BusLayout::from_json(text)?)?;
/// # Ok::<(), omi_audio::graph::LayoutError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BusLayout {
    /// In any order. Master is there whether or not it is listed.
    pub buses: Vec<BusSpec>,
}

/// One bus of a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BusSpec {
    /// Its name.
    pub name: Bus,
    /// The bus that it plays into. Default Master.
    #[serde(default, skip_serializing_if = "is_default")]
    pub send: Option<Bus>,
    /// Its fader, in decibels, up to 120. Default 0.
    #[serde(default, skip_serializing_if = "is_default", with = "finite_db")]
    pub volume_db: f32,
    /// Default false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mute: bool,
    /// Default false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub solo: bool,
    /// The most of its own sounds that are mixed at once. Default no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub voices: Option<usize>,
    /// Its effects, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inserts: Vec<InsertSpec>,
    /// The other buses that it also plays into. One to its parent, after the fader, sets the level of that route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sends: Vec<SendSpec>,
}

impl BusSpec {
    /// A bus that plays into Master, with nothing on it.
    pub fn named(name: impl Into<Bus>) -> Self {
        let (send, volume_db, mute, solo, voices, inserts, sends) = Default::default();
        Self { name: name.into(), send, volume_db, mute, solo, voices, inserts, sends }
    }
}

/// One effect of a bus.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InsertSpec {
    /// The name of its [`Kind`](super::Kind).
    pub kind: String,
    /// The bus that its sidechain listens to.
    #[serde(skip_serializing_if = "is_default")]
    pub sidechain: Option<Bus>,
    /// Whether it listens before that bus's fader. Default false.
    #[serde(skip_serializing_if = "is_default")]
    pub pre_fader: bool,
    /// Whether it has one channel. Default false.
    #[serde(skip_serializing_if = "is_default")]
    pub mono: bool,
    /// Its parameters by name, which stand beside the other fields. The rest take their defaults.
    #[serde(flatten)]
    pub params: BTreeMap<String, f32>,
}

/// One send of a bus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SendSpec {
    /// The bus that gets it.
    pub to: Bus,
    /// In decibels, up to 120. Default 0.
    #[serde(default, skip_serializing_if = "is_default", with = "finite_db")]
    pub level_db: f32,
    /// Whether it is taken before the fader. Default false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pre_fader: bool,
    /// Whether its polarity is turned over. Default false.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inverted: bool,
}

/// Why a layout was not read, written or taken up. Nothing has changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Something in it is wrong.
    #[error("{}{}{reason}", .field, if .field.is_empty() { "" } else { ": " })]
    Field {
        /// Where, such as `buses[1].inserts[0].cutoff_hz`. Empty for the file as a whole.
        field: String,
        /// What.
        reason: String,
    },
    /// The engine cannot take a revision.
    #[error(transparent)]
    Graph(#[from] GraphError),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Serde quotes a file's keys as they are.
fn fault(field: impl AsRef<str>, reason: impl ToString) -> LayoutError {
    LayoutError::Field { field: printable(field.as_ref()), reason: printable(&reason.to_string()) }
}

mod finite_db {
    use serde::{Deserialize, Deserializer, Serializer};

    fn finite(db: f32) -> f32 {
        if db == f32::NEG_INFINITY { super::SILENT_DB } else { db }
    }

    pub fn serialize<S: Serializer>(db: &f32, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f32(finite(*db))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
        f32::deserialize(deserializer).map(finite)
    }
}
