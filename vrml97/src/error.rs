//! What can fail.

use crate::limits::Limits;

/// Why there is no scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is a relative of VRML97 that is not read, which this names.
    #[error("it is {0}, and only VRML97 is read; convert it first")]
    OtherFormat(&'static str),
    /// It lacks the first line, `#VRML V2.0 utf8`.
    #[error("it does not begin with \"#VRML V2.0 utf8\"")]
    NoHeader,
    /// It is gzip that gives no text; holds the reason.
    #[error("its gzip data is damaged: {0}")]
    Gzip(String),
    /// It passes one of the [`Limits`].
    #[error("it has more than the limit of {most} {what}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The limit.
        most: u64,
    },
}

impl Error {
    pub(crate) fn too_deep(limits: &Limits) -> Self {
        Self::TooLarge { what: "levels of nesting", most: limits.depth }
    }

    pub(crate) fn too_many_instances(limits: &Limits) -> Self {
        Self::TooLarge { what: "instances after expansion", most: limits.instances }
    }
}

/// Why an event could not be sent or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EventError {
    /// No node has this name.
    #[error("no node is named {0:?}")]
    NoNode(String),
    /// The node has no such field, or not one that can be used this way.
    #[error("{node:?} has no {wanted} named {field:?}")]
    NoField {
        /// The node's name.
        node: String,
        /// The field's name.
        field: String,
        /// What kind of field was needed.
        wanted: &'static str,
    },
    /// The value is not of the field's type, which this names, or is not finite.
    #[error("the field takes a finite {0}")]
    WrongType(&'static str),
    /// No node of this name is a sensor, a Viewpoint or a clip.
    #[error("nothing named {0:?} can be triggered")]
    NoTrigger(String),
}
