//! Limiting how many sounds play one clip. Those that do are its choir.

use super::Stage;
use super::journal::Ending;

impl Stage {
    /// Holds a clip to its limit of polyphony as a sound of it starts, and returns whether that one may.
    pub(super) fn join_choir(&mut self, slot: usize) -> bool {
        let entry = self.sounds.entry(slot);
        let Some((most, clip)) = entry.manner.polyphony.zip(entry.material.clip()) else { return true };
        let clip = clip.identity();
        self.aim(slot);
        self.choirs.entry(clip).or_default().push(slot);
        while let Some(choir) = self.choirs.get(&clip).filter(|choir| choir.len() > most)
            && let Some(weakest) = choir.iter().map(|&member| self.sounds.rank(member)).min()
        {
            *if weakest.slot() == slot { &mut self.journal.refusals } else { &mut self.journal.steals } += 1;
            self.end(weakest.slot(), Ending::Stolen);
        }
        self.sounds.is_live(slot)
    }

    pub(super) fn leave_choir(&mut self, slot: usize) {
        let entry = self.sounds.entry(slot);
        if let Some(clip) = entry.manner.polyphony.and(entry.material.clip()).map(|clip| clip.identity())
            && let Some(choir) = self.choirs.get_mut(&clip)
        {
            choir.retain(|&member| member != slot);
            if choir.is_empty() {
                self.choirs.remove(&clip);
            }
        }
    }
}
