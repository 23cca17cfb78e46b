//! How to play a clip.

mod checks;
mod manner;

pub use checks::{is_occlusion, is_time, route_fault};
pub use manner::{Manner, Routing};

use crate::clip::{Clip, ENDLESS, Form};
use crate::curves::{Route, equal_power_pan};
use crate::graph::Place;
use crate::model::{EmitterKind, Planar, Positional};
use crate::owner::Owner;
use crate::pose::Pose;
use crate::sample_rate::SampleRate;
use glam::Vec3;
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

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
    pub(crate) fade_in_seconds: f64,
    pub(crate) random_pitch: f32,
    pub(crate) velocity: Option<Vec3>,
    pub(crate) manner: Manner,
    has_too_many_sends: bool,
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
            fade_in_seconds: 0.0,
            random_pitch: 0.0,
            velocity: None,
            has_too_many_sends: false,
            manner: Manner::default(),
        }
    }

    /// From a place in a flat world, heard by the [2D listener](crate::Engine::set_listener_2d).
    pub fn at_2d(curves: Planar, position: impl Into<mint::Vector2<f32>>) -> Self {
        let position = position.into();
        Self { route: Route::Planar(curves), pose: Pose::at([position.x, position.y, 0.0]), ..Self::global() }
    }

    /// In mono at equal power, from −1 (left) to 1 (right). The centre is −3 dB in each ear.
    pub fn panned(pan: f32) -> Self {
        Self { route: panned(pan), ..Self::global() }
    }

    /// With a linear gain for each ear. Stereo stays stereo.
    pub fn ears(left: f32, right: f32) -> Self {
        Self { route: Route::Direct { ears: [left, right], mono: false }, ..Self::global() }
    }

    /// Linear, within [`GAINS`](crate::GAINS). Default 1.
    pub fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Speed and pitch together, within [`RATES`](crate::RATES). Default 1.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Whether it plays until it is stopped. Default false.
    pub fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Loops, and repeats only these seconds of the clip: what is before them plays once, and what is after them when
    /// looping is [turned off](crate::Engine::set_looping). Each is taken to the clip's nearest frame. The end may be
    /// infinite; if the start is past the clip's end, all of it repeats.
    pub fn loop_between(mut self, seconds: Range<f64>) -> Self {
        self.manner.lap = [seconds.start, seconds.end];
        self.looping(true)
    }

    /// Rises from silence over these seconds, evenly in amplitude. Default 0.
    pub fn fade_in(self, seconds: f64) -> Self {
        Self { fade_in_seconds: seconds, ..self }
    }

    /// Multiplies the rate, for all of the sound's life, by a number drawn evenly from `1 ± share`. From 0 to 1;
    /// default 0. See [`Engine::set_seed`](crate::Engine::set_seed).
    pub fn random_pitch(self, share: f32) -> Self {
        Self { random_pitch: share, ..self }
    }

    /// Lets at most `sounds` play this clip at once, of those that were given a limit. The one that gives way is picked
    /// as when voices run short, and may be this one.
    pub fn polyphony(mut self, sounds: usize) -> Self {
        self.manner.polyphony = Some(sounds);
        self
    }

    /// Goes on while the game is [paused](crate::Engine::set_paused), as a menu's sounds do.
    pub fn ignoring_pause(mut self) -> Self {
        self.manner.ignores_pause = true;
        self
    }

    /// How much it heeds the engine's [doppler](crate::Engine::set_doppler), as a factor on speeds. At least 0;
    /// default 1.
    pub fn doppler(mut self, scale: f32) -> Self {
        self.manner.doppler = scale;
        self
    }

    /// As [`Engine::set_velocity`](crate::Engine::set_velocity), from its first frame.
    pub fn velocity(self, velocity: impl Into<mint::Vector3<f32>>) -> Self {
        Self { velocity: Some(velocity.into().into()), ..self }
    }

    /// Dulls it with distance. At `metres` it is 3 dB down at `hz`, and loses up to 12 dB an octave above that. Each
    /// doubling of distance halves the cutoff. Both are above 0. Global, panned and 2D sounds are not dulled.
    pub fn low_pass(mut self, hz: f32, metres: f32) -> Self {
        self.manner.low_pass = Some([hz, metres]);
        self
    }

    /// Dulls a positional sound as air does: the cutoff falls evenly in octaves, from 20 kHz at its reference distance
    /// to `hz`, which is above 0, at its maximum. With no maximum it does nothing.
    pub fn air_absorption(mut self, hz: f32) -> Self {
        self.manner.air_cutoff = Some(hz);
        self
    }

    /// As [`Engine::set_occlusion`](crate::Engine::set_occlusion), from its first frame.
    pub fn occlusion(mut self, amount: impl Into<Option<f32>>) -> Self {
        self.manner.occlusion = amount.into();
        self
    }

    /// Your number for the object that carries it. Each of its [rays](crate::Ray) has that, so as to pass through it.
    pub fn carrier(mut self, object: u32) -> Self {
        self.manner.carrier = Some(object);
        self
    }

    /// How far its place pans it, from 0 (always the centre) to 1, the default.
    pub fn panning_strength(mut self, strength: f32) -> Self {
        self.manner.panning_strength = strength;
        self
    }

    /// Plays into a bus, or into the first input of any node. One that is not there means Master, the default.
    pub fn to(mut self, place: impl Into<Place>) -> Self {
        self.manner.routing.to = place.into();
        self
    }

    /// Also plays into a bus or a node, at a linear level within [`GAINS`](crate::GAINS), after its own gain and place.
    /// A sound can have 15 sends. One to a place that is not there is silent.
    pub fn send(mut self, to: impl Into<Place>, level: f32) -> Self {
        self.has_too_many_sends |= !self.manner.routing.set_send(to.into(), level);
        self
    }

    /// Its linear level into the reverb of the [environment](crate::Engine::set_environment), within
    /// [`GAINS`](crate::GAINS). Default 1 for a sound with a place in three dimensions, and 0 for any other.
    pub fn reverb(mut self, level: f32) -> Self {
        self.manner.routing.reverb = Some(level);
        self
    }

    /// Its linear level into its own destination, within [`GAINS`](crate::GAINS), which leaves its reverb and sends
    /// alone. Default 1.
    pub fn direct(mut self, level: f32) -> Self {
        self.manner.routing.direct = level;
        self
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
    pub fn owned_by(mut self, owner: &Owner) -> Self {
        self.manner.owner = Some(owner.tether());
        self
    }

    /// As [`Engine::prepare`](crate::Engine::prepare), for an engine at `rate`, on any thread.
    pub fn prepare(&self, clip: &Clip, rate: SampleRate) {
        clip.in_form(&self.form(rate));
    }

    pub(crate) fn form(&self, rate: SampleRate) -> Form {
        Form { rate, mono: self.route.is_mono(), lap: self.looping.then_some(self.manner.lap) }
    }

    pub(crate) fn first_frame(&self, rate: SampleRate) -> u64 {
        frame_of(self.offset_seconds, rate)
    }
}

/// Held to where no sum with the clock overflows.
pub fn frame_of(seconds: f64, rate: SampleRate) -> u64 {
    rate.frames(seconds).min(ENDLESS / 2)
}

pub fn panned(pan: f32) -> Route {
    let ears =
        if pan.is_finite() { equal_power_pan(pan.clamp(-1.0, 1.0) * FRAC_PI_2) } else { [f32::NAN; 2] };
    Route::Direct { ears, mono: true }
}
