//! One emitter in one place.

mod apply;

use crate::track::{Phase, Track};
use omi_audio::curves::Factors;
use omi_audio::graph::Place;
use omi_audio::model::{Axis, Emitter, EmitterField, EmitterKind, Selection};
use omi_audio::{Engine, GAINS, Parameter, Pose};
use std::sync::Arc;

/// An emitter of the model where it stands in the scene. Each place has its own state, so two nodes that
/// share an emitter start, stop and move apart.
///
/// Changes take effect together, on the next update. A value that is not finite or is out of range
/// changes nothing, and becomes one of the engine's warnings.
#[derive(Clone, Debug)]
pub struct PlacedEmitter {
    index: usize,
    name: Option<Arc<str>>,
    node: Option<usize>,
    node_name: Option<Arc<str>>,
    kind: EmitterKind,
    axis: Axis,
    selection: Selection,
    /// Turned when it is set, which is quicker than on each update.
    aim: Pose,
    gain: f32,
    rate: f32,
    occlusion: Option<f32>,
    /// Unless it is the usual one. Few have one, and a box keeps the rest small.
    destination: Option<Box<Place>>,
    is_rerouted: bool,
    is_paused: bool,
    is_hidden: bool,
    is_muted: bool,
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
            node: None,
            node_name: None,
            kind: emitter.kind,
            axis: emitter.axis,
            selection: emitter.selection,
            aim: Pose::default(),
            gain: emitter.gain,
            rate: 1.0,
            occlusion: None,
            destination: None,
            is_rerouted: false,
            is_paused: false,
            is_hidden: false,
            is_muted: false,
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

    /// The index of the node on which it stands, among a glTF file's `nodes`.
    pub fn node(&self) -> Option<usize> {
        self.node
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
        // A half turn undoes itself.
        self.axis.aim(self.aim)
    }

    /// Its pose, turned so that it faces the way that it sounds. See [`Axis`].
    pub fn aim(&self) -> Pose {
        self.aim
    }

    /// What stands between it and a listener.
    pub fn factors(&self, listener: impl Into<Pose>) -> Factors {
        Factors::new(self.kind, self.aim, listener)
    }

    /// Linear. At first, the model's.
    pub fn gain(&self) -> f32 {
        self.gain
    }

    /// Whether it is [hidden](Self::set_hidden).
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    /// Whether it is [muted](Self::set_muted).
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    /// Whether it is [paused](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether any of its sources is playing, about to, or between repeats.
    pub fn is_playing(&self, engine: &Engine) -> bool {
        !self.is_paused && self.tracks.iter().any(|track| track.is_on(engine))
    }

    /// Whether it is playing, and is not hidden, muted or at zero gain. The listener plays no part.
    pub fn is_sounding(&self, engine: &Engine) -> bool {
        self.shown_gain() > 0.0 && self.is_playing(engine)
    }

    /// Starts its sources from their beginnings, whether or not they are playing: all, or the one that it
    /// [picks](Selection).
    pub fn play(&mut self) {
        self.play_from(0.0);
    }

    /// As [`play`](Self::play), from `seconds` into each clip.
    pub fn play_from(&mut self, seconds: f64) {
        if self.accepts((0.0..f64::INFINITY).contains(&seconds), Parameter::Offset) {
            self.set_paused(false);
            self.tracks.iter_mut().for_each(|track| track.phase = Phase::Due { offset: seconds });
        }
    }

    /// Starts those of its sources that have never been started or stopped.
    pub fn trigger(&mut self) {
        let waiting = self.tracks.iter_mut().filter(|track| track.phase == Phase::NotStarted);
        waiting.for_each(|track| track.phase = Phase::FROM_THE_START);
    }

    /// Stops all its sources, and their repeats.
    pub fn stop(&mut self) {
        self.tracks.iter_mut().for_each(Track::stop);
    }

    /// Holds its sources where they are, or lets them go on.
    pub fn set_paused(&mut self, paused: bool) {
        (self.is_paused, self.was_adjusted) = (paused, true);
    }

