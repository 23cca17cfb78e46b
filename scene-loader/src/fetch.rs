//! From a reference to bytes, within a limit.

use crate::resolver::{ResolveError, Resolver, Resource};
use data_url::DataUrl;
use std::io::{Cursor, Read, SeekFrom};
use std::ops::Range;

pub fn open(resolver: &dyn Resolver, uri: &str) -> Result<Box<dyn Resource>, ResolveError> {
    let Ok(inline) = DataUrl::process(uri) else { return resolver.open(uri) };
    let (bytes, _) =
        inline.decode_to_vec().map_err(|_| ResolveError::Unreadable("its base64 is damaged".into()))?;
    Ok(Box::new(Cursor::new(bytes)))
}

pub fn is_inline(uri: &str) -> bool {
    DataUrl::process(uri).is_ok()
}

/// Refuses a file of more than `most` bytes.
pub fn open_within(resolver: &dyn Resolver, uri: &str, most: u64) -> Result<Box<dyn Resource>, ResolveError> {
    let mut resource = open(resolver, uri)?;
    if resource.seek(SeekFrom::End(0))? > most { Err(ResolveError::TooLarge(most)) } else { Ok(resource) }
}

pub fn read_whole(resolver: &dyn Resolver, uri: &str, most: u64) -> Result<Vec<u8>, ResolveError> {
    Ok(read_range(&mut open_within(resolver, uri, most)?, 0..most)?)
}

pub fn read_exactly(
    resource: &mut dyn Resource,
    range: Range<u64>,
    most: u64,
) -> Result<Vec<u8>, ResolveError> {
    check(resource, &range, most)?;
    Ok(read_range(resource, range)?)
}

/// That a file has all of `range`, and that this is within a limit.
pub fn check(resource: &mut dyn Resource, range: &Range<u64>, most: u64) -> Result<(), ResolveError> {
    if range.end - range.start > most {
        return Err(ResolveError::TooLarge(most));
    }
    if resource.seek(SeekFrom::End(0))? < range.end { Err(past_the_end()) } else { Ok(()) }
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
