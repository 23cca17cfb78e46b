//! Second-order filters with the responses of the Audio EQ Cookbook, as a trapezoidal state-variable filter. That
//! form stays quiet in the bass and stable in a sweep.
//!
//! Frame by frame, each step would wait for the last. But the filter is linear, so the next fourteen outputs and the
//! two states after them are one matrix times fourteen inputs and the two states before: sixteen vectors of sixteen.

use crate::lanes::{LANES, Lanes, splat};
use crate::processor::{Io, Kind, Param, ParamRate, Processor};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::PI;

/// The frames in one product.
const RUN: usize = LANES - 2;
/// A state below this is dropped, before it can become denormal.
const FAINT: f32 = 1e-20;

#[derive(Clone, Copy)]
enum Response {
    LowPass,
    HighPass,
    BandPass,
    LowShelf,
    HighShelf,
    Peak,
}

pub fn kinds() -> impl Iterator<Item = Kind> {
    use Response::{BandPass, HighPass, HighShelf, LowPass, LowShelf, Peak};
    let kind = |(name, response)| {
        let frequency =
            if let LowPass | HighPass = response { Param::CUTOFF_HZ } else { Param::FREQUENCY_HZ };
        let kind = Kind::new(name, move |setup| Filter::new(response, setup.rate.hz()))
            .param(frequency, 10.0..=24_000.0, 1000.0, ParamRate::Control)
            .param(Param::Q, 0.05..=50.0, FRAC_1_SQRT_2, ParamRate::Control)
            // The slowest pole's time to fall by 100 dB.
            .tail(|values| f64::from(4.0 * values[1].max(0.5 / values[1]) / values[0]));
        if let LowShelf | HighShelf | Peak = response {
            return kind.param(Param::GAIN_DB, -48.0..=48.0, 0.0, ParamRate::Control);
        }
        kind
    };
    let passes = [("low_pass", LowPass), ("high_pass", HighPass), ("band_pass", BandPass)];
    passes.into_iter().chain([("low_shelf", LowShelf), ("high_shelf", HighShelf), ("peak", Peak)]).map(kind)
}

#[derive(Clone, Copy, Default)]
struct Coefficients {
    /// The integrators' gain, and its factor in the solved loop.
    gain: f64,
    loop_gain: f64,
    /// Of the input, the band-pass and the low-pass.
    shares: [f64; 3],
}

impl Coefficients {
    fn new(response: Response, [hz, q, db]: [f64; 3], rate: f64) -> Self {
        let (gain, a) = ((PI * (hz / rate).min(0.499)).tan(), 10f64.powf(db / 40.0));
        let damping = if let Response::Peak = response { 1.0 / (q * a) } else { 1.0 / q };
        let (gain, shares) = match response {
            Response::LowPass => (gain, [0.0, 0.0, 1.0]),
            Response::HighPass => (gain, [1.0, -damping, -1.0]),
            Response::BandPass => (gain, [0.0, damping, 0.0]),
            Response::Peak => (gain, [1.0, damping * (a * a - 1.0), 0.0]),
            Response::LowShelf => (gain / a.sqrt(), [1.0, damping * (a - 1.0), a * a - 1.0]),
            Response::HighShelf => (gain * a.sqrt(), [a * a, damping * a * (1.0 - a), 1.0 - a * a]),
        };
        Self { gain, loop_gain: 1.0 / (1.0 + gain * (gain + damping)), shares }
    }

    #[inline]
    fn step(&self, state: &mut [f64; 2], input: f64) -> f64 {
        let band = self.loop_gain * (state[0] + self.gain * (input - state[1]));
        let low = state[1] + self.gain * band;
        *state = [2.0 * band - state[0], 2.0 * low - state[1]];
        self.shares[0] * input + self.shares[1] * band + self.shares[2] * low
    }

    /// What each input and each state gives by itself.
    fn matrix(&self) -> [Lanes; LANES] {
        let mut columns = [Lanes::default(); LANES];
        let (mut states, mut impulse) = ([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], [0.0; RUN]);
        for frame in 0..RUN {
            impulse[frame] = self.step(&mut states[0], f64::from(frame == 0)) as f32;
            let column = &mut columns[RUN - 1 - frame].0;
            column[RUN - 1 - frame..RUN].copy_from_slice(&impulse[..=frame]);
            column[RUN..].copy_from_slice(&states[0].map(|state| state as f32));
            for (column, state) in columns[RUN..].iter_mut().zip(&mut states[1..]) {
                column.0[frame] = self.step(state, 0.0) as f32;
                column.0[RUN..].copy_from_slice(&state.map(|state| state as f32));
            }
        }
        columns
    }
}

