//! Fetching and decoding the audio that the placed emitters play.

use super::container::read_range;
use super::json::{self, Root};
use crate::limits::Limits;
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::warning::{Cause, Warning};
use data_url::DataUrl;
use gltf::json::buffer::{Buffer, View};
use omi_audio::Clip;
use omi_audio::model::{AudioData, Document};
use std::collections::{BTreeSet, HashMap};
use std::io::{Cursor, SeekFrom};
use std::ops::Range;

pub struct AudioReader<'a> {
    root: &'a Root<'a>,
    file: &'a mut dyn Resource,
    binary_chunk: Option<Range<u64>>,
    resolver: &'a dyn Resolver,
    /// `decoded_bytes` counts down as clips are decoded.
    limits: Limits,
    /// Each is opened once, which matters when it is a large `data:` URI. `None` is the binary chunk.
    buffers: HashMap<usize, Result<Option<Box<dyn Resource>>, ResolveError>>,
}

impl<'a> AudioReader<'a> {
    pub fn new(
        root: &'a Root<'a>,
        file: &'a mut dyn Resource,
        binary_chunk: Option<Range<u64>>,
        resolver: &'a dyn Resolver,
        limits: Limits,
    ) -> Self {
        Self { root, file, binary_chunk, resolver, limits, buffers: HashMap::new() }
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

    fn load(&mut self, data: &AudioData, mut warn: impl FnMut(Cause)) -> Option<Clip> {
        let reference = || data.to_string();
        let bytes = match data {
            AudioData::Uri(uri) => self.read_whole(uri),
            AudioData::BufferView(view) => self.read_view(*view),
        };
        let bytes = bytes.map_err(|error| warn(Cause::Unresolved { reference: reference(), error })).ok()?;
        let clip = Clip::decode_within(bytes, self.limits.decoded_bytes);
        let clip = clip.map_err(|error| warn(Cause::Undecodable { reference: reference(), error })).ok()?;
        self.limits.decoded_bytes = self.limits.decoded_bytes.saturating_sub(clip.decoded_bytes());
        for &flaw in clip.flaws() {
            warn(Cause::Flawed { reference: reference(), flaw });
        }
        Some(clip)
    }

    fn read_whole(&self, uri: &str) -> Result<Vec<u8>, ResolveError> {
        let mut resource = open(self.resolver, uri)?;
        let size = resource.seek(SeekFrom::End(0))?;
        read_within(&mut *resource, 0..size, self.limits.clip_bytes)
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
            (Ok(Some(resource)), _) => read_within(&mut **resource, range, self.limits.clip_bytes),
            (Ok(None), Some(chunk)) if index == 0 && range.end > chunk.end - chunk.start => {
                Err(past_the_end())
            }
            (Ok(None), Some(chunk)) if index == 0 => {
                let in_file = |offset: u64| chunk.start.saturating_add(offset);
                read_within(self.file, in_file(range.start)..in_file(range.end), self.limits.clip_bytes)
            }
            (Ok(None), _) => Err(in_buffer("it has no uri, and is not a GLB's binary chunk".into())),
        }
    }
}

fn open(resolver: &dyn Resolver, uri: &str) -> Result<Box<dyn Resource>, ResolveError> {
    let Ok(inline) = DataUrl::process(uri) else { return resolver.open(uri) };
    let (bytes, _) =
        inline.decode_to_vec().map_err(|_| ResolveError::Unreadable("its base64 is damaged".into()))?;
    Ok(Box::new(Cursor::new(bytes)))
}

fn read_within(resource: &mut dyn Resource, range: Range<u64>, most: u64) -> Result<Vec<u8>, ResolveError> {
    let length = range.end - range.start;
    if length > most {
        return Err(ResolveError::TooLarge(most));
    }
    let bytes = read_range(resource, range)?;
    if (bytes.len() as u64) < length {
        return Err(past_the_end());
    }
    Ok(bytes)
}

fn past_the_end() -> ResolveError {
    ResolveError::Unreadable("it runs past the end of its buffer".into())
}
