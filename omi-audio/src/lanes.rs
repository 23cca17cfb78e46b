//! Sixteen numbers side by side, and the elementary functions that the SIMD library lacks.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, LN_2, LOG2_E, PI, SQRT_2};

pub const LANES: usize = 16;

/// One value for each lane, in registers.
pub type Wide<S> = f32x16<S>;

/// One value for each lane, in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide::load_array_ref(simd, &self.0)
    }
}

/// Some of the lanes.
#[derive(Clone, Copy, Default)]
pub struct LaneSet(pub u16);

impl LaneSet {
    pub fn set(&mut self, lane: usize, member: bool) {
        self.0 = self.0 & !(1 << lane) | u16::from(member) << lane;
    }

    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let without_lowest = |&bits: &u16| Some(bits & bits.wrapping_sub(1));
        let remaining = std::iter::successors(Some(self.0), without_lowest).take_while(|&bits| bits != 0);
        remaining.map(|bits| bits.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn select<S: Simd>(self, members: Wide<S>, others: Wide<S>) -> Wide<S> {
        mask32x16::from_bitmask(members.simd, self.0.into()).select(members, others)
    }
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Wide::splat(simd, value)
}

/// Holds a gain to 0..=1. NaN, which only an overflowing distance or an unusable curve gives, is silence.
#[inline(always)]
pub fn unit_gain<S: Simd>(gain: Wide<S>) -> Wide<S> {
    gain.simd_gt(0.0).select(gain.min(1.0), splat(gain.simd, 0.0))
}

/// Coefficients run from the highest power down.
#[inline(always)]
fn polynomial<S: Simd>(x: Wide<S>, coefficients: &[f32]) -> Wide<S> {
    let mut sum = splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// `2 ^ x` for `x ≤ 0`, floored at `2 ^ −100`: the exponent's whole part, times a Taylor series.
#[inline(always)]
pub fn exp2<S: Simd>(x: Wide<S>) -> Wide<S> {
    let x = x.max(-100.0).min(0.0);
    let whole = x.round_ties_even();
    let scale: Wide<S> = ((whole.to_int::<i32x16<S>>() + 127) << 23).bitcast();
    scale * polynomial((x - whole) * LN_2, &[1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0])
}

/// `log2(x)` for `x ≥ 1`: the exponent, plus the series of `2 artanh` for a mantissa near 1.
#[inline(always)]
pub fn log2<S: Simd>(x: Wide<S>) -> Wide<S> {
    let exponent = ((x * SQRT_2).bitcast::<i32x16<S>>() >> 23) - 127;
    let mantissa: Wide<S> = (x.bitcast::<i32x16<S>>() - (exponent << 23)).bitcast();
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let artanh = t * polynomial(t * t, &[1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0]);
    artanh.mul_add(2.0 * LOG2_E, exponent.to_float::<Wide<S>>())
}

/// The angle, from 0 to π, of the point (`along`, `across`) with `across ≥ 0`; 0 for the origin.
/// Unlike an arc cosine it stays precise on the axis.
#[inline(always)]
pub fn angle<S: Simd>(along: Wide<S>, across: Wide<S>) -> Wide<S> {
    const TAN_PI_8: f32 = SQRT_2 - 1.0;
    let (small, large) = (across.min(along.abs()), across.max(along.abs()));
    // Measured from the middle of the octant the tangent is under 0.42, where the series converges fast.
    let t = (small - large * TAN_PI_8) / small.mul_add(TAN_PI_8, large);
    let series = [1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 1.0 / 5.0, -1.0 / 3.0, 1.0];
    let octant = t.mul_add(polynomial(t * t, &series), FRAC_PI_8).min(FRAC_PI_4);
    let octant = small.simd_gt(0.0).select(octant, splat(t.simd, 0.0));
    let quadrant = across.simd_gt(along.abs()).select(-octant + FRAC_PI_2, octant);
    along.simd_lt(0.0).select(-quadrant + PI, quadrant)
}
