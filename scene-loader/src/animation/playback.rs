//! One animation and its time.

use super::channel::Channel;
use super::cues::Cues;
use super::rig::Rig;
use omi_audio::Engine;
use omi_audio::dialects::Event;
use scene_bridge::Bridge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Stopped,
    Playing,
    Paused,
    /// It did not loop, and holds its last values.
    Finished,
}

/// What an animation can start, by its index in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Started {
    Emitter(usize),
    Source(usize),
}

/// One of a glTF file's animations. Changes take effect on the world's next update.
#[derive(Clone, Debug)]
pub struct Animation {
    name: Option<String>,
    seconds: f64,
    time: f64,
    looping: bool,
    state: State,
    /// The state as of the last update.
    shown: State,
    has_jumped: bool,
    pub(super) is_starting: bool,
    /// All that it drives, sound or not, as numbers that are the same in each animation of the file.
    pub(super) targets: Vec<usize>,
    channels: Vec<Channel>,
    cues: Cues,
}

impl Animation {
    pub(crate) fn new(
        name: Option<String>,
        seconds: f32,
        targets: Vec<usize>,
        channels: Vec<Channel>,
        events: Vec<Event>,
    ) -> Self {
        Self {
            name,
            seconds: events.last().map_or(seconds, |last| last.seconds.max(seconds)).into(),
            time: 0.0,
            looping: true,
            state: State::Stopped,
            shown: State::Stopped,
            has_jumped: false,
            is_starting: false,
            targets,
            channels,
            cues: Cues::new(events),
        }
    }

    /// The author's name for it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its length.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Seconds from its start, as of the last update or seek.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether its time is running.
    pub fn is_playing(&self) -> bool {
        self.state == State::Playing
    }

    /// Whether it moves an emitter or the camera, changes a value of the sound, or has events.
    pub fn affects_sound(&self) -> bool {
        !self.channels.is_empty() || !self.cues.is_empty()
    }

    /// Lets its time run from where it is, or from the start if it has finished. Any other animation that drives
    /// one of the same things stops.
    pub fn play(&mut self) {
        if self.state == State::Finished {
            self.seek(0.0);
        }
        (self.state, self.is_starting) = (State::Playing, true);
    }

    /// Holds it, and the sounds that it started, where they are.
    pub fn pause(&mut self) {
        if self.state == State::Playing {
            self.state = State::Paused;
        }
    }

    /// Ends it and the sounds that it started. What it drove goes back to the file's own values.
    pub fn stop(&mut self) {
        self.seek(0.0);
        (self.state, self.is_starting) = (State::Stopped, false);
    }

    /// Jumps to `seconds` from its start, wrapped if it loops and else held to its length. The sounds of its
    /// events jump too. A number that is not finite is ignored.
    pub fn seek(&mut self, seconds: f64) {
        if seconds.is_finite() {
            let wraps = self.looping && self.seconds > 0.0 && seconds != self.seconds;
            self.time =
                if wraps { seconds.rem_euclid(self.seconds) } else { seconds.clamp(0.0, self.seconds) };
            self.has_jumped = true;
            if self.state == State::Finished {
                self.state = State::Paused;
            }
        }
    }

    /// Whether it starts again at its end, as it does at first. If not, it holds its last values.
    pub fn set_looping(&mut self, looping: bool) {
        self.looping = looping;
    }

    pub(super) fn started(&self) -> impl Iterator<Item = Started> {
        let sources = self.channels.iter().filter_map(Channel::source_started).map(Started::Source);
        self.cues.emitters_started().map(Started::Emitter).chain(sources)
    }

    /// Lets go of what it must, before any animation goes on.
    pub(super) fn release(&mut self, rig: &mut Rig, bridge: &mut Bridge) {
        if self.has_jumped {
            self.cues.stop(bridge);
            if self.state == State::Stopped {
                self.channels.iter_mut().for_each(|channel| channel.restore(rig, bridge));
            }
        }
    }

    pub(super) fn advance(&mut self, elapsed: f64, rig: &mut Rig, bridge: &mut Bridge, engine: &Engine) {
        let has_jumped = std::mem::take(&mut self.has_jumped);
        let (was_playing, is_playing) = (self.shown == State::Playing, self.is_playing());
        if self.state != State::Stopped && (was_playing || has_jumped || self.shown != self.state) {
            if was_playing && !has_jumped {
                self.pass(elapsed, rig, bridge, engine);
            }
            if self.is_playing() {
                self.cues.reach(self.time, bridge, engine);
            }
            if was_playing != is_playing {
                self.cues.set_paused(!is_playing, bridge);
            }
            self.channels.iter_mut().for_each(|channel| channel.show(self.time as f32, rig, bridge));
        }
        self.shown = self.state;
    }

    /// An animation of no length is a pose, and neither loops nor ends.
    fn pass(&mut self, elapsed: f64, rig: &mut Rig, bridge: &mut Bridge, engine: &Engine) {
        if self.seconds == 0.0 {
            return;
        }
        self.time += elapsed;
        if self.time >= self.seconds && self.looping {
            self.cues.reach(self.time, bridge, engine);
            // A last key that starts a sound would otherwise never be sampled.
            for channel in self.channels.iter_mut().filter(|channel| channel.source_started().is_some()) {
                channel.show(self.seconds as f32, rig, bridge);
            }
            self.cues.rewind();
            self.time %= self.seconds;
        } else if self.time >= self.seconds {
            self.cues.stop(bridge);
            (self.time, self.state) = (self.seconds, State::Finished);
        }
    }
}
