//! Why there is no world.

use crate::key::Key;
use crate::resolver::ResolveError;

/// A file that could not be opened as a scene at all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system would not give its bytes.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Its server would not give its bytes.
    #[error("it {0}")]
    Download(ResolveError),
    /// It does not have the scene that was asked for.
    #[error("it has no scene {key} among its {count}")]
    NoSuchScene {
        /// What was asked for.
        key: Key,
        /// How many it has.
        count: usize,
    },
    /// It is neither glTF nor VRML; holds what it is or lacks.
    #[error("not a scene: {0}")]
    NotAScene(String),
    /// It is VRML that cannot be read, or that passes a limit.
    #[error(transparent)]
    Vrml(#[from] vrml97::Error),
    /// It is glTF of another major version, which it holds.
    #[error("only glTF 2 is read, and this is version {0:?}")]
    Version(String),
    /// The folder that was named as the root could not be opened.
    #[error("cannot open the root folder: {0}")]
    Root(std::io::Error),
    /// It is outside the folder that was named as the root.
    #[error("it is not inside the root folder")]
    OutsideRoot,
    /// It passes one of the [`Limits`](crate::Limits).
    #[error("it has more than the limit of {most} {what}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The limit.
        most: u64,
    },
}
