//! The engine's bookkeeping: which sounds there are, where each is in its clip, and which hold the voices.

mod entry;
mod pool;
mod sounds;

pub use entry::Entry;
pub use sounds::{Sound, SoundState};

use crate::curves::{Ears, Route};
use crate::link::{Change, Command, Outbox, Start};
use crate::owner;
use crate::sample_rate::SampleRate;
use fearless_simd::Level;
use pool::{Pool, Rank};
use sounds::Sounds;

/// Values reach it already checked. It queues commands, and leaves sending them to the engine.
pub struct Stage {
    pub sounds: Sounds,
    pub outbox: Outbox,
    /// The frame on which what is done now takes effect.
    pub now: u64,
    pool: Pool,
    rate: SampleRate,
    ears: Ears,
    is_muted: bool,
    /// Whether an audible loop may be without a voice.
    has_waiting: bool,
    /// Whether a voice has come free, or a rank changed, since the voices were last shared out.
    is_unsettled: bool,
    owner_drops: usize,
    /// Sounds that have just asked for a voice, when none was free.
    newcomers: Vec<usize>,
    /// Scratch space for sharing the voices out.
    ranks: Vec<Rank>,
}

impl Stage {
    pub fn new(rate: SampleRate, voices: usize, outbox: Outbox) -> Self {
        Self {
            sounds: Sounds::new(Level::new()),
            outbox,
            now: 0,
            pool: Pool::new(voices),
            rate,
            ears: Ears::default(),
            is_muted: false,
            has_waiting: false,
            is_unsettled: false,
            owner_drops: owner::drops(),
            newcomers: Vec::new(),
            ranks: Vec::new(),
        }
    }

    pub fn has_waiting(&self) -> bool {
        self.has_waiting
    }

    pub fn has_voices_in_use(&self) -> bool {
        !self.pool.is_empty()
    }

    /// Moves the clock, and ends the sounds whose time has come or whose owner has gone.
    pub fn advance_to(&mut self, now: u64) {
        self.now = now;
        let drops = owner::drops();
        let owner_gone = std::mem::replace(&mut self.owner_drops, drops) != drops;
        for slot in self.sounds.over(now, owner_gone) {
            // The mixer lets the voice go by itself, after the last sample or a fade.
            self.vacate(slot);
            self.sounds.remove(slot);
        }
    }

    pub fn set_listener(&mut self, ears: Ears) {
        if std::mem::replace(&mut self.ears, ears) != ears {
            self.sounds.mark_all_moved();
        }
    }

    pub fn set_muted(&mut self, is_muted: bool) {
        if std::mem::replace(&mut self.is_muted, is_muted) != is_muted {
            self.is_unsettled = true;
            self.update();
        }
    }

    pub fn start(&mut self, mut entry: Entry, gain: f32) -> Sound {
        entry.since = self.now;
        let (sound, slot) = self.sounds.insert(entry, gain);
        self.refresh(slot);
        sound
    }

    pub fn stop(&mut self, slot: usize) {
        self.release(slot);
        self.sounds.remove(slot);
    }

    pub fn set_paused(&mut self, slot: usize, paused: bool) {
        self.sounds.retime(slot, self.now, |entry| entry.is_paused = paused);
        self.refresh(slot);
    }

    pub fn set_rate(&mut self, slot: usize, rate: f32) {
        self.sounds.retime(slot, self.now, |entry| entry.playhead.set_rate(rate, self.rate.ramp_frames()));
        if let Some(voice) = self.sounds.entry(slot).voice {
            self.outbox.push(Command::Voice(voice, Change::Rate(rate)));
        }
    }

    pub fn set_gain(&mut self, slot: usize, gain: f32) {
        self.sounds.set_gain(slot, gain);
        self.refresh(slot);
    }

    pub fn set_route(&mut self, slot: usize, route: Route) {
        self.sounds.set_route(slot, route);
        // A change between mono and stereo is a cross-fade to other samples.
        if self.sounds.entry_mut(slot).reload(self.rate) {
            self.release(slot);
        }
        self.refresh(slot);
    }

    /// The voice cross-fades to one that is in phase with it, which changes no sample.
    pub fn set_looping(&mut self, slot: usize, looping: bool) {
        if self.sounds.entry(slot).looping != looping {
            self.sounds.retime(slot, self.now, |entry| {
                entry.looping = looping;
                entry.reload(self.rate);
            });
            self.release(slot);
            self.refresh(slot);
        }
    }

    pub fn set_priority(&mut self, slot: usize, priority: f32) {
        self.sounds.entry_mut(slot).priority = priority;
        if let Some(voice) = self.sounds.entry(slot).voice {
            self.pool.set_rank(voice, self.rank(slot));
        }
        self.is_unsettled = true;
    }

    /// Aims every sound that has moved, and gives the voices to the most important audible ones.
    pub fn update(&mut self) {
        let has_moved = self.sounds.aim_moved(&self.ears);
        if !has_moved && !self.is_unsettled {
            return;
        }
        for voice in 0..self.pool.used() {
            if let Some(slot) = self.pool.holder(voice) {
                self.steer(voice, slot);
            }
        }
        self.judge_newcomers();
        self.judge_all();
        self.is_unsettled = false;
    }

