//! Reaching into a glTF file's JSON to change it. What is absent is made.

use super::outcome::AttachError;
use serde_json::{Map, Value};

fn member<'a>(parent: &'a mut Value, key: &'static str, empty: Value) -> Result<&'a mut Value, AttachError> {
    let member = parent.as_object_mut().ok_or(AttachError::Malformed(key))?.entry(key).or_insert(Value::Null);
    if member.is_null() {
        *member = empty;
    }
    Ok(member)
}

pub fn object<'a>(parent: &'a mut Value, key: &'static str) -> Result<&'a mut Value, AttachError> {
    Some(member(parent, key, Map::new().into())?)
        .filter(|member| member.is_object())
        .ok_or(AttachError::Malformed(key))
}

pub fn array<'a>(parent: &'a mut Value, key: &'static str) -> Result<&'a mut Vec<Value>, AttachError> {
    member(parent, key, Value::Array(Vec::new()))?.as_array_mut().ok_or(AttachError::Malformed(key))
}

/// Returns the item's index.
pub fn push(parent: &mut Value, key: &'static str, item: impl Into<Value>) -> Result<usize, AttachError> {
    let items = array(parent, key)?;
    items.push(item.into());
    Ok(items.len() - 1)
}

/// Keeps the order of the other members.
pub fn remove(parent: &mut Value, key: &str) -> Option<Value> {
    let value = parent.get_mut(key)?.take();
    parent.as_object_mut()?.retain(|other, _| other != key);
    Some(value)
}

/// The items of an array that may be absent.
pub fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// Some exporters write an index as `0.0`.
pub fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0).map(|number| number as usize)
}
