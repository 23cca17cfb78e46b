//! One of a glTF document's lists. Each item stays text until it is asked for, so geometry costs only a scan,
//! and one bad item costs only itself.

use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// In one list, and in one item. A parsed value takes some thirty times the memory of its shortest text.
const MOST_VALUES: u64 = 4_000_000;

/// Values are counted by their commas and opening brackets.
pub fn has_more_values(text: &str, most: u64) -> bool {
    text.len() as u64 > most
        && text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() as u64 > most
}

/// A reference to an item, or `None` for any other value, which then costs only itself. It may be written `1.0`.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "Value")]
pub struct Index(pub Option<usize>);

impl From<Value> for Index {
    fn from(value: Value) -> Self {
        Self(value.as_f64().filter(|index| *index >= 0.0 && index.fract() == 0.0).map(|index| index as usize))
    }
}

#[derive(Default)]
pub struct Items<'a>(Vec<&'a RawValue>);

impl<'a> Deserialize<'a> for Items<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'a> Visitor<'a> for Items<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<S: SeqAccess<'a>>(mut self, mut list: S) -> Result<Self, S::Error> {
        while let Some(item) = list.next_element()? {
            if self.len() as u64 == MOST_VALUES {
                return Err(S::Error::custom(format!(
                    "a list has more than the limit of {MOST_VALUES} items"
                )));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

impl Items<'_> {
    pub fn len(&self) -> usize {
        self.0.len()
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
        let text = self.0.get(index).ok_or("it does not exist")?.get();
        if has_more_values(text, MOST_VALUES) {
            return Err(format!("it has more than the limit of {MOST_VALUES} values"));
        }
        Ok(text)
    }
}

/// An item without the habits of exporters that the typed structures refuse.
fn tidied(text: &str) -> serde_json::Result<Value> {
    let mut value: Value = serde_json::from_str(text)?;
    if let Some(members) = value.as_object_mut() {
        // A buffer view's `target` is for the GPU, and its faults should not cost a sound.
        members.retain(|key, member| key != "target" && (key != "extensions" || member.is_object()));
    }
    tidy(&mut value);
    Ok(value)
}

/// Drops `null`, and `extras`, which the `gltf` crate takes only as an object. Makes an index that is written `0.0` whole.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|key, member| !member.is_null() && key != "extras");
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
