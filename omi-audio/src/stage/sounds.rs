//! The table of sounds. A sound's slot is also its lane among the batches of geometry.

mod contest;
mod placing;

use super::agenda::NEVER;
use super::entry::Entry;
use super::handle::Sound;
use super::pool::Rank;
use super::transport::Transport;
use crate::curves::{Batch, Ears};
use crate::lanes::{LANES, LaneSet, Lanes};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

/// The serial of a free slot, which no handle has.
const FREE: u64 = u64::MAX;

#[derive(Clone, Copy, Default)]
struct Claim {
    /// The node that it plays into.
    inlet: u16,
    /// The frame on which it starts, if it has not.
    start: Option<f32>,
}

/// What a scan needs to know of one batch, apart from it so that a scan reads little.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Now, or by its agenda.
    running: LaneSet,
    audible: LaneSet,
    /// Those that count as audible, since they are about to be.
    expectant: LaneSet,
    voiced: LaneSet,
    /// Those that can wait for a voice: all but the one-shots that have started.
    patient: LaneSet,
    /// Those that wait to start.
    reserved: LaneSet,
    has_moved: bool,
}

impl Marks {
    #[inline(always)]
    fn wanted(&self) -> LaneSet {
        LaneSet(self.running.0 & (self.audible.0 | self.expectant.0))
    }
}

pub struct Sounds {
    entries: Vec<Option<Entry>>,
    serials: Vec<u64>,
    /// Apart from the entries, so that ranking many reads little.
    claims: Vec<Claim>,
    priorities: Vec<Lanes>,
    /// The frame on which each must next be looked at: its end, or a chore.
    wakes: Vec<u64>,
    /// No wake is before this, and no chore before the other.
    first_wake: u64,
    pub first_chore: u64,
    batches: Vec<Batch>,
    marks: Vec<Marks>,
    any_moved: bool,
    free: Vec<usize>,
    level: Level,
}

impl Sounds {
    pub fn new(level: Level) -> Self {
        Self {
            entries: Vec::new(),
            serials: Vec::new(),
            claims: Vec::new(),
            priorities: Vec::new(),
            wakes: Vec::new(),
            first_wake: NEVER,
            first_chore: NEVER,
            batches: Vec::new(),
            marks: Vec::new(),
            any_moved: false,
            free: Vec::new(),
            level,
        }
    }

    pub fn insert(&mut self, entry: Entry) -> (Sound, usize) {
        let slot = self.free.pop().unwrap_or_else(|| self.grow());
        let (sound, batch) = (Sound::in_slot(slot as u32), &mut self.batches[slot / LANES]);
        batch.set(slot % LANES, &entry.route, &entry.pose);
        batch.set_panning_strength(slot % LANES, entry.manner.panning_strength);
        (self.entries[slot], self.serials[slot]) = (Some(entry), sound.serial);
        (sound, slot)
    }

    fn grow(&mut self) -> usize {
        let slot = self.entries.len();
        self.entries.push(None);
        self.serials.push(FREE);
        self.claims.push(Claim::default());
        self.wakes.push(NEVER);
        if slot.is_multiple_of(LANES) {
            self.batches.push(Batch::default());
            self.marks.push(Marks::default());
            self.priorities.push(Lanes::default());
        }
        slot
    }

    /// It must have given up its voice.
    pub fn remove(&mut self, slot: usize) -> Sound {
        let sound = self.handle(slot);
        (self.entries[slot], self.serials[slot], self.wakes[slot]) = (None, FREE, NEVER);
        self.marks[slot / LANES].running.set(slot % LANES, false);
        self.free.push(slot);
        sound
    }

    pub fn handle(&self, slot: usize) -> Sound {
        Sound { slot: slot as u32, serial: self.serials[slot] }
    }

    pub fn is_live(&self, slot: usize) -> bool {
        self.serials[slot] != FREE
    }

    /// The most that there have been at once.
    pub fn most(&self) -> usize {
        self.entries.len()
    }

    pub fn slots(&self) -> impl Iterator<Item = usize> {
        (0..self.most()).filter(|&slot| self.is_live(slot))
    }

    pub fn all(&self) -> impl Iterator<Item = Sound> {
        self.slots().map(|slot| self.handle(slot))
    }

    #[inline]
    pub fn find(&self, sound: Sound) -> Option<usize> {
        Some(sound.slot as usize).filter(|&slot| self.serials.get(slot) == Some(&sound.serial))
    }

    /// How a sound stands on the frame `now`, which the table may not have been brought up to.
    pub fn foresee(&self, sound: Sound, now: u64) -> Option<(usize, &Entry, Transport)> {
        let slot = self.find(sound).filter(|&slot| !self.entry(slot).is_disowned())?;
        Some((slot, self.entry(slot), self.entry(slot).foresee(now, now).ok()?))
    }

