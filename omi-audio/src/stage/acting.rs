//! A sound's life: its start, each change to it, and its end.

use super::Stage;
use super::action::{Action, Hold};
use super::agenda::{Item, Moment};
use super::entry::Entry;
use super::handle::Sound;
use super::journal::Ending;
use super::material::Material;
use crate::link::Tweak;

impl Stage {
    /// Takes in a sound that has not started.
    pub fn admit(&mut self, mut entry: Entry) -> Sound {
        let is_frozen = self.time.paused_at().is_some() && !entry.manner.ignores_pause;
        entry.transport.holds = entry.transport.holds.with(Hold::Frozen, is_frozen);
        let is_stream = !matches!(entry.material, Material::Memory(..));
        let (sound, slot) = self.sounds.insert(entry);
        self.streams.extend(is_stream.then_some(slot));
        sound
    }

    /// Takes in a sound, and does now the `actions` that start it.
    pub fn start(&mut self, entry: Entry, actions: impl Iterator<Item = Action>) -> Sound {
        let sound = self.admit(entry);
        let (slot, moment) = (sound.slot as usize, Moment::at(self.time_of(sound.slot as usize)));
        actions.for_each(|action| _ = self.apply(slot, Item { moment, id: 0, action, is_sent: false }));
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
            _ if self.apply(slot, Item { moment: Moment::at(now), id: 0, action, is_sent: false }) => {
                self.refresh(slot)
            }
            _ => {}
        }
    }

    /// Makes a change at a moment that has not passed.
    pub fn plan(&mut self, slot: usize, mut moment: Moment, action: Action) {
        let is_now = moment.frame == self.time.now;
        // The end of a pause puts the whole agenda off by all of its length.
        moment.frame -= self.time.now - self.time_of(slot);
        let stop = if let Action::FadeOut(frames) = action { Some(moment.later(frames)) } else { None };
        for (moment, action) in [(moment, action)].into_iter().chain(stop.map(|stop| (stop, Action::Stop))) {
            self.last_item_id += 1;
            self.sounds.entry_mut(slot).agenda.add(moment, self.last_item_id, action);
        }
        if is_now { self.catch_up(slot) } else { self.refresh(slot) }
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

    /// Returns whether the sound lives on and must be refreshed.
    fn apply(&mut self, slot: usize, Item { moment, action, is_sent, .. }: Item<Action>) -> bool {
        let (entry, frame) = (self.sounds.entry(slot), moment.frame);
        let is_idle = match action {
            Action::Hold(hold, is_held) => entry.transport.holds.has(hold) == is_held,
            Action::Seek(..) => entry.material.clip().is_none(),
            Action::Gain(gain, frames) => {
                entry.is_leaving || gain == entry.fader.target && frames.is_none() && !entry.is_fading(frame)
            }
            Action::Rate(rate) => rate == entry.transport.rate,
            Action::Route(route) => route == entry.route,
            Action::Looping(looping, _) => looping == entry.looping || entry.material.clip().is_none(),
            Action::Priority(priority) => priority == entry.priority,
            _ => false,
        };
        if is_idle {
            return false;
        }
        let mut transport = entry.transport.clone();
        transport.obey(&action, frame, entry.rate.ramp_frames(), |looping| entry.shape_with(looping));
        let entry = self.sounds.entry_mut(slot);
        entry.transport = transport;
        // The voice that has not been told.
        let voice = entry.voice.filter(|_| !is_sent);
        let mut needs_new_voice = false;
        match action {
            Action::Stop => {
                self.end(slot, Ending::Stopped);
                return false;
            }
            Action::Hold(hold, _) => {
                if matches!(hold, Hold::Unstarted) && !self.join_choir(slot) {
                    return false;
                }
                needs_new_voice = true;
            }
            Action::Seek(_, material) => {
                self.take_material(slot, material);
                needs_new_voice = true;
            }
            Action::Looping(looping, material) => {
                (entry.looping, needs_new_voice) = (looping, true);
                self.forget_seeks(slot);
                self.take_material(slot, material);
            }
            Action::Gain(gain, frames) => self.fade(slot, voice, gain, frame, frames),
            Action::FadeOut(frames) => {
                entry.is_leaving = true;
                self.fade(slot, voice, 0.0, frame, Some(frames));
            }
            Action::Rate(rate) => {
                let pace = entry.transport.pace_for(rate);
                entry.voice.into_iter().for_each(|voice| self.outbox.tweak(voice, Tweak::Rate(pace)));
            }
            Action::Route(route) => {
                // A change between mono and stereo is a cross-fade to other samples.
                needs_new_voice = entry.material.is_stereo() && route.is_mono() != entry.route.is_mono();
                entry.material = entry.material.rerouted(&entry.form_with(&route, entry.looping));
                self.sounds.set_route(slot, route);
            }
            Action::Priority(priority) => entry.priority = priority,
            Action::Position(position) => self.sounds.set_position(slot, position),
            Action::Pose(pose) => self.sounds.set_pose(slot, pose),
            Action::Velocity(velocity) => self.sounds.set_velocity(slot, velocity),
        }
        if needs_new_voice && voice.is_some() {
            self.release(slot);
        }
        true
    }

    fn fade(&mut self, slot: usize, voice: Option<u32>, gain: f32, frame: u64, frames: Option<u64>) {
        let entry = self.sounds.entry_mut(slot);
        entry.has_own_fade = frames.is_some();
        let is_heard =
            entry.voice.is_some() && entry.transport.playhead.has_moved() && !entry.transport.holds.any();
        entry.fader.head_for(
            gain,
            frame,
            frames.unwrap_or(if is_heard { entry.rate.ramp_frames().into() } else { 0 }),
        );
        if voice.is_some() {
            // A voice that this lets go fades as it leaves, and a second fade on top would be steep enough to hear.
            self.aim(slot);
            let is_kept = self.is_wanted(slot) || frames.is_some();
            voice
                .filter(|_| is_kept)
                .into_iter()
                .for_each(|voice| self.outbox.tweak(voice, Tweak::Fade(gain, frames)));
        }
    }

    /// Holds a clip to its limit of polyphony as a sound of it starts, and returns whether that one may.
    fn join_choir(&mut self, slot: usize) -> bool {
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
        let entry = self.sounds.entry(slot);
        if let Some(clip) = entry.manner.polyphony.and(entry.material.clip()).map(|clip| clip.identity())
            && let Some(choir) = self.choirs.get_mut(&clip)
        {
            choir.retain(|&member| member != slot);
            if choir.is_empty() {
                self.choirs.remove(&clip);
            }
        }
        self.sounds.remove(slot)
    }

    /// Holds or lets go every sound that pauses with the game, and all that is planned for it.
    pub fn set_paused(&mut self, is_paused: bool) {
        let began = self.time.paused_at();
        match began {
            None if is_paused => self.time.pause(),
            Some(_) if !is_paused => self.time.resume(),
            _ => return,
        }
        let now = self.time.now;
        for slot in Vec::from_iter(self.sounds.slots()) {
            let entry = self.sounds.entry_mut(slot);
            if let Some(began) = began.filter(|_| entry.is_frozen()) {
                entry.agenda.postpone(now - began);
                entry.fader.postpone(began, now - began);
            }
            if !entry.manner.ignores_pause {
                self.apply(
                    slot,
                    Item {
                        moment: Moment::at(now),
                        id: 0,
                        action: Action::Hold(Hold::Frozen, is_paused),
                        is_sent: false,
                    },
                );
                self.refresh(slot);
            }
        }
    }

    /// Moves all that is planned for a beat after the frame `from` to where that now falls.
    pub fn follow_tempo(&mut self, from: u64) {
        let delay = from - self.time.now;
        for slot in Vec::from_iter(self.sounds.slots()) {
            let now = self.sounds.is_live(slot).then(|| self.time_of(slot));
            if now.is_some_and(|now| self.sounds.entry_mut(slot).agenda.follow_tempo(&self.time, now, delay))
            {
                self.catch_up(slot);
            }
        }
        self.follow_tempo_in_master(delay);
    }
}
