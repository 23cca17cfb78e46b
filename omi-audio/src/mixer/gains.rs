//! A voice's gains on the planes of a bus.

use super::ramp::Ramp;
use crate::link;

pub const SILENCE: [f32; 2] = [0.0; 2];

/// In this order, so that a stereo one is all in its first bytes.
#[repr(C)]
pub struct Gains {
    /// No pair from this one on is heard. At least 1.
    used: u8,
    pairs: [Ramp<2>; PAIRS],
}

const PAIRS: usize = crate::output_mode::MOST_PLANES / 2;

impl Gains {
    pub fn steady(gains: &link::Gains) -> Self {
        let last = gains.iter().rposition(|&pair| pair != SILENCE).unwrap_or(0);
        Self { used: last as u8 + 1, pairs: gains.map(Ramp::steady) }
    }

    pub fn targets(&self) -> link::Gains {
        self.pairs.map(|pair| pair.target)
    }

    #[inline]
    pub fn used(&self) -> usize {
        self.used.into()
    }

    #[inline]
    pub fn pair(&self, pair: usize) -> &Ramp<2> {
        &self.pairs[pair]
    }

    /// With no `frames`, at once.
    #[inline]
    pub fn set(&mut self, pair: usize, gains: [f32; 2], frames: Option<u32>) {
        self.used = self.used.max(pair as u8 + 1);
        match frames {
            None => self.pairs[pair] = Ramp::steady(gains),
            // The engine repeats a step that it finds has been taken.
            Some(_) if gains == self.pairs[pair].target => {}
            Some(frames) => self.pairs[pair].head_for(gains, frames),
        }
    }

    /// Sets left and right, and silences the others.
    #[inline]
    pub fn set_stereo(&mut self, gains: [f32; 2], frames: Option<u32>) {
        self.set(0, gains, frames);
        (1..self.used()).for_each(|pair| self.set(pair, SILENCE, frames));
    }

    #[inline]
    pub fn advance(&mut self, frames: usize) {
        self.pairs[0].advance(frames);
        if self.used > 1 {
            let pairs = &mut self.pairs[1..self.used.into()];
            pairs.iter_mut().for_each(|pair| pair.advance(frames));
            self.used =
                pairs.iter().rposition(|pair| !pair.rests_at(SILENCE)).map_or(1, |last| last as u8 + 2);
        }
    }
}
