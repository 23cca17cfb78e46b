//! What a scene reports in place of failing.

use std::fmt;
use std::sync::Arc;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The first file's name, or another's reference from the first file's folder.
    pub file: Arc<str>,
    /// From 1.
    pub line: usize,
    /// From 1, in bytes.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", escaped(&self.file), self.line, self.column)
    }
}

/// A fault in a world that cost at most a part of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {problem}")]
#[non_exhaustive]
pub struct Warning {
    /// Where.
    pub location: Location,
    /// What.
    pub problem: Problem,
}

/// The nature of a [`Warning`]. A file's own text is shown quoted and escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The text breaks the grammar. Reading goes on at the next thing that makes sense.
    #[error("{message}, in `{}`", escaped(source_line))]
    Syntax {
        /// What was wrong.
        message: String,
        /// The line, or the part of a long one around the fault.
        source_line: String,
    },
    /// A node type, which this names, that is neither standard nor declared. It acts as a group.
    #[error("{0:?} is not a VRML97 node; its children are kept")]
    UnknownNode(String),
    /// A field that the node's type lacks.
    #[error("{node_type:?} has no field {field:?}; ignored")]
    UnknownField {
        /// The type's name.
        node_type: String,
        /// The field's name.
        field: String,
    },
    /// A value is outside its range in the standard. Only a file's first such value of each field is reported.
    #[error("{field} should be {expected}")]
    OutOfRange {
        /// The field's name.
        field: &'static str,
        /// What would have been right.
        expected: &'static str,
    },
    /// A USE or ROUTE of a name, which this holds, that no DEF gives.
    #[error("no node is named {0:?}; ignored")]
    Undefined(String),
    /// A ROUTE, an IS or an EXTERNPROTO's field that cannot be made; holds the reason.
    #[error("{0}; not connected")]
    BadConnection(String),
    /// An Inline or EXTERNPROTO whose file could not be had: each URL, and why not, as the rest of a sentence.
    #[error("{}", failures(.0))]
    Unavailable(Vec<(String, String)>),
    /// An Inline, PROTO or USE that would contain itself.
    #[error("this would contain itself; left out")]
    Cycle,
    /// The gzip data breaks off; what came before is used.
    #[error("the gzip data ends early or is damaged; using what is there")]
    CutShort,
    /// Only the first node of a PROTO body is part of the scene.
    #[error("this Sound comes after the first node of a PROTO body, so it is not heard; left out")]
    SoundAfterFirstNode,
    /// A Sound that only a Script's field, a collision proxy or an unused PROTO field holds.
    #[error("this Sound is not a child of any node in the scene, so it is not heard; left out")]
    SoundOutsideScene,
    /// A ProximitySensor or VisibilitySensor after the first node of a PROTO body, or otherwise in no group.
    #[error("this sensor is not a child of any node in the scene, so only a trigger fires it")]
    SensorOutsideScene,
    /// The file has too many warnings to list.
    #[error("further warnings about this file are not listed")]
    TooMany,
}

fn failures(failures: &[(String, String)]) -> String {
    failures
        .iter()
        .map(|(reference, reason)| format!("{reference:?} {reason}"))
        .collect::<Vec<_>>()
        .join("; ")
}

/// Enough of a file's word to recognise it by.
pub fn clipped(text: &str) -> String {
    format!("{text:.200}")
}

fn escaped(text: &str) -> String {
    let escape =
        |c: char| if matches!(c, '"' | '\'' | '\\') { c.to_string() } else { c.escape_debug().to_string() };
    text.chars().map(escape).collect()
}
