//! What a sound needs of its clip, and where the clip's end and loop then fall.

use super::convert::Ratio;
use super::seam;
use super::unroll::fold;
use crate::sample_rate::SampleRate;
use std::ops::Range;

/// Stands for a length that is not known yet. It is years at any rate, and no product of it overflows.
pub const ENDLESS: u64 = 1 << 44;

#[derive(Clone, PartialEq)]
pub struct Form {
    pub rate: SampleRate,
    pub mono: bool,
    /// The seconds between which it repeats. They may reach past its end.
    pub lap: Option<[f64; 2]>,
}

/// A form's places, in frames at the engine's rate.
#[derive(Clone)]
pub struct Shape {
    /// Where a one-shot ends, or a loop first goes back.
    pub end: u64,
    /// The frames that repeat.
    pub lap: Option<Range<u64>>,
    /// How much later a converted loop is cut. There its first pass no longer rings with what came before it, and
    /// is like every other.
    lead: u64,
}

impl Form {
    /// The lap within a clip of `frames`. One that starts past the end is the whole clip.
    pub fn lap_within(&self, hz: u32, frames: u64) -> Option<Range<u64>> {
        let [start, end] = self.lap?.map(|seconds| (seconds * f64::from(hz)).round() as u64);
        Some(if start < frames { start..end.clamp(start + 1, frames) } else { 0..frames })
    }

    pub fn shape(&self, hz: u32, frames: u64) -> Shape {
        let (ratio, frames) = (Ratio::new(hz, self.rate.hz()), frames.max(1));
        let Some(lap) = self.lap_within(hz, frames) else {
            return Shape::plain(if frames < ENDLESS { ratio.output_of(frames).max(1) } else { ENDLESS });
        };
        let start = ratio.output_of(lap.start);
        let end = start + ratio.output_of(lap.end - lap.start).max(1);
        let lead = if ratio.is_one() { 0 } else { ratio.output_of(ratio.filter_frames()) + seam::REACH };
        Shape { end, lap: Some(start..end), lead }
    }
}

impl Shape {
    pub fn plain(end: u64) -> Self {
        Self { end, lap: None, lead: 0 }
    }

    pub fn is_known(&self) -> bool {
        self.end < ENDLESS
    }

    /// Where in the clip a sound is that has gone `frames` from its start.
    pub fn fold(&self, frames: u64) -> u64 {
        self.lap.as_ref().map_or(frames.min(self.end), |lap| fold(frames, lap))
    }

    /// The frames of the converted samples that repeat.
    pub fn cut_lap(&self) -> Option<Range<u64>> {
        self.lap.as_ref().map(|lap| lap.start + self.lead..lap.end + self.lead)
    }
}
