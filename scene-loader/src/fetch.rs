//! From a reference to bytes, and from bytes to a clip, within the limits.

use crate::limits::Limits;
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::warning::Cause;
use data_url::DataUrl;
use omi_audio::Clip;
use omi_audio::model::AudioData;
use std::io::{Cursor, Read, SeekFrom};
use std::ops::Range;

pub fn open(resolver: &dyn Resolver, uri: &str) -> Result<Box<dyn Resource>, ResolveError> {
    let Ok(inline) = DataUrl::process(uri) else { return resolver.open(uri) };
    let (bytes, _) =
        inline.decode_to_vec().map_err(|_| ResolveError::Unreadable("its base64 is damaged".into()))?;
    Ok(Box::new(Cursor::new(bytes)))
}

pub fn read_whole(resolver: &dyn Resolver, uri: &str, most: u64) -> Result<Vec<u8>, ResolveError> {
    let mut resource = open(resolver, uri)?;
    let size = resource.seek(SeekFrom::End(0))?;
    read_exactly(&mut *resource, 0..size, most)
}

pub fn read_exactly(
    resource: &mut dyn Resource,
    range: Range<u64>,
    most: u64,
) -> Result<Vec<u8>, ResolveError> {
    let length = range.end - range.start;
    if length > most {
        return Err(ResolveError::TooLarge(most));
    }
    Some(read_range(resource, range)?).filter(|bytes| bytes.len() as u64 == length).ok_or_else(past_the_end)
}

pub fn past_the_end() -> ResolveError {
    ResolveError::Unreadable("it runs past the end of its buffer".into())
}

/// Gives fewer bytes where the file ends early.
pub fn read_range(file: &mut dyn Resource, range: Range<u64>) -> std::io::Result<Vec<u8>> {
    let length = file.seek(SeekFrom::End(0))?.min(range.end).saturating_sub(range.start);
    let mut bytes = Vec::with_capacity(length as usize);
    if length > 0 {
        file.seek(SeekFrom::Start(range.start))?;
        file.take(length).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Decodes one world's clips, until they have taken all the memory that they may.
pub struct Decoder {
    bytes_left: u64,
}

impl Decoder {
    pub fn new(limits: &Limits) -> Self {
        Self { bytes_left: limits.decoded_bytes }
    }

    /// Gives the clip and its flaws, or no clip and the reason.
    pub fn decode(
        &mut self,
        data: &AudioData,
        bytes: Result<Vec<u8>, ResolveError>,
    ) -> (Option<Clip>, Vec<Cause>) {
        let reference = data.to_string();
        match bytes.map(|bytes| Clip::decode_within(bytes, self.bytes_left)) {
            Err(error) => (None, vec![Cause::Unresolved { reference, error }]),
            Ok(Err(error)) => (None, vec![Cause::Undecodable { reference, error }]),
            Ok(Ok(clip)) => {
                self.bytes_left = self.bytes_left.saturating_sub(clip.decoded_bytes());
                let flaws = clip
                    .flaws()
                    .iter()
                    .map(|&flaw| Cause::Flawed { reference: reference.clone(), flaw })
                    .collect();
                (Some(clip), flaws)
            }
        }
    }
}
