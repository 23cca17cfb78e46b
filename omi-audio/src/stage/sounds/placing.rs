//! Where the sounds are, and which have moved since they were aimed.

use super::Sounds;
use crate::curves::{Ears, Route};
use crate::lanes::LANES;
use crate::pose::Pose;
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use glam::Vec3;

impl Sounds {
    pub fn set_velocity(&mut self, slot: usize, velocity: Vec3) {
        self.entry_mut(slot).motion.get_or_insert_default().given = Some(velocity);
    }

    pub fn position(&self, slot: usize) -> Vec3 {
        self.batches[slot / LANES].position(slot % LANES)
    }

    #[inline]
    pub fn set_position(&mut self, slot: usize, position: Vec3) {
        self.batches[slot / LANES].set_position(slot % LANES, position);
        self.mark_moved(slot);
    }

    pub fn set_pose(&mut self, slot: usize, pose: Pose) {
        let entry = self.entry(slot);
        if entry.route.has_direction() && entry.pose.axes != pose.axes {
            self.place(slot, entry.route, pose);
        } else {
            self.entry_mut(slot).pose = pose;
            self.set_position(slot, pose.position);
        }
    }

    pub fn set_route(&mut self, slot: usize, route: Route) {
        self.place(slot, route, Pose { position: self.position(slot), ..self.entry(slot).pose });
    }

    fn place(&mut self, slot: usize, route: Route, pose: Pose) {
        let entry = self.entry_mut(slot);
        (entry.route, entry.pose) = (route, pose);
        self.batches[slot / LANES].set(slot % LANES, &route, &pose);
        self.mark_moved(slot);
    }

    #[inline]
    fn mark_moved(&mut self, slot: usize) {
        (self.marks[slot / LANES].has_moved, self.any_moved) = (true, true);
    }

    pub fn mark_all_moved(&mut self) {
        self.marks.iter_mut().for_each(|marks| marks.has_moved = true);
        self.any_moved = true;
    }

    pub fn any_moved(&self) -> bool {
        self.any_moved
    }

    /// Returns whether any had moved.
    pub fn aim_moved(&mut self, ears: &Ears) -> bool {
        if !std::mem::take(&mut self.any_moved) {
            return false;
        }
        dispatch!(self.level, simd => aim_moved(simd, self, ears));
        true
    }
}

#[simd]
fn aim_moved<S: Simd>(simd: S, sounds: &mut Sounds, ears: &Ears) {
    for (batch, marks) in sounds.batches.iter_mut().zip(&mut sounds.marks) {
        if std::mem::take(&mut marks.has_moved) && marks.running.any() {
            marks.audible = batch.aim(simd, ears);
        }
    }
}