    /// The sounds to be looked at by `now`, the earliest first, and if asked those whose owner has gone.
    pub fn due(&mut self, now: u64, check_owners: bool) -> Vec<(usize, Sound)> {
        let mut due = Vec::new();
        if now < self.first_wake.min(self.first_chore) && !check_owners {
            return due;
        }
        self.first_wake = NEVER;
        for (slot, (&wake, entry)) in self.wakes.iter().zip(&self.entries).enumerate() {
            if wake <= now || check_owners && entry.as_ref().is_some_and(Entry::is_disowned) {
                due.push((slot, self.handle(slot)));
            } else {
                self.first_wake = self.first_wake.min(wake);
            }
        }
        if now >= self.first_chore {
            // Some of these wakes are only ends, and one of those costs a needless stop at most.
            let has_chore = |&slot: &usize| self.wakes[slot] > now && self.chore(slot, now) < NEVER;
            self.first_chore =
                self.slots().filter(has_chore).map(|slot| self.wakes[slot]).min().unwrap_or(NEVER);
        }
        due.sort_by_key(|&(slot, sound)| (self.wakes[slot], sound.serial));
        due
    }

    #[inline]
    pub fn entry(&self, slot: usize) -> &Entry {
        self.entries[slot].as_ref().expect("slots are only taken from live handles and marks")
    }

    pub fn entry_mut(&mut self, slot: usize) -> &mut Entry {
        self.entries[slot].as_mut().expect("slots are only taken from live handles and marks")
    }

    #[inline]
    pub fn rank(&self, slot: usize) -> Rank {
        let (Claim { inlet, start }, serial) = (self.claims[slot], self.serials[slot]);
        let priority = self.priorities[slot / LANES].0[slot % LANES];
        match start {
            None => Rank::new(slot, inlet, priority, self.ears(slot), self.ceiling(slot), serial),
            Some(start) => Rank::in_reserve(slot, start, serial),
        }
    }

    /// Returns whether that is another.
    pub fn set_inlet(&mut self, slot: usize, inlet: u16) -> bool {
        std::mem::replace(&mut self.claims[slot].inlet, inlet) != inlet
    }

    /// The next frame on which its agenda or its claim to a voice changes.
    fn chore(&self, slot: usize, now: u64) -> u64 {
        let entry = self.entry(slot);
        if entry.is_frozen() {
            return NEVER;
        }
        entry.next_item().min(if entry.is_fading(now) { entry.fader.end } else { NEVER })
    }

    /// Takes note of a change to a sound's time or agenda.
    pub fn retime(&mut self, slot: usize, now: u64) {
        let (entry, chore) = (self.entry(slot), self.chore(slot, now));
        let (end, will_run) = (entry.transport.end(), entry.runs_from() < NEVER);
        self.wakes[slot] = end.min(chore);
        (self.first_wake, self.first_chore) =
            (self.first_wake.min(self.wakes[slot]), self.first_chore.min(chore));
        self.marks[slot / LANES].running.set(slot % LANES, will_run && end > now);
    }

    /// Takes note of any change to a sound, and aims it.
    pub fn review(&mut self, slot: usize, now: u64, ears: &Ears) {
        self.retime(slot, now);
        let entry = self.entry(slot);
        let is_patient = entry.looping || entry.transport.holds.any() || entry.material.clip().is_none();
        let (ceiling, start) = (entry.ceiling(now), entry.runs_from());
        let expects_ears = entry.expects_ears();
        self.priorities[slot / LANES].0[slot % LANES] = entry.priority;
        self.claims[slot].start = (start > 0).then_some(start as f32);

        self.marks[slot / LANES].reserved.set(slot % LANES, start > 0);
        self.marks[slot / LANES].patient.set(slot % LANES, is_patient);
        self.marks[slot / LANES].expectant.set(slot % LANES, expects_ears);
        let batch = &mut self.batches[slot / LANES];
        batch.set_gain(slot % LANES, ceiling);
        self.marks[slot / LANES].audible = dispatch!(self.level, simd => aim(simd, batch, ears));
    }

    #[inline]
    pub fn ceiling(&self, slot: usize) -> f32 {
        self.batches[slot / LANES].gain(slot % LANES)
    }

    pub fn set_voice(&mut self, slot: usize, voice: Option<u32>) {
        let entry = self.entry_mut(slot);
        entry.voice = voice;
        if voice.is_none() {
            entry.agenda.forget_sent();
        }
        self.marks[slot / LANES].voiced.set(slot % LANES, voice.is_some());
    }

    #[inline]
    pub fn ears(&self, slot: usize) -> [f32; 2] {
        self.batches[slot / LANES].ears(slot % LANES)
    }

    #[inline]
    pub fn is_running_and_audible(&self, slot: usize) -> bool {
        self.marks[slot / LANES].wanted().contains(slot % LANES)
    }

    /// Whether it has a voice, and whether it can wait for one.
    #[inline]
    pub fn standing(&self, slot: usize) -> [bool; 2] {
        let Marks { voiced, patient, .. } = self.marks[slot / LANES];
        [voiced, patient].map(|set| set.contains(slot % LANES))
    }
}

#[simd]
fn aim<S: Simd>(simd: S, batch: &mut Batch, ears: &Ears) -> LaneSet {
    batch.aim(simd, ears)
}