    /// What would play a sound that has a voice from where it is now, at its level.
    pub fn solo(&self, sound: Sound) -> Option<Start> {
        let slot = self.sounds.find(sound).filter(|&slot| self.sounds.entry(slot).voice.is_some())?;
        let start = self.start_of(slot);
        Some(Start { playhead: start.playhead.as_beginning(), ..start })
    }

    pub fn state(&self, sound: Sound, now: u64) -> SoundState {
        match self.sounds.find_playing(sound, now).map(|slot| (slot, self.sounds.entry(slot))) {
            None => SoundState::Ended,
            Some((_, entry)) if entry.is_paused => SoundState::Paused,
            Some((_, entry)) if entry.voice.is_some() => SoundState::Mixed,
            Some((slot, _)) if self.is_wanted(slot) => SoundState::Waiting,
            Some(_) => SoundState::Inaudible,
        }
    }

    #[inline]
    fn is_wanted(&self, slot: usize) -> bool {
        !self.is_muted && self.sounds.is_running_and_audible(slot)
    }

    /// Acts at once on a change to one sound.
    fn refresh(&mut self, slot: usize) {
        self.sounds.aim(slot, &self.ears);
        self.is_unsettled = true;
        match self.sounds.entry(slot).voice {
            Some(voice) => self.steer(voice, slot),
            None if self.is_wanted(slot) => self.contend(slot),
            None => {}
        }
    }

    #[inline]
    fn steer(&mut self, voice: u32, slot: usize) {
        let gains = self.sounds.ears(slot);
        if !self.is_wanted(slot) {
            self.release(slot);
        } else if self.pool.set_gains(voice, gains) {
            self.outbox.push(Command::Voice(voice, Change::Gains(gains)));
        }
    }

    #[inline]
    fn rank(&self, slot: usize) -> Rank {
        Rank::new(slot, self.sounds.entry(slot).priority, self.sounds.ears(slot), self.sounds.serial(slot))
    }

    fn contend(&mut self, slot: usize) {
        if self.pool.vacancies() > 0 && !self.has_waiting {
            self.seat(slot)
        } else {
            self.newcomers.push(slot)
        }
    }

    /// Decides on the sounds that found no voice to spare. A group's are judged together, in one pass.
    pub fn judge_newcomers(&mut self) {
        if self.newcomers.is_empty() {
            return;
        }
        if self.has_waiting && self.pool.vacancies() > 0 {
            // A voice has come free since the last update, and the loops that wait have their claims too.
            self.newcomers.extend(self.sounds.wanting_a_voice());
        }
        self.newcomers.sort_unstable();
        self.newcomers.dedup();
        let mut ranks = std::mem::take(&mut self.ranks);
        let still_keen = |&&slot: &&usize| self.is_wanted(slot) && self.sounds.entry(slot).voice.is_none();
        ranks.extend(self.newcomers.iter().filter(still_keen).map(|&slot| self.rank(slot)));
        self.newcomers.clear();
        self.share_out(ranks, |rank| rank);
    }

    fn judge_all(&mut self) {
        let mut ranks = std::mem::take(&mut self.ranks);
        if !self.is_muted {
            self.sounds.wanting_a_voice().for_each(|slot| ranks.push(self.rank(slot)));
        }
        self.has_waiting = false;
        self.share_out(ranks, Rank::with_tenure);
    }

    /// Gives the voices to the strongest among `ranks` and their present holders, whose claims `defend` adjusts.
    fn share_out(&mut self, mut ranks: Vec<Rank>, defend: impl Fn(Rank) -> Rank) {
        let excess = ranks.len().saturating_sub(self.pool.vacancies());
        if excess > 0 {
            ranks.extend(self.pool.ranks().map(defend));
            ranks.select_nth_unstable(excess - 1);
        }
        for loser in &ranks[..excess] {
            self.turn_away(loser.slot());
        }
        for winner in &ranks[excess..] {
            if self.sounds.entry(winner.slot()).voice.is_none() {
                self.seat(winner.slot());
            }
        }
        ranks.clear();
        self.ranks = ranks;
    }

    /// A loop waits for another chance; a one-shot's moment has passed.
    fn turn_away(&mut self, slot: usize) {
        self.release(slot);
        if self.sounds.entry(slot).looping {
            self.has_waiting = true;
        } else {
            self.sounds.remove(slot);
        }
    }

    fn seat(&mut self, slot: usize) {
        let start = self.start_of(slot);
        let voice = self.pool.take(self.rank(slot), start.gains);
        self.sounds.set_voice(slot, Some(voice));
        self.outbox.push(Command::Voice(voice, Change::Start(start)));
    }

    fn start_of(&self, slot: usize) -> Start {
        let entry = self.sounds.entry(slot);
        Start {
            load: entry.load.clone(),
            looping: entry.looping,
            gains: self.sounds.ears(slot),
            playhead: entry.playhead_at(self.now),
            frame: self.now,
        }
    }

    fn release(&mut self, slot: usize) {
        if let Some(voice) = self.vacate(slot) {
            self.outbox.push(Command::Voice(voice, Change::Release));
        }
    }

    fn vacate(&mut self, slot: usize) -> Option<u32> {
        let voice = self.sounds.entry(slot).voice?;
        self.sounds.set_voice(slot, None);
        self.pool.give_back(voice);
        self.is_unsettled = true;
        Some(voice)
    }
}
