//! Clips by name.

use crate::clip::{Clip, Storage};
use crate::warning::Warning;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// An engine's clips by name. A name that nothing was put under is a path, opened on first use.
/// A failure is remembered too, so it is tried, and warned of, once.
#[derive(Debug, Default)]
pub struct Clips {
    by_name: HashMap<OsString, Option<Clip>>,
    storage: Storage,
    pub(crate) warnings: Vec<Warning>,
}

impl Clips {
    /// Whether the files that are opened from now on are kept in memory or streamed. Default automatic.
    pub fn set_storage(&mut self, storage: Storage) {
        self.storage = storage;
    }

    /// Makes `name` mean `clip` from now on.
    pub fn put(&mut self, name: impl AsRef<Path>, clip: Clip) {
        self.by_name.insert(name.as_ref().into(), Some(clip));
    }

    /// The clip that `name` means. Call it while loading, so that the first play does not wait for a decoder.
    pub fn get(&mut self, name: impl AsRef<Path>) -> Option<Clip> {
        let name = name.as_ref();
        if let Some(known) = self.by_name.get(name.as_os_str()) {
            return known.clone();
        }
        let clip = Clip::open_as(name, self.storage)
            .map_err(|error| self.warnings.push(Warning::NoClip { name: name.into(), error }))
            .ok();
        let flaws = clip.iter().flat_map(Clip::flaws);
        self.warnings.extend(flaws.map(|&flaw| Warning::FlawedClip { name: name.into(), flaw }));
        self.by_name.insert(name.into(), clip.clone());
        clip
    }

    /// Forgets `name`, so that its next use reads the file again. Sounds that are playing it go on.
    pub fn remove(&mut self, name: impl AsRef<Path>) {
        self.by_name.remove(name.as_ref().as_os_str());
    }
}

/// What an engine can play: a [`Clip`], a name or path, or a list of those of which the first that decodes wins.
pub trait Playable {
    /// The clip that this stands for, if any.
    fn clip(&self, clips: &mut Clips) -> Option<Clip>;
}

impl Playable for Clip {
    fn clip(&self, _: &mut Clips) -> Option<Clip> {
        Some(self.clone())
    }
}

impl Playable for Path {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        clips.get(self)
    }
}

impl Playable for PathBuf {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        clips.get(self)
    }
}

impl Playable for str {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        clips.get(self)
    }
}

impl Playable for String {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        clips.get(self)
    }
}

impl<T: Playable> Playable for [T] {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        self.iter().find_map(|alternative| alternative.clip(clips))
    }
}

impl<T: Playable, const N: usize> Playable for [T; N] {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        self[..].clip(clips)
    }
}

impl<T: Playable> Playable for Vec<T> {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        self[..].clip(clips)
    }
}

impl<T: Playable + ?Sized> Playable for &T {
    fn clip(&self, clips: &mut Clips) -> Option<Clip> {
        T::clip(self, clips)
    }
}
