//! A parameter on its way to a target by the engine's clock. Both halves keep one, and neither has to step it.

/// An exponential ramp never reaches zero, so it heads for this share of its other end, and steps from there.
const NEARLY_ZERO: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glide {
    /// With `None` it stays where it has got to.
    pub to: Option<f32>,
    pub frames: u64,
    pub is_exponential: bool,
}

/// A change to one parameter of the node in one slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub node: u16,
    pub param: u8,
    pub glide: Glide,
}

#[derive(Clone, Copy)]
pub struct Automation {
    from: f32,
    pub target: f32,
    pub start: u64,
    /// The first frame that has the target.
    pub end: u64,
    is_exponential: bool,
}

impl Automation {
    pub fn steady(value: f32) -> Self {
        Self { from: value, target: value, start: 0, end: 0, is_exponential: false }
    }

    pub fn glide(&mut self, Glide { to, frames, is_exponential }: Glide, now: u64) {
        let (from, target) = (self.at(now), to.unwrap_or(self.at(now)));
        let end = now.saturating_add(if from == target { 0 } else { frames });
        *self =
            Self { from, target, start: now, end, is_exponential: is_exponential && from * target >= 0.0 };
    }

    #[inline(always)]
    pub fn at(&self, frame: u64) -> f32 {
        if frame >= self.end {
            return self.target;
        }
        let share = frame.saturating_sub(self.start) as f32 / (self.end - self.start) as f32;
        let (from, to) = (self.from, self.target);
        if !self.is_exponential {
            return from + (to - from) * share;
        }
        let (from, to) = (
            if from == 0.0 { to * NEARLY_ZERO } else { from },
            if to == 0.0 { from * NEARLY_ZERO } else { to },
        );
        from * (f64::from(to) / f64::from(from)).powf(share.into()) as f32
    }
}
