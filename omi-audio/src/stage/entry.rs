//! What the engine knows of one sound, apart from its geometry.

use super::action::{Action, Hold, Holds};
use super::agenda::{Agenda, NEVER};
use super::material::Material;
use super::transport::Transport;
use crate::clip::{Form, Shape};
use crate::curves::Route;
use crate::doppler::Motion;
use crate::fader::Fader;
use crate::link::Load;
use crate::owner::Tether;
use crate::play::{Manner, Play};
use crate::playhead::Playhead;
use crate::pose::Pose;
use crate::sample_rate::SampleRate;

/// In this order, so that a move reads only its start.
#[repr(C)]
pub struct Entry {
    pub voice: Option<u32>,
    pub priority: f32,
    pub route: Route,
    /// Its position is out of date; the batch has the current one.
    pub pose: Pose,
    pub material: Material,
    pub transport: Transport,
    pub looping: bool,
    pub fader: Fader,
    /// Whether the fader's length is the application's, and not the usual ramp.
    pub has_own_fade: bool,
    /// Whether it is fading out for good.
    pub is_leaving: bool,
    pub agenda: Agenda<Action>,
    pub manner: Manner,
    pub motion: Option<Box<Motion>>,
    /// The engine's.
    pub rate: SampleRate,
}

impl Entry {
    /// The frame on which it will start, if that is still to come.
    pub fn first_frame(&self) -> Option<u64> {
        let start =
            self.agenda.0.iter().find(|item| matches!(item.action, Action::Hold(Hold::Unstarted, false)));
        start.map(|item| item.moment.frame)
    }

    /// It has not started. `detune` is a factor on its rate.
    pub fn new(material: Material, play: Play, detune: f32, rate: SampleRate) -> Self {
        let is_generated = material.clip().is_none();
        let (shape, first) =
            (material.shape(&play.form(rate)), material.played().unwrap_or(play.first_frame(rate)));
        let detune = detune * (f64::from(material.rate(rate).hz()) / f64::from(rate.hz())) as f32;
        let (playhead, holds) = (Playhead::new(first, 1.0), Holds::default().with(Hold::Unstarted, true));
        let mut transport =
            Transport { playhead, since: 0, shape, holds, rate: play.rate, detune, shift: 1.0 };
        transport.playhead = Playhead::new(first, transport.pace_for(play.rate));
        let motion = play.velocity.map(|velocity| Box::new(Motion::given(velocity)));
        let Play { route, pose, looping, priority, manner, .. } = play;
        Self {
            voice: None,
            priority,
            route,
            pose,
            material,
            transport,
            looping: looping && !is_generated,
            fader: Fader::steady(if play.fade_in_seconds > 0.0 { 0.0 } else { play.gain }),
            has_own_fade: false,
            is_leaving: false,
            agenda: Agenda::default(),
            manner,
            motion,
            rate,
        }
    }

    pub fn form(&self) -> Form {
        self.form_with(&self.route, self.looping)
    }

    pub fn form_with(&self, route: &Route, looping: bool) -> Form {
        Form { rate: self.rate, mono: route.is_mono(), lap: looping.then_some(self.manner.lap) }
    }

    pub fn shape_with(&self, looping: bool) -> Shape {
        self.material.shape(&self.form_with(&self.route, looping))
    }

    pub fn load(&self, material: &Material, form: &Form) -> Load {
        Load { samples: material.samples(form), owner: self.manner.owner.clone() }
    }

    pub fn is_disowned(&self) -> bool {
        self.manner.owner.as_ref().is_some_and(Tether::is_cut)
    }

    pub fn is_frozen(&self) -> bool {
        self.transport.holds.has(Hold::Frozen)
    }

    /// The frame of the next item on its agenda. In a pause of the game, none comes.
    pub fn next_item(&self) -> u64 {
        if self.is_frozen() { NEVER } else { self.agenda.first_frame() }
    }

    /// The frame from which its time runs: 0 if it does already.
    #[inline]
    pub fn runs_from(&self) -> u64 {
        let mut holds = self.transport.holds;
        if !holds.any() {
            return 0;
        }
        let mut items = self.agenda.window().filter(|item| {
            if let Action::Hold(hold, is_held) = item.action {
                holds = holds.with(hold, is_held);
            }
            !holds.any()
        });
        items.next().map_or(NEVER, |item| item.moment.frame)
    }

    pub fn is_fading(&self, now: u64) -> bool {
        self.has_own_fade && self.fader.end > now
    }

    /// Whether it is about to be given ear gains, which may make it heard.
    pub fn expects_ears(&self) -> bool {
        self.agenda.window().any(|item| matches!(item.action, Action::Route(Route::Direct { .. })))
    }

    /// The highest gain that it has or is about to have, by which it claims a voice.
    pub fn ceiling(&self, now: u64) -> f32 {
        let gain = |action: &Action| if let Action::Gain(gain, _) = action { *gain } else { 0.0 };
        let present = if self.is_fading(now) { self.fader.before(now) } else { 0.0 };
        self.agenda.window().map(|item| gain(&item.action)).fold(self.fader.target.max(present), f32::max)
    }

    /// How it will stand on `frame`, as seen on `now`, if all goes as planned, or else the frame on which it has ended.
    pub fn foresee(&self, now: u64, frame: u64) -> Result<Transport, u64> {
        let mut transport = self.transport.clone();
        if !matches!(self.material, Material::Memory(..)) {
            transport.shape = self.shape_with(self.looping);
        }
        if let Some(played) =
            self.material.played().filter(|_| self.voice.is_some() && !transport.holds.any())
        {
            // Its queue may have kept it waiting since the books were made up.
            (transport.playhead, transport.since) = (transport.playhead.in_lap(played), now);
        }
        for item in self.agenda.0.iter().take_while(|item| item.moment.frame <= frame && !self.is_frozen()) {
            if matches!(item.action, Action::Stop) || transport.end() < item.moment.frame {
                return Err(transport.end().min(item.moment.frame));
            }
            transport.obey(&item.action, item.moment.frame, self.rate.ramp_frames(), |looping| {
                self.shape_with(looping)
            });
        }
        if transport.end() <= frame { Err(transport.end()) } else { Ok(transport) }
    }
}
