//! A glTF buffer, opened when it is first read and read only in part.

use crate::fetch;
use crate::resolver::{ResolveError, Resolver, Resource};
use omi_audio::model::AudioData;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Shared = Arc<Mutex<Box<dyn Resource>>>;

/// A scene's own file.
pub enum SceneFile<'a> {
    OnDisk(std::fs::File),
    InMemory(Box<dyn Resource + 'a>),
}

impl SceneFile<'_> {
    pub fn resource(&mut self) -> &mut dyn Resource {
        match self {
            Self::OnDisk(file) => file,
            Self::InMemory(bytes) => bytes,
        }
    }
}

pub struct Buffer<'a> {
    index: usize,
    /// Where the buffer is within its file.
    window: Range<u64>,
    file: Mutex<File<'a>>,
}

enum File<'a> {
    Unopened {
        uri: String,
    },
    /// Streamed clips go on reading it after the world has loaded.
    Shared(Shared),
    /// A streamed clip takes a copy of its own part, so as not to hold all of it.
    InMemory(Box<dyn Resource + 'a>),
    Failed(ResolveError),
}

impl<'a> Buffer<'a> {
    pub fn at_uri(index: usize, uri: String) -> Self {
        Self { index, window: 0..u64::MAX, file: Mutex::new(File::Unopened { uri }) }
    }

    /// A GLB's binary chunk.
    pub fn within(file: SceneFile<'a>, window: Range<u64>) -> Self {
        let file = match file {
            SceneFile::OnDisk(file) => File::Shared(Arc::new(Mutex::new(Box::new(file)))),
            SceneFile::InMemory(bytes) => File::InMemory(bytes),
        };
        Self { index: 0, window, file: Mutex::new(file) }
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

    pub fn read(&self, resolver: &dyn Resolver) -> Result<Vec<u8>, ResolveError> {
        Ok(fetch::read_range(&mut self.open(resolver, u64::MAX)?, 0..u64::MAX)?)
    }

    /// As a file of its own.
    pub fn open(&self, resolver: &dyn Resolver, most: u64) -> Result<Box<dyn Resource>, ResolveError> {
        let Buffer { index, window, file } = &*self.buffer;
        let length = self.range.end - self.range.start;
        let range = || within(window, self.range.start, length).ok_or_else(fetch::past_the_end);
        let file = &mut *file.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            *file = match file {
                File::Unopened { uri } => match fetch::open(resolver, uri) {
                    Ok(resource) if fetch::is_inline(uri) => File::InMemory(resource),
                    Ok(resource) => File::Shared(Arc::new(Mutex::new(resource))),
                    Err(error) => {
                        let name = AudioData::Uri(std::mem::take(uri)).to_string();
                        File::Failed(ResolveError::Unreadable(format!("buffer {index}: {name:?} {error}")))
                    }
                },
                File::InMemory(bytes) => {
                    return Ok(Box::new(Cursor::new(fetch::read_exactly(bytes, range()?, most)?)));
                }
                File::Shared(file) => {
                    let range = range()?;
                    fetch::check(&mut *file.lock().unwrap_or_else(PoisonError::into_inner), &range, most)?;
                    return Ok(Box::new(Reader { file: Arc::clone(file), at: range.start }.take(length)));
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

/// One of a file's readers, each of which has its own place.
struct Reader {
    file: Shared,
    at: u64,
}

impl Reader {
    fn file(&self) -> io::Result<MutexGuard<'_, Box<dyn Resource>>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.at))?;
        Ok(file)
    }
}

impl Read for Reader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.file()?.read(out)?;
        self.at += length as u64;
        Ok(length)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = self.file()?.seek(to)?;
        self.at = at;
        Ok(at)
    }
}
