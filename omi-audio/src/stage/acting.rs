//! A sound's life: its start, when each change to it is made, and its end.

use super::Stage;
use super::action::{Action, Hold};
use super::agenda::{Item, Moment, UNPLANNED};
use super::entry::Entry;
use super::handle::Sound;
use super::journal::Ending;
use super::material::Material;

impl Stage {
    /// Takes in a sound that has not started.
    pub fn admit(&mut self, mut entry: Entry) -> Sound {
        let is_frozen = self.time.paused_at().is_some() && !entry.manner.ignores_pause;
        entry.transport.holds = entry.transport.holds.with(Hold::Frozen, is_frozen);
        let is_stream = !matches!(entry.material, Material::Memory(..));
        let (sound, slot) = self.sounds.insert(entry);
        let inlet = self.inlet(&self.sounds.entry(slot).manner.routing.to, self.time.now);
        self.sounds.set_inlet(slot, inlet);
        self.streams.extend(is_stream.then_some(slot));
        sound
    }

    /// Takes in a sound, and does now the `actions` that start it.
    pub fn start(&mut self, entry: Entry, actions: impl Iterator<Item = Action>) -> Sound {
        let sound = self.admit(entry);
        let (slot, moment) = (sound.slot as usize, Moment::at(self.time_of(sound.slot as usize)));
        actions
            .for_each(|action| _ = self.apply(slot, Item { moment, id: UNPLANNED, action, is_sent: false }));
        if self.sounds.is_live(slot) {
            self.catch_up(slot);
        }
        sound
    }

    /// Makes a change now.
    pub fn act(&mut self, slot: usize, action: Action) {
        let now = self.time_of(slot);
        match action {
            // What is not heard has nothing to fade.
            Action::FadeOut(_) if self.sounds.entry(slot).transport.holds.any() => {
                self.end(slot, Ending::Stopped)
            }
            Action::FadeOut(_) => self.plan(slot, Moment::at(self.time.now), action),
            _ if self
                .apply(slot, Item { moment: Moment::at(now), id: UNPLANNED, action, is_sent: false }) =>
            {
                self.refresh(slot)
            }
            _ => {}
        }
    }

    /// Makes a change at a moment that has not passed.
    pub fn plan(&mut self, slot: usize, mut moment: Moment, mut action: Action) {
        let (is_now, entry) = (moment.frame == self.time.now, self.sounds.entry(slot));
        moment.is_in_game &= !is_now && entry.manner.ignores_pause;
        // The end of a pause puts the whole agenda of a sound that it holds off by all of its length.
        moment = self.time.parked(moment);
        moment.frame -= self.time.now - self.time_of(slot);
        if let Action::Looping(looping, ready) = &mut action {
            self.prepare_looping(slot, moment.frame, *looping, ready);
        }
        let stop = if let Action::FadeOut(frames) = action { Some(moment.later(frames)) } else { None };
        for (moment, action) in [(moment, action)].into_iter().chain(stop.map(|stop| (stop, Action::Stop))) {
            self.last_item_id += 1;
            self.sounds.entry_mut(slot).agenda.add(moment, self.last_item_id, action);
        }
        if is_now { self.catch_up(slot) } else { self.refresh(slot) }
    }

    /// Whether a pause of the game holds a sound.
    pub fn pauses(&self, sound: Sound) -> bool {
        self.sounds.find(sound).is_some_and(|slot| !self.sounds.entry(slot).manner.ignores_pause)
    }

    /// The engine's time or, for a sound that a pause of the game holds, when that began.
    pub(super) fn time_of(&self, slot: usize) -> u64 {
        self.time.paused_at().filter(|_| self.sounds.entry(slot).is_frozen()).unwrap_or(self.time.now)
    }

    /// Does what has come due for one sound, each thing as of its own frame.
    pub(super) fn catch_up(&mut self, slot: usize) {
        let now = self.time_of(slot);
        while !self.sounds.entry(slot).is_disowned() {
            let entry = self.sounds.entry_mut(slot);
            let end = entry.transport.end();
            match entry.agenda.take_due(now.min(end)) {
                Some(item) => {
                    if !self.apply(slot, item) && !self.sounds.is_live(slot) {
                        return;
                    }
                }
                None if end <= now => {
                    // The mixer lets the voice go by itself, after the last sample.
                    self.vacate(slot);
                    let has_failed = self
                        .sounds
                        .entry(slot)
                        .material
                        .pump()
                        .is_some_and(|pump| pump.failure.get().is_some());
                    return self.end(slot, if has_failed { Ending::Failed } else { Ending::Finished });
                }
                None => return self.refresh(slot),
            }
        }
        self.end(slot, Ending::Stopped);
    }

    pub fn end(&mut self, slot: usize, ending: Ending) {
        let sound = self.discard(slot);
        self.note_ending(sound, ending);
    }

    pub fn note_ending(&mut self, sound: Sound, ending: Ending) {
        self.journal.note(sound, ending, self.sounds.most());
    }

    /// Removes a sound as if it had never been.
    pub fn discard(&mut self, slot: usize) -> Sound {
        self.release(slot);
        self.forget_stream(slot);
        self.leave_choir(slot);
        self.sounds.remove(slot)
    }
}
