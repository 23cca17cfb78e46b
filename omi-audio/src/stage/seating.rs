//! Giving the voices to the most important audible sounds.

use super::Stage;
use super::handle::Sound;
use super::journal::Ending;
use super::pool::Rank;
use super::steering::Steering;
use crate::link::{Change, Command, Start, Tweak};

impl Stage {
    pub(super) fn set_muted(&mut self, is_muted: bool) {
        if std::mem::replace(&mut self.is_muted, is_muted) != is_muted {
            self.is_unsettled = true;
            self.share_voices();
        }
    }

    pub fn update(&mut self) {
        self.follow_reverb();
        self.trace_walls();
        self.share_voices();
        self.shift_pitches();
    }

    /// Aims every sound that has moved, and gives the voices to the most important audible ones.
    pub fn share_voices(&mut self) {
        let has_moved = self.sounds.aim_moved(&self.ears) | self.glide_shades();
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

    /// The slot of a sound that is being mixed.
    pub fn find_mixed(&self, sound: Sound) -> Option<usize> {
        let entry = |slot| self.sounds.entry(slot);
        self.sounds
            .find(sound)
            .filter(|&slot| entry(slot).voice.is_some() && !entry(slot).transport.holds.any())
    }

    #[inline]
    pub(super) fn is_wanted(&self, slot: usize) -> bool {
        !self.is_muted && self.sounds.is_running_and_audible(slot)
    }

    pub(super) fn aim(&mut self, slot: usize) {
        self.sounds.review(slot, self.time_of(slot), &self.ears);
    }

    /// Acts at once on a change to one sound.
    pub(super) fn refresh(&mut self, slot: usize) {
        self.aim(slot);
        self.is_unsettled = true;
        let entry = self.sounds.entry(slot);
        match entry.voice {
            Some(voice) => {
                self.replanned.extend((!entry.agenda.0.is_empty()).then_some(slot));
                self.is_crowded |= self.pool.set_rank(voice, self.sounds.rank(slot));
                self.steer(voice, slot);
            }
            None if !self.is_wanted(slot) => {}
            None if !self.has_waiting && self.has_room_for(&[self.sounds.rank(slot)]) => self.seat(slot),
            None => self.newcomers.push(slot),
        }
    }

    /// Decides on the sounds that found no voice to spare. A group's are judged together, in one pass.
    pub(super) fn judge_newcomers(&mut self) {
        if self.newcomers.is_empty() && !self.is_crowded {
            return;
        }
        if self.has_waiting && self.pool.vacancies(true) > 0 {
            // A voice has come free since the last update, and the loops that wait have their claims too.
            self.newcomers.extend(self.sounds.wanting_a_voice());
        }
        self.newcomers.sort_unstable();
        self.newcomers.dedup();
        let mut ranks = std::mem::take(&mut self.ranks);
        let still_keen = |&&slot: &&usize| self.is_wanted(slot) && self.sounds.entry(slot).voice.is_none();
        ranks.extend(self.newcomers.iter().filter(still_keen).map(|&slot| self.sounds.rank(slot)));
        self.newcomers.clear();
        self.share_out(ranks, |rank| rank);
    }

    fn judge_all(&mut self) {
        let mut ranks = std::mem::take(&mut self.ranks);
        let is_full = self.has_waiting && !self.is_crowded && self.pool.vacancies(true) == 0;
        let holders = self.pool.ranks().filter(|rank| rank.inlet.is_some());
        let weakest = is_full.then(|| holders.min().map(Rank::with_tenure)).flatten();
        self.has_waiting = !self.is_muted && self.sounds.contenders(weakest, &mut ranks);
        self.share_out(ranks, Rank::with_tenure);
    }

    /// Whether all of these can have voices, with no judging.
    fn has_room_for(&self, ranks: &[Rank]) -> bool {
        let is_limited = |rank: &Rank| self.voice_limits.iter().any(|(inlet, _)| rank.inlet == Some(*inlet));
        let running = || ranks.iter().filter(|rank| rank.inlet.is_some()).count();
        !self.is_crowded
            && ranks.len() <= self.pool.vacancies(true) + self.pool.vacancies(false)
            && running() <= self.pool.vacancies(true)
            && ranks.len() - running() <= self.pool.vacancies(false)
            && !ranks.iter().any(is_limited)
    }

    /// Gives the voices to the strongest among `ranks` and their present holders, whose claims `defend` adjusts.
    fn share_out(&mut self, mut ranks: Vec<Rank>, defend: impl Fn(Rank) -> Rank) {
        let mut excess = 0;
        if !self.has_room_for(&ranks) {
            ranks.extend(self.pool.ranks().map(defend));
            for &(inlet, most) in &self.voice_limits {
                excess += cull(&mut ranks[excess..], most, |rank| rank.inlet == Some(inlet));
            }
            excess += cull(&mut ranks[excess..], self.pool.size(), |rank| rank.inlet.is_some());
            if ranks.len() - excess > self.pool.reserve() {
                excess += cull(&mut ranks[excess..], self.pool.reserve(), |rank| rank.inlet.is_none());
            }
        }
        self.is_crowded = false;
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

    /// A one-shot's moment has passed. Anything else waits for another chance.
    #[inline]
    fn turn_away(&mut self, slot: usize) {
        let [has_voice, is_patient] = self.sounds.standing(slot);
        self.has_waiting |= is_patient;
        if has_voice {
            self.journal.steals += u64::from(!self.sounds.entry(slot).transport.holds.any());
            self.release(slot);
        }
        if !is_patient {
            self.journal.refusals += u64::from(!has_voice);
            self.end(slot, Ending::Stolen);
        }
    }

    fn seat(&mut self, slot: usize) {
        self.shift_before_seating(slot);
        self.graph.first_sound = self.graph.first_sound.min(self.time.now);
        let detail = self.first_detail(slot);
        let start =
            Start { plan: self.steps(slot), ..self.start_with(slot, detail.and_then(|detail| detail.sent)) };
        let entry = self.sounds.entry(slot);
        entry.material.pump().into_iter().for_each(|pump| pump.ring.set_wanted(start.playhead.frame()));
        let (rank, gains) = (self.sounds.rank(slot), self.sounds.ears(slot));
        let voice = self.pool.take(rank, gains, self.sounds.ceiling(slot), detail);
        self.sounds.set_voice(slot, Some(voice));
        self.outbox.push(Command::Voice(voice, Change::Start(start.into())));
    }

    /// What plays a sound from where it is now, with no plan.
    pub fn start_of(&self, slot: usize) -> Start {
        self.start_with(slot, Some(self.steering(slot, self.occlusion(slot))))
    }

    fn start_with(&self, slot: usize, steering: Option<Steering>) -> Start {
        let (entry, now) = (self.sounds.entry(slot), self.time.now);
        let Steering { gains, lag } = steering.unwrap_or_else(|| Steering::stereo(self.sounds.ears(slot)));
        Start {
            load: entry.load(&entry.material, &entry.form()),
            gains,
            outputs: self.outputs(&entry.manner.routing, &entry.route, entry.first_frame().unwrap_or(now)),
            fader: entry.fader,
            lag,
            playhead: entry.transport.playhead_at(now),
            frame: now,
            is_held: entry.transport.holds.any(),
            plan: Box::default(),
        }
    }

    pub(super) fn release(&mut self, slot: usize) {
        if let Some(voice) = self.vacate(slot) {
            self.outbox.tweak(voice, Tweak::Release);
        }
    }

    pub(super) fn vacate(&mut self, slot: usize) -> Option<u32> {
        let voice = self.sounds.entry(slot).voice?;
        self.sounds.set_voice(slot, None);
        self.pool.give_back(voice);
        self.is_unsettled = true;
        self.forget_motion(slot);
        Some(voice)
    }
}

/// Moves to the front the weakest members of a group that has more than `most`, and returns how many.
fn cull(ranks: &mut [Rank], most: usize, is_member: impl Fn(&Rank) -> bool) -> usize {
    let in_place = ranks.iter().take_while(|rank| is_member(rank)).count();
    let mut members = in_place;
    for index in in_place..ranks.len() {
        if is_member(&ranks[index]) {
            ranks.swap(members, index);
            members += 1;
        }
    }
    let excess = members.saturating_sub(most);
    if excess > 0 {
        ranks[..members].select_nth_unstable(excess - 1);
    }
    excess
}
