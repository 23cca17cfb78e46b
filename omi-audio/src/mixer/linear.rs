//! Reading a clip between its frames along straight lines, which is cheap, and dull and rough in the treble.

use super::run::{Fractions, GROUP, Run};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

pub const TAPS: usize = 2;

/// `window` begins with the first frame's first tap. What is worked out past its end means nothing.
#[simd]
pub fn interpolate<S: Simd>(simd: S, window: &[f32], run: Run, out: &mut [[f32; GROUP]]) {
    // The compiler then makes a loop for the usual case, which has less to count.
    if run.slope == 0 {
        join(simd, window, Run { slope: 0, ..run }, out)
    } else {
        join(simd, window, run, out)
    }
}

#[inline(always)]
fn join<S: Simd>(simd: S, window: &[f32], mut run: Run, out: &mut [[f32; GROUP]]) {
    let (Some(last), mut fractions) = (window.len().checked_sub(TAPS), Fractions::new(simd, run)) else {
        return;
    };
    for out in out {
        let mut pairs = [[0.0; TAPS]; GROUP];
        for pair in &mut pairs {
            let frame = run.next().0.min(last);
            pair.copy_from_slice(&window[frame..frame + TAPS]);
        }
        let (first, second) = f32x16::from_slice(simd, pairs.as_flattened()).split();
        let (before, after) = first.deinterleave(second);
        (after - before).mul_add(fractions.betweens(0), before).store_array(out);
    }
}
