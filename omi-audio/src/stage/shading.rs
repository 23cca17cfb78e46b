//! Finding out how far walls hide each sound that has a voice, within a budget.

use super::Stage;
use crate::walls::Walls;
use glam::Vec3;

/// The rays after which an update leaves the other sounds for the next.
const RAY_BUDGET: u32 = 500;
/// The seconds that a change from plain sight to full shadow takes at least.
const SWING_SECONDS: f64 = 0.15;

/// A voice's occlusion, on its way to what was last found.
#[derive(Clone, Copy, Default)]
pub struct Shade {
    pub amount: f32,
    wanted: f32,
}

#[derive(Default)]
pub struct Shading {
    pub walls: Option<Walls>,
    /// The voice whose turn is next.
    next: u32,
    /// In steady seconds.
    glided_at: f64,
    pub is_gliding: bool,
    /// The rays that sounds have taken as they started, since the last update.
    spent: u32,
    /// Offline there is no hurry, and each sound starts in its true shade.
    pub is_unhurried: bool,
}

impl Stage {
    pub fn set_walls(&mut self, walls: Option<Walls>) {
        if std::mem::replace(&mut self.shading.walls, walls).is_some() && self.shading.walls.is_none() {
            self.trace_from_next(u32::MAX);
        }
    }

    pub fn set_occlusion(&mut self, slot: usize, amount: Option<f32>) {
        self.sounds.entry_mut(slot).manner.occlusion = amount;
        if let Some(voice) = self.sounds.entry(slot).voice {
            self.pool.detail(voice).shade = self.first_shade(slot);
        }
    }

    pub fn occlusion(&self, slot: usize) -> f32 {
        match self.sounds.entry(slot).voice {
            Some(voice) => self.pool.shade(voice).amount,
            None => self.trace(slot, Walls::trace).0,
        }
    }

    /// A sound has a shadow from its first frame. Past the budget that is a rough one, until its turn comes.
    #[inline]
    pub(super) fn first_shade(&mut self, slot: usize) -> Shade {
        let is_rough = self.shading.spent >= RAY_BUDGET / 2 && !self.shading.is_unhurried;
        let (amount, rays) = self.trace(slot, if is_rough { Walls::glance } else { Walls::trace });
        self.shading.spent = self.shading.spent.saturating_add(rays);
        Shade { amount, wanted: amount }
    }

    pub(super) fn trace_walls(&mut self) {
        if self.shading.walls.is_some() {
            // Half is kept for those that sound already, however many sounds start.
            let spent = std::mem::take(&mut self.shading.spent).min(RAY_BUDGET / 2);
            self.trace_from_next(RAY_BUDGET - spent);
        }
    }

    fn trace_from_next(&mut self, budget: u32) {
        if !self.shading.is_gliding {
            // However long it has been since the last update, a change begins now.
            self.shading.glided_at = self.shading.glided_at.max(self.time.steady_seconds - 0.01);
        }
        let (voices, mut spent) = (self.pool.used(), 0);
        for _ in 0..voices {
            let voice = self.shading.next % voices;
            if spent >= budget {
                break;
            }
            self.shading.next = voice + 1;
            let Some((wanted, rays)) = self.pool.holder(voice).map(|slot| self.trace(slot, Walls::trace))
            else {
                continue;
            };
            spent += rays;
            if wanted != self.pool.shade(voice).wanted {
                (self.pool.detail(voice).shade.wanted, self.shading.is_gliding) = (wanted, true);
            }
        }
    }

    /// Also returns how many rays that took.
    #[inline]
    fn trace(&self, slot: usize, how: fn(&Walls, Vec3, Vec3, Option<u32>) -> (f32, u32)) -> (f32, u32) {
        let entry = self.sounds.entry(slot);
        match (entry.manner.occlusion, &self.shading.walls) {
            (None, Some(walls)) if entry.route.is_placed() => {
                how(walls, self.ears.position, self.sounds.position(slot), entry.manner.carrier)
            }
            (given, _) => (given.unwrap_or(0.0), 0),
        }
    }

    /// Returns whether any voice must be steered anew.
    pub(super) fn glide_shades(&mut self) -> bool {
        let seconds = self.time.steady_seconds;
        let step =
            ((seconds - std::mem::replace(&mut self.shading.glided_at, seconds)) / SWING_SECONDS) as f32;
        if !std::mem::take(&mut self.shading.is_gliding) {
            return false;
        }
        for Shade { amount, wanted } in self.pool.details().map(|detail| &mut detail.shade) {
            *amount = wanted.max(*amount - step).min(*amount + step);
            self.shading.is_gliding |= amount != wanted;
        }
        true
    }
}
