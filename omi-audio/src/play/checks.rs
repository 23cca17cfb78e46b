//! Which values a sound can be given.

use super::Play;
use super::manner::{Manner, Routing};
use crate::curves::Route;
use crate::limits::{GAINS, RATES};
use crate::warning::Parameter;
use glam::Vec3;

impl Play {
    /// The first value that cannot be used.
    pub(crate) fn fault(&self) -> Option<Parameter> {
        let Manner { lap: [start, end], doppler, low_pass, air_cutoff, panning_strength, occlusion, .. } =
            self.manner;
        let mut cutoffs = low_pass.iter().flatten().chain(&air_cutoff);
        let Routing { sends, direct, reverb, .. } = &self.manner.routing;
        let mut levels = sends.iter().map(|(_, level)| level).chain(reverb).chain([direct]);
        let checks = [
            (!self.has_too_many_sends && levels.all(|level| GAINS.contains(level)), Parameter::Send),
            (is_time(start) && start < end, Parameter::Loop),
            (is_time(self.fade_in_seconds), Parameter::Fade),
            ((0.0..=1.0).contains(&self.random_pitch), Parameter::Rate),
            (self.velocity.is_none_or(Vec3::is_finite), Parameter::Velocity),
            ((0.0..f32::INFINITY).contains(&doppler), Parameter::Doppler),
            (cutoffs.all(|value| *value > 0.0 && value.is_finite()), Parameter::Curves),
            (is_occlusion(occlusion), Parameter::Occlusion),
            ((0.0..=1.0).contains(&panning_strength), Parameter::Pan),
            (self.pose.is_finite(), Parameter::Pose),
            (GAINS.contains(&self.gain), Parameter::Gain),
            (RATES.contains(&self.rate), Parameter::Rate),
            (self.priority.is_finite(), Parameter::Priority),
            (is_time(self.offset_seconds), Parameter::Offset),
        ];
        route_fault(&self.route).or(checks.into_iter().find(|(usable, _)| !usable).map(|(_, fault)| fault))
    }
}

pub fn is_occlusion(amount: Option<f32>) -> bool {
    amount.is_none_or(|amount| (0.0..=1.0).contains(&amount))
}

pub fn is_time(seconds: f64) -> bool {
    (0.0..f64::INFINITY).contains(&seconds)
}

pub fn route_fault(route: &Route) -> Option<Parameter> {
    match route {
        Route::Emitter(kind) => (!kind.is_usable()).then_some(Parameter::Curves),
        Route::Planar(curves) => (!curves.is_usable()).then_some(Parameter::Curves),
        Route::Direct { ears, .. } => (!ears.iter().all(|ear| GAINS.contains(ear))).then_some(Parameter::Pan),
    }
}
