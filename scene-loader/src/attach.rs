//! Adding a sound to a glTF file.

mod binary;
mod emitter;
mod files;
mod outcome;
mod tree;

pub use outcome::{AttachError, AttachNote, Attached};

use crate::gltf::{self, Container};
use crate::key::Key;
use crate::limits::Limits;
use files::Files;
use omi_audio::model::{Audio, AudioData, Emitter, Source};
use omi_audio::{Clip, ClipError, Format};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

/// A sound to add to a glTF file, as `KHR_audio_emitter`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attachment {
    /// The sound file.
    pub clip: PathBuf,
    /// The node that gets the emitter. With none, it goes on the default scene and must be global.
    pub node: Option<Key>,
    /// Its list of sources is filled in.
    pub emitter: Emitter,
    /// Its audio is filled in.
    pub source: Source,
}

impl Attachment {
    /// Works out the files that make `out` a copy of `scene` with the sound added. Nothing is written.
    ///
    /// The extension of `out` picks the container, and a GLB embeds the sound. Files that the scene refers to are
    /// copied if they would be outside the folder of `out`.
    pub fn apply(&self, scene: impl AsRef<Path>, out: impl AsRef<Path>) -> Result<Attached, AttachError> {
        let (scene, out) = (scene.as_ref(), out.as_ref());
        let is_glb = match out.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "glb" => true,
            Some(extension) if extension == "gltf" => false,
            _ => return Err(AttachError::Container),
        };
        let Input { mut json, mut chunk, other_chunks } = read_scene(scene).map_err(AttachError::Scene)?;
        let (clip, format, mut notes) = read_clip(&self.clip).map_err(AttachError::Clip)?;
        let owner = emitter::owner(&mut json, self.node.as_ref(), &self.emitter, &mut notes)?;

        let mut files = Files::new(scene, out)?;
        let mut binary =
            if is_glb { Some(binary::Chunk::new(&mut json, chunk.take(), &files)?) } else { None };
        files.carry_references(&mut json, &mut notes);
        let data = match &mut binary {
            Some(binary) => {
                notes.extend((files.references() > 0).then(|| AttachNote::StillRefers(files.references())));
                AudioData::BufferView(binary.append(&mut json, &clip)?)
            }
            None => {
                notes.extend((!other_chunks.is_empty()).then_some(AttachNote::ChunksDropped));
                binary::move_out(&mut json, chunk, &mut files);
                AudioData::Uri(files.carry(&self.clip, clip))
            }
        };
        let audio =
            Audio { data: Some(data), mime_type: Some(format.media_type().into()), ..Audio::default() };
        emitter::add(&mut json, &owner, (audio, format), &self.source, &self.emitter)?;
        let bytes = match binary {
            Some(binary) => binary.into_glb(&json, &other_chunks)?,
            None => format!("{json:#}\n").into_bytes(),
        };
        Ok(Attached { scene: bytes, companions: files.into_copies(), notes })
    }
}

struct Input {
    json: Value,
    /// A GLB's binary chunk.
    chunk: Option<Vec<u8>>,
    other_chunks: Vec<u8>,
}

fn read_scene(path: &Path) -> Result<Input, crate::error::Error> {
    let mut file = fs::File::open(path)?;
    let container = Container::read(&mut file, Limits::default().scene_bytes)?;
    let json = gltf::whole_json(&container)?;
    let other_chunks = container.other_chunks(&mut file)?;
    let chunk = container.binary.map(|range| crate::fetch::read_range(&mut file, range)).transpose()?;
    Ok(Input { json, chunk, other_chunks })
}

/// Decoding it is what shows that it is sound.
fn read_clip(path: &Path) -> Result<(Vec<u8>, Format, Vec<AttachNote>), ClipError> {
    let mut notes = Vec::from_iter(Clip::open(path)?.flaws().iter().copied().map(AttachNote::Flawed));
    let bytes = fs::read(path).map_err(|error| ClipError::Unreadable(error.to_string()))?;
    let format = Format::of(&bytes).unwrap_or(Format::Mp3);
    notes.extend((format != Format::Mp3).then_some(AttachNote::Codec(format)));
    Ok((bytes, format, notes))
}
