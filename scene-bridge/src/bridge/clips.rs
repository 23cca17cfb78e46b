//! The document's clips, as they come.

use super::Bridge;
use crate::shelf::Slot;
use omi_audio::Clip;

impl Bridge {
    /// Says that the clip of one item of the document's `audio` is on its way. Sources wait for it, and pass over
    /// their worse encodings until [`set_clip`](Self::set_clip) says that it failed.
    pub fn expect_clip(&mut self, audio: usize) {
        self.fill(audio, Slot::Expected);
    }

    /// Hands over the clip of one item of the document's `audio`, or `None` if there will be none. A source that
    /// was started while it waited begins on the next update.
    pub fn set_clip(&mut self, audio: usize, clip: Option<Clip>) {
        self.fill(audio, clip.into());
    }

    /// The clip of one item of the document's `audio`.
    pub fn clip(&self, audio: usize) -> Option<&Clip> {
        self.shelf.0.get(audio)?.clip()
    }

    /// Which of its encodings one of the document's sources plays or waits for, as an index into `audio`.
    pub fn audio_of(&self, source: usize) -> Option<usize> {
        self.shelf.best(self.document.sources.get(source)?)
    }

    /// The clip that one of the document's sources plays.
    pub fn clip_of(&self, source: usize) -> Option<&Clip> {
        self.clip(self.audio_of(source)?)
    }

    fn fill(&mut self, audio: usize, slot: Slot) {
        if audio < self.document.audio.len() {
            self.shelf.0.resize(self.document.audio.len(), Slot::Empty);
            (self.shelf.0[audio], self.has_shelf_changed) = (slot, true);
        }
    }

    pub(super) fn hand_out_clips(&mut self) {
        for (source, uses) in self.document.sources.iter().zip(&self.uses) {
            let slot = self.shelf.slot_of(source);
            for &(place, track) in uses {
                self.placed[place].tracks[track].slot = slot.clone();
                self.agenda.add(place);
            }
        }
        self.prepared = 0;
    }
}
