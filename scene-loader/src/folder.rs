//! The resolver for a scene on disk.

use crate::resolver::{ResolveError, Resolver, Resource};
use cap_std::fs::Dir;
use encoding_rs::WINDOWS_1252;
use percent_encoding::percent_decode_str;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use url::Url;

/// Resolves references to files in one folder and below it, and nothing else: no `..` past it, no link that
/// leads out, no URL and no network.
///
/// Backslashes, a wrong letter case and a name that was not percent-encoded still find their file.
#[derive(Debug)]
pub struct Folder {
    root: Dir,
    /// The scene's folder within the root, if the caller named a root.
    base: Option<PathBuf>,
    /// Each folder's names by their lower case, listed when a name is first not found there.
    listings: Mutex<HashMap<PathBuf, HashMap<String, Vec<OsString>>>>,
}

impl Folder {
    /// For a scene that lies in `folder`.
    pub fn open(folder: impl AsRef<Path>) -> io::Result<Self> {
        let root = Dir::open_ambient_dir(folder, cap_std::ambient_authority())?;
        Ok(Self { root, base: None, listings: Mutex::default() })
    }

    /// For a scene in `base` within `root`. A reference that starts with `/` starts at the root.
    pub(crate) fn within(root: &Path, base: PathBuf) -> io::Result<Self> {
        Ok(Self { base: Some(base), ..Self::open(root)? })
    }

    fn open_path(&self, path: &str) -> Result<Box<dyn Resource>, ResolveError> {
        let mut found = match (&self.base, path.starts_with(['/', '\\'])) {
            (None, true) => return Err(ResolveError::OutsideFolder),
            (Some(base), false) => base.clone(),
            _ => PathBuf::new(),
        };
        for name in path.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." if found.pop() => {}
                ".." => return Err(ResolveError::OutsideFolder),
                _ => found.push(self.as_spelled_on_disk(&found, name)),
            }
        }
        // Every access goes through `root`, which is what keeps links from leading out.
        let refusal = |error: io::Error| match error.kind() {
            ErrorKind::PermissionDenied if error.raw_os_error().is_none() => ResolveError::OutsideFolder,
            _ => error.into(),
        };
        // Opening a pipe would wait for ever.
        if !self.root.metadata(&found).map_err(refusal)?.is_file() {
            return Err(ResolveError::Unreadable("it is not a file".into()));
        }
        Ok(Box::new(self.root.open(&found).map_err(refusal)?.into_std()))
    }

    /// `name`, unless it is absent and exactly one name in `folder` differs from it only in case.
    fn as_spelled_on_disk(&self, folder: &Path, name: &str) -> OsString {
        if self.root.symlink_metadata(folder.join(name)).is_ok() {
            return name.into();
        }
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.into()).or_insert_with(|| {
            let mut listing = HashMap::<_, Vec<_>>::new();
            for entry in self.root.read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten() {
                listing
                    .entry(entry.file_name().to_string_lossy().to_lowercase())
                    .or_default()
                    .push(entry.file_name());
            }
            listing
        });
        match listing.get(&name.to_lowercase()).map(Vec::as_slice) {
            Some([only]) => only.clone(),
            _ => name.into(),
        }
    }
}

impl Resolver for Folder {
    fn open(&self, reference: &str) -> Result<Box<dyn Resource>, ResolveError> {
        // As glTF 2.0 recommends (section 2.8), and as a URL parser does.
        let tidied = reference.trim_matches(|c| c <= ' ').replace(['\t', '\n', '\r'], "");
        if Url::parse(&tidied) != Err(url::ParseError::RelativeUrlWithoutBase) || tidied.starts_with("//") {
            return Err(ResolveError::NotAPath);
        }
        if reference.len() > LONGEST_REFERENCE {
            return Err(ResolveError::Unreadable(format!(
                "its name is longer than {LONGEST_REFERENCE} bytes"
            )));
        }
        let path = tidied.split(['?', '#']).next().unwrap_or_default();
        let bytes = Vec::from_iter(percent_decode_str(path));
        // Old tools encoded the bytes of Latin-1.
        let path = str::from_utf8(&bytes)
            .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(&bytes).0, Into::into);
        match self.open_path(&path) {
            // Exporters often write a file's name as it is, `#` and `%` included.
            Err(ResolveError::NotFound) => self.open_path(reference),
            found => found,
        }
    }
}

/// No system opens a longer path, and each step of one is looked up.
const LONGEST_REFERENCE: usize = 4096;
