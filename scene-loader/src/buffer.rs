//! A glTF buffer, opened when it is first read and read only in part.

use crate::fetch;
use crate::resolver::{ResolveError, Resolver, Resource};
use omi_audio::model::AudioData;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Buffer<'a> {
    index: usize,
    /// Where the buffer is within its file.
    window: Range<u64>,
    file: Mutex<File<'a>>,
}

enum File<'a> {
    Unopened { uri: String },
    Open(Box<dyn Resource + 'a>),
    Failed(ResolveError),
}

impl<'a> Buffer<'a> {
    pub fn at_uri(index: usize, uri: String) -> Self {
        Self { index, window: 0..u64::MAX, file: Mutex::new(File::Unopened { uri }) }
    }

    /// A GLB's binary chunk.
    pub fn within(file: Box<dyn Resource + 'a>, window: Range<u64>) -> Self {
        Self { index: 0, window, file: Mutex::new(File::Open(file)) }
    }
}

/// Some bytes of a buffer.
#[derive(Clone)]
pub struct Span<'a> {
    pub buffer: Arc<Buffer<'a>>,
    pub range: Range<u64>,
}

impl Span<'_> {
    /// `length` of its bytes, from `offset`.
    pub fn part(&self, offset: u64, length: u64) -> Result<Self, ResolveError> {
        let range = within(&self.range, offset, length);
        let range = range
            .ok_or_else(|| ResolveError::Unreadable("it runs past the end of its buffer view".into()))?;
        Ok(Self { buffer: Arc::clone(&self.buffer), range })
    }

    pub fn read(&self, resolver: &dyn Resolver, most: u64) -> Result<Vec<u8>, ResolveError> {
        let Buffer { index, window, file } = &*self.buffer;
        let file = &mut *file.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            *file = match file {
                File::Unopened { uri } => match fetch::open(resolver, uri) {
                    Ok(resource) => File::Open(resource),
                    Err(error) => {
                        let name = AudioData::Uri(std::mem::take(uri)).to_string();
                        File::Failed(ResolveError::Unreadable(format!("buffer {index}: {name:?} {error}")))
                    }
                },
                File::Open(resource) => {
                    let range = within(window, self.range.start, self.range.end - self.range.start);
                    return fetch::read_exactly(
                        &mut **resource,
                        range.ok_or_else(fetch::past_the_end)?,
                        most,
                    );
                }
                File::Failed(error) => return Err(error.clone()),
            }
        }
    }
}

fn within(whole: &Range<u64>, offset: u64, length: u64) -> Option<Range<u64>> {
    let start = whole.start.checked_add(offset)?;
    Some(start..start.checked_add(length)?).filter(|part| part.end <= whole.end)
}
