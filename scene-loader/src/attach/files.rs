//! Keeping a scene's references good when it is written to another place.
//!
//! A player may reach only the folder of its scene, so what would lie outside is copied in. Only files from the
//! scene's own folder are copied: a stranger's scene cannot pull a private file into the output.

use super::outcome::{AttachError, AttachNote};
use crate::error::Error;
use crate::fetch;
use crate::folder::Folder;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use url::Url;

const NOT_UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub struct Files {
    source: Folder,
    /// The folders of the scene and of the output.
    from: PathBuf,
    to: PathBuf,
    out_name: PathBuf,
    /// Relative to `to`.
    copies: BTreeMap<PathBuf, Vec<u8>>,
    /// What each of the scene's references to a file has become.
    carried: HashMap<String, String>,
}

impl Files {
    pub fn new(scene: &Path, out: &Path) -> Result<Self, AttachError> {
        let folder_of = |path: &Path| Path::new(".").join(path).with_file_name("").canonicalize();
        let from = folder_of(scene).map_err(|error| AttachError::Scene(Error::Io(error)))?;
        let to = folder_of(out).map_err(AttachError::Folder)?;
        if out.canonicalize().is_ok_and(|real| real.parent() != Some(&to)) {
            return Err(AttachError::Link);
        }
        Ok(Self {
            source: Folder::open(&from).map_err(|error| AttachError::Scene(Error::Io(error)))?,
            from,
            to,
            out_name: out.file_name().unwrap_or_default().into(),
            copies: BTreeMap::new(),
            carried: HashMap::new(),
        })
    }

    /// One of the scene's references, if a player could read it.
    pub fn read(&self, uri: &str) -> Option<Vec<u8>> {
        fetch::read_whole(&self.source, uri, u32::MAX.into()).ok()
    }

    /// How many files the scene was found to refer to.
    pub fn references(&self) -> usize {
        self.carried.len()
    }

    /// Extensions call a reference `uri`, `schemaUri` and the like, or in Hubs `src`. The parser has bounded the depth.
    pub fn carry_references(&mut self, json: &mut Value, notes: &mut Vec<AttachNote>) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(|item| self.carry_references(item, notes)),
            Value::Object(members) => {
                for (key, member) in members {
                    match (key.as_str(), member) {
                        ("extras", _) => {}
                        (key, Value::String(uri))
                            if (["uri", "src"].contains(&key) || key.ends_with("Uri"))
                                && is_relative(uri) =>
                        {
                            if !self.carried.contains_key(uri) {
                                let new = self.carry_reference(uri, notes);
                                self.carried.insert(uri.clone(), new);
                            }
                            *uri = self.carried[uri].clone();
                        }
                        (_, member) => self.carry_references(member, notes),
                    }
                }
            }
            _ => {}
        }
    }

    fn carry_reference(&mut self, uri: &str, notes: &mut Vec<AttachNote>) -> String {
        let way_back = pathdiff::diff_paths(&self.from, &self.to).unwrap_or_else(|| self.from.clone());
        if way_back.as_os_str().is_empty() {
            return uri.into();
        }
        if !self.from.starts_with(&self.to) {
            if let Some(bytes) = self.read(uri) {
                let path = percent_decode_str(uri.split(['?', '#']).next().unwrap_or(uri))
                    .decode_utf8_lossy()
                    .replace('\\', "/");
                return self.add(Path::new(&path), bytes);
            }
            notes.push(AttachNote::NotCopied(uri.chars().take(300).collect()));
        }
        format!("{}/{uri}", as_uri(&way_back))
    }

    /// A reference to a file of the user's own, whose contents are `bytes`.
    pub fn carry(&mut self, path: &Path, bytes: Vec<u8>) -> String {
        match path.canonicalize().ok().as_deref().and_then(|path| path.strip_prefix(&self.to).ok()) {
            Some(inside) => as_uri(inside),
            None => self.add(Path::new(path.file_name().unwrap_or_default()), bytes),
        }
    }

    pub fn add_buffer(&mut self, bytes: Vec<u8>) -> String {
        self.add(&self.out_name.with_extension("bin"), bytes)
    }

    pub fn into_copies(self) -> Vec<(PathBuf, Vec<u8>)> {
        self.copies.into_iter().map(|(path, bytes)| (self.to.join(path), bytes)).collect()
    }

    /// A file that is there already is used if it is the same, and is never replaced.
    fn add(&mut self, wanted: &Path, bytes: Vec<u8>) -> String {
        let wanted = wanted.components().fold(PathBuf::new(), |mut path, part| {
            match part {
                Component::Normal(name) => path.push(name),
                Component::ParentDir => _ = path.pop(),
                _ => {}
            }
            path
        });
        let numbered = |number: usize| {
            let mut name = wanted.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            wanted.with_file_name(name).with_added_extension(wanted.extension().unwrap_or_default())
        };
        let mut path = wanted.clone();
        for number in 2.. {
            let on_disk = self.to.join(&path);
            let is_same = match (self.copies.get(&path), on_disk.symlink_metadata()) {
                _ if path == self.out_name => false,
                (Some(planned), _) => *planned == bytes,
                (None, Ok(found)) => {
                    found.is_file()
                        && found.len() == bytes.len() as u64
                        && std::fs::read(on_disk).is_ok_and(|found| found == bytes)
                }
                (None, Err(_)) => {
                    self.copies.insert(path.clone(), bytes);
                    break;
                }
            };
            if is_same {
                break;
            }
            path = numbered(number);
        }
        as_uri(&path)
    }
}

fn is_relative(uri: &str) -> bool {
    // A `data:` URI can be very long, and its start is enough to tell.
    let start: String = uri.chars().take(64).collect();
    !uri.is_empty()
        && !uri.starts_with(['/', '#'])
        && Url::parse(&start) == Err(url::ParseError::RelativeUrlWithoutBase)
}

fn as_uri(path: &Path) -> String {
    let encoded =
        |part: &std::ffi::OsStr| utf8_percent_encode(&part.to_string_lossy(), NOT_UNRESERVED).to_string();
    Vec::from_iter(path.iter().map(encoded)).join("/")
}
