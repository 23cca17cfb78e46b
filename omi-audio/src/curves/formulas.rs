//! Each curve, written once, for sixteen emitters at a time.

use crate::lanes::{LaneSet, Lanes, Wide, exp2, log2, splat, unit_gain};
use crate::model::{BeyondMax, Cone, Curve, Distance, DistanceModel, Ellipsoid, Ellipsoids, Planar};
use fearless_simd::prelude::*;
use std::f32::consts::{FRAC_1_SQRT_2, LOG2_10};

/// A source whose horizontal offset is less than this share of its distance has no bearing. Without the
/// margin, rounding would pick a side for it.
pub const OVERHEAD: f32 = 1e-5;

/// Distance models (`KHR_audio_emitter`, "Audio Rolloff Formula").
#[derive(Clone, Default)]
pub struct Falloffs {
    reference: Lanes,
    /// For the linear model, the fall per metre; for the logarithmic, per doubling.
    rolloff: Lanes,
    held_from: Lanes,
    silent_from: Lanes,
    linear: LaneSet,
    exponential: LaneSet,
    squared: LaneSet,
    logarithmic: LaneSet,
    /// By lane.
    custom: Vec<(usize, Curve)>,
}

impl Falloffs {
    pub fn set(&mut self, lane: usize, distance: &Distance) {
        let max = distance.effective_max();
        let max_if = |rule| if distance.beyond_max == rule { max } else { f32::INFINITY };

        self.reference.0[lane] = distance.reference;
        self.rolloff.0[lane] = match distance.model {
            DistanceModel::Linear => distance.rolloff.min(1.0) / (max - distance.reference),
            DistanceModel::Logarithmic => distance.rolloff / (max / distance.reference).log2(),
            _ => distance.rolloff,
        };
        self.held_from.0[lane] = max_if(BeyondMax::Hold);
        self.silent_from.0[lane] = max_if(BeyondMax::Silence);
        self.custom.retain(|&(other, _)| other != lane);
        if let DistanceModel::Custom(curve) = distance.model {
            self.custom.push((lane, curve));
        }
        self.linear.set(lane, distance.model == DistanceModel::Linear);
        self.squared.set(lane, distance.model == DistanceModel::InverseSquare);
        self.logarithmic.set(lane, distance.model == DistanceModel::Logarithmic);
        self.exponential.set(lane, distance.model == DistanceModel::Exponential);
    }

    #[inline(always)]
    pub fn gain<S: Simd>(&self, metres: Wide<S>) -> Wide<S> {
        let simd = metres.simd;
        let (reference, rolloff) = (self.reference.load(simd), self.rolloff.load(simd));
        let held = metres.min(self.held_from.load(simd));
        let d = held.max(reference);
        let fall = rolloff * (d - reference);
        let mut gain = self.linear.select(-fall + 1.0, reference / (reference + fall));
        if self.squared.any() {
            gain = self.squared.select(gain * gain, gain);
        }
        if self.exponential.any() || self.logarithmic.any() {
            let fall = rolloff * log2((d / reference).min(1e30));
            gain = self.exponential.select(exp2(-fall), self.logarithmic.select(-fall + 1.0, gain));
        }
        if !self.custom.is_empty() {
            let [mut gains, mut distances] = [Lanes::default(); 2];
            gain.store_array(&mut gains.0);
            held.store_array(&mut distances.0);
            self.follow_curves(&distances, &mut gains);
            gain = gains.load(simd);
        }
        metres.simd_gt(self.silent_from.load(simd)).select(splat(simd, 0.0), unit_gain(gain))
    }

    #[cold]
    fn follow_curves(&self, metres: &Lanes, gains: &mut Lanes) {
        self.custom.iter().for_each(|&(lane, curve)| gains.0[lane] = curve.gain(metres.0[lane]));
    }
}

/// Cones (Web Audio, "Sound Cones"). Angles are kept as half widths.
#[derive(Clone, Default)]
pub struct Cones {
    inner: Lanes,
    outer: Lanes,
    outer_gain: Lanes,
}

impl Cones {
    pub fn set(&mut self, lane: usize, cone: &Cone) {
        self.inner.0[lane] = cone.inner_angle / 2.0;
        self.outer.0[lane] = cone.outer_angle / 2.0;
        self.outer_gain.0[lane] = cone.outer_gain;
    }

