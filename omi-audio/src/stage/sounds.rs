//! The table of sounds. A sound's slot is also its lane among the batches of geometry.

use super::entry::{Entry, NEVER};
use crate::curves::{Batch, Ears, LANES, LaneSet, Route};
use crate::pose::Pose;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use glam::Vec3;
use std::sync::atomic::{AtomicU64, Ordering};

/// A handle to a sound that was started. Once the sound has ended, and on any other engine, it does nothing,
/// so nobody has to test it first. The default handle is one of a sound that has ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sound {
    slot: u32,
    /// Unique in the process, and higher for a later sound.
    serial: u64,
}

/// What a sound is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundState {
    /// It has a voice, and is heard.
    Mixed,
    /// It keeps time, but is below −100 dB, or sound is turned off.
    Inaudible,
    /// It keeps time, while more important sounds have all the voices.
    Waiting,
    /// Its time stands still.
    Paused,
    /// It finished, was stopped, or lost its voice as a one-shot.
    Ended,
}

/// The serial of a free slot, which no handle has.
const FREE: u64 = u64::MAX;

/// What a scan needs to know of one batch, apart from it so that a scan reads little.
#[derive(Clone, Copy, Default)]
struct Marks {
    running: LaneSet,
    audible: LaneSet,
    voiced: LaneSet,
    has_moved: bool,
}

