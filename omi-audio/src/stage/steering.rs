//! From where a sound is to the gains and the filter of its voice.

use super::Stage;
use super::shading::Shade;
use crate::curves::{self, Route};
use crate::link::Tweak;
use crate::model::{Distance, EmitterKind, Positional};

/// Where the air begins to take the treble (`KHR_audio_environment`, 3.4).
const CLEAR_AIR_HZ: f32 = 20_000.0;

/// What is kept of a voice that needs more than its sound's ear gains.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Steering {
    /// The ear gains, after its occlusion.
    pub gains: [f32; 2],
    pub lag: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Detail {
    pub shade: Shade,
    /// `None` while the mixer has only the ear gains.
    pub sent: Option<Steering>,
}

impl Stage {
    #[inline]
    pub(super) fn steer(&mut self, voice: u32, slot: usize) {
        if !self.is_wanted(slot) {
            return self.release(slot);
        }
        let gains = self.sounds.ears(slot);
        let has_changed = self.pool.set_gains(voice, gains, self.sounds.ceiling(slot));
        if self.pool.has_detail(voice) {
            self.steer_in_detail(voice, slot);
        } else if has_changed {
            self.outbox.tweak(voice, Tweak::Gains(gains));
        }
    }

    fn steer_in_detail(&mut self, voice: u32, slot: usize) {
        let new = self.steering(slot, self.pool.shade(voice).amount);
        let old = self.pool.detail(voice).sent.replace(new);
        if old.is_none_or(|old| old.gains != new.gains) {
            self.outbox.tweak(voice, Tweak::Gains(new.gains));
        }
        if old.map_or(0.0, |old| old.lag) != new.lag {
            self.outbox.tweak(voice, Tweak::Lag(new.lag));
        }
    }

    /// That of a sound that is about to have a voice, if it needs any.
    pub(super) fn first_detail(&self, slot: usize) -> Option<Detail> {
        let (shade, manner) = (self.first_shade(slot), &self.sounds.entry(slot).manner);
        (shade.amount > 0.0 || manner.low_pass.is_some() || manner.air_cutoff.is_some())
            .then(|| Detail { shade, sent: Some(self.steering(slot, shade.amount)) })
    }

    pub(super) fn steering(&self, slot: usize, occlusion: f32) -> Steering {
        let (entry, through) = (self.sounds.entry(slot), curves::occlusion_gain(occlusion));
        let (mut lag, rate) = (curves::occlusion_lag(occlusion, entry.rate), entry.rate);
        let metres = || self.sounds.position(slot).distance(self.ears.position);
        // Filters in a row widen an impulse as independent errors add up.
        let mut add = |more: f32| lag = if lag > 0.0 { (lag * lag + more * more).sqrt() } else { more };
        if let Some([hz, at]) = entry.manner.low_pass.filter(|_| entry.route.is_placed()) {
            add(curves::low_pass_lag(hz, metres() / at, rate));
        }
        if let (Some(hz), Route::Emitter(EmitterKind::Positional(Positional { distance, .. }))) =
            (entry.manner.air_cutoff, entry.route)
            && let Distance { reference, max, .. } = distance
            && max > reference
        {
            let share = ((metres() - reference) / (max - reference)).clamp(0.0, 1.0);
            add(curves::low_pass_lag(CLEAR_AIR_HZ * (hz / CLEAR_AIR_HZ).powf(share), 1.0, rate));
        }
        Steering { gains: self.sounds.ears(slot).map(|gain| gain * through), lag }
    }
}
