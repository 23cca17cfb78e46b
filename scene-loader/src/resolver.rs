//! Turning a file's references into bytes.

use std::io::{Cursor, Read, Seek};

/// Decides what a scene's references mean, and which it may reach. The default is a [`Folder`](crate::Folder).
///
/// `data:` URIs never come here, and the loader applies its size limits to whatever is returned. A closure
/// that returns bytes is a resolver:
///
/// ```
/// use scene_loader::{Loader, ResolveError};
///
/// let archive = std::collections::HashMap::<String, Vec<u8>>::new();
/// let loader = Loader::new().resolver(move |uri: &str| archive.get(uri).cloned().ok_or(ResolveError::NotFound));
/// ```
pub trait Resolver: Send + Sync {
    /// Opens `reference`, which is as the scene spells it: it may be percent-encoded, and is not to be trusted.
    /// One from a file that a VRML97 world pulls in has been made relative to the world's own folder.
    fn open(&self, reference: &str) -> Result<Box<dyn Resource>, ResolveError>;
}

/// Bytes that can be read in part, so that a clip in a large buffer costs only its own size.
pub trait Resource: Read + Seek + Send {}

impl<T: Read + Seek + Send> Resource for T {}

impl<F: Fn(&str) -> Result<Vec<u8>, ResolveError> + Send + Sync> Resolver for F {
    fn open(&self, reference: &str) -> Result<Box<dyn Resource>, ResolveError> {
        Ok(Box::new(Cursor::new(self(reference)?)))
    }
}

/// Why a reference gave no bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResolveError {
    /// Nothing is there.
    #[error("was not found")]
    NotFound,
    /// It leads out of the folder that the scene may reach.
    #[error(
        "is refused: it leads outside the folder that the scene may reach; a wider root (--root) can allow it"
    )]
    OutsideFolder,
    /// It is a URL or has a drive letter, and a scene on disk may use only paths.
    #[error("is refused: a scene on disk may use only relative paths, not URLs or drive letters")]
    NotAPath,
    /// The scene came from bytes, with no folder or resolver.
    #[error("cannot be found: the scene came from bytes, with no root folder or resolver")]
    NoBase,
    /// It is larger than one of the [`Limits`](crate::Limits), which this holds.
    #[error("is larger than the limit of {0} bytes for one file")]
    TooLarge(u64),
    /// A scene from the web refers or redirects to another origin, which this holds.
    #[error("is refused: it leads to {0}, and a scene from the web may reach only its own origin")]
    OtherOrigin(String),
    /// A server took longer than one of the [`Limits`](crate::Limits).
    #[error("passed the limit on a server's silence or on the time for all downloads, and timed out")]
    TimedOut,
    /// Anything else; holds the reason.
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl From<std::io::Error> for ResolveError {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{NotADirectory, NotFound};
        if matches!(error.kind(), NotFound | NotADirectory) {
            Self::NotFound
        } else {
            Self::Unreadable(error.to_string())
        }
    }
}
