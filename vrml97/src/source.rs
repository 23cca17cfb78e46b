//! From a file's bytes to its text, and from an offset in that to a line.

use crate::error::Error;
use crate::warning::Location;
use flate2::read::GzDecoder;
use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

const GZIP: &[u8] = &[0x1f, 0x8b];

/// Whether a file that begins with these bytes is for [`Scene::load`](crate::Scene::load) to open, or to refuse
/// by name: gzip, VRML of any version, or X3D. A kilobyte is enough to tell.
pub fn is_vrml(start: &[u8]) -> bool {
    start.starts_with(GZIP) || check_header(&decode(start)) != Err(Error::NoHeader)
}

/// Also returns whether the data broke off. Stops one byte past `most`.
pub fn inflate(bytes: &[u8], most: u64) -> Result<(Cow<'_, [u8]>, bool), Error> {
    if !bytes.starts_with(GZIP) {
        return Ok((bytes.into(), false));
    }
    let mut inflated = Vec::new();
    match GzDecoder::new(bytes).take(most.saturating_add(1)).read_to_end(&mut inflated) {
        Err(error) if inflated.is_empty() => Err(Error::Gzip(error.to_string())),
        outcome => Ok((inflated.into(), outcome.is_err())),
    }
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The header may follow blank lines or other comments. X3D's classic encoding has the same grammar.
pub fn check_header(text: &str) -> Result<(), Error> {
    let start = text[..text.floor_char_boundary(1024)].trim_start().to_ascii_uppercase();
    if start.starts_with('<') && start.contains("X3D") {
        return Err(Error::OtherFormat("X3D in XML"));
    }
    let lines = start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    for comment in lines.map_while(|line| line.strip_prefix('#')).map(str::trim_start) {
        match comment.strip_prefix("VRML").map(|version| version.trim_start_matches([' ', '\t', 'V'])) {
            Some(version) if version.starts_with('1') => return Err(Error::OtherFormat("VRML 1.0")),
            Some(_) => return Ok(()),
            None if comment.starts_with("X3D") => return Ok(()),
            None if comment.starts_with("INVENTOR") => return Err(Error::OtherFormat("Open Inventor")),
            None => {}
        }
    }
    Err(Error::NoHeader)
}

/// Where a file's lines start, whichever way they end.
#[derive(Clone, Debug)]
pub struct Lines {
    pub file: Arc<str>,
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(file: Arc<str>, text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { file, starts: ends.map(|at| at as u32 + 1).collect() }
    }

    pub fn locate(&self, offset: u32) -> Location {
        let before = self.starts.partition_point(|&start| start <= offset);
        let start = before.checked_sub(1).map_or(0, |line| self.starts[line]);
        Location { file: Arc::clone(&self.file), line: before + 1, column: (offset - start) as usize + 1 }
    }
}

/// The line around `offset`, or the nearest part of a long one.
pub fn excerpt(text: &str, offset: usize) -> String {
    const REACH: usize = 60;
    let before = &text[text.floor_char_boundary(offset.saturating_sub(REACH))..offset];
    let after = &text[offset..text.floor_char_boundary(offset + REACH)];
    let line = [before.rsplit(['\n', '\r']).next(), after.split(['\n', '\r']).next()];
    line.into_iter().flatten().collect::<String>().replace('\t', " ").trim().into()
}
