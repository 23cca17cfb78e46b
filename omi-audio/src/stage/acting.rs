//! A sound's life: its start, each change to it, and its end.

use super::Stage;
use super::action::{Action, Hold};
use super::agenda::{Item, Moment};
use super::entry::Entry;
use super::handle::Sound;
use super::journal::Ending;
use super::material::Material;
use crate::link::Tweak;

/// The id of a change that is made at once.
pub(super) const UNPLANNED: u64 = 0;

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

    /// Returns whether the sound lives on and must be refreshed.
    pub(super) fn apply(&mut self, slot: usize, Item { moment, action, is_sent, id }: Item<Action>) -> bool {
        let (entry, frame) = (self.sounds.entry(slot), moment.frame);
        let is_idle = match action {
            Action::Hold(hold, is_held) => entry.transport.holds.has(hold) == is_held,

            Action::Gain(gain, frames) => {
                entry.is_leaving || gain == entry.fader.target && frames.is_none() && !entry.is_fading(frame)
            }
            Action::Rate(rate) => rate == entry.transport.rate,
            Action::Route(route) => route == entry.route,
            Action::Looping(looping, _) => looping == entry.looping,
            Action::Priority(priority) => priority == entry.priority,
            Action::Occlusion(amount) => amount == entry.manner.occlusion,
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
                if id == UNPLANNED {
                    self.forget_seeks(slot);
                }
                self.take_material(slot, material);
            }
            Action::Gain(gain, frames) => {
                // A planned ramp must end before its voice is let go, however soon the engine is called.
                entry.has_own_fade = frames.is_some() || id != UNPLANNED;
                self.fade(slot, voice, gain, frame, frames);
            }
            Action::FadeOut(frames) => {
                (entry.is_leaving, entry.has_own_fade) = (true, true);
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
                let changes_sends = route.is_placed() != entry.route.is_placed();
                self.sounds.set_route(slot, route);
                if changes_sends {
                    self.reroute(slot);
                }
            }
            Action::Destination(place) => {
                entry.manner.routing.to = place;
                self.reroute(slot);
            }
            Action::Send(place, level) => {
                entry.manner.routing.set_send(place, level);
                self.reroute(slot);
            }
            Action::Priority(priority) => entry.priority = priority,
            Action::Occlusion(amount) => self.set_occlusion(slot, amount),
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
            let is_kept = self.is_wanted(slot) || self.sounds.entry(slot).has_own_fade;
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
}
