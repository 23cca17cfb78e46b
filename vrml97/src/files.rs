//! The files of one world: each fetched and parsed once.

use crate::error::Error;
use crate::limits::Limits;
use crate::parser::{self, MOST_WARNINGS};
use crate::source::{self, Lines};
use crate::syntax::Document;
use crate::warning::{Problem, Warning, clipped};
use rustc_hash::FxBuildHasher;
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

/// Gives the bytes of another file, or why not, as the rest of a sentence such as "was not found".
///
/// A relative reference has been made relative to the first file's folder. It is still spelled as the world
/// spells it, perhaps percent-encoded, and is not to be trusted.
pub type Fetch<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

/// Where a file came from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub lines: Lines,
    /// Its folder from the first file's: empty, or ending in a slash.
    pub folder: String,
}

pub struct File {
    /// An index into [`Files::origins`].
    pub id: u32,
    pub document: Document,
}

pub struct Files<'a, 'f> {
    pub origins: Vec<Origin>,
    pub warnings: Vec<Warning>,
    fetch: &'a mut Fetch<'f>,
    limits: Limits,
    text_bytes: u64,
    by_reference: HashMap<String, Result<Rc<File>, String>>,
    /// By a reference in lower case and a hash of the bytes: one file, however its name is spelled.
    by_content: HashMap<(String, u64), Rc<File>>,
    /// For each file, the offsets that have been warned of. A PROTO used often is still one fault.
    warned: Vec<HashSet<u32>>,
    /// Each file, field and range that has been warned of.
    out_of_range: HashSet<(u32, &'static str, &'static str)>,
}

impl<'a, 'f> Files<'a, 'f> {
    pub fn new(fetch: &'a mut Fetch<'f>, limits: Limits) -> Self {
        let (origins, warnings, by_reference, by_content, warned, out_of_range) = Default::default();
        Self {
            origins,
            warnings,
            fetch,
            limits,
            text_bytes: 0,
            by_reference,
            by_content,
            warned,
            out_of_range,
        }
    }

    pub fn add_first(&mut self, bytes: &[u8], name: &str) -> Result<Rc<File>, Error> {
        let file = self.parse(bytes, name, String::new())?;
        self.by_reference.insert(name.into(), Ok(Rc::clone(&file)));
        Ok(file)
    }

    /// The outer error ends the load; the inner costs only this file, and is the rest of a sentence.
    pub fn get(&mut self, reference: &str) -> Result<Result<Rc<File>, String>, Error> {
        if let Some(known) = self.by_reference.get(reference) {
            return Ok(known.clone());
        }
        let folder =
            reference.rfind('/').filter(|_| !has_scheme(reference)).map_or("", |last| &reference[..=last]);
        let file = match (self.fetch)(reference).map(|bytes| self.parse(&bytes, reference, folder.into())) {
            Ok(Ok(file)) => Ok(file),
            Ok(Err(error @ Error::TooLarge { .. })) => return Err(error),
            Ok(Err(error)) => Err(format!("cannot be read: {error}")),
            Err(reason) => Err(reason),
        };
        self.by_reference.insert(reference.into(), file.clone());
        Ok(file)
    }

    fn parse(&mut self, bytes: &[u8], name: &str, folder: String) -> Result<Rc<File>, Error> {
        let key = (name.to_lowercase(), FxBuildHasher.hash_one(bytes));
        if let Some(known) = self.by_content.get(&key) {
            return Ok(Rc::clone(known));
        }
        // Offsets are 32 bits, and a byte that is not UTF-8 becomes three.
        let most = self.limits.text_bytes.min(u64::from(u32::MAX) / 3);
        let (bytes, is_cut_short) = source::inflate(bytes, most - self.text_bytes)?;
        self.text_bytes += bytes.len() as u64;
        if self.text_bytes > most {
            return Err(Error::TooLarge { what: "bytes of text after inflating", most });
        }
        let text = source::decode(&bytes);
        source::check_header(&text)?;
        let mut document = parser::parse(&text, &self.limits)?;

        let id = self.origins.len() as u32;
        self.origins.push(Origin { lines: Lines::new(Arc::from(clipped(name)), &text), folder });
        self.warned.push(HashSet::new());
        let cut = is_cut_short.then_some((text.len() as u32, Problem::CutShort));
        for (offset, problem) in cut.into_iter().chain(std::mem::take(&mut document.problems)) {
            self.warn(id, offset, || problem);
        }
        Ok(Rc::clone(self.by_content.entry(key).or_insert(Rc::new(File { id, document }))))
    }

    pub fn warn(&mut self, file: u32, offset: u32, problem: impl FnOnce() -> Problem) {
        let warned = &mut self.warned[file as usize];
        if warned.len() <= MOST_WARNINGS && warned.insert(offset) {
            let problem = if warned.len() > MOST_WARNINGS { Problem::TooMany } else { problem() };
            self.report(file, offset, problem);
        }
    }

    /// An exporter makes the same mistake in every node, so a file gets one warning for each field. These are
    /// counted apart, so that none takes the place of a fault that costs sound.
    pub fn warn_of_range(&mut self, file: u32, offset: u32, field: &'static str, expected: &'static str) {
        if self.out_of_range.insert((file, field, expected)) {
            self.report(file, offset, Problem::OutOfRange { field, expected });
        }
    }

    fn report(&mut self, file: u32, offset: u32, problem: Problem) {
        self.warnings.push(Warning { location: self.origins[file as usize].lines.locate(offset), problem });
    }
}

/// The references to try for a list of URLs, in order.
///
/// `bases` are files, best first.
pub fn references(
    origins: &[Origin],
    urls: &[Arc<str>],
    bases: impl IntoIterator<Item = u32>,
) -> Vec<String> {
    let mut seen = HashSet::new();
    let folders = bases
        .into_iter()
        .map(|file| origins[file as usize].folder.as_str())
        .filter(|&folder| seen.insert(folder));
    let urls = || urls.iter().map(|url| url.trim()).filter(|url| !url.is_empty());
    let mut listed = HashSet::new();
    folders
        .flat_map(|folder| urls().map(move |url| join(folder, url)))
        .filter(|reference| listed.insert(reference.clone()))
        .collect()
}

fn has_scheme(url: &str) -> bool {
    url.split_once(':').is_some_and(|(scheme, _)| !scheme.contains(['/', '\\', '#', '?']))
}

/// Takes out `.` and what `..` undoes, so that one file has one reference.
fn join(folder: &str, url: &str) -> String {
    // Old tools wrote `file:name` for a relative path.
    let url = url.strip_prefix("file:").filter(|path| !path.starts_with(['/', '\\'])).unwrap_or(url);
    if has_scheme(url) || url.starts_with("//") {
        return url.into();
    }
    let url = url.replace('\\', "/");
    let path = if url.starts_with('/') { url } else { format!("{folder}{url}") };
    let mut names: Vec<&str> = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.pop_if(|last| *last != "..").is_some() => {}
            _ => names.push(name),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, names.join("/"))
}