    /// Silences it, as when its node is switched out of the scene, or lets it be heard again. It keeps time.
    pub fn set_hidden(&mut self, hidden: bool) {
        (self.is_hidden, self.was_adjusted) = (hidden, true);
    }

    /// Silences it or lets it be heard, whatever its scene does. It keeps time.
    pub fn set_muted(&mut self, muted: bool) {
        self.was_adjusted |= std::mem::replace(&mut self.is_muted, muted) != muted;
    }

    /// Makes its sources loop, or lets them end when they next reach the end of their clips.
    pub fn set_looping(&mut self, looping: bool) {
        self.tracks.iter_mut().for_each(|track| track.looping = looping);
        self.was_adjusted = true;
    }

    /// Replaces the priority of its sources.
    pub fn set_priority(&mut self, priority: f32) {
        if self.accepts(priority.is_finite(), Parameter::Priority) {
            self.tracks.iter_mut().for_each(|track| track.priority = priority);
            self.was_adjusted = true;
        }
    }

    /// Moves it to a position, a pose or a world matrix.
    pub fn set_pose(&mut self, pose: impl Into<Pose>) {
        let pose = pose.into();
        if self.accepts(pose.is_finite(), Parameter::Pose) {
            (self.aim, self.has_moved) = (self.axis.aim(pose), true);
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
        if self.accepts(factor > 0.0 && factor.is_finite(), Parameter::Rate) {
            (self.rate, self.was_adjusted) = (factor, true);
        }
    }

    /// Gives its occlusion from 0 to 1 or, with `None`, leaves it to the engine's [walls](Engine::set_walls).
    pub fn set_occlusion(&mut self, amount: impl Into<Option<f32>>) {
        let amount = amount.into();
        if self.accepts(amount.is_none_or(|amount| (0.0..=1.0).contains(&amount)), Parameter::Occlusion) {
            self.was_adjusted |= std::mem::replace(&mut self.occlusion, amount) != amount;
        }
    }

    /// Replaces its curves.
    pub fn set_kind(&mut self, kind: impl Into<EmitterKind>) {
        let kind = kind.into();
        if self.accepts(kind.is_usable(), Parameter::Curves) {
            (self.kind, self.was_adjusted) = (kind, true);
        }
    }

    /// Plays it into a bus or a node. At first a global emitter plays into [Music](omi_audio::Bus::MUSIC), and any other into
    /// [SFX](omi_audio::Bus::SFX).
    pub fn set_destination(&mut self, to: impl Into<Place>) {
        (self.destination, self.is_rerouted) = (Some(Box::new(to.into())), true);
    }

    /// Says on which of the host's [nodes](Self::node) it stands.
    pub fn set_node(&mut self, node: usize) {
        self.node = Some(node);
    }

    /// Lets it be found by the name of its node too.
    pub fn set_node_name(&mut self, name: impl Into<Arc<str>>) {
        self.node_name = Some(name.into());
    }

    pub(crate) fn occlusion(&self, place: usize, engine: &Engine) -> f32 {
        let of_sound = self.tracks.iter().find_map(|track| engine.occlusion(track.sound));
        let walls = engine.walls().filter(|_| self.kind != EmitterKind::Global);
        let (listener, carrier) = (engine.listener().position(), Some(place as u32));
        let traced = || walls.map(|walls| walls.occlusion(listener, self.aim.position(), carrier));
        of_sound.or(self.occlusion).or_else(traced).unwrap_or(0.0)
    }

    pub(crate) fn shown_gain(&self) -> f32 {
        if self.is_hidden || self.is_muted { 0.0 } else { self.gain }
    }

    pub(crate) fn set_field(&mut self, field: EmitterField, number: f32) {
        if let Some(value) = field.find(&mut self.gain, &mut self.kind) {
            (*value, self.was_adjusted) = (number, true);
        }
    }

    pub(crate) fn adjust_track(&mut self, track: usize) -> &mut Track {
        self.was_adjusted = true;
        &mut self.tracks[track]
    }

    fn accepts(&mut self, is_usable: bool, parameter: Parameter) -> bool {
        if !is_usable && !self.refused.contains(&parameter) {
            self.refused.push(parameter);
        }
        is_usable
    }
}
