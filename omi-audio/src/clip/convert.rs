//! Bringing a whole clip to an engine's rate.

use super::pcm::{Form, Pcm};
use rubato::audioadapter_buffers::direct::SequentialSlice;
use rubato::{
    Async, Fft, FixedAsync, FixedSync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

const WINDOW: WindowFunction = WindowFunction::BlackmanHarris;

/// Rates that share no shorter period, in input frames, would give the FFT a filter that rings for too long.
const LONGEST_PERIOD: usize = 640;

/// In frames.
const WORTH_A_THREAD: u64 = 100_000;

pub fn convert(original: &Pcm, hz: u32, form: Form) -> Pcm {
    let mut channels: Vec<&[f32]> = original.channels().collect();
    let average: Vec<f32>;
    if let (true, [left, right]) = (form.mono, &channels[..]) {
        average = left.iter().zip(*right).map(|(left, right)| 0.5 * (left + right)).collect();
        if hz == form.rate.hz() {
            return Pcm::new(vec![average]).0;
        }
        channels = vec![&average];
    }

    let (from, to, frames) = (u64::from(hz), u64::from(form.rate.hz()), original.frames() as u64);
    let length = ((frames * to + from / 2) / from).max(1) as usize;
    // A loop must close on a whole frame, so it is stretched to one: by under half a frame in all.
    let is_stretched = form.looped && !(frames * to).is_multiple_of(from);
    let run = |samples: &[f32]| {
        let plan = if is_stretched {
            Plan::any_ratio(length as f64 / frames as f64)
        } else {
            Plan::between_rates(from as usize, to as usize)
        };
        plan.run(samples, form.looped, length)
    };
    // The right channel of a long clip goes to a second thread, where one can be had.
    std::thread::scope(|scope| {
        let right = channels.get(1).filter(|_| frames > WORTH_A_THREAD);
        let helper =
            right.and_then(|right| std::thread::Builder::new().spawn_scoped(scope, || run(right)).ok());
        let mut converted: Vec<_> = channels[..channels.len() - usize::from(helper.is_some())]
            .iter()
            .map(|samples| run(samples))
            .collect();
        converted.extend(
            helper.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        Pcm::new(converted).0
    })
}

struct Plan {
    resampler: Box<dyn Resampler<f32>>,
    /// Input frames put before and after the clip: silence, or the other end of a loop.
    margin: usize,
    /// The output frame on which the clip's first frame then falls.
    start: usize,
}

impl Plan {
    fn between_rates(from: usize, to: usize) -> Self {
        // The filter spans one chunk, and its delay is whole only for an even number of common periods.
        let period = from / greatest_common_divisor(from, to);
        if period > LONGEST_PERIOD {
            return Self::any_ratio(to as f64 / from as f64);
        }
        let chunk = (256 * from.div_ceil(to)).next_multiple_of(2 * period);
        let resampler = Fft::new_custom(from, to, chunk, 1, 1, WINDOW, FixedSync::Both);
        let start = (chunk as u64 * to as u64 / from as u64) as usize;
        Self { resampler: Box::new(resampler.expect("both rates are positive")), margin: chunk, start }
    }

    /// Slower than the FFT, whose size grows with the terms of the ratio.
    fn any_ratio(ratio: f64) -> Self {
        const PHASES: usize = 256;
        let taps = ((128.0 / ratio.min(1.0)) as usize).next_multiple_of(16);
        let parameters = SincInterpolationParameters {
            sinc_len: taps,
            f_cutoff: None,
            oversampling_factor: PHASES,
            interpolation: SincInterpolationType::Linear,
            window: WINDOW,
        };
        let resampler = Async::new_sinc(ratio, 1.0, &parameters, 1024, 1, FixedAsync::Input);
        let resampler = resampler.expect("the ratio is positive");

        // The delay is fractional, so take the margin that lands the clip nearest to a whole frame.
        let trimmed = resampler.output_delay() as f64;
        let start =
            |margin: usize| ((margin + taps / 2) as f64 - 1.0 / PHASES as f64) * ratio - 1.0 - trimmed;
        let miss = |margin: &usize| (start(*margin) - start(*margin).round()).abs();
        let margin = (taps..taps + 256).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(taps);
        Self { resampler: Box::new(resampler), margin, start: start(margin).round() as usize }
    }

    fn run(mut self, samples: &[f32], looped: bool, length: usize) -> Vec<f32> {
        let outside = |index: usize| if looped { samples[index % samples.len()] } else { 0.0 };
        let before = self.margin.next_multiple_of(samples.len()) - self.margin;
        let mut input = Vec::with_capacity(samples.len() + 2 * self.margin);
        input.extend((before..before + self.margin).map(outside));
        input.extend_from_slice(samples);
        input.extend((0..self.margin).map(outside));

        let room = self.resampler.process_all_needed_output_len(input.len()).max(self.start + length);
        let mut output = vec![0.0; room];
        let from = SequentialSlice::new(&input, 1, input.len()).expect("one channel of its own length");
        let mut to = SequentialSlice::new_mut(&mut output, 1, room).expect("one channel of its own length");
        let done = self.resampler.process_all_into_buffer(&from, &mut to, input.len(), None);
        done.expect("the output has the room that the resampler asked for");
        output.truncate(self.start + length);
        output.drain(..self.start);
        output
    }
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
