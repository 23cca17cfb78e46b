//! Taking typed values out of a JSON object, noting each fault and keeping what is not taken.

use super::problem::{Problem, ProblemKind};
use crate::model::Unread;
use serde_json::Value;
use std::ops::RangeInclusive;

pub struct Fields<'a> {
    members: Unread,
    pointer: String,
    problems: &'a mut Vec<Problem>,
}

impl<'a> Fields<'a> {
    /// A value that is no object reads as an empty one, so that the items after it keep their indices.
    pub fn new(value: Value, pointer: String, problems: &'a mut Vec<Problem>) -> Self {
        let members = match value {
            Value::Object(members) => members,
            Value::Null => Unread::new(),
            _ => {
                let kind = ProblemKind::Unexpected { expected: "an object" };
                problems.push(Problem { pointer: pointer.clone(), kind });
                Unread::new()
            }
        };
        Self { members, pointer, problems }
    }

    pub fn report(&mut self, key: &str, kind: ProblemKind) {
        self.problems.push(Problem { pointer: format!("{}/{key}", self.pointer), kind });
    }

    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    pub fn has(&self, key: &str) -> bool {
        self.peek(key).is_some()
    }

    /// The first of several spellings that is there, or else the first.
    pub fn spelling<const N: usize>(&self, keys: [&'static str; N]) -> &'static str {
        keys.into_iter().find(|key| self.has(key)).unwrap_or(keys[0])
    }

    pub fn peek(&self, key: &str) -> Option<&Value> {
        self.members.get(key).filter(|value| !value.is_null())
    }

    /// Exporters write `null` for "not set".
    fn take(&mut self, key: &str) -> Option<Value> {
        self.members.remove(key).filter(|value| !value.is_null())
    }

    fn take_as<T>(
        &mut self,
        key: &str,
        expected: &'static str,
        cast: impl Fn(Value) -> Option<T>,
    ) -> Option<T> {
        let value = cast(self.take(key)?);
        if value.is_none() {
            self.report(key, ProblemKind::Unexpected { expected });
        }
        value
    }

    /// Gives a member the name that it has in the current draft, unless that one is there too.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(value) = self.take(old) {
            self.adopt(new, value);
        }
    }

    /// Moves a member that was written one level too high into the object at `child`.
    pub fn push_down(&mut self, key: &str, child: &str) {
        if let Some(value) = self.take(key)
            && let Value::Object(members) = self.members.entry(child).or_insert_with(|| Unread::new().into())
        {
            members.entry(key).or_insert(value);
        }
    }

    /// Gives `key` a value, unless it has one.
    pub fn adopt(&mut self, key: &str, value: Value) {
        if !self.has(key) {
            self.members.insert(key.into(), value);
        }
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.take_as(key, "a string", |value| serde_json::from_value(value).ok())
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        self.take_as(key, "true or false", |value| value.as_bool())
    }

    /// One of several words, in any letter case.
    pub fn word<T: Copy>(&mut self, key: &str, expected: &'static str, words: &[(&str, T)]) -> Option<T> {
        self.take_as(key, expected, |value| {
            let found = value.as_str()?;
            words.iter().find(|(word, _)| word.eq_ignore_ascii_case(found)).map(|&(_, meaning)| meaning)
        })
    }

    /// A number outside `range` is brought to its nearer end, except that a zero or negative where only a
    /// positive will do takes the default.
    pub fn number(&mut self, key: &str, range: RangeInclusive<f32>, default: f32) -> f32 {
        let Some(found) = self.take_as(key, "a number", |value| value.as_f64()) else { return default };
        let (least, most) = range.into_inner();
        let used = if least > 0.0 && found <= 0.0 { default } else { (found as f32).clamp(least, most) };
        // A bound such as 2π that an exporter rounded up is no fault.
        if (f64::from(used) - found).abs() > 1e-3 * found.abs() {
            self.report(key, ProblemKind::OutOfRange { found, used });
        }
        used
    }

    pub fn any_index(&mut self, key: &str) -> Option<usize> {
        self.take_as(key, "an index", |value| as_index(&value))
    }

    /// An index into `array`, which has `count` items.
    pub fn index(&mut self, key: &str, array: &'static str, count: usize) -> Option<usize> {
        let value = self.take(key)?;
        checked_index(&value, array, count).map_err(|kind| self.report(key, kind)).ok()
    }

    pub fn indices(&mut self, key: &str, array: &'static str, count: usize) -> Vec<usize> {
        let items = self.array(key).into_iter().enumerate();
        let checked = items.map(|(at, item)| {
            checked_index(&item, array, count).map_err(|kind| self.report(&format!("{key}/{at}"), kind))
        });
        checked.flatten().collect()
    }

    fn array(&mut self, key: &str) -> Vec<Value> {
        let items = |value| if let Value::Array(items) = value { Some(items) } else { None };
        self.take_as(key, "an array", items).unwrap_or_default()
    }

    pub fn objects<T>(&mut self, key: &str, mut read: impl FnMut(Fields<'_>) -> T) -> Vec<T> {
        let items = self.array(key).into_iter().enumerate();
        items
            .map(|(at, item)| read(Fields::new(item, format!("{}/{key}/{at}", self.pointer), self.problems)))
            .collect()
    }

    /// Reads the object at `key`. Whatever `read` leaves in it stays among this object's unread members.
    pub fn object<T>(&mut self, key: &str, read: impl FnOnce(&mut Fields<'_>) -> T) -> T {
        let value = self.take(key).unwrap_or_default();
        let mut child = Fields::new(value, format!("{}/{key}", self.pointer), self.problems);
        let result = read(&mut child);
        let unread = child.unread();
        if !unread.is_empty() {
            self.members.insert(key.into(), unread.into());
        }
        result
    }

    /// As [`object`](Self::object), but leaves an absent member absent.
    pub fn inside<T>(&mut self, key: &str, read: impl FnOnce(&mut Fields<'_>) -> Option<T>) -> Option<T> {
        self.has(key).then(|| self.object(key, read)).flatten()
    }

    pub fn unread(self) -> Unread {
        self.members
    }
}

/// Some exporters write every number as a float, indices included.
fn as_index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0).map(|number| number as usize)
}

fn checked_index(value: &Value, array: &'static str, count: usize) -> Result<usize, ProblemKind> {
    match as_index(value) {
        Some(index) if index < count => Ok(index),
        Some(index) => Err(ProblemKind::NoSuchIndex { array, index, count }),
        None => Err(ProblemKind::Unexpected { expected: "an index" }),
    }
}
