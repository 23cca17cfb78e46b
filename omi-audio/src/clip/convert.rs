//! A source at another rate. The same frame has the same value from wherever the reading began.

use super::error::ClipError;
use super::source::{self, Source};
use rubato::audioadapter_buffers::direct::SequentialSliceOfVecs;
use rubato::{
    Async, Fft, FixedAsync, FixedSync, Resampler, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

const WINDOW: WindowFunction = WindowFunction::BlackmanHarris;

/// Rates that share no shorter period, in input frames, would give the FFT a filter that rings for too long.
const LONGEST_PERIOD: u64 = 640;

/// How far before the last read the next may begin, in frames, with no new start.
const HISTORY: i64 = 128;

/// Two rates, in their lowest terms.
#[derive(Clone, Copy)]
pub struct Ratio {
    pub from: u64,
    pub to: u64,
}

impl Ratio {
    pub fn new(from_hz: u32, to_hz: u32) -> Self {
        let (from, to) = (u64::from(from_hz), u64::from(to_hz));
        let divisor = greatest_common_divisor(from, to);
        Self { from: from / divisor, to: to / divisor }
    }

    pub fn is_one(self) -> bool {
        self.from == self.to
    }

    /// The nearest output frame to an input frame.
    pub fn output_of(self, frame: u64) -> u64 {
        (frame.saturating_mul(self.to).saturating_add(self.from / 2)) / self.from
    }

    pub fn input_of(self, frame: u64) -> u64 {
        frame.saturating_mul(self.from) / self.to
    }

    /// The length of the filter, in input frames.
    pub fn filter_frames(self) -> u64 {
        if self.from > LONGEST_PERIOD {
            (128 * self.from / self.to).max(128).next_multiple_of(16)
        } else {
            // The FFT's filter spans one chunk, and its delay is whole only for an even number of periods.
            (256 * self.from.div_ceil(self.to)).next_multiple_of(2 * self.from)
        }
    }
}

/// It never ends: after its source comes silence.
pub struct Converted<S> {
    pub source: S,
    ratio: Ratio,
    plan: Plan,
    next_input: i64,
    input: Vec<Vec<f32>>,
    chunk: Vec<Vec<f32>>,
    output: Vec<Vec<f32>>,
    /// The frame with which `output` begins, and the first that is right.
    output_first: i64,
    right_from: i64,
}

impl<S: Source> Converted<S> {
    pub fn new(source: S, ratio: Ratio, channels: usize) -> Self {
        let plan = if ratio.from > LONGEST_PERIOD {
            Plan::sinc(ratio, channels)
        } else {
            Plan::fft(ratio, channels)
        };
        Self {
            source,
            ratio,
            next_input: 0,
            input: vec![Vec::new(); channels],
            chunk: vec![vec![0.0; plan.resampler.output_frames_max()]; channels],
            output: vec![Vec::new(); channels],
            output_first: 0,
            right_from: i64::MAX,
            plan,
        }
    }

    /// Input and output frames coincide once in each period, so a start there is in step with every other.
    fn start_before(&mut self, frame: u64) {
        let periods = frame / self.ratio.to;
        self.plan.resampler.reset();
        self.output.iter_mut().for_each(Vec::clear);
        self.next_input = (periods * self.ratio.from) as i64 - self.plan.margin as i64;
        self.right_from = (periods * self.ratio.to) as i64;
        self.output_first = self.right_from - self.plan.delay as i64;
    }

    fn output_end(&self) -> i64 {
        self.output_first + self.output[0].len() as i64
    }

    fn convert_chunk(&mut self) -> Result<(), ClipError> {
        let (frames, channels, room) =
            (self.plan.resampler.input_frames_next(), self.input.len(), self.chunk[0].len());
        let silent = (-self.next_input).clamp(0, frames as i64) as usize;
        for plane in &mut self.input {
            plane.clear();
            plane.resize(silent, 0.0);
        }
        self.source.read_padded(self.next_input.max(0) as u64, frames - silent, &mut self.input)?;
        self.next_input += frames as i64;
        let from =
            SequentialSliceOfVecs::new(&self.input, channels, frames).expect("the planes were just filled");
        let mut to =
            SequentialSliceOfVecs::new_mut(&mut self.chunk, channels, room).expect("they are its own sizes");
        let done = self.plan.resampler.process_into_buffer(&from, &mut to, None);
        source::append(&self.chunk, 0, done.expect("it has the room that it asked for").1, &mut self.output);
        Ok(())
    }
}

impl<S: Source> Source for Converted<S> {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        let at = first as i64;
        if at < self.right_from.max(self.output_first)
            || at > self.output_end() + self.ratio.to as i64 + HISTORY
        {
            self.start_before(first);
        }
        let behind = (at - HISTORY - self.output_first).clamp(0, self.output[0].len() as i64);
        self.output.iter_mut().for_each(|plane| _ = plane.drain(..behind as usize));
        self.output_first += behind;
        while self.output_end() < at + frames as i64 {
            self.convert_chunk()?;
        }
        Ok(source::append(&self.output, (at - self.output_first) as u64, frames, out))
    }
}

struct Plan {
    resampler: Box<dyn Resampler<f32>>,
    /// The input frames that go in before the first that counts.
    margin: usize,
    /// The output frame on which that one then falls.
    delay: usize,
}

impl Plan {
    fn fft(ratio: Ratio, channels: usize) -> Self {
        let (from, to, chunk) = (ratio.from as usize, ratio.to as usize, ratio.filter_frames() as usize);
        let resampler = Fft::new_custom(from, to, chunk, 1, channels, WINDOW, FixedSync::Both);
        let resampler = resampler.expect("both rates are positive");
        Self {
            delay: chunk / from * to + resampler.output_delay(),
            resampler: Box::new(resampler),
            margin: chunk,
        }
    }

    /// Slower than the FFT, whose size grows with the terms of the ratio.
    fn sinc(ratio: Ratio, channels: usize) -> Self {
        const PHASES: usize = 256;
        let (taps, ratio) = (ratio.filter_frames() as usize, ratio.to as f64 / ratio.from as f64);
        let parameters = SincInterpolationParameters {
            sinc_len: taps,
            f_cutoff: None,
            oversampling_factor: PHASES,
            interpolation: SincInterpolationType::Linear,
            window: WINDOW,
        };
        let resampler = Async::new_sinc(ratio, 1.0, &parameters, 1024, channels, FixedAsync::Input);
        let resampler = resampler.expect("the ratio is positive");

        // The delay is fractional, so take the margin that lands the clip nearest to a whole frame.
        let delay = |margin: usize| ((margin + taps / 2) as f64 - 1.0 / PHASES as f64) * ratio - 1.0;
        let miss = |margin: &usize| (delay(*margin) - delay(*margin).round()).abs();
        let margin = (taps..taps + 256).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(taps);
        Self { resampler: Box::new(resampler), margin, delay: delay(margin).round() as usize }
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
