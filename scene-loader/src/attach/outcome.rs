//! What attaching gives.

use crate::error::Error;
use crate::key::Key;
use omi_audio::{ClipError, ClipFlaw, Format};
use std::path::PathBuf;

/// The files of a scene with its new sound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attached {
    /// The scene itself.
    pub scene: Vec<u8>,
    /// New files that it refers to, by their paths. None of them exists yet.
    pub companions: Vec<(PathBuf, Vec<u8>)>,
    /// What the author should know.
    pub notes: Vec<AttachNote>,
}

/// Something about a result that may surprise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AttachNote {
    /// The clip is not MP3.
    #[error("the clip is {}, which other players need not support; they must support only MP3", .0.media_type())]
    Codec(Format),
    /// The clip is damaged.
    #[error("the clip {0}")]
    Flawed(ClipFlaw),
    /// The node is in no scene, or not in the default one.
    #[error("the node is not in the default scene, so the sound is not heard there")]
    OutsideScene,
    /// The node has sound in an older extension, which an emitter on it would silence.
    #[error("the node has sound in another extension, so the new one is on a child of it")]
    OnAChild,
    /// A file that the scene refers to is missing or outside its folder. Holds the reference.
    #[error("{0:?} is missing or outside the scene's folder, so it is referred to where it was")]
    NotCopied(String),
    /// The GLB had chunks beside its JSON and its buffer, for which a `.gltf` has no place.
    #[error("the GLB has chunks of its own, which a .gltf cannot hold; write a .glb to keep them")]
    ChunksDropped,
    /// The GLB is not complete by itself. Holds the number of files.
    #[error("the GLB still refers to {0} other file(s), such as textures; keep them with it")]
    StillRefers(usize),
}

/// Why a sound was not attached.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AttachError {
    /// The scene could not be read.
    #[error("cannot open the scene: {0}")]
    Scene(Error),
    /// The clip could not be read or decoded.
    #[error("the clip {0}")]
    Clip(ClipError),
    /// The output's folder could not be opened.
    #[error("cannot open the output's folder: {0}")]
    Folder(std::io::Error),
    /// The output is a link into another folder, so no reference could hold from both.
    #[error("the output is a link into another folder; name the file that it leads to")]
    Link,
    /// The output's extension names no container.
    #[error("the output must end in .gltf or .glb")]
    Container,
    /// No node has this name or index.
    #[error("there is no node {key}; {}", nearest(.near))]
    NoSuchNode {
        /// What was asked for.
        key: Key,
        /// The most similar names, the best first.
        near: Vec<String>,
    },
    /// Several nodes have the name. Holds their indices.
    #[error("the nodes {0:?} all have that name; give one of these indices in its place")]
    SharedName(Vec<usize>),
    /// An emitter that has a place was given no node.
    #[error("only a global emitter can do without a node")]
    NeedsNode,
    /// A part of the file that must change is not what glTF says. Holds its key.
    #[error("the scene's {0:?} is not what glTF allows")]
    Malformed(&'static str),
    /// The result does not fit the container.
    #[error("a GLB holds at most 4 GiB")]
    TooLarge,
}

fn nearest(names: &[String]) -> String {
    match Vec::from_iter(names.iter().map(|name| format!("{name:?}"))).join(", ") {
        list if list.is_empty() => "no node has a name, so give an index".into(),
        list => format!("the nearest names are {list}"),
    }
}
