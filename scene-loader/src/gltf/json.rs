//! The parts of a glTF document that sound needs. Each item stays text until it is asked for, so geometry
//! costs only a scan, and one bad item costs only itself.

use crate::error::Error;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root<'a> {
    asset: Value,
    extensions_used: Value,
    #[serde(borrow, rename = "extensions")]
    extensions_text: Option<&'a RawValue>,
    #[serde(skip)]
    pub extensions: Value,
    pub scene: Value,
    #[serde(borrow)]
    pub scenes: Items<'a>,
    #[serde(borrow)]
    pub nodes: Items<'a>,
    #[serde(borrow)]
    pub buffers: Items<'a>,
    #[serde(borrow)]
    pub buffer_views: Items<'a>,
    #[serde(borrow)]
    pub accessors: Items<'a>,
    #[serde(borrow)]
    pub animations: Items<'a>,
    /// Not even a list until it is asked for.
    #[serde(borrow)]
    meshes: Option<&'a RawValue>,
}

impl<'a> Root<'a> {
    /// `most_values` is for its `extensions`.
    pub fn parse(text: &'a str, most_values: u64) -> Result<Self, Error> {
        // Some GLB writers pad the JSON with zeros in place of spaces.
        let text = text.trim_end_matches('\0');
        if !text.trim_start().starts_with('{') {
            return Err(Error::NotAScene(what_it_is(text).into()));
        }
        let mut root: Self = serde_json::from_str(text).map_err(|error| match version_alone(text) {
            Some(version) if !is_version_2(&version) => Error::Version(version),
            _ => Error::NotAScene(error.to_string()),
        })?;
        if let Some(text) = root.extensions_text.map(RawValue::get) {
            if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() as u64 > most_values {
                return Err(Error::TooLarge { what: "values in its extensions", most: most_values });
            }
            root.extensions = serde_json::from_str(text)
                .map_err(|error| Error::NotAScene(format!("in its extensions: {error}")))?;
        }
        match version(&root.asset) {
            Some(version) if !is_version_2(&version) => Err(Error::Version(version)),
            None if root.scenes.len() + root.nodes.len() == 0 && root.extensions.is_null() => {
                Err(Error::NotAScene("it is JSON, but has no asset, scenes or nodes".into()))
            }
            _ => Ok(root),
        }
    }

    pub fn scene_names(&self) -> Vec<Option<String>> {
        #[derive(Deserialize)]
        struct Named {
            name: String,
        }
        (0..self.scenes.len()).map(|index| self.scenes.get(index).ok().map(|Named { name }| name)).collect()
    }

    pub fn meshes(&self) -> Items<'a> {
        self.meshes.and_then(|list| serde_json::from_str(list.get()).ok()).unwrap_or_default()
    }

    pub fn uses(&self, extension: &str) -> bool {
        self.extensions.get(extension).is_some()
            || self.extensions_used.as_array().is_some_and(|used| used.iter().any(|name| name == extension))
    }
}

fn what_it_is(text: &str) -> &'static str {
    match text.trim_start() {
        "" => "the file is empty",
        text if text.starts_with("version https://git-lfs") => "it is a Git LFS pointer; fetch the real file",
        _ => "it is neither glTF nor VRML97, which begins with \"#VRML V2.0 utf8\"",
    }
}

fn version(asset: &Value) -> Option<String> {
    asset.get("version").map(|version| version.as_str().map_or_else(|| version.to_string(), Into::into))
}

/// glTF 1 has objects where glTF 2 has arrays, and deserves a better message than that.
fn version_alone(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct AssetAlone {
        asset: Value,
    }
    version(&serde_json::from_str::<AssetAlone>(text).ok()?.asset)
}

fn is_version_2(version: &str) -> bool {
    version.trim().split('.').next() == Some("2")
}

#[derive(Default, Deserialize)]
pub struct Items<'a>(#[serde(borrow)] Option<Vec<&'a RawValue>>);

impl Items<'_> {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, Vec::len)
    }

    /// The error is a reason to show.
    pub fn get<T: DeserializeOwned>(&self, index: usize) -> Result<T, String> {
        let text = self.text(index)?;
        serde_json::from_str(text)
            .or_else(|_| serde_json::from_value(tidied(text)?))
            .map_err(|error| error.to_string())
    }

    /// For a type whose members are all optional: one that is malformed is given to `report`, and left out.
    pub fn get_what_fits<T: DeserializeOwned>(
        &self,
        index: usize,
        mut report: impl FnMut(&str, String),
    ) -> Result<T, String> {
        self.get(index).or_else(|_| {
            let mut fields = tidied(self.text(index)?).map_err(|error| error.to_string())?;
            if let Some(members) = fields.as_object_mut() {
                members.retain(|key, member| {
                    serde_json::from_value::<T>(json!({key: member}))
                        .map_err(|error| report(key, error.to_string()))
                        .is_ok()
                });
            }
            serde_json::from_value(fields).map_err(|error| error.to_string())
        })
    }

    /// An item's `extensions`, or null.
    pub fn extensions(&self, index: usize) -> Value {
        #[derive(Deserialize)]
        struct Extended {
            extensions: Value,
        }
        // Most items have none, and a search is quicker than a parse. A key could also be spelled with escapes.
        let may_have = self.text(index).is_ok_and(|text| text.contains("extensions") || text.contains('\\'));
        may_have
            .then(|| self.get::<Extended>(index).ok())
            .flatten()
            .map(|item| item.extensions)
            .unwrap_or_default()
    }

    fn text(&self, index: usize) -> Result<&str, String> {
        Ok(self.0.as_ref().and_then(|items| items.get(index)).ok_or("it does not exist")?.get())
    }
}

/// Members that sound does not need, and whose faults should not cost it.
const IGNORED: [&str; 5] = ["extras", "mesh", "skin", "weights", "target"];

/// An item without the habits of exporters that the typed structures refuse.
fn tidied(text: &str) -> serde_json::Result<Value> {
    let mut value: Value = serde_json::from_str(text)?;
    if let Some(members) = value.as_object_mut() {
        members.retain(|key, member| {
            !IGNORED.contains(&key.as_str()) && (key != "extensions" || member.is_object())
        });
        // A negative index then costs only itself, as one that is too large does.
        let lists = members.iter_mut().filter(|(key, _)| ["nodes", "children"].contains(&key.as_str()));
        let indices = lists.filter_map(|(_, list)| list.as_array_mut()).flatten();
        indices.filter(|index| index.as_f64() < Some(0.0)).for_each(|index| *index = u32::MAX.into());
    }
    tidy(&mut value);
    Ok(value)
}

/// Drops `null`, and makes an index that is written `0.0` whole.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number)
            if let Some(float) = number.as_f64()
                && float == float as u32 as f64 =>
        {
            *value = (float as u32).into();
        }
        _ => {}
    }
}
