//! A bus's levels, which the mixer raises and time lowers.

use crate::block::Plane;
use crate::gauges::{Counter, Gauge};
use crate::levels::Levels;
use crate::output_mode::OutputMode;
use crate::sample_rate::SampleRate;

/// The time constant of the mean square, and of the peak's fall, which is then 29 dB a second.
const SECONDS: f32 = 0.3;

pub struct Meter {
    frames_to_settle: f32,
    stereo_shares: &'static [[f32; 2]],
    peaks: [Gauge; 2],
    mean_squares: [Gauge; 2],
    /// When those were so. A silent bus is not run, and its meter falls when it is read.
    frame: Counter,
}

impl Meter {
    pub fn new(rate: SampleRate, mode: OutputMode) -> Self {
        let (peaks, mean_squares, frame) = Default::default();
        Self {
            frames_to_settle: SECONDS * rate.hz() as f32,
            stereo_shares: mode.stereo_shares(),
            peaks,
            mean_squares,
            frame,
        }
    }

    fn kept_until(&self, frame: u64) -> f32 {
        (frame.saturating_sub(self.frame.get()) as f32 / -self.frames_to_settle).max(-40.0).exp()
    }

    #[inline(always)]
    pub fn take(&self, planes: &[Plane], peaks: &[f32], clock: u64, frames: usize) {
        let kept = self.kept_until(clock + frames as u64);
        let mut sides = [[0.0; 2]; 2];
        for ((plane, peak), shares) in planes.iter().zip(peaks).zip(self.stereo_shares) {
            let (vectors, rest) = plane.0[..frames].as_chunks::<32>();
            let mut sums = [0.0; 32];
            for samples in vectors {
                sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample * sample);
            }
            let energy = sums.iter().sum::<f32>() + rest.iter().map(|sample| sample * sample).sum::<f32>();
            for ([sum, highest], share) in sides.iter_mut().zip(shares) {
                (*sum, *highest) = (*sum + energy * share * share, (peak * share).max(*highest));
            }
        }
        for (side, [energy, peak]) in sides.into_iter().enumerate() {
            let mean_square = self.mean_squares[side].get() * kept + energy / self.frames_to_settle;
            self.mean_squares[side].set(if mean_square > 1e-20 { mean_square } else { 0.0 });
            self.peaks[side].set((self.peaks[side].get() * kept).max(peak).max(1e-20));
        }
        self.frame.set(clock + frames as u64);
    }

    pub fn levels(&self, now: u64) -> Levels {
        let (kept, audible) = (self.kept_until(now), |level: f32| if level > 1e-6 { level } else { 0.0 });
        let rms = self.mean_squares.each_ref().map(|gauge| audible((gauge.get() * kept).sqrt()));
        Levels { rms, peak: self.peaks.each_ref().map(|gauge| audible(gauge.get() * kept)) }
    }
}
