//! Why a graph was left as it was.

use super::handles::Bus;
use std::ops::RangeInclusive;

/// Why a change to the graph was refused. Nothing of it has happened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The node has been removed, or is another engine's.
    #[error("the node has been removed")]
    Stale,
    /// No bus has this name.
    #[error("there is no bus {:?}", .0.name())]
    NoSuchBus(Bus),
    /// A bus has this name already.
    #[error("there is a bus {:?} already", .0.name())]
    BusExists(Bus),
    /// Master cannot be removed, or sent anywhere.
    #[error("Master cannot be removed or sent to another bus")]
    Master,
    /// No kind has this name.
    #[error("there is no kind of effect {0:?}")]
    NoSuchKind(String),
    /// A kind's name is taken, or its ports, parameters or latency are outside their limits.
    #[error("the kind {0:?} is there already, or has unusable ports, parameters or latency")]
    UnusableKind(&'static str),
    /// The node's kind has no parameter of this name.
    #[error("{kind} has no parameter {name:?}; it has {}", .known.join(", "))]
    NoSuchParam {
        /// The kind.
        kind: &'static str,
        /// What was asked for.
        name: String,
        /// What it has.
        known: Vec<&'static str>,
    },
    /// A value is not finite, or is outside its range.
    #[error("{name} is {value}, outside {} to {}", .range.start(), .range.end())]
    OutOfRange {
        /// Whose.
        name: &'static str,
        /// What it was.
        value: f32,
        /// What it may be.
        range: RangeInclusive<f32>,
    },
    /// The node has no such input, output or sidechain. An insert's own input and output are its bus's.
    #[error("the node lacks the input, output or sidechain for that")]
    NoSuchPort,
    /// There is no connection between those two.
    #[error("the two are not connected")]
    NotConnected,
    /// A signal would reach itself with no [feedback](super::Patch::feed_back) delay.
    #[error("a signal would reach itself, with no feedback delay")]
    Cycle,
    /// The graph would pass a limit.
    #[error("there would be more than {most} {what}")]
    TooMany {
        /// Of what.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// Changes take effect in the order they are made, and one is waiting for this later frame.
    #[error("it would overtake a change that waits for frame {0}")]
    Order(u64),
    /// It was made in a scheduled group inside another.
    #[error("the graph cannot be changed in a scheduled group inside another")]
    Nested,
}

pub fn check(name: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<f32, GraphError> {
    if range.contains(&value) { Ok(value) } else { Err(GraphError::OutOfRange { name, value, range }) }
}

pub fn within(count: usize, most: usize, what: &'static str) -> Result<(), GraphError> {
    if count <= most { Ok(()) } else { Err(GraphError::TooMany { what, most }) }
}
