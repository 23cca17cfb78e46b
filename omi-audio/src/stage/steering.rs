//! From where a sound is to the gains and the filter of its voice.

use super::Stage;
use super::shading::Shade;
use crate::curves::{self, Route};
use crate::dulling::{low_pass_lag, occlusion_gain, occlusion_lag};
use crate::limits::NEGLIGIBLE;
use crate::link::{Gains, Tweak};
use crate::model::{Distance, EmitterKind, Positional};
use crate::output_mode::OutputMode;

/// Where the air begins to take the treble (`KHR_audio_environment`, 3.4).
const CLEAR_AIR_HZ: f32 = 20_000.0;

const MUFFLE_HZ: f32 = 450.0;

/// What a voice is told.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Steering {
    /// After its occlusion.
    pub gains: Gains,
    pub lag: f32,
}

impl Steering {
    #[inline]
    pub fn stereo(ears: [f32; 2]) -> Self {
        let mut steering = Self::default();
        steering.gains[0] = ears;
        steering
    }
}

/// What is kept of a voice that needs more than its sound's ear gains.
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
            if new.gains[1..].as_flattened().iter().all(|&gain| gain == 0.0) {
                self.outbox.tweak(voice, Tweak::Gains(new.gains[0]));
            } else {
                // A step of its plan may have changed any of them, so all are sent.
                for (pair, gains) in (0..).zip(new.gains).take(self.mode.planes() / 2) {
                    self.outbox.tweak(voice, Tweak::Pair(pair, gains));
                }
            }
        }
        if old.map_or(0.0, |old| old.lag) != new.lag {
            self.outbox.tweak(voice, Tweak::Lag(new.lag));
        }
    }

    pub(super) fn steer_all_in_detail(&mut self) {
        for voice in 0..self.pool.used() {
            if let Some(slot) = self.pool.holder(voice) {
                self.steer_in_detail(voice, slot);
            }
        }
    }

    /// That of a sound that is about to have a voice, if it needs any.
    pub(super) fn first_detail(&mut self, slot: usize) -> Option<Detail> {
        let (shade, manner) = (self.first_shade(slot), &self.sounds.entry(slot).manner);
        (self.mode != OutputMode::Stereo
            || shade.amount > 0.0
            || self.room.environment.muffle > 0.0
            || manner.low_pass.is_some()
            || manner.air_cutoff.is_some())
        .then(|| Detail { shade, sent: Some(self.steering(slot, shade.amount)) })
    }

    pub(super) fn steering(&self, slot: usize, occlusion: f32) -> Steering {
        let (entry, through) = (self.sounds.entry(slot), occlusion_gain(occlusion));
        let (mut lag, rate) = (occlusion_lag(occlusion, entry.rate), entry.rate);
        let metres = || self.sounds.position(slot).distance(self.ears.position);
        // Filters in a row widen an impulse as independent errors add up.
        let mut add = |more: f32| lag = if lag > 0.0 { (lag * lag + more * more).sqrt() } else { more };
        if let muffle @ 1e-3.. = self.room.environment.muffle
            && entry.route.is_placed()
        {
            add(low_pass_lag(MUFFLE_HZ, 1.0, rate) * muffle * muffle);
        }
        if let Some([hz, at]) = entry.manner.low_pass.filter(|_| entry.route.is_placed()) {
            add(low_pass_lag(hz, metres() / at, rate));
        }
        if let (Some(hz), Route::Emitter(EmitterKind::Positional(Positional { distance, .. }))) =
            (entry.manner.air_cutoff, entry.route)
            && let Distance { reference, max, .. } = distance
            && max > reference
        {
            let share = ((metres() - reference) / (max - reference)).clamp(0.0, 1.0);
            add(low_pass_lag(CLEAR_AIR_HZ * (hz / CLEAR_AIR_HZ).powf(share), 1.0, rate));
        }
        Steering { gains: self.gains(slot, through), lag }
    }

    #[inline]
    fn gains(&self, slot: usize, through: f32) -> Gains {
        let (entry, [left, right]) =
            (self.sounds.entry(slot), self.sounds.ears(slot).map(|gain| gain * through));
        let mut gains = Steering::stereo([left, right]).gains;
        if self.mode != OutputMode::Stereo
            && entry.route.has_bearing()
            && let Some(bearing) = self.ears.bearing(self.sounds.position(slot))
        {
            // Panning keeps the power, so this is the level before it.
            let level = (left * left + right * right).sqrt();
            let spread = curves::spread(self.mode, bearing, entry.manner.panning_strength, level);
            for (gain, spread) in gains.as_flattened_mut().iter_mut().zip(spread) {
                *gain = if spread.abs() < NEGLIGIBLE * level { 0.0 } else { spread };
            }
        }
        gains
    }
}
