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
    device_hz: u32,
    /// The resampler and its input, where the device's rate is not the engine's.
    conversion: Option<(Fft<f32>, Vec<[f32; 2]>)>,
    frames: Vec<[f32; 2]>,
    /// The part of `frames` that the device has not had yet.
    ready: std::ops::Range<usize>,
}

impl Feed {
    pub fn new(rate: SampleRate, device_hz: u32, channels: usize) -> Result<Self, String> {
        let mut feed = Self {
            channels: channels.max(1),
            device_hz,
            conversion: None,
            frames: vec![[0.0; 2]; CHUNK],
            ready: 0..0,
        };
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

    /// The seconds that the resampler adds.
    pub fn latency(&self) -> f32 {
        self.conversion
            .as_ref()
            .map_or(0.0, |(resampler, _)| resampler.output_delay() as f32 / self.device_hz as f32)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Clip, Engine, Play, Settings};
    use std::f64::consts::TAU;

    /// What a device gets, in callbacks of odd sizes, of a full-scale 1 kHz cosine with the right ear at half.
    fn capture<T: Sample + FromSample<f32>>(device_hz: u32, channels: usize) -> Vec<T> {
        let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
        let cycle = Vec::from_iter((0..48).map(|frame| (TAU * f64::from(frame) / 48.0).cos() as f32));
        engine.play(Clip::mono(cycle, 48_000).unwrap(), Play::ears(1.0, 0.5).looping(true));

        let mut feed = Feed::new(SampleRate::default(), device_hz, channels).unwrap();
        let mut out = vec![T::from_sample(0.9); 20_000 * channels];
        let heap = allocation_counter::measure(|| {
            let mut rest = &mut out[..];
            for frames in [1, 13, 0, 5000, 441, 14_545] {
                feed.fill(&mut mixer, rest.split_off_mut(..frames * channels).unwrap());
            }
        });
        assert_eq!((heap.count_total, heap.count_current), (0, 0));
        out
    }

    #[test]
    fn a_device_at_another_rate_gets_the_same_tone() {
        for device_hz in [8000, 44_100, 48_000, 192_000] {
            let out = capture::<f32>(device_hz, 2);
            let right: Vec<f64> =
                out.iter().skip(1).step_by(2).skip(3000).map(|&sample| sample.into()).collect();
            // Only a sine of this frequency obeys this recurrence.
            let factor = 2.0 * (TAU * 1000.0 / f64::from(device_hz)).cos();
            assert!(right.windows(3).all(|x| (x[0] + x[2] - factor * x[1]).abs() < 1e-5), "{device_hz} Hz");
            let power = right.iter().map(|sample| sample * sample).sum::<f64>() / right.len() as f64;
            approx::assert_abs_diff_eq!(power, 0.125, epsilon = 1e-3);
        }
    }

    #[test]
    fn each_channel_count_and_format_gets_the_right_numbers() {
        let crest = Mixer::new(SampleRate::default(), 1).1.latency();
        assert_eq!(capture::<f32>(48_000, 1)[crest], 0.75);
        assert_eq!(capture::<i16>(48_000, 6)[6 * crest..][..6], [i16::MAX, 16_384, 0, 0, 0, 0]);
        assert_eq!(capture::<u8>(48_000, 3)[3 * crest..][..3], [255, 192, 128]);
        assert_eq!(capture::<cpal::I24>(48_000, 2)[2 * crest].inner(), (1 << 23) - 1);
    }
}
