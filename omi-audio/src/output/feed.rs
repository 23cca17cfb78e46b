//! From the mixer's samples to a device's rate, channels and sample format. This runs on the audio thread.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

use crate::mixer::Mixer;
use crate::output_mode::OutputMode;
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

/// The order in which a device has its channels.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// As in a WAV file.
    Usual,
    /// The back pair comes before the centre and the LFE.
    Alsa,
}

pub struct Feed {
    channels: usize,
    /// For each channel that is taken from the mixer, the device's.
    places: Vec<usize>,
    device_hz: u32,
    /// The resampler and its input, where the device's rate is not the engine's.
    conversion: Option<(Fft<f32>, Vec<f32>)>,
    samples: Vec<f32>,
    /// The frames of `samples` that the device has not had yet.
    ready: std::ops::Range<usize>,
}

impl Feed {
    pub fn new(
        (rate, mode): (SampleRate, OutputMode),
        device_hz: u32,
        channels: usize,
        order: Order,
    ) -> Result<Self, String> {
        let places = places(mode, channels, order);
        let (width, samples) = (places.len(), vec![0.0; places.len() * CHUNK]);
        let mut feed =
            Self { channels: channels.max(1), places, device_hz, conversion: None, samples, ready: 0..0 };
        if device_hz != rate.hz() {
            let resampler =
                Fft::new(rate.hz() as usize, device_hz as usize, RESAMPLER_CHUNK, width, FixedSync::Both);
            let resampler = resampler.map_err(|error| error.to_string())?;
            feed.samples = vec![0.0; width * resampler.output_frames_max()];
            let input = vec![0.0; width * resampler.input_frames_max()];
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

    /// An only channel gets the average of left and right.
    pub fn fill<T: Sample + FromSample<f32>>(&mut self, mixer: &mut Mixer, out: &mut [T]) {
        let convert = |sample: f32| T::from_sample(sample.clamp(-1.0, LARGEST));
        let (total, width) = (out.len() / self.channels, self.places.len());
        out.fill(T::EQUILIBRIUM);
        for (done, frame) in out.chunks_exact_mut(self.channels).enumerate() {
            if self.ready.is_empty() {
                self.refill(mixer, total - done);
            }
            let samples = &self.samples[self.ready.start * width..][..width];
            self.ready.start += 1;
            match frame {
                [only] => *only = convert(0.5 * (samples[0] + samples[1])),
                _ => self
                    .places
                    .iter()
                    .zip(samples)
                    .for_each(|(&place, &sample)| frame[place] = convert(sample)),
            }
        }
    }

    fn refill(&mut self, mixer: &mut Mixer, wanted: usize) {
        let width = self.places.len();
        let Some((resampler, input)) = &mut self.conversion else {
            self.ready = 0..wanted.min(CHUNK);
            return mixer.render_channels(&mut self.samples[..self.ready.end * width], width);
        };
        mixer.render_channels(input, width);
        self.ready = 0..self.samples.len() / width;
        let from = InterleavedSlice::new(input, width, input.len() / width);
        let to = InterleavedSlice::new_mut(&mut self.samples, width, self.ready.end);
        if let (Ok(from), Ok(mut to)) = (from, to) {
            let converted = resampler.process_into_buffer(&from, &mut to, None);
            debug_assert!(converted.is_ok(), "both buffers have the resampler's own sizes");
        }
    }
}

/// A device with too few channels gets the mix folded down to left and right.
fn places(mode: OutputMode, channels: usize, order: Order) -> Vec<usize> {
    match (mode, order) {
        _ if channels < mode.channels() => vec![0, 1],
        (OutputMode::Quad, Order::Usual) if channels >= 6 => vec![0, 1, 4, 5],
        (OutputMode::Surround51 | OutputMode::Surround71, Order::Alsa) => {
            [0, 1, 4, 5, 2, 3, 6, 7][..mode.channels()].to_vec()
        }
        _ => (0..mode.channels()).collect(),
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

        let mut feed = Feed::new(Default::default(), device_hz, channels, Order::Usual).unwrap();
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
    fn each_speaker_is_found_in_a_devices_own_order_or_else_folded_down() {
        let (centre, back_left) = ([0.0, 0.0, -1.0], [-1.0, 0.0, 1.0]);
        let cases: [(_, _, _, _, &[usize]); 6] = [
            (OutputMode::Surround51, 6, Order::Usual, centre, &[2]),
            (OutputMode::Surround51, 6, Order::Alsa, centre, &[4]),
            (OutputMode::Quad, 4, Order::Usual, back_left, &[2]),
            (OutputMode::Quad, 8, Order::Usual, back_left, &[4]),
            (OutputMode::Quad, 6, Order::Alsa, back_left, &[2]),
            (OutputMode::Surround71, 2, Order::Usual, centre, &[0, 1]),
        ];
        for (mode, channels, order, place, expected) in cases {
            let (settings, rate) =
                (Settings { output: Some(mode), ..Settings::default() }, SampleRate::default());
            let ((mut engine, mut mixer), mut out) =
                (Engine::with_mixer(settings, rate), vec![0f32; 2000 * channels]);
            engine.play(Clip::mono(vec![0.5; 9000], 48_000).unwrap(), Play::at(place));
            Feed::new((rate, mode), 44_100, channels, order).unwrap().fill(&mut mixer, &mut out);
            let heard = Vec::from_iter((0..channels).filter(|channel| out[1999 * channels + channel] > 1e-3));
            assert_eq!(heard, expected, "{mode:?} on {channels} channels");
        }
    }

    #[test]
    fn each_channel_count_and_format_gets_the_right_numbers() {
        let crest = Mixer::new(SampleRate::default(), Settings::default()).1.latency();
        assert_eq!(capture::<f32>(48_000, 1)[crest], 0.75);
        assert_eq!(capture::<i16>(48_000, 6)[6 * crest..][..6], [i16::MAX, 16_384, 0, 0, 0, 0]);
        assert_eq!(capture::<u8>(48_000, 3)[3 * crest..][..3], [255, 192, 128]);
        assert_eq!(capture::<cpal::I24>(48_000, 2)[2 * crest].inner(), (1 << 23) - 1);
    }
}
