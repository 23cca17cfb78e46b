//! From the mixer's stereo to a device's rate, channels and sample format. This runs on the audio thread.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use cpal::{FromSample, Sample};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

/// The most frames taken from the mixer at once.
const CHUNK: usize = 4096;
/// The frames that the resampler works on; half of them is its delay.
const RESAMPLER_CHUNK: usize = 256;
/// Conversion to an integer is defined only below 1, and 24-bit samples would wrap.
const LARGEST: f32 = 1.0 - f32::EPSILON;

pub struct Feed {
    channels: usize,
    /// The resampler and its input, where the device's rate is not the engine's.
    conversion: Option<(Fft<f32>, Vec<[f32; 2]>)>,
    frames: Vec<[f32; 2]>,
    /// The part of `frames` that the device has not had yet.
    ready: std::ops::Range<usize>,
}

impl Feed {
    pub fn new(rate: SampleRate, device_hz: u32, channels: usize) -> Result<Self, String> {
        let mut feed =
            Self { channels: channels.max(1), conversion: None, frames: vec![[0.0; 2]; CHUNK], ready: 0..0 };
        if device_hz != rate.hz() {
            let resampler =
                Fft::new(rate.hz() as usize, device_hz as usize, RESAMPLER_CHUNK, 2, FixedSync::Both);
            let resampler = resampler.map_err(|error| error.to_string())?;
            feed.frames = vec![[0.0; 2]; resampler.output_frames_max()];
            let input = vec![[0.0; 2]; resampler.input_frames_max()];
            feed.conversion = Some((resampler, input));
        }
        Ok(feed)
    }

    /// Left and right go to the first two channels, or their average to an only one.
    pub fn fill<T: Sample + FromSample<f32>>(&mut self, mixer: &mut Mixer, out: &mut [T]) {
        let convert = |sample: f32| T::from_sample(sample.clamp(-1.0, LARGEST));
        let total = out.len() / self.channels;
        for (done, frame) in out.chunks_exact_mut(self.channels).enumerate() {
            if self.ready.is_empty() {
                self.refill(mixer, total - done);
            }
            let [left, right] = self.frames[self.ready.start];
            self.ready.start += 1;
            if let [first, second, others @ ..] = frame {
                (*first, *second) = (convert(left), convert(right));
                others.fill(T::EQUILIBRIUM);
            } else {
                frame.fill(convert(0.5 * (left + right)));
            }
        }
    }

    fn refill(&mut self, mixer: &mut Mixer, wanted: usize) {
        let Some((resampler, input)) = &mut self.conversion else {
            self.ready = 0..wanted.min(CHUNK);
            return mixer.render(&mut self.frames[self.ready.clone()]);
        };
        mixer.render(input);
        self.ready = 0..self.frames.len();
        let from = InterleavedSlice::new(input.as_flattened(), 2, input.len());
        let to = InterleavedSlice::new_mut(self.frames.as_flattened_mut(), 2, self.ready.end);
        if let (Ok(from), Ok(mut to)) = (from, to) {
            let converted = resampler.process_into_buffer(&from, &mut to, None);
            debug_assert!(converted.is_ok(), "both buffers have the resampler's own sizes");
        }
    }
}
