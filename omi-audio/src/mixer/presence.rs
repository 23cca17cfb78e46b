//! A voice's coming and going. Both are S-curves: two straight lines that cross would have corners to be heard.

#[derive(Clone, Copy)]
pub struct Presence {
    /// The length of each.
    pub frames: u32,
    /// The frames that are left of each.
    rising: u32,
    falling: Option<u32>,
}

impl Presence {
    pub fn full(frames: u32) -> Self {
        Self { frames, rising: 0, falling: None }
    }

    pub fn rise(&mut self) {
        self.rising = self.frames;
    }

    pub fn skip_rise(&mut self) {
        self.rising = 0;
    }

    pub fn fall(&mut self) {
        self.falling = Some(self.frames);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.rising == 0 && self.falling.is_none()
    }

    #[inline]
    pub fn is_falling(&self) -> bool {
        self.falling.is_some()
    }

    #[inline]
    pub fn is_gone(&self) -> bool {
        self.falling == Some(0)
    }

    #[inline]
    pub fn advance(&mut self, frames: usize) {
        self.rising = self.rising.saturating_sub(frames as u32);
        self.falling = self.falling.map(|left| left.saturating_sub(frames as u32));
    }

    /// A rise and a fall that begin together sum to 1.
    #[inline(always)]
    pub fn apply(&self, samples: &mut [f32]) {
        let step = 1.0 / self.frames as f32;
        let curve = |left: u32, done: usize| {
            let share = (left as i32 - 1 - done as i32).max(0) as f32 * step;
            share * share * (3.0 - 2.0 * share)
        };
        if self.rising > 0 {
            samples
                .iter_mut()
                .enumerate()
                .for_each(|(done, sample)| *sample *= 1.0 - curve(self.rising, done));
        }
        if let Some(left) = self.falling {
            samples.iter_mut().enumerate().for_each(|(done, sample)| *sample *= curve(left, done));
        }
    }
}
