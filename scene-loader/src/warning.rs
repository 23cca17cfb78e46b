//! What a world reports in place of failing.

use crate::resolver::ResolveError;
use omi_audio::khr::ProblemKind;
use omi_audio::{Clip, ClipError, ClipFlaw};

/// A fault in a scene that cost at most a part of it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{location}: {cause}")]
#[non_exhaustive]
pub struct Warning {
    /// Where: a JSON pointer in glTF, or `file:line:column` in VRML97.
    pub location: String,
    /// What is wrong there.
    pub cause: Cause,
}

impl Warning {
    pub(crate) fn new(location: impl Into<String>, cause: Cause) -> Self {
        Self { location: location.into(), cause }
    }
}

/// The reason for a [`Warning`]. A file's own text is shown quoted and escaped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A value in an extension block.
    #[error("{0}")]
    Field(ProblemKind),
    /// A fault in a VRML97 world's text or structure.
    #[error("{0}")]
    Vrml(vrml97::Problem),
    /// A field of a VRML97 Sound or AudioClip.
    #[error("{0}")]
    Clamped(omi_audio::vrml::Clamped),
    /// A Sound's source is a MovieTexture.
    #[error("the sound of a movie (MovieTexture) is not played")]
    Movie,
    /// A clip's bytes could not be had.
    #[error("{reference:?} {error}")]
    Unresolved {
        /// The URI, or a description of the buffer view.
        reference: String,
        /// Why.
        error: ResolveError,
    },
    /// A clip's bytes could not be decoded.
    #[error("{reference:?} {error}{}", which_limit(error))]
    Undecodable {
        /// The URI, or a description of the buffer view.
        reference: String,
        /// Why.
        error: ClipError,
    },
    /// A clip plays, but not all of it.
    #[error("{reference:?} {flaw}")]
    Flawed {
        /// The URI, or a description of the buffer view.
        reference: String,
        /// What is lost.
        flaw: ClipFlaw,
    },
    /// A source has no audio, or an audio has no URI or buffer view.
    #[error("names no audio data, so it is silent")]
    NoData,
    /// A part of the scene is not what glTF allows, and is left out; holds the reason.
    #[error("{0}; left out")]
    Malformed(String),
    /// A node's matrix does not end in the row 0, 0, 0, 1.
    #[error("a matrix is written by columns, and its last row must be 0, 0, 0, 1; using that row")]
    Projective,
    /// The file's `minVersion`, which this holds, is later than 2.0.
    #[error("the file needs glTF {0:.20?}, and is read as 2.0")]
    LaterVersion(String),
    /// Geometry that was wanted for occlusion could not be read.
    #[error("{reason}; left out of occlusion{}", likewise(*others))]
    Geometry {
        /// Why.
        reason: String,
        /// How many more meshes or nodes have the same fault.
        others: usize,
    },
    /// A scene, which has no place, lists an emitter that needs one.
    #[error("a scene can hold only global emitters, so this one plays as global")]
    PositionalOnScene,
    /// The file uses an audio extension, but its scene holds no emitter.
    #[error("no emitter is on the scene or on any of its nodes, so nothing is heard")]
    NothingPlaced,
    /// The file has sound in an extension that is not played, which this names.
    #[error("{}", ProblemKind::Unsupported(.0))]
    UnsupportedExtension(&'static str),
}

fn likewise(others: usize) -> String {
    if others == 0 { String::new() } else { format!(", with {others} more like it") }
}

/// A clip is told only how much room the others have left it.
fn which_limit(error: &ClipError) -> &'static str {
    match error {
        ClipError::TooLarge { max_bytes: ..Clip::MAX_BYTES } => " that is left for all clips in memory",
        _ => "",
    }
}
