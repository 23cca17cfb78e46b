//! The buses as a file.

mod apply;

use super::error::GraphError;
use super::handles::Bus;
use crate::printable::printable;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

const VERSION: u32 = 1;
/// What silence is saved as, since JSON has no infinity.
const SILENT_DB: f32 = -200.0;
const MOST_BYTES: usize = 4 << 20;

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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    version: Option<serde_json::Number>,
    #[serde(default)]
    buses: Vec<BusSpec>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Serde quotes a file's keys as they are.
fn fault(field: impl AsRef<str>, reason: impl ToString) -> LayoutError {
    LayoutError::Field { field: printable(field.as_ref()), reason: printable(&reason.to_string()) }
}

/// Serde would take a list for the fields of a bus or a send in order.
fn check_objects(json: &serde_json::Value) -> Result<(), LayoutError> {
    for (index, bus) in json["buses"].as_array().into_iter().flatten().enumerate() {
        if bus.is_array() {
            return Err(fault(format!("buses[{index}]"), "a bus is an object with a `name`"));
        }
        if let Some(send) =
            bus["sends"].as_array().and_then(|sends| sends.iter().position(|send| send.is_array()))
        {
            return Err(fault(format!("buses[{index}].sends[{send}]"), "a send is an object with a `to`"));
        }
    }
    Ok(())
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

impl BusLayout {
    /// Reads JSON of up to 4 MiB. Names, kinds and ranges are checked when an engine takes it up.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, LayoutError> {
        if json.as_ref().len() > MOST_BYTES {
            return Err(fault("", format!("a layout may have at most {MOST_BYTES} bytes")));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(json.as_ref());
        let json: serde_json::Value =
            serde_json::from_str(&text).map_err(|error| fault("", format!("not JSON: {error}")))?;
        if !json.is_object() {
            return Err(fault("", "a layout is an object with a list of `buses`"));
        }
        // A later version's new fields would otherwise be what is complained of.
        if let Some(version) = json
            .get("version")
            .filter(|version| version.as_f64().is_some_and(|number| number != f64::from(VERSION)))
        {
            return Err(fault("version", format!("is {version}, and only {VERSION} is read")));
        }
        check_objects(&json)?;
        let File { buses, .. } = serde_path_to_error::deserialize(json)
            .map_err(|error| fault(error.path().to_string().trim_start_matches('.'), error.inner()))?;
        Ok(Self { buses })
    }

    /// Reads a file, as [`from_json`](Self::from_json) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LayoutError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_json(bytes)
    }

    /// Its text, with the defaults left out.
    pub fn to_json(&self) -> String {
        let file = File { version: Some(VERSION.into()), buses: self.buses.clone() };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }

    /// Writes a file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), LayoutError> {
        // Through a link, the file that it leads to is the one to replace.
        let mut file = atomic_write_file::AtomicWriteFile::open(
            path.as_ref().canonicalize().unwrap_or(path.as_ref().into()),
        )?;
        file.write_all(self.to_json().as_bytes())?;
        Ok(file.commit()?)
    }
}

/// By hand, since a flattened map would lose the name of a field that is wrong.
impl<'de> Deserialize<'de> for InsertSpec {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;
        impl<'de> serde::de::Visitor<'de> for Fields {
            type Value = InsertSpec;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("an object with a kind")
            }

            fn visit_map<M: serde::de::MapAccess<'de>>(self, mut map: M) -> Result<InsertSpec, M::Error> {
                let (mut kind, mut sidechain, mut pre_fader, mut mono, mut params): (
                    Option<_>,
                    _,
                    _,
                    _,
                    BTreeMap<_, _>,
                ) = Default::default();
                while let Some(name) = map.next_key::<String>()? {
                    match name.as_str() {
                        "kind" => kind = Some(map.next_value()?),
                        "sidechain" => sidechain = map.next_value()?,
                        "pre_fader" => pre_fader = map.next_value()?,
                        "mono" => mono = map.next_value()?,
                        _ => _ = params.insert(name, map.next_value()?),
                    }
                }
                Ok(InsertSpec {
                    kind: kind.ok_or(serde::de::Error::missing_field("kind"))?,
                    sidechain,
                    pre_fader,
                    mono,
                    params,
                })
            }
        }
        deserializer.deserialize_map(Fields)
    }
}
