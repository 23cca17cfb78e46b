//! The doppler shift of the sounds that have voices.

use super::Stage;
use crate::curves::Ears;
use crate::doppler::Doppler;
use crate::link::Tweak;

/// A game's frames and a device's callbacks both jitter, and a shift that followed each would warble.
pub const LIVE_LAG_SECONDS: f64 = 0.04;

impl Stage {
    pub fn set_listener(&mut self, ears: Ears) {
        if std::mem::replace(&mut self.ears, ears) != ears {
            self.sounds.mark_all_moved();
        }
    }

    pub fn set_doppler(&mut self, doppler: Option<Doppler>) {
        self.chosen_doppler = doppler;
        self.follow_doppler();
    }

    pub(super) fn follow_doppler(&mut self) {
        let doppler = self.chosen_doppler.or(self.room.environment.doppler);
        if std::mem::replace(&mut self.doppler_in_force, doppler).is_some() && doppler.is_none() {
            self.listener_motion.forget();
            for slot in Vec::from_iter(self.pool.holders()) {
                self.forget_motion(slot);
            }
        }
    }

    pub(super) fn shift_pitches(&mut self) {
        let Some(doppler) = self.doppler_in_force else { return };
        let seconds = self.time.steady_seconds;
        let elapsed = seconds - std::mem::replace(&mut self.shifted_at, seconds);
        let share = if self.doppler_lag > 0.0 { -(-elapsed / self.doppler_lag).exp_m1() as f32 } else { 1.0 };
        self.listener_motion.observe(self.ears.position, seconds);
        for voice in 0..self.pool.used() {
            if let Some(slot) = self.pool.holder(voice) {
                self.shift(slot, doppler, share);
            }
        }
    }

    pub(super) fn shift_before_seating(&mut self, slot: usize) {
        if let Some(doppler) = self.doppler_in_force {
            self.shift(slot, doppler, 1.0);
        }
    }

    /// Goes `share` of the way to the shift that a sound should have.
    fn shift(&mut self, slot: usize, doppler: Doppler, share: f32) {
        let position = self.sounds.position(slot);
        let entry = self.sounds.entry_mut(slot);
        let mut wanted = 1.0;
        if entry.route.is_placed() && entry.manner.doppler > 0.0 {
            let motion = entry.motion.get_or_insert_default();
            motion.observe(position, self.time.steady_seconds);
            let line = (position - self.ears.position).normalize_or_zero() * entry.manner.doppler;
            wanted = doppler.shift(self.listener_motion.velocity().dot(line), motion.velocity().dot(line));
        }
        let rest = (entry.transport.shift - wanted) * (1.0 - share);
        self.set_shift(slot, if rest.abs() < 1e-5 { wanted } else { wanted + rest });
    }

    /// A sound with no voice keeps time at its own rate.
    pub(super) fn forget_motion(&mut self, slot: usize) {
        if let Some(motion) = &mut self.sounds.entry_mut(slot).motion {
            motion.forget();
            self.set_shift(slot, 1.0);
        }
    }

    fn set_shift(&mut self, slot: usize, shift: f32) {
        let (entry, now) = (self.sounds.entry_mut(slot), self.time.now);
        if std::mem::replace(&mut entry.transport.shift, shift) != shift {
            let pace = entry.transport.set_rate(entry.transport.rate, now, entry.rate.ramp_frames());
            entry.voice.into_iter().for_each(|voice| self.outbox.tweak(voice, Tweak::Rate(pace)));
            self.sounds.retime(slot, now);
        }
    }
}
