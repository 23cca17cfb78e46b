//! The geometry of sixteen sounds, laid out so that one pass aims them all.

use super::ears::Ears;
use super::formulas::{self, Cones, Falloffs, Planars, Reaches};
use super::route::Route;
use crate::lanes::{LANES, LaneSet, Lanes, Wide, angle, splat};
use crate::limits::{AUDIBLE_GAIN, NEGLIGIBLE};
use crate::model::{Distance, Ellipsoid, EmitterKind};
use crate::pose::Pose;
use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};

#[derive(Clone, Default)]
struct Vectors([Lanes; 3]);

impl Vectors {
    #[inline]
    fn set(&mut self, lane: usize, vector: Vec3) {
        for (axis, value) in self.0.iter_mut().zip(vector.to_array()) {
            axis.0[lane] = value;
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> [Wide<S>; 3] {
        [self.0[0].load(simd), self.0[1].load(simd), self.0[2].load(simd)]
    }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, vector: Vec3) -> [Wide<S>; 3] {
    [splat(simd, vector.x), splat(simd, vector.y), splat(simd, vector.z)]
}

#[inline(always)]
fn dot<S: Simd>(a: [Wide<S>; 3], b: [Wide<S>; 3]) -> Wide<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

/// The factors between each lane's emitter and the ears.
pub struct Path<S: Simd> {
    pub metres: Wide<S>,
    pub distance: Wide<S>,
    pub cone: Wide<S>,
    pub pan: [Wide<S>; 2],
}

#[derive(Clone, Default)]
pub struct Batch {
    position: Vectors,
    /// Rows of the matrix from the world into each emitter's frame, for those that have a direction.
    to_local: [Vectors; 3],
    gain: Lanes,
    falloffs: Falloffs,
    cones: Cones,
    reaches: Reaches,
    planars: Planars,
    /// One less the strength of the panning.
    centring: Lanes,
    fixed_ears: [Lanes; 2],
    has_cone: LaneSet,
    has_ellipsoids: LaneSet,
    is_panned: LaneSet,
    is_planar: LaneSet,
    is_centred: LaneSet,
    /// The result of [`Self::aim`].
    ears: [Lanes; 2],
}

impl Batch {
    pub fn set(&mut self, lane: usize, route: &Route, pose: &Pose) {
        let mut distance = Distance { rolloff: 0.0, max: 1.0, ..Distance::default() };
        let (mut cone_frame, mut ellipsoid_frame) = (None, None);
        match *route {
            Route::Emitter(EmitterKind::Positional(positional)) => {
                distance = positional.distance;
                if let Some(cone) = &positional.cone {
                    self.cones.set(lane, cone);
                    cone_frame = pose.head().map(|head| head.transpose());
                }
            }
            Route::Emitter(EmitterKind::Ellipsoid(mut ellipsoids)) => {
                if pose.axes.is_none() {
                    for Ellipsoid { front, back } in [&mut ellipsoids.inner, &mut ellipsoids.outer] {
                        *back = *front;
                    }
                }
                self.reaches.set(lane, &ellipsoids);
                // A singular matrix inverts to infinities: the ellipsoids have collapsed, and are silent.
                ellipsoid_frame = Some(pose.axes.unwrap_or(Mat3::IDENTITY).inverse());
            }
            Route::Planar(planar) => self.planars.set(lane, &planar),
            Route::Emitter(EmitterKind::Global) | Route::Direct { .. } => {}
        }
        if let Some(frame) = cone_frame.or(ellipsoid_frame) {
            for (index, row) in self.to_local.iter_mut().enumerate() {
                row.set(lane, frame.row(index));
            }
        }
        let fixed_ears = route.fixed_ears();
        [self.fixed_ears[0].0[lane], self.fixed_ears[1].0[lane]] = fixed_ears.unwrap_or_default();
        self.position.set(lane, pose.position);
        self.falloffs.set(lane, &distance);
        self.has_cone.set(lane, cone_frame.is_some());
        self.has_ellipsoids.set(lane, ellipsoid_frame.is_some());
        self.is_panned.set(lane, fixed_ears.is_none());
        self.is_planar.set(lane, matches!(route, Route::Planar(_)));
    }

    pub fn set_panning_strength(&mut self, lane: usize, strength: f32) {
        self.centring.0[lane] = 1.0 - strength;
        self.is_centred.set(lane, strength < 1.0);
    }

    #[inline]
    pub fn set_position(&mut self, lane: usize, position: Vec3) {
        self.position.set(lane, position);
    }

    pub fn position(&self, lane: usize) -> Vec3 {
        Vec3::from(self.position.0.each_ref().map(|axis| axis.0[lane]))
    }

    pub fn set_gain(&mut self, lane: usize, gain: f32) {
        self.gain.0[lane] = gain;
    }

    #[inline]
    pub fn gain(&self, lane: usize) -> f32 {
        self.gain.0[lane]
    }

    /// A lane's left and right gain when the batch was last aimed, before its own; both 0 if it was inaudible.
    #[inline]
    pub fn ears(&self, lane: usize) -> [f32; 2] {
        [self.ears[0].0[lane], self.ears[1].0[lane]]
    }

    #[inline(always)]
    pub fn path<S: Simd>(&self, simd: S, listener: &Ears) -> Path<S> {
        let (from, to) = (spread(simd, listener.position), self.position.load(simd));
        let offset = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        let metres = dot(offset, offset).sqrt();
        let mut distance = self.falloffs.gain(metres);
        let mut cone = splat(simd, 1.0);

        if self.has_cone.any() || self.has_ellipsoids.any() {
            // The offset points at the emitter, so its local +Z is how far the listener is in front.
            let x = dot(self.to_local[0].load(simd), offset);
            let y = dot(self.to_local[1].load(simd), offset);
            let along = dot(self.to_local[2].load(simd), offset);
            let across_squared = x.mul_add(x, y * y);
            if self.has_cone.any() {
                cone = self.has_cone.select(self.cones.gain(angle(along, across_squared.sqrt())), cone);
            }
            if self.has_ellipsoids.any() {
                let local = along.mul_add(along, across_squared).sqrt();
                let cosine = local.simd_gt(0.0).select(along / local, splat(simd, 1.0));
                distance = self.has_ellipsoids.select(self.reaches.gain(local, cosine), distance);
            }
        }

        let (right, ahead) = (spread(simd, listener.right), spread(simd, listener.forward));
        let mut pan = formulas::pan(dot(offset, right), dot(offset, ahead), metres);
        if self.is_planar.any() {
            let (x, y) = (to[0] - listener.planar.x, to[1] - listener.planar.y);
            distance = self.is_planar.select(self.planars.gain(x.mul_add(x, y * y).sqrt()), distance);
            let flat = self.planars.pan(x);
            pan = [self.is_planar.select(flat[0], pan[0]), self.is_planar.select(flat[1], pan[1])];
        }
        if self.is_centred.any() {
            for ear in &mut pan {
                *ear = self.is_centred.select(formulas::centred(*ear, self.centring.load(simd)), *ear);
            }
        }
        let left = self.is_panned.select(pan[0], self.fixed_ears[0].load(simd));
        let right = self.is_panned.select(pan[1], self.fixed_ears[1].load(simd));
        Path { metres, distance, cone, pan: [left, right] }
    }

    /// Adds the square of each lane's gain before panning.
    #[inline(always)]
    pub fn add_power<S: Simd>(&self, simd: S, listener: &Ears, powers: &mut [f32; LANES]) {
        let path = self.path(simd, listener);
        let level = self.gain.load(simd) * path.distance * path.cone;
        level.mul_add(level, Lanes(*powers).load(simd)).store_array(powers);
    }

    /// The lanes whose two ears, with their own gain, come to at least this power.
    #[inline(always)]
    pub fn at_least<S: Simd>(&self, simd: S, power: f32) -> LaneSet {
        let [left, right] =
            [self.ears[0].load(simd) * self.gain.load(simd), self.ears[1].load(simd) * self.gain.load(simd)];
        LaneSet(left.mul_add(left, right * right).simd_ge(power).to_bitmask() as u16)
    }

    /// Works out every lane's ear gains, and returns the lanes that can be heard.
    #[inline(always)]
    pub fn aim<S: Simd>(&mut self, simd: S, listener: &Ears) -> LaneSet {
        let path = self.path(simd, listener);
        let (own, level) = (self.gain.load(simd), path.distance * path.cone);
        let gains = [level * path.pan[0], level * path.pan[1]];
        let audible = (own * gains[0].max(gains[1])).simd_ge(AUDIBLE_GAIN);
        for (ear, gain) in self.ears.iter_mut().zip(gains) {
            (audible & (own * gain).simd_ge(NEGLIGIBLE))
                .select(gain, splat(simd, 0.0))
                .store_array(&mut ear.0);
        }
        LaneSet(audible.to_bitmask() as u16)
    }
}
