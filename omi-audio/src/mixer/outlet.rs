//! From the planes of the Master bus to the channels that are asked for.

use super::binaural::Binaural;
use crate::block::Plane;
use crate::curves::harmonics;
use crate::link::Head;
use crate::output_mode::OutputMode;
use crate::rack::Port;
use fearless_simd::Simd;
use glam::vec3;
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_6};

pub struct Outlet {
    pub mode: OutputMode,
    binaural: Option<Binaural>,
}

impl Outlet {
    pub fn new(mode: OutputMode) -> Self {
        Self { mode, binaural: None }
    }

    /// Returns one that is no longer needed.
    pub fn set_head(&mut self, head: Box<Head>, fade_frames: u32) -> Option<Box<Head>> {
        match &mut self.binaural {
            Some(binaural) => binaural.change(head, fade_frames),
            none => none.replace(Binaural::new(head)).and(None),
        }
    }

    /// `channels` is 2, or else the mode's. Also returns which side each channel is on, as far as it has one.
    #[inline(always)]
    pub fn channels<'a, S: Simd>(
        &mut self,
        simd: S,
        bus: &'a mut Port,
        channels: usize,
        frames: usize,
    ) -> (&'a mut [Plane], &'static [[f32; 2]]) {
        let (is_wide, shares) = (bus.loud > 2, self.mode.stereo_shares());
        let binaural = self.binaural.as_mut().filter(|binaural| is_wide || binaural.is_ringing());
        let planes = bus.wake(if channels > 2 || binaural.is_some() { usize::MAX } else { 2 }, frames);
        let (sides, others) = planes.split_at_mut(2);
        if let Some(binaural) = binaural {
            binaural.process(simd, planes, is_wide, frames);
        } else if channels == 2 {
            for (plane, shares) in others.iter().zip(&shares[2..]) {
                sides.iter_mut().zip(shares).for_each(|(side, &share)| side.add(plane, share, frames));
            }
        } else if self.mode == OutputMode::Ambix {
            for (side, angle) in sides.iter().zip([-FRAC_PI_6, FRAC_PI_6]) {
                for (plane, gain) in others.iter_mut().zip(harmonics(vec3(angle.sin(), 0.0, angle.cos()))) {
                    plane.add(side, gain * FRAC_1_SQRT_2, frames);
                }
            }
            return (&mut planes[2..], &shares[2..]);
        }
        (&mut planes[..channels], shares)
    }
}