    #[inline(always)]
    pub fn gain<S: Simd>(&self, angle: Wide<S>) -> Wide<S> {
        let simd = angle.simd;
        let (inner, outer) = (self.inner.load(simd), self.outer.load(simd));
        let outer_gain = self.outer_gain.load(simd);
        let between = ((angle - inner) / (outer - inner)).mul_add(outer_gain - 1.0, 1.0);
        unit_gain(
            angle.simd_le(inner).select(splat(simd, 1.0), angle.simd_ge(outer).select(outer_gain, between)),
        )
    }
}

/// The inner and outer ellipsoid (ISO/IEC 14772-1, 6.42).
#[derive(Clone, Default)]
pub struct Reaches {
    front: [Lanes; 2],
    back: [Lanes; 2],
}

impl Reaches {
    pub fn set(&mut self, lane: usize, ellipsoids: &Ellipsoids) {
        for (which, Ellipsoid { front, back }) in [ellipsoids.inner, ellipsoids.outer].into_iter().enumerate()
        {
            self.front[which].0[lane] = front;
            self.back[which].0[lane] = back;
        }
    }

    /// How far one ellipsoid's surface is from the focus, in the direction with this cosine.
    #[inline(always)]
    fn reach<S: Simd>(&self, which: usize, cosine: Wide<S>) -> Wide<S> {
        let (front, back) = (self.front[which].load(cosine.simd), self.back[which].load(cosine.simd));
        let spread = front * (-cosine + 1.0) + back * (cosine + 1.0);
        // With one reach of zero the ellipsoid collapses to a line, along which the other still holds.
        spread.simd_gt(0.0).select(front * (back / spread) * 2.0, front + back)
    }

    #[inline(always)]
    pub fn gain<S: Simd>(&self, metres: Wide<S>, cosine: Wide<S>) -> Wide<S> {
        let simd = metres.simd;
        let (inner, outer) = (self.reach(0, cosine), self.reach(1, cosine));
        let between = exp2((inner - metres) / (outer - inner) * LOG2_10);
        let inside = metres.simd_le(inner).select(splat(simd, 1.0), between);
        unit_gain(metres.simd_le(outer).select(inside, splat(simd, 0.0)))
    }
}

/// Sounds in a flat world.
#[derive(Clone, Default)]
pub struct Planars {
    max_distance: Lanes,
    attenuation: Lanes,
    pan_distance: Lanes,
}

impl Planars {
    pub fn set(&mut self, lane: usize, planar: &Planar) {
        self.max_distance.0[lane] = planar.max_distance;
        self.attenuation.0[lane] = planar.attenuation;
        self.pan_distance.0[lane] = planar.pan_distance;
    }

    #[inline(always)]
    pub fn gain<S: Simd>(&self, distance: Wide<S>) -> Wide<S> {
        let simd = distance.simd;
        let left = -(distance / self.max_distance.load(simd)) + 1.0;
        let gain = exp2(-self.attenuation.load(simd) * log2(splat(simd, 1.0) / left.max(1e-30)));
        left.simd_gt(0.0).select(gain, splat(simd, 0.0))
    }

    #[inline(always)]
    pub fn pan<S: Simd>(&self, right: Wide<S>) -> [Wide<S>; 2] {
        let side = (right / self.pan_distance.load(right.simd)).max(-1.0).min(1.0);
        [side.mul_add(-0.5, 0.5).sqrt(), side.mul_add(0.5, 0.5).sqrt()]
    }
}

/// An ear's gain with the source drawn `share` of the way to the centre, at the same power.
#[inline(always)]
pub fn centred<S: Simd>(ear: Wide<S>, share: Wide<S>) -> Wide<S> {
    (-(ear * ear) + 0.5).mul_add(share, ear * ear).sqrt()
}

/// Equal-power ear gains (Web Audio, "PannerNode equalpower Panning") for a source `metres` away that is
/// `right` and `ahead` of the listener.
#[inline(always)]
pub fn pan<S: Simd>(right: Wide<S>, ahead: Wide<S>, metres: Wide<S>) -> [Wide<S>; 2] {
    let level = right.mul_add(right, ahead * ahead).sqrt();
    let near = (right.abs() / level).mul_add(0.5, 0.5).sqrt();
    // Equal to √((1 − |s|) / 2), which would lose most of its digits at the sides.
    let far = ahead.abs() / (level * near * 2.0);
    let (has_bearing, centre) = (level.simd_gt(metres * OVERHEAD), splat(level.simd, FRAC_1_SQRT_2));
    let (near, far) = (has_bearing.select(near, centre), has_bearing.select(far, centre));
    let on_right = right.simd_gt(0.0);
    [on_right.select(far, near), on_right.select(near, far)]
}
