//! From a file's bytes to its text, and from an offset in that to a line.

use crate::error::Error;
use crate::warning::Location;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use flate2::bufread::GzDecoder;
use std::borrow::Cow;
use std::io::{ErrorKind, Read};
use std::sync::Arc;

const GZIP: &[u8] = &[0x1f, 0x8b];

/// Whether a file that begins with these bytes is for [`Scene::load`](crate::Scene::load) to open, or to refuse
/// by name: gzip, VRML of any version, or X3D. A kilobyte is enough to tell.
pub fn is_vrml(start: &[u8]) -> bool {
    start.starts_with(GZIP) || check_header(&decode(start)) != Err(Error::NoHeader)
}

/// Also returns whether the data broke off. Stops one byte past `most`.
pub fn inflate(mut bytes: &[u8], most: u64) -> Result<(Cow<'_, [u8]>, bool), Error> {
    if !bytes.starts_with(GZIP) {
        return Ok((bytes.into(), false));
    }
    let mut inflated = Vec::new();
    // A file is a series of members (RFC 1952, 2.2). What follows the last is padding, and no fault.
    while bytes.starts_with(GZIP) && inflated.len() as u64 <= most {
        let room = (most - inflated.len() as u64).saturating_add(1);
        match GzDecoder::new(&mut bytes).take(room).read_to_end(&mut inflated) {
            Ok(_) => {}
            Err(error) if inflated.is_empty() || error.kind() == ErrorKind::OutOfMemory => {
                return Err(Error::Gzip(error.to_string()));
            }
            Err(_) => return Ok((inflated.into(), true)),
        }
    }
    Ok((inflated.into(), false))
}

/// Old editors saved Latin-1. Between quotes it is read as that, since it may name a file. Anywhere else, a byte
/// that is not UTF-8 becomes U+FFFD, which the lexer passes over.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding != UTF_8 {
        return encoding.decode(bytes).0;
    }
    if let Ok(text) = str::from_utf8(&bytes[mark..]) {
        return text.into();
    }
    let (mut text, mut is_quoted) = (String::with_capacity(bytes.len()), false);
    for chunk in bytes[mark..].utf8_chunks() {
        let line = chunk.valid().rsplit(['\n', '\r']).next().unwrap_or_default();
        is_quoted &= line.len() == chunk.valid().len();
        is_quoted ^= (line.matches('"').count() + line.matches("\\\"").count()) % 2 == 1;
        text.push_str(chunk.valid());
        if is_quoted {
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        } else if !chunk.invalid().is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
    text.into()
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
    /// One for each 64 bytes, so that a file of nothing but line ends costs no more than another.
    spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    /// A bit for each of its bytes that ends a line.
    ends: u64,
    /// The lines that end before it, and where the line that runs into it starts.
    lines_before: u32,
    line_start: u32,
}

impl Span {
    /// The index and the start of the line that has `offset`, which is in this span or just past it.
    fn line_at(self, first: u32, offset: u32) -> (u32, u32) {
        let ends = self.ends & !u64::MAX.unbounded_shl(offset - first);
        let start = ends.checked_ilog2().map_or(self.line_start, |last| first + last + 1);
        (self.lines_before + ends.count_ones(), start)
    }
}

impl Lines {
    pub fn new(file: Arc<str>, text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut spans = vec![Span::default(); bytes.len() / 64 + 1];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")) {
            spans[at / 64].ends |= 1 << (at % 64);
        }
        let mut line = (0, 0);
        for (span, first) in spans.iter_mut().zip((0..=u32::MAX).step_by(64)) {
            (span.lines_before, span.line_start) = line;
            line = span.line_at(first, first.saturating_add(64));
        }
        Self { file, spans }
    }

    pub fn locate(&self, offset: u32) -> Location {
        let (line, start) = self.spans[offset as usize / 64].line_at(offset & !63, offset);
        Location {
            file: Arc::clone(&self.file),
            line: line as usize + 1,
            column: (offset - start) as usize + 1,
        }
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
