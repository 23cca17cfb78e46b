//! What each action does to a sound, and to its voice.

use super::Stage;
use super::action::{Action, Hold};
use super::agenda::{Item, UNPLANNED};
use super::journal::Ending;
use crate::link::Tweak;

impl Stage {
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
}
