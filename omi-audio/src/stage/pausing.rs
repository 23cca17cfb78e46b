//! What a pause of the game and a change of tempo do to all that is planned.

use super::Stage;
use super::action::{Action, Hold};
use super::agenda::UNPLANNED;
use super::agenda::{Item, Moment};

impl Stage {
    /// Holds or lets go every sound that pauses with the game, and all that is planned with one or on a beat.
    pub fn set_paused(&mut self, is_paused: bool) {
        let (began, now) = (self.time.paused_at(), self.time.now);
        match began {
            None if is_paused => self.time.pause(),
            Some(_) if !is_paused => self.time.resume(),
            _ => return,
        }
        let length = began.map(|began| now - began);
        self.master.is_replanned |= self.master.agenda.park(length);
        for slot in Vec::from_iter(self.sounds.slots()) {
            let entry = self.sounds.entry_mut(slot);
            if entry.manner.ignores_pause {
                if entry.agenda.park(length) {
                    self.refresh(slot);
                }
                continue;
            }
            if let Some(began) = began {
                entry.agenda.postpone(now - began);
                entry.fader.postpone(began, now - began);
            }
            let action = Action::Hold(Hold::Frozen, is_paused);
            self.apply(slot, Item { moment: Moment::at(now), id: UNPLANNED, action, is_sent: false });
            self.refresh(slot);
        }
    }

    /// Moves all that is planned for a beat after the frame `from` to where that now falls.
    pub fn follow_tempo(&mut self, from: u64) {
        let (delay, parked_now) = (from - self.time.now, self.time.parked_now());
        for slot in Vec::from_iter(self.sounds.slots()) {
            if !self.sounds.is_live(slot) {
                continue;
            }
            let now = if self.sounds.entry(slot).is_frozen() { self.time_of(slot) } else { parked_now };
            if self.sounds.entry_mut(slot).agenda.follow_tempo(
                |beat| self.time.frames_to_beat(beat),
                now,
                delay,
            ) {
                self.catch_up(slot);
            }
        }
        self.master.is_replanned |=
            self.master.agenda.follow_tempo(|beat| self.time.frames_to_beat(beat), parked_now, delay);
        self.catch_up_master();
    }
}
