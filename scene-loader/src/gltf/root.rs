//! The top of a glTF document: its version, its extensions, and the lists that sound needs.

use super::items::{Index, Items, has_more_values};
use crate::error::Error;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// Each is kept, whether or not sound depends on it.
const MOST_ANIMATIONS: u64 = 500_000;

#[derive(Default)]
pub struct Root<'a> {
    asset: Value,
    extensions_used: Value,
    texts: Texts<'a>,
    pub extensions: Value,
    pub scene: Option<Index>,
    pub scenes: Items<'a>,
    pub nodes: Items<'a>,
    pub buffers: Items<'a>,
    pub buffer_views: Items<'a>,
    pub accessors: Items<'a>,
    pub animations: Items<'a>,
    /// Not even a list until it is asked for.
    meshes: Option<&'a RawValue>,
}

/// Members that stay text until they are known to be of a size to parse.
#[derive(Clone, Copy, Default)]
struct Texts<'a> {
    asset: Option<&'a RawValue>,
    extensions_used: Option<&'a RawValue>,
    extensions: Option<&'a RawValue>,
    scene: Option<&'a RawValue>,
}

/// A derived reader would refuse a key that comes twice, of which glTF takes the last (section 2.7).
impl<'a> Deserialize<'a> for Root<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Root<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "asset" => self.texts.asset = map.next_value()?,
                "extensionsUsed" => self.texts.extensions_used = map.next_value()?,
                "extensions" => self.texts.extensions = map.next_value()?,
                "scene" => self.texts.scene = map.next_value()?,
                "scenes" => self.scenes = map.next_value()?,
                "nodes" => self.nodes = map.next_value()?,
                "buffers" => self.buffers = map.next_value()?,
                "bufferViews" => self.buffer_views = map.next_value()?,
                "accessors" => self.accessors = map.next_value()?,
                "animations" => self.animations = map.next_value()?,
                "meshes" => self.meshes = map.next_value()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

/// Null where the file has none.
fn member(name: &str, text: Option<&RawValue>, most_values: u64) -> Result<Value, Error> {
    let text = text.map_or("null", RawValue::get);
    if has_more_values(text, most_values) {
        let what =
            if name == "extensions" { "values in its extensions" } else { "values in one top-level member" };
        return Err(Error::TooLarge { what, most: most_values });
    }
    serde_json::from_str(text).map_err(|error| match error.to_string() {
        // `serde_json` tells of this limit only in words, and without the figure.
        words if words.starts_with("recursion limit") => {
            Error::TooLarge { what: "levels of nesting", most: 128 }
        }
        words => Error::NotAScene(format!("in its {name}: {words}")),
    })
}

impl<'a> Root<'a> {
    /// `most_values` is for its `extensions`.
    pub fn parse(text: &'a str, most_values: u64) -> Result<Self, Error> {
        // Some GLB writers pad the JSON with zeros in place of spaces.
        let text = text.trim_end_matches('\0');
        if !text.trim_start().starts_with('{') {
            return Err(Error::NotAScene(what_it_is(text).into()));
        }
        let mut root: Self =
            serde_json::from_str(text).map_err(|error| match version_alone(text, most_values) {
                Some(version) if !is_version_2(&version) => Error::Version(version),
                _ => Error::NotAScene(error.to_string()),
            })?;
        if root.animations.len() as u64 > MOST_ANIMATIONS {
            return Err(Error::TooLarge { what: "animations", most: MOST_ANIMATIONS });
        }
        let Texts { asset, extensions_used, extensions, scene } = root.texts;
        root.asset = member("asset", asset, most_values)?;
        root.extensions_used = member("extensionsUsed", extensions_used, most_values)?;
        root.extensions = member("extensions", extensions, most_values)?;
        root.scene =
            Some(member("scene", scene, most_values)?).filter(|scene| !scene.is_null()).map(Index::from);
        match version(&root.asset) {
            Some(version) if !is_version_2(&version) => Err(Error::Version(version)),
            None if root.scenes.len() + root.nodes.len() == 0 && root.extensions.is_null() => {
                Err(Error::NotAScene("it is JSON, but has no asset, scenes or nodes".into()))
            }
            _ => Ok(root),
        }
    }

    /// Its `minVersion`, if a reader of 2.0 is not enough (section 3.2).
    pub fn later_version(&self) -> Option<String> {
        let least = self.asset["minVersion"].as_str()?;
        least.parse().is_ok_and(|least: f64| least > 2.0).then(|| least.into())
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
        text if text.starts_with(['/', '`']) => {
            "it begins with a comment or a fence, which JSON does not allow"
        }
        _ => "it is neither glTF nor VRML97, which begins with \"#VRML V2.0 utf8\"",
    }
}

fn version(asset: &Value) -> Option<String> {
    asset.get("version").map(|version| version.as_str().map_or_else(|| version.to_string(), Into::into))
}

/// glTF 1 has objects where glTF 2 has arrays, and deserves a better message than that.
fn version_alone(text: &str, most_values: u64) -> Option<String> {
    #[derive(Deserialize)]
    struct AssetAlone<'a> {
        #[serde(borrow)]
        asset: &'a RawValue,
    }
    version(
        &member("asset", Some(serde_json::from_str::<AssetAlone<'_>>(text).ok()?.asset), most_values).ok()?,
    )
}

fn is_version_2(version: &str) -> bool {
    version.trim().split('.').next() == Some("2")
}
