//! What can be wrong with an extension block.

use crate::model::Axis;

/// One fault in an extension block, which was read nonetheless.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{pointer}: {kind}")]
pub struct Problem {
    /// A JSON pointer to the value, such as `/emitters/0/gain`: from the block that was given to
    /// [`khr`](crate::khr), or from the root of the file for [`dialects`](crate::dialects).
    pub pointer: String,
    /// What is wrong there.
    pub kind: ProblemKind,
}

/// The nature of a [`Problem`], and what was done about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The value is of the wrong JSON type, or is not one of the allowed words.
    #[error("expected {expected}; ignored")]
    Unexpected {
        /// What would have been right.
        expected: &'static str,
    },
    /// A number is outside its range.
    #[error("{found:?} is out of range; using {used:?}")]
    OutOfRange {
        /// The file's number.
        found: f64,
        /// What stands in for it.
        used: f32,
    },
    /// A rotation is not a unit quaternion.
    #[error("a rotation has a length of 1, and this has {length:?}; only its direction is used")]
    NotUnit {
        /// That of the file's quaternion.
        length: f32,
    },
    /// An index points past the end of its array.
    #[error("there is no item {index} among the {count} in \"{array}\"; ignored")]
    NoSuchIndex {
        /// The array's key.
        array: &'static str,
        /// The file's index.
        index: usize,
        /// The array's length.
        count: usize,
    },
    /// An emitter does not say whether it is global or positional.
    #[error("expected \"global\" or \"positional\"; taken as positional")]
    NoEmitterType,
    /// The linear model needs a `maxDistance` above `refDistance`.
    #[error("the linear model needs a maxDistance above refDistance; using {used}")]
    NoLinearMax {
        /// What stands in for it, in metres.
        used: f32,
    },
    /// A cone's angles are too large to be the radians that its extension asks for.
    #[error("the cone's angles are too large for radians; taken as degrees")]
    Degrees,
    /// `KHR_audio` was read both ways.
    #[error("players of KHR_audio disagree on which way a cone faces; taken as {}", if *.0 == Axis::PlusZ { "+Z" } else { "-Z" })]
    UnsettledAxis(Axis),
    /// A node or scene has sound in two dialects, which is how a file serves old players too.
    #[error("{0} also has sound here, and only that is played")]
    Superseded(&'static str),
    /// Something that makes or alters sound is not played; holds its name.
    #[error("{0} is not supported, so what it adds to the sound is not heard")]
    Unsupported(&'static str),
}
