//! How to play a clip.

use crate::clip::{Clip, Form};
use crate::curves::{Route, equal_power_pan};
use crate::limits::{GAINS, RATES};
use crate::model::{EmitterKind, Positional};
use crate::owner::{Owner, Tether};
use crate::pose::Pose;
use crate::sample_rate::SampleRate;
use crate::warning::Parameter;
use std::f32::consts::FRAC_PI_2;

/// Where and how a sound plays. The default is [`global`](Self::global).
///
/// ```
/// use omi_audio::Play;
///
/// let shot = Play::at([2.0, 0.0, -5.0]).gain(0.8).priority(1.0);
/// let music = Play::global().looping(true);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Play {
    pub(crate) route: Route,
    pub(crate) pose: Pose,
    pub(crate) gain: f32,
    pub(crate) rate: f32,
    pub(crate) looping: bool,
    pub(crate) priority: f32,
    pub(crate) offset_seconds: f64,
    pub(crate) owner: Option<Tether>,
}

impl Default for Play {
    fn default() -> Self {
        Self::global()
    }
}

impl Play {
    /// The same everywhere. Stereo stays stereo, and mono reaches both ears at unity.
    pub fn global() -> Self {
        Self::emitter(EmitterKind::Global, Pose::default())
    }

    /// From a position or pose, falling by 6 dB for each doubling of distance past 1 m.
    pub fn at(pose: impl Into<Pose>) -> Self {
        Self::emitter(Positional::default(), pose)
    }

    /// From a position or pose, with an emitter's curves.
    pub fn emitter(kind: impl Into<EmitterKind>, pose: impl Into<Pose>) -> Self {
        Self {
            route: Route::Emitter(kind.into()),
            pose: pose.into(),
            gain: 1.0,
            rate: 1.0,
            looping: false,
            priority: 0.0,
            offset_seconds: 0.0,
            owner: None,
        }
    }

    /// In mono at equal power, from −1 (left) to 1 (right). The centre is −3 dB in each ear.
    pub fn panned(pan: f32) -> Self {
        Self { route: panned(pan), ..Self::global() }
    }

    /// With a linear gain for each ear. Stereo stays stereo.
    pub fn ears(left: f32, right: f32) -> Self {
        Self { route: Route::Direct { ears: [left, right], mono: false }, ..Self::global() }
    }

    /// Linear, within [`GAINS`]. Default 1.
    pub fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Speed and pitch together, within [`RATES`]. Default 1.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Whether it plays until it is stopped. Default false.
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// When voices run short, higher wins. Any finite number; default 0.
    pub fn priority(self, priority: f32) -> Self {
        Self { priority, ..self }
    }

    /// Seconds into the clip at which to start. A sound that joins part-way fades in. Default 0.
    pub fn offset(self, seconds: f64) -> Self {
        Self { offset_seconds: seconds, ..self }
    }

    /// Stops the sound when `owner` is dropped.
    pub fn owned_by(self, owner: &Owner) -> Self {
        Self { owner: Some(owner.tether()), ..self }
    }

    /// As [`Engine::prepare`](crate::Engine::prepare), for an engine at `rate`, on any thread.
    pub fn prepare(&self, clip: &Clip, rate: SampleRate) {
        clip.in_form(self.form(rate));
    }

    pub(crate) fn form(&self, rate: SampleRate) -> Form {
        Form { rate, mono: self.route.is_mono(), looped: self.looping }
    }

    /// The first value that cannot be used.
    pub(crate) fn fault(&self) -> Option<Parameter> {
        let checks = [
            (self.pose.is_finite(), Parameter::Pose),
            (GAINS.contains(&self.gain), Parameter::Gain),
            (RATES.contains(&self.rate), Parameter::Rate),
            (self.priority.is_finite(), Parameter::Priority),
            ((0.0..f64::INFINITY).contains(&self.offset_seconds), Parameter::Offset),
        ];
        route_fault(&self.route).or(checks.into_iter().find(|(usable, _)| !usable).map(|(_, fault)| fault))
    }
}

pub fn panned(pan: f32) -> Route {
    let ears =
        if pan.is_finite() { equal_power_pan(pan.clamp(-1.0, 1.0) * FRAC_PI_2) } else { [f32::NAN; 2] };
    Route::Direct { ears, mono: true }
}

pub fn route_fault(route: &Route) -> Option<Parameter> {
    match route {
        Route::Emitter(kind) => (!kind.is_usable()).then_some(Parameter::Curves),
        Route::Direct { ears, .. } => (!ears.iter().all(|ear| GAINS.contains(ear))).then_some(Parameter::Pan),
    }
}
