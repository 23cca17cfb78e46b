//! Sound that the application makes while it plays.

use crate::clip;
use crate::ring::Ring;
use crate::sample_rate::SampleRate;
use std::sync::Arc;

/// A queue of samples that the application fills while [a sound](crate::Engine::play_generator) empties it. It may
/// be sent to another thread. Dropping it lets the sound finish what is queued.
///
/// When the queue is empty the sound waits in silence, and one underrun is counted.
///
/// ```
/// use omi_audio::{Engine, Generator, Play, SampleRate};
///
/// let mut engine = Engine::offline();
/// let mut generator = Generator::mono(SampleRate::default(), 4800);
/// engine.play_generator(&generator, Play::global());
/// generator.push(&[0.25, 0.5]);
/// assert_eq!(engine.render(3).column(0).to_vec(), [0.25, 0.5, 0.0]);
/// ```
pub struct Generator {
    pub(crate) ring: Arc<Ring>,
    pub(crate) rate: SampleRate,
    capacity: usize,
    planes: Vec<Vec<f32>>,
}

impl Generator {
    /// The longest queue, in frames. More than this is taken as this.
    pub const MAX_FRAMES: usize = 1 << 24;
    const BLOCK: usize = 256;

    /// One channel at `rate`, with room for `frames`. A rate other than the engine's is interpolated as pitch
    /// is, and counts towards the limit of [`RATES`](crate::RATES).
    pub fn mono(rate: SampleRate, frames: usize) -> Self {
        Self::new(1, rate, frames)
    }

    /// As [`mono`](Self::mono), with left and right samples in turn.
    pub fn stereo(rate: SampleRate, frames: usize) -> Self {
        Self::new(2, rate, frames)
    }

    fn new(channels: usize, rate: SampleRate, frames: usize) -> Self {
        // The interpolator holds back up to 65 frames, and a shorter queue would never get past them.
        let capacity = frames.clamp(128, Self::MAX_FRAMES);
        let planes = (0..channels).map(|_| Vec::with_capacity(Self::BLOCK)).collect();
        Self { ring: Ring::new(channels, capacity as u64, 0, true).into(), rate, capacity, planes }
    }

    /// The frames that have been pushed and not yet played.
    pub fn queued(&self) -> usize {
        self.ring.filled().end.saturating_sub(self.ring.wanted()) as usize
    }

    /// The frames that can be pushed now.
    pub fn room(&self) -> usize {
        self.capacity.saturating_sub(self.queued())
    }

    /// Queues as many whole frames as there is room for, and returns how many. A sample that is not finite is
    /// silent. This never allocates, locks or blocks.
    pub fn push(&mut self, samples: &[f32]) -> usize {
        let channels = self.planes.len();
        let frames = self.room().min(samples.len() / channels);
        for block in samples[..frames * channels].chunks(Self::BLOCK * channels) {
            for (channel, plane) in self.planes.iter_mut().enumerate() {
                plane.clear();
                plane.extend(block[channel..].iter().step_by(channels));
                clip::clean(plane);
            }
            self.ring.write(&self.planes);
        }
        frames
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        self.ring.close();
    }
}

impl std::fmt::Debug for Generator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Generator({} of {} frames at {} Hz)", self.queued(), self.capacity, self.rate)
    }
}
