//! The buffers that the mixer works in.

/// The most frames mixed in one pass: few enough that the sums stay in the first-level cache.
pub const BLOCK: usize = 512;

/// The widest vector, in frames. Kernels round their work up to it, and what they leave past a block's last
/// frame means nothing.
pub const WIDEST: usize = crate::clip::OVERREAD;

#[derive(Clone)]
#[repr(align(64))]
pub struct Plane(pub [f32; BLOCK]);

impl Default for Plane {
    fn default() -> Self {
        Self([0.0; BLOCK])
    }
}

impl Plane {
    /// Silences a block, and the rest of its last vector.
    #[inline(always)]
    pub fn clear(&mut self, frames: usize) {
        self.0[..frames.next_multiple_of(WIDEST)].fill(0.0);
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, gain: f32, frames: usize) {
        self.0[..frames].iter_mut().zip(&other.0).for_each(|(sum, sample)| *sum += sample * gain);
    }
}

pub type Stereo = [Plane; 2];

/// One channel's latest block, after the frames that came before it.
#[derive(Clone)]
pub struct Delay {
    samples: Vec<f32>,
    history: usize,
    frames: usize,
}

impl Delay {
    pub fn new(history: usize) -> Self {
        Self { samples: vec![0.0; history + BLOCK], history, frames: 0 }
    }

    /// Takes over what another of its length holds.
    pub fn inherit(&mut self, old: &Self) {
        self.samples.copy_from_slice(&old.samples);
        self.frames = old.frames;
    }

    /// What [`Self::push`] last returned, and then to the length of a whole block what means nothing.
    #[inline(always)]
    pub fn padded(&self) -> &[f32] {
        &self.samples
    }

    /// Takes the next block, and returns the history followed by it.
    #[inline]
    pub fn push(&mut self, block: &[f32]) -> &[f32] {
        self.samples.copy_within(self.frames..self.frames + self.history, 0);
        self.frames = block.len();
        let samples = &mut self.samples[..self.history + self.frames];
        samples[self.history..].copy_from_slice(block);
        samples
    }
}