pub struct Sounds {
    entries: Vec<Option<Entry>>,
    serials: Vec<u64>,
    /// The frame on which each finishes.
    ends: Vec<u64>,
    /// No end is before this.
    first_end: u64,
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
            ends: Vec::new(),
            first_end: NEVER,
            batches: Vec::new(),
            marks: Vec::new(),
            any_moved: false,
            free: Vec::new(),
            level,
        }
    }

    pub fn insert(&mut self, entry: Entry, gain: f32) -> (Sound, usize) {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        let slot = self.free.pop().unwrap_or_else(|| self.grow());
        self.serials[slot] = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        self.batches[slot / LANES].set(slot % LANES, &entry.route, &entry.pose);
        self.set_gain(slot, gain);
        let since = entry.since;
        self.entries[slot] = Some(entry);
        self.retime(slot, since, |_| {});
        (Sound { slot: slot as u32, serial: self.serials[slot] }, slot)
    }

    fn grow(&mut self) -> usize {
        let slot = self.entries.len();
        self.entries.push(None);
        self.serials.push(FREE);
        self.ends.push(NEVER);
        if slot.is_multiple_of(LANES) {
            self.batches.push(Batch::default());
            self.marks.push(Marks::default());
        }
        slot
    }

    /// It must have given up its voice.
    pub fn remove(&mut self, slot: usize) {
        (self.entries[slot], self.serials[slot], self.ends[slot]) = (None, FREE, NEVER);
        self.marks[slot / LANES].running.set(slot % LANES, false);
        self.free.push(slot);
    }

    #[inline]
    pub fn find(&self, sound: Sound) -> Option<usize> {
        Some(sound.slot as usize).filter(|&slot| self.serials.get(slot) == Some(&sound.serial))
    }

    /// As [`Self::find`], but also `None` for a sound that is over and has not been removed yet.
    pub fn find_playing(&self, sound: Sound, now: u64) -> Option<usize> {
        self.find(sound).filter(|&slot| self.ends[slot] > now && !self.entry(slot).load.is_disowned())
    }

    /// The sounds that have finished by `now` and, if asked, those whose owner has gone.
    pub fn over(&mut self, now: u64, check_owners: bool) -> Vec<usize> {
        let mut over = Vec::new();
        if now >= self.first_end || check_owners {
            self.first_end = NEVER;
            for (slot, (&end, entry)) in self.ends.iter().zip(&self.entries).enumerate() {
                if end <= now || check_owners && entry.as_ref().is_some_and(|entry| entry.load.is_disowned())
                {
                    over.push(slot);
                } else {
                    self.first_end = self.first_end.min(end);
                }
            }
        }
        over
    }

    #[inline]
    pub fn entry(&self, slot: usize) -> &Entry {
        self.entries[slot].as_ref().expect("slots are only taken from live handles and marks")
    }

    pub fn entry_mut(&mut self, slot: usize) -> &mut Entry {
        self.entries[slot].as_mut().expect("slots are only taken from live handles and marks")
    }

    pub fn serial(&self, slot: usize) -> u64 {
        self.serials[slot]
    }

    /// Brings a sound's time up to `now`, and then changes how it goes on.
    pub fn retime(&mut self, slot: usize, now: u64, change: impl FnOnce(&mut Entry)) {
        let entry = self.entry_mut(slot);
        (entry.playhead, entry.since) = (entry.playhead_at(now), now);
        change(entry);
        let (end, is_running) = (entry.end(), !entry.is_paused);
        self.ends[slot] = end;
        self.first_end = self.first_end.min(end);
        self.marks[slot / LANES].running.set(slot % LANES, is_running && end > now);
    }

    pub fn set_voice(&mut self, slot: usize, voice: Option<u32>) {
        self.entry_mut(slot).voice = voice;
        self.marks[slot / LANES].voiced.set(slot % LANES, voice.is_some());
    }

    pub fn set_gain(&mut self, slot: usize, gain: f32) {
        self.batches[slot / LANES].set_gain(slot % LANES, gain);
    }

    #[inline]
    pub fn set_position(&mut self, slot: usize, position: Vec3) {
        self.batches[slot / LANES].set_position(slot % LANES, position);
        self.mark_moved(slot);
    }

    pub fn set_pose(&mut self, slot: usize, pose: Pose) {
        let entry = self.entry(slot);
        if entry.route.has_direction() && entry.pose.axes != pose.axes {
            self.place(slot, entry.route, pose);
        } else {
            self.entry_mut(slot).pose = pose;
            self.set_position(slot, pose.position);
        }
    }

    pub fn set_route(&mut self, slot: usize, route: Route) {
        let position = self.batches[slot / LANES].position(slot % LANES);
        self.place(slot, route, Pose { position, ..self.entry(slot).pose });
    }

    fn place(&mut self, slot: usize, route: Route, pose: Pose) {
        let entry = self.entry_mut(slot);
        (entry.route, entry.pose) = (route, pose);
        self.batches[slot / LANES].set(slot % LANES, &route, &pose);
        self.mark_moved(slot);
    }

    #[inline]
    fn mark_moved(&mut self, slot: usize) {
        (self.marks[slot / LANES].has_moved, self.any_moved) = (true, true);
    }

    pub fn mark_all_moved(&mut self) {
        self.marks.iter_mut().for_each(|marks| marks.has_moved = true);
        self.any_moved = true;
    }

    pub fn any_moved(&self) -> bool {
        self.any_moved
    }

    pub fn aim(&mut self, slot: usize, ears: &Ears) {
        let batch = &mut self.batches[slot / LANES];
        self.marks[slot / LANES].audible = dispatch!(self.level, simd => aim(simd, batch, ears));
    }

    /// Returns whether any had moved.
    pub fn aim_moved(&mut self, ears: &Ears) -> bool {
        if !std::mem::take(&mut self.any_moved) {
            return false;
        }
        for (batch, marks) in self.batches.iter_mut().zip(&mut self.marks) {
            if std::mem::take(&mut marks.has_moved) && marks.running.any() {
                marks.audible = dispatch!(self.level, simd => aim(simd, batch, ears));
            }
        }
        true
    }

    #[inline]
    pub fn ears(&self, slot: usize) -> [f32; 2] {
        self.batches[slot / LANES].ears(slot % LANES)
    }

    #[inline]
    pub fn is_running_and_audible(&self, slot: usize) -> bool {
        let Marks { running, audible, .. } = self.marks[slot / LANES];
        LaneSet(running.0 & audible.0).contains(slot % LANES)
    }

    pub fn wanting_a_voice(&self) -> impl Iterator<Item = usize> {
        self.marks.iter().enumerate().flat_map(|(batch, Marks { running, audible, voiced, .. })| {
            LaneSet(running.0 & audible.0 & !voiced.0).iter().map(move |lane| batch * LANES + lane)
        })
    }
}

#[simd]
fn aim<S: Simd>(simd: S, batch: &mut Batch, ears: &Ears) -> LaneSet {
    batch.aim(simd, ears)
}
