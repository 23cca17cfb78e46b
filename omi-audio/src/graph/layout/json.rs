//! A layout's file.

use super::{BusLayout, BusSpec, InsertSpec, LayoutError, fault};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

const VERSION: u32 = 1;
const MOST_BYTES: usize = 4 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    version: Option<serde_json::Number>,
    #[serde(default)]
    buses: Vec<BusSpec>,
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

/// JSON has one kind of number, and some writers give every one a fraction.
fn make_counts_whole(json: &mut serde_json::Value) {
    let buses = json.get_mut("buses").and_then(|buses| buses.as_array_mut()).into_iter().flatten();
    for voices in buses.filter_map(|bus| bus.get_mut("voices")) {
        if let Some(count) = voices.as_f64().filter(|count| voices.is_f64() && count.fract() == 0.0) {
            *voices = (count as i64).into();
        }
    }
}

impl BusLayout {
    /// Reads JSON of up to 4 MiB. Names, kinds and ranges are checked when an engine takes it up.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, LayoutError> {
        if json.as_ref().len() > MOST_BYTES {
            return Err(fault("", format!("a layout may have at most {MOST_BYTES} bytes")));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(json.as_ref());
        let mut json: serde_json::Value =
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
        make_counts_whole(&mut json);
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
