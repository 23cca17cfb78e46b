//! A document's clips, some of which may still be on their way.

use omi_audio::Clip;
use omi_audio::model::Source;

#[derive(Clone, Debug, Default)]
pub enum Slot {
    #[default]
    Empty,
    Expected,
    Filled(Clip),
}

impl Slot {
    pub fn clip(&self) -> Option<&Clip> {
        if let Self::Filled(clip) = self { Some(clip) } else { None }
    }
}

impl From<Option<Clip>> for Slot {
    fn from(clip: Option<Clip>) -> Self {
        clip.map_or(Self::Empty, Self::Filled)
    }
}

/// A slot for each item of the document's `audio`.
#[derive(Clone, Debug)]
pub struct Shelf(pub Vec<Slot>);

impl Shelf {
    /// The best of a source's encodings that has not failed. One that is expected is waited for.
    pub fn best(&self, source: &Source) -> Option<usize> {
        source.encodings().find(|&audio| !matches!(self.0.get(audio), None | Some(Slot::Empty)))
    }

    pub fn slot_of(&self, source: &Source) -> Slot {
        self.best(source).map(|audio| self.0[audio].clone()).unwrap_or_default()
    }
}
