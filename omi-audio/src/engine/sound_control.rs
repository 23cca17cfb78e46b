//! The engine's calls that concern one sound. Each does nothing for a sound that has ended.

use super::Engine;
use super::cue::Order;
use crate::curves::Route;
use crate::limits::{GAINS, RATES};
use crate::model::EmitterKind;
use crate::play::{self, frame_of, is_time};
use crate::stage::{Action, Hold, Sound};
use crate::warning::Parameter;

impl Engine {
    /// Ends a sound, with a 10 ms fade.
    pub fn stop(&mut self, sound: Sound) {
        self.change(sound, Action::Stop);
    }

    /// Fades a sound out over `seconds`, evenly in amplitude, and then stops it. With 0 it is cut off on one frame.
    /// From now on it ignores changes of gain. One that is paused has nothing to fade, and stops at once.
    pub fn fade_out(&mut self, sound: Sound, seconds: f64) {
        if self.accepts(is_time(seconds), Parameter::Fade) {
            self.change(sound, Action::FadeOut(frame_of(seconds, self.rate)));
        }
    }

    /// Takes a sound's gain to a linear `gain` within [`GAINS`] over `seconds`, evenly in amplitude. A later change of
    /// gain takes over from wherever this has got to.
    pub fn fade_to(&mut self, sound: Sound, gain: f32, seconds: f64) {
        if self.accepts(GAINS.contains(&gain), Parameter::Gain)
            && self.accepts(is_time(seconds), Parameter::Fade)
        {
            self.change(sound, Action::Gain(gain, Some(frame_of(seconds, self.rate))));
        }
    }

    /// Cross-fades over 10 ms to the frame that lies `seconds` into the clip. Past the end, a one-shot finishes and a
    /// loop goes round. For a streamed clip this waits up to 20 ms for the first frames.
    pub fn seek(&mut self, sound: Sound, seconds: f64) {
        if self.accepts(is_time(seconds), Parameter::Offset) {
            self.change(sound, Action::Seek(frame_of(seconds, self.rate), None));
        }
    }

    /// Fades a sound out and stops its time. It gives up its voice.
    pub fn pause(&mut self, sound: Sound) {
        self.change(sound, Action::Hold(Hold::Paused, true));
    }

    /// Fades a paused sound in, from the frame on which it was paused.
    pub fn resume(&mut self, sound: Sound) {
        self.change(sound, Action::Hold(Hold::Paused, false));
    }

    /// Sets a sound's linear gain, within [`GAINS`].
    pub fn set_gain(&mut self, sound: Sound, gain: f32) {
        if self.accepts(GAINS.contains(&gain), Parameter::Gain) {
            self.change(sound, Action::Gain(gain, None));
        }
    }

    /// Sets a sound's speed and pitch, within [`RATES`].
    pub fn set_rate(&mut self, sound: Sound, rate: f32) {
        if self.accepts(RATES.contains(&rate), Parameter::Rate) {
            self.change(sound, Action::Rate(rate));
        }
    }

    /// Makes a sound loop, or lets it end when it next reaches the end of its clip.
    pub fn set_looping(&mut self, sound: Sound, looping: bool) {
        self.change(sound, Action::Looping(looping, None));
    }

    /// Sets a sound's priority: any finite number, of which the higher wins.
    pub fn set_priority(&mut self, sound: Sound, priority: f32) {
        if self.accepts(priority.is_finite(), Parameter::Priority) {
            self.change(sound, Action::Priority(priority));
        }
    }

    /// From now on, plays a sound as [`Play::emitter`](crate::Play::emitter) does, from where it is.
    pub fn set_emitter(&mut self, sound: Sound, kind: impl Into<EmitterKind>) {
        self.set_route(sound, Route::Emitter(kind.into()));
    }

    /// From now on, plays a sound as [`Play::panned`](crate::Play::panned) does.
    pub fn set_pan(&mut self, sound: Sound, pan: f32) {
        self.set_route(sound, play::panned(pan));
    }

    /// From now on, plays a sound as [`Play::ears`](crate::Play::ears) does.
    pub fn set_ears(&mut self, sound: Sound, left: f32, right: f32) {
        self.set_route(sound, Route::Direct { ears: [left, right], mono: false });
    }

    fn set_route(&mut self, sound: Sound, route: Route) {
        match play::route_fault(&route) {
            Some(fault) => self.refuse(fault),
            None => self.change(sound, Action::Route(route)),
        }
    }

    pub(super) fn change(&mut self, sound: Sound, mut action: Action) {
        let Some(slot) = self.stage.sounds.find(sound) else { return };
        // A generator has no place to seek to, and no loop.
        if self.stage.sounds.entry(slot).material.clip().is_none()
            && matches!(action, Action::Seek(..) | Action::Looping(..))
        {
            return;
        }
        self.stage.prepare(slot, &mut action, self.cue.is_none());
        match &mut self.cue {
            Some(cue) => cue.orders.push(Order::Sound(sound, action)),
            None => _ = self.command(|stage| stage.sounds.find(sound).map(|slot| stage.act(slot, action))),
        }
    }
}
