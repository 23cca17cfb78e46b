//! What can be wrong with an extension block.

/// One fault in an extension block, which was read nonetheless.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{pointer}: {kind}")]
pub struct Problem {
    /// A JSON pointer from the block to the value, such as `/emitters/0/gain`.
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
}
