//! Fetching and decoding the audio that the placed emitters play.

use super::json::{self, Root};
use crate::fetch::{Decoder, open, past_the_end, read_exactly, read_whole};
use crate::limits::Limits;
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::warning::{Cause, Warning};

use gltf::json::buffer::{Buffer, View};
use omi_audio::Clip;
use omi_audio::model::{AudioData, Document};
use std::collections::{BTreeSet, HashMap};

use std::ops::Range;

pub struct AudioReader<'a> {
    root: &'a Root<'a>,
    file: &'a mut dyn Resource,
    binary_chunk: Option<Range<u64>>,
    resolver: &'a dyn Resolver,
    decoder: Decoder,
    clip_bytes: u64,
    /// Each is opened once, which matters when it is a large `data:` URI. `None` is the binary chunk.
    buffers: HashMap<usize, Result<Option<Box<dyn Resource>>, ResolveError>>,
}

impl<'a> AudioReader<'a> {
    pub fn new(
        root: &'a Root<'a>,
        file: &'a mut dyn Resource,
        binary_chunk: Option<Range<u64>>,
        resolver: &'a dyn Resolver,
        limits: &Limits,
    ) -> Self {
        Self {
            root,
            file,
            binary_chunk,
            resolver,
            decoder: Decoder::new(limits),
            clip_bytes: limits.clip_bytes,
            buffers: HashMap::new(),
        }
    }

    /// One entry for each of the document's audio. What none of `emitters` plays is not read.
    pub fn clips(
        &mut self,
        document: &Document,
        emitters: impl Iterator<Item = usize>,
        warnings: &mut Vec<Warning>,
    ) -> Vec<Option<Clip>> {
        let emitters: BTreeSet<usize> = emitters.collect();
        let sources: BTreeSet<usize> =
            emitters.iter().flat_map(|&at| document.emitters[at].sources.clone()).collect();
        let mut warn = |list, index, cause| {
            warnings.push(Warning::new(json::in_block("", &format!("/{list}/{index}")), cause))
        };
        let mut needed = BTreeSet::new();
        for source in sources {
            match document.sources[source].audio {
                Some(audio) => _ = needed.insert(audio),
                None => warn("sources", source, Cause::NoData),
            }
        }

        let (mut clips, mut by_data) = (vec![None; document.audio.len()], HashMap::new());
        for audio in needed {
            match &document.audio[audio].data {
                Some(data) => {
                    let load = || self.load(data, |cause| warn("audio", audio, cause));
                    clips[audio].clone_from(by_data.entry(data).or_insert_with(load));
                }
                None => warn("audio", audio, Cause::NoData),
            }
        }
        clips
    }

    fn load(&mut self, data: &AudioData, warn: impl FnMut(Cause)) -> Option<Clip> {
        let bytes = match data {
            AudioData::Uri(uri) => read_whole(self.resolver, uri, self.clip_bytes),
            AudioData::BufferView(view) => self.read_view(*view),
        };
        let (clip, causes) = self.decoder.decode(data, bytes);
        causes.into_iter().for_each(warn);
        clip
    }

    fn read_view(&mut self, index: usize) -> Result<Vec<u8>, ResolveError> {
        let view: View = self.root.buffer_views.get(index).map_err(ResolveError::Unreadable)?.fields;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let range = start..start.saturating_add(view.byte_length.0);
        let index = view.buffer.value();
        let in_buffer = |reason: String| ResolveError::Unreadable(format!("buffer {index}: {reason}"));
        let buffer = self.buffers.entry(index).or_insert_with(|| {
            let Buffer { uri, .. } = self.root.buffers.get(index).map_err(in_buffer)?.fields;
            let open = |uri: String| {
                open(self.resolver, &uri)
                    .map_err(|error| in_buffer(format!("{:?} {error}", AudioData::Uri(uri).to_string())))
            };
            uri.map(open).transpose()
        });
        match (buffer, &self.binary_chunk) {
            (Err(error), _) => Err(error.clone()),
            (Ok(Some(resource)), _) => read_exactly(&mut **resource, range, self.clip_bytes),
            (Ok(None), Some(chunk)) if index == 0 && range.end > chunk.end - chunk.start => {
                Err(past_the_end())
            }
            (Ok(None), Some(chunk)) if index == 0 => {
                let in_file = |offset: u64| chunk.start.saturating_add(offset);
                read_exactly(self.file, in_file(range.start)..in_file(range.end), self.clip_bytes)
            }
            (Ok(None), _) => Err(in_buffer("it has no uri, and is not a GLB's binary chunk".into())),
        }
    }
}
