//! One emitter in one place.

use crate::track::{Phase, Track};
use fastrand::Rng;
use omi_audio::model::{Emitter, EmitterKind, Source};
use omi_audio::{Engine, GAINS, Owner, Parameter, Play, Pose, RATES, SoundState};
use std::sync::Arc;

/// An emitter of the model where it stands in the scene. Each place has its own state, so two nodes that
/// share an emitter start, stop and move apart.
///
/// Changes take effect together, on the next update. A value that is not finite or is out of range
/// changes nothing, and becomes one of the engine's warnings.
#[derive(Debug)]
pub struct PlacedEmitter {
    index: usize,
    name: Option<Arc<str>>,
    node_name: Option<Arc<str>>,
    kind: EmitterKind,
    pose: Pose,
    gain: f32,
    rate: f32,
    is_paused: bool,
    has_moved: bool,
    was_adjusted: bool,
    refused: Vec<Parameter>,
    pub(crate) tracks: Vec<Track>,
}

impl PlacedEmitter {
    pub(crate) fn new(index: usize, emitter: &Emitter, name: Option<Arc<str>>, tracks: Vec<Track>) -> Self {
        Self {
            index,
            name,
            node_name: None,
            kind: emitter.kind,
            pose: Pose::default(),
            gain: emitter.gain,
            rate: 1.0,
            is_paused: false,
            has_moved: false,
            was_adjusted: false,
            refused: Vec::new(),
            tracks,
        }
    }

    /// Its index among the model's emitters.
    pub fn model_index(&self) -> usize {
        self.index
    }

    /// The model's name for it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The name of the node on which it stands.
    pub fn node_name(&self) -> Option<&str> {
        self.node_name.as_deref()
    }

    /// How its sound reaches the listener.
    pub fn kind(&self) -> EmitterKind {
        self.kind
    }

    /// Where it stands, in the world.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Linear. At first, the model's.
    pub fn gain(&self) -> f32 {
        self.gain
    }

    /// Whether any of its sources is playing, about to, or between repeats.
    pub fn is_playing(&self, engine: &Engine) -> bool {
        let is_on = |track: &Track| match track.phase {
            Phase::Due | Phase::Resting { .. } => track.clip.is_some(),
            Phase::Sounding => track.repeats || engine.state(track.sound) != SoundState::Ended,
            Phase::NotStarted | Phase::Finished | Phase::Stopped => false,
        };
        !self.is_paused && self.tracks.iter().any(is_on)
    }

    /// Starts all its sources from their beginnings, whether or not they are playing.
    pub fn play(&mut self) {
        self.set_paused(false);
        self.tracks.iter_mut().for_each(|track| track.phase = Phase::Due);
    }

    /// Starts those of its sources that have never been started or stopped.
    pub fn trigger(&mut self) {
        let waiting = self.tracks.iter_mut().filter(|track| track.phase == Phase::NotStarted);
        waiting.for_each(|track| track.phase = Phase::Due);
    }

    /// Stops all its sources, and their repeats.
    pub fn stop(&mut self) {
        self.tracks.iter_mut().for_each(|track| track.phase = Phase::Stopped);
    }

    /// Holds its sources where they are, or lets them go on.
    pub fn set_paused(&mut self, paused: bool) {
        (self.is_paused, self.was_adjusted) = (paused, true);
    }

    /// Moves it to a position, a pose or a world matrix.
    pub fn set_pose(&mut self, pose: impl Into<Pose>) {
        let pose = pose.into();
        if self.accepts(pose.is_finite(), Parameter::Pose) {
            (self.pose, self.has_moved) = (pose, true);
        }
    }

    /// Replaces its linear gain.
    pub fn set_gain(&mut self, gain: f32) {
        if self.accepts(GAINS.contains(&gain), Parameter::Gain) {
            (self.gain, self.was_adjusted) = (gain, true);
        }
    }

    /// Sets a factor on the playback rate of each of its sources. At first 1.
    pub fn set_rate(&mut self, factor: f32) {
        if self.accepts(RATES.contains(&factor), Parameter::Rate) {
            (self.rate, self.was_adjusted) = (factor, true);
        }
    }

    /// Replaces its curves.
    pub fn set_kind(&mut self, kind: impl Into<EmitterKind>) {
        let kind = kind.into();
        if self.accepts(kind.is_usable(), Parameter::Curves) {
            (self.kind, self.was_adjusted) = (kind, true);
        }
    }

    /// Lets it be found by the name of its node too.
    pub fn set_node_name(&mut self, name: impl Into<Arc<str>>) {
        self.node_name = Some(name.into());
    }

    fn accepts(&mut self, is_usable: bool, parameter: Parameter) -> bool {
        if !is_usable && !self.refused.contains(&parameter) {
            self.refused.push(parameter);
        }
        is_usable
    }

    /// Tells the engine what has changed, and returns whether the next update must come here again.
    pub(crate) fn apply(
        &mut self,
        engine: &mut Engine,
        sources: &[Source],
        owner: &Owner,
        rng: &mut Rng,
    ) -> bool {
        let (has_moved, was_adjusted) =
            (std::mem::take(&mut self.has_moved), std::mem::take(&mut self.was_adjusted));
        self.refused.drain(..).for_each(|parameter| engine.refuse(parameter));
        let mut is_timing = false;
        for track in &mut self.tracks {
            let source = &sources[track.source];
            // Two factors that are each in range can multiply to one that is not.
            let gain = (self.gain * source.gain).clamp(*GAINS.start(), *GAINS.end());
            let rate = (self.rate * source.playback_rate).clamp(*RATES.start(), *RATES.end());
            if has_moved {
                engine.set_pose(track.sound, self.pose);
            }
            if was_adjusted {
                engine.set_emitter(track.sound, self.kind);
                engine.set_gain(track.sound, gain);
                engine.set_rate(track.sound, rate);
                if self.is_paused { engine.pause(track.sound) } else { engine.resume(track.sound) }
            }
            if !self.is_paused || track.phase == Phase::Stopped {
                let how = || Play::emitter(self.kind, self.pose).gain(gain).rate(rate).owned_by(owner);
                is_timing |= track
                    .advance(engine, source, rng, || how().looping(source.looping).priority(source.priority));
            }
        }
        is_timing
    }
}
