//! A document in the making, which remembers where in the file each item was.

use super::fields::Fields;
use crate::model::{Audio, AudioData, Document, Emitter, Source};

/// For each item of a [`Document`], a JSON pointer to what it was made from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origins {
    /// Side by side with [`Document::audio`].
    pub audio: Vec<String>,
    /// Side by side with [`Document::sources`].
    pub sources: Vec<String>,
    /// Side by side with [`Document::emitters`].
    pub emitters: Vec<String>,
}

/// Each `add` returns the item's index.
#[derive(Debug, Default)]
pub struct Draft {
    pub document: Document,
    pub origins: Origins,
}

impl Draft {
    pub fn add_audio(&mut self, origin: impl Into<String>, audio: Audio) -> usize {
        self.origins.audio.push(origin.into());
        self.document.audio.push(audio);
        self.document.audio.len() - 1
    }

    pub fn add_source(&mut self, origin: impl Into<String>, source: Source) -> usize {
        self.origins.sources.push(origin.into());
        self.document.sources.push(source);
        self.document.sources.len() - 1
    }

    pub fn add_emitter(&mut self, origin: impl Into<String>, emitter: Emitter) -> usize {
        self.origins.emitters.push(origin.into());
        self.document.emitters.push(emitter);
        self.document.emitters.len() - 1
    }

    /// Adds `{uri}` or `{bufferView, mimeType}`, which is how all the extensions name a file.
    pub fn read_file(&mut self, mut fields: Fields<'_>) -> usize {
        let origin = fields.pointer().to_owned();
        // A URI beside a buffer view is the author's own path, and stays unread.
        let view = fields.any_index("bufferView").map(AudioData::BufferView);
        let audio = Audio {
            data: view.or_else(|| fields.text("uri").map(AudioData::Uri)),
            name: fields.text("name"),
            mime_type: fields.text("mimeType"),
            unread: fields.unread(),
        };
        self.add_audio(origin, audio)
    }
}
