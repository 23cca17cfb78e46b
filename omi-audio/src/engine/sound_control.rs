//! The engine's calls that concern one sound. Each does nothing for a sound that has ended.

use super::Engine;
use crate::cache::Playable;
use crate::curves::Route;
use crate::limits::{GAINS, RATES};
use crate::model::EmitterKind;
use crate::owner::Tether;
use crate::play::{self, Play};
use crate::pose::Pose;
use crate::stage::{Entry, Sound, SoundState, Stage};
use crate::warning::Parameter;
use glam::Vec3;

impl Engine {
    /// Starts a clip, a name or path, or the first of a list of them that decodes.
    ///
    /// With nothing to play the sound has ended at once. So it has with an unusable value in `how`, which is a
    /// warning, as is a name that gives no clip.
    pub fn play(&mut self, what: impl Playable, how: Play) -> Sound {
        if let Some(fault) = how.fault() {
            self.refuse(fault);
            return Sound::default();
        }
        let is_disowned = how.owner.as_ref().is_some_and(Tether::is_cut);
        let Some(clip) = what.clip(&mut self.clips).filter(|_| !is_disowned) else { return Sound::default() };
        // A first conversion takes a while, and the clock must be read after it.
        let gain = how.gain;
        let entry = Entry::new(clip, how, self.rate);
        self.command(|stage| stage.start(entry, gain))
    }

    /// Does now the decoding and conversion that the first such [`play`](Self::play) would wait for. A
    /// stereo clip has another form when it is panned, which [`set_pan`](Self::set_pan) would wait for too.
    pub fn prepare(&mut self, what: impl Playable, how: &Play) {
        if let Some(clip) = what.clip(&mut self.clips) {
            how.prepare(&clip, self.rate);
        }
    }

    /// Ends a sound, with a 10 ms fade.
    pub fn stop(&mut self, sound: Sound) {
        self.change(sound, Stage::stop);
    }

    /// Fades a sound out and stops its time. It gives up its voice.
    pub fn pause(&mut self, sound: Sound) {
        self.change(sound, |stage, slot| stage.set_paused(slot, true));
    }

    /// Fades a paused sound in, from the frame on which it was paused.
    pub fn resume(&mut self, sound: Sound) {
        self.change(sound, |stage, slot| stage.set_paused(slot, false));
    }

    /// Sets a sound's linear gain, within [`GAINS`].
    pub fn set_gain(&mut self, sound: Sound, gain: f32) {
        if self.accepts(GAINS.contains(&gain), Parameter::Gain) {
            self.change(sound, |stage, slot| stage.set_gain(slot, gain));
        }
    }

    /// Sets a sound's speed and pitch, within [`RATES`].
    pub fn set_rate(&mut self, sound: Sound, rate: f32) {
        if self.accepts(RATES.contains(&rate), Parameter::Rate) {
            self.change(sound, |stage, slot| stage.set_rate(slot, rate));
        }
    }

    /// Makes a sound loop, or lets it end when it next reaches the end of its clip.
    pub fn set_looping(&mut self, sound: Sound, looping: bool) {
        self.convert_ahead(sound, None, Some(looping));
        self.change(sound, |stage, slot| stage.set_looping(slot, looping));
    }

    /// Sets a sound's priority: any finite number, of which the higher wins.
    pub fn set_priority(&mut self, sound: Sound, priority: f32) {
        if self.accepts(priority.is_finite(), Parameter::Priority) {
            self.change(sound, |stage, slot| stage.set_priority(slot, priority));
        }
    }

    /// Moves a sound without turning it, from the next [`update`](Self::update). In metres.
    #[inline]
    pub fn set_position(&mut self, sound: Sound, position: impl Into<mint::Vector3<f32>>) {
        let position = Vec3::from(position.into());
        if self.accepts(position.is_finite(), Parameter::Pose)
            && let Some(slot) = self.stage.sounds.find(sound)
        {
            self.stage.sounds.set_position(slot, position);
        }
    }

    /// Moves and turns a sound, from the next [`update`](Self::update).
    #[inline(always)]
    pub fn set_pose(&mut self, sound: Sound, pose: impl Into<Pose>) {
        let pose = pose.into();
        if self.accepts(pose.is_finite(), Parameter::Pose)
            && let Some(slot) = self.stage.sounds.find(sound)
        {
            self.stage.sounds.set_pose(slot, pose);
        }
    }

    /// From now on, plays a sound as [`Play::emitter`] does, from where it is.
    pub fn set_emitter(&mut self, sound: Sound, kind: impl Into<EmitterKind>) {
        self.set_route(sound, Route::Emitter(kind.into()));
    }

    /// From now on, plays a sound as [`Play::panned`] does.
    pub fn set_pan(&mut self, sound: Sound, pan: f32) {
        self.set_route(sound, play::panned(pan));
    }

    /// From now on, plays a sound as [`Play::ears`] does.
    pub fn set_ears(&mut self, sound: Sound, left: f32, right: f32) {
        self.set_route(sound, Route::Direct { ears: [left, right], mono: false });
    }

    /// What a sound is doing.
    pub fn state(&self, sound: Sound) -> SoundState {
        self.stage.state(sound, self.now())
    }

    /// Whether a sound's time is running, heard or not: it has not ended and is not paused.
    pub fn is_playing(&self, sound: Sound) -> bool {
        !matches!(self.state(sound), SoundState::Ended | SoundState::Paused)
    }

    fn set_route(&mut self, sound: Sound, route: Route) {
        match play::route_fault(&route) {
            Some(fault) => self.refuse(fault),
            None => {
                self.convert_ahead(sound, Some(&route), None);
                self.change(sound, |stage, slot| stage.set_route(slot, route));
            }
        }
    }

    /// A first conversion takes a while, and the clock must be read after it.
    fn convert_ahead(&self, sound: Sound, route: Option<&Route>, looping: Option<bool>) {
        if let Some(slot) = self.stage.sounds.find(sound) {
            self.stage.sounds.entry(slot).prepare(self.rate, route, looping);
        }
    }

    fn change(&mut self, sound: Sound, change: impl FnOnce(&mut Stage, usize)) {
        self.command(|stage| stage.sounds.find(sound).map(|slot| change(stage, slot)));
    }
}
