//! A connection's level as it comes, changes or goes.

use std::f32::consts::FRAC_PI_2;

/// The shape of a cross-fade, with `t` from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FadeCurve {
    /// In by `t`, out by `1 − t`. It keeps the level of two signals that are alike.
    Linear,
    /// In by `3t² − 2t³`, out by the rest: as linear, with no corners.
    #[default]
    Smooth,
    /// In by `sin(πt/2)`, out by `cos(πt/2)`. It keeps the power of two unrelated signals.
    EqualPower,
    /// In by `(1000^t − 1) / 999`, and out by that backwards: nearly even in decibels.
    Exponential,
    /// In by `t³`, out by the rest: slow, then fast.
    EaseIn,
    /// Out by `(1 − t)³`, in by the rest: fast, then slow.
    EaseOut,
    /// Out over the first half and in over the second, each in a straight line, so the two never overlap.
    OutThenIn,
}

impl FadeCurve {
    /// The gains of what comes and what goes.
    #[inline(always)]
    fn gains(self, t: f32) -> [f32; 2] {
        let and_the_rest = |coming: f32| [coming, 1.0 - coming];
        match self {
            Self::Linear => and_the_rest(t),
            Self::Smooth => and_the_rest(t * t * (3.0 - 2.0 * t)),
            Self::EqualPower => [t, 1.0 - t].map(|t| (t * FRAC_PI_2).sin()),
            Self::Exponential => [t, 1.0 - t].map(|t| (1000f32.powf(t) - 1.0) / 999.0),
            Self::EaseIn => and_the_rest(t * t * t),
            Self::EaseOut => and_the_rest(1.0 - (1.0 - t).powi(3)),
            Self::OutThenIn => [2.0 * t - 1.0, 1.0 - 2.0 * t].map(|gain| gain.max(0.0)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Envelope {
    pub from: f32,
    pub to: f32,
    pub start: u64,
    pub frames: u64,
    pub curve: FadeCurve,
}

impl Envelope {
    pub fn steady(level: f32) -> Self {
        Self { from: level, to: level, start: 0, frames: 0, curve: FadeCurve::Linear }
    }

    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.frames)
    }

    /// Its level, if that is the same on all these frames.
    #[inline]
    pub fn steady_over(&self, first: u64, frames: usize) -> Option<f32> {
        if first >= self.end() {
            Some(self.to)
        } else {
            (first + frames as u64 <= self.start).then_some(self.from)
        }
    }

    #[inline(always)]
    pub fn at(&self, frame: u64) -> f32 {
        self.steady_over(frame, 1).unwrap_or_else(|| {
            let [coming, going] = self.curve.gains((frame - self.start) as f32 / self.frames as f32);
            self.to * coming + self.from * going
        })
    }
}