/// A run that a block's end cuts short is worked out again when more comes, so the cut changes nothing.
#[derive(Clone, Copy, Default)]
struct Channel {
    /// As the run began.
    state: [f32; 2],
    inputs: [f32; RUN],
    filled: usize,
}

struct Filter {
    response: Response,
    rate: f64,
    settings: [f64; 3],
    coefficients: Coefficients,
    matrix: [Lanes; LANES],
    channels: [Channel; 2],
    level: Level,
}

impl Filter {
    fn new(response: Response, hz: u32) -> Self {
        let (settings, coefficients, matrix, channels) = Default::default();
        Self { response, rate: hz.into(), settings, coefficients, matrix, channels, level: Level::new() }
    }

    fn retune(&mut self, settings: [f64; 3]) {
        for channel in &mut self.channels {
            let mut state = channel.state.map(f64::from);
            channel.inputs[..channel.filled]
                .iter()
                .for_each(|&input| _ = self.coefficients.step(&mut state, input.into()));
            *channel = Channel { state: state.map(|state| state as f32), ..Channel::default() };
        }
        (self.settings, self.coefficients) =
            (settings, Coefficients::new(self.response, settings, self.rate));
        self.matrix = self.coefficients.matrix();
    }
}

impl Processor for Filter {
    fn process(&mut self, io: Io<'_, '_>) {
        let settings =
            std::array::from_fn(|index| io.params.get(index).map_or(0.0, |value| value.at(0).into()));
        if settings != self.settings {
            self.retune(settings);
        }
        for (channel, samples) in self.channels.iter_mut().zip(io.main) {
            dispatch!(self.level, simd => run(simd, &self.matrix, channel, samples));
        }
    }

    fn is_at_rest(&self) -> bool {
        self.channels.iter().all(|channel| channel.state == [0.0; 2] && channel.inputs == [0.0; RUN])
    }
}

#[simd]
fn run<S: Simd>(simd: S, matrix: &[Lanes; LANES], channel: &mut Channel, samples: &mut [f32]) {
    let to_whole_runs = (RUN - channel.filled) % RUN;
    let (head, rest) = samples.split_at_mut(to_whole_runs.min(samples.len()));
    run_part(simd, matrix, channel, head);
    let (runs, tail) = rest.as_chunks_mut::<RUN>();
    let mut state = channel.state;
    for samples in runs {
        (*samples, state) = product(simd, matrix, samples, state);
    }
    channel.state = state;
    run_part(simd, matrix, channel, tail);
}

#[inline(always)]
fn run_part<S: Simd>(simd: S, matrix: &[Lanes; LANES], channel: &mut Channel, samples: &mut [f32]) {
    if samples.is_empty() {
        return;
    }
    let part = channel.filled..channel.filled + samples.len();
    channel.inputs[part.clone()].copy_from_slice(samples);
    let (outputs, state) = product(simd, matrix, &channel.inputs, channel.state);
    samples.copy_from_slice(&outputs[part.clone()]);
    channel.filled = part.end;
    if part.end == RUN {
        *channel = Channel { state, ..Channel::default() };
    }
}

#[inline(always)]
fn product<S: Simd>(
    simd: S,
    matrix: &[Lanes; LANES],
    inputs: &[f32; RUN],
    state: [f32; 2],
) -> ([f32; RUN], [f32; 2]) {
    let mut sums = [splat(simd, 0.0); 2];
    for (index, (column, &input)) in matrix.iter().zip(inputs).enumerate() {
        sums[index % 2] = column.load(simd).mul_add(input, sums[index % 2]);
    }
    // The states come last, since only they wait for the run before.
    let sum = matrix[RUN + 1]
        .load(simd)
        .mul_add(state[1], matrix[RUN].load(simd).mul_add(state[0], sums[0] + sums[1]));
    let mut all = [0.0; LANES];
    sum.abs().simd_lt(FAINT).select(splat(simd, 0.0), sum).store_array(&mut all);
    (std::array::from_fn(|frame| all[frame]), [all[RUN], all[RUN + 1]])
}
