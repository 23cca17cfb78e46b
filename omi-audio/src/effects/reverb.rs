//! A feedback delay network (Jot and Chaigne, 1991): sixteen lines, mixed by a Hadamard matrix, behind two all-passes
//! a side. Each line loses as many decibels as its length asks, so all of it decays at the stated rate.
//!
//! No line is shorter than a piece, so the frames of a piece do not depend on each other, and share a vector.

use crate::curves::diffuse;
use crate::lanes::{LANES, Wide, splat};
use crate::output_mode::{MOST_PLANES, OutputMode};
use crate::processor::{Io, Kind, Param, ParamRate, Processor, Setup, Value};
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

const LINES: usize = 16;
/// In frames at 48 kHz. They are primes from 21 to 66 ms, so that their echoes seldom coincide.
const LENGTHS: [usize; LINES] =
    [1009, 1103, 1187, 1279, 1381, 1487, 1607, 1733, 1867, 2011, 2179, 2347, 2531, 2729, 2939, 3167];
const DIFFUSERS: [[usize; 2]; 2] = [[211, 557], [241, 499]];
const DIFFUSION: f32 = 0.6;
/// The lines that are fed, and are heard, upside down. Neither is a row of the matrix.
const FEED_SIGNS: u16 = 0x3c59;
const TAP_SIGNS: u16 = 0x6ad4;
/// Keeps every value from becoming denormal.
const FLOOR: f32 = 1e-18;

pub fn kind() -> Kind {
    Kind::new("reverb", Reverb::new)
        .param(Param::DECAY_SECONDS, 0.1..=30.0, 1.5, ParamRate::Control)
        .param(Param::DAMPING, 0.0..=1.0, 0.5, ParamRate::Control)
        .param(Param::MIX, 0.0..=1.0, 0.3, ParamRate::Audio)
        // To 100 dB down.
        .tail(|values| 0.1 + f64::from(values[0]) * 100.0 / 60.0)
        .on_all_planes()
}

/// Its first frames are kept again after its end, so that a vector can be read from anywhere.
struct Line {
    samples: Vec<f32>,
    /// The frames in the ring, which is longer than the delay by enough that a vector's spare lanes harm nothing.
    length: usize,
    /// Where the frame before the delayed one is, and where the next goes.
    read: usize,
    write: usize,
}

impl Line {
    fn new(delay: usize) -> Self {
        let length = delay + 2 * LANES;
        Self { samples: vec![0.0; length + 2 * LANES], length, read: length - delay - 1, write: 0 }
    }

    /// The delayed frames, and those one frame older.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S) -> [Wide<S>; 2] {
        let window = &self.samples[self.read..][..=LANES];
        [Wide::from_slice(simd, &window[1..]), Wide::from_slice(simd, &window[..LANES])]
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, samples: Wide<S>, frames: usize) {
        samples.store_slice(&mut self.samples[self.write..][..LANES]);
        if self.write < LANES {
            samples.store_slice(&mut self.samples[self.write + self.length..][..LANES]);
        } else if self.write + frames > self.length {
            self.samples.copy_within(self.length..self.length + LANES, 0);
        }
        let wrap = |at: usize| if at >= self.length { at - self.length } else { at };
        (self.read, self.write) = (wrap(self.read + frames), wrap(self.write + frames));
    }
}

struct Reverb {
    lines: [Line; LINES],
    diffusers: [[Line; 2]; 2],
    rate: f32,
    settings: [f32; 2],
    /// For each line, the gain on its frame and on the one before.
    losses: [[f32; 2]; LINES],
    /// Makes the tail about as loud as its input, whatever its length.
    feed: f32,
    /// The frames until it has fallen by 140 dB.
    ringing: u64,
    mode: OutputMode,
}

impl Reverb {
    fn new(setup: Setup<'_>) -> Self {
        let line = |frames: usize| Line::new(frames * setup.rate.hz() as usize / 48_000);
        let (lines, diffusers) = (LENGTHS.map(line), DIFFUSERS.map(|side| side.map(line)));
        Self {
            lines,
            diffusers,
            rate: setup.rate.hz() as f32,
            settings: [0.0; 2],
            losses: [[0.0; 2]; LINES],
            feed: 0.0,
            ringing: 0,
            mode: setup.mode,
        }
    }

    fn retune(&mut self, settings @ [decay, damping]: [f32; 2]) {
        let mut kept = 0.0;
        for (loss, length) in self.losses.iter_mut().zip(LENGTHS) {
            let gain = 10f32.powf(-3.0 * length as f32 / 48_000.0 / decay);
            // Two taps lose treble by the product of their shares, and by the square of the frequency over the rate.
            let product =
                0.25 * damping * length as f32 / LENGTHS[LINES - 1] as f32 * (self.rate / 48_000.0).powi(2);
            let older = 0.5 - (0.25 - product.min(0.25)).sqrt();
            // The matrix would multiply by four.
            *loss = [gain * (1.0 - older) / 4.0, gain * older / 4.0];
            kept += gain * gain / LINES as f32;
        }
        (self.settings, self.feed) = (settings, (2.0 * (1.0 - kept) / kept / LINES as f32).sqrt());
    }
}

impl Processor for Reverb {
    fn process(&mut self, io: Io<'_, '_>) {
        let settings = [io.params[0].at(0), io.params[1].at(0)];
        if settings != self.settings {
            self.retune(settings);
        }
        let is_fed = io.main.iter().any(|samples| samples.iter().any(|&sample| sample != 0.0));
        let whole = ((0.1 + settings[0] * 140.0 / 60.0) * self.rate) as u64;
        self.ringing = if is_fed { whole } else { self.ringing.saturating_sub(io.main[0].len() as u64) };
        dispatch!(Level::new(), simd => reverberate(simd, self, io.main, io.params[2]));
    }

    fn is_at_rest(&self) -> bool {
        self.ringing == 0
    }
}

#[simd]
fn reverberate<S: Simd>(simd: S, reverb: &mut Reverb, main: &mut [&mut [f32]], mix: Value<'_>) {
    let (length, shares) = (main[0].len(), reverb.mode.stereo_shares());
    // After the matrix the lines are unrelated, and each has a sixteenth of the tail's power.
    let surround =
        (main.len() > 2 && reverb.mode.channels() > 2).then(|| diffuse(reverb.mode).map(|gain| 4.0 * gain));
    for first in (0..length).step_by(LANES) {
        let frames = LANES.min(length - first);
        let mut feeds = [load(simd, &main[0][first..]), load(simd, &main[1 % main.len()][first..])];
        for (samples, [left, right]) in main.iter().zip(shares).skip(2) {
            let dry = load(simd, &samples[first..]);
            feeds = [dry.mul_add(*left, feeds[0]), dry.mul_add(*right, feeds[1])];
        }
        let (sides, lines) = reverb.piece(feeds, frames);
        let mix = match mix {
            Value::Steady(mix) => splat(simd, mix),
            Value::Moving(mixes) => load(simd, &mixes[first..]),
        };
        for (plane, samples) in main.iter_mut().enumerate().take(MOST_PLANES) {
            let wet = match &surround {
                Some(gains) => lines[plane % LINES] * gains[plane],
                None => sides.get(plane).copied().unwrap_or(splat(simd, 0.0)),
            };
            let out = wet.mul_add(mix, load(simd, &samples[first..]) * (-mix + 1.0));
            match samples[first..].first_chunk_mut() {
                Some(samples) => out.store_array(samples),
                None => samples[first..].copy_from_slice(&out.as_slice()[..frames]),
            }
        }
    }
}

/// With silence after the end.
#[inline(always)]
fn load<S: Simd>(simd: S, samples: &[f32]) -> Wide<S> {
    let mut padded = [0.0; LANES];
    match samples.first_chunk() {
        Some(samples) => padded = *samples,
        None => padded[..samples.len()].copy_from_slice(samples),
    }
    Wide::load_array_ref(simd, &padded)
}

impl Reverb {
    /// Returns the tail for left and right, and each line after the matrix.
    #[inline(always)]
    fn piece<S: Simd>(&mut self, mut feeds: [Wide<S>; 2], frames: usize) -> ([Wide<S>; 2], [Wide<S>; LINES]) {
        let simd = feeds[0].simd;
        for (feed, diffusers) in feeds.iter_mut().zip(&mut self.diffusers) {
            *feed = feed.mul_add(self.feed, FLOOR);
            for line in diffusers {
                let [delayed, _] = line.read(simd);
                let inner = delayed.mul_add(DIFFUSION, *feed);
                line.write(inner, frames);
                *feed = inner.mul_add(-DIFFUSION, delayed);
            }
        }
        let sign = |signs: u16, line: usize| if signs >> line & 1 == 1 { -1.0 } else { 1.0 };
        let (mut taps, mut wet) = ([splat(simd, 0.0); LINES], [splat(simd, 0.0); 2]);
        for (index, tap) in taps.iter_mut().enumerate() {
            let [newer, older] = self.lines[index].read(simd);
            *tap = newer.mul_add(self.losses[index][0], older * self.losses[index][1]);
            wet[index % 2] = tap.mul_add(sign(TAP_SIGNS, index) * 4.0, wet[index % 2]);
        }
        for stage in 0..LINES.ilog2() {
            for low in (0..LINES / 2).map(|pair| (pair >> stage << (stage + 1)) | (pair & ((1 << stage) - 1)))
            {
                let high = low + (1 << stage);
                (taps[low], taps[high]) = (taps[low] + taps[high], taps[low] - taps[high]);
            }
        }
        for (index, (line, tap)) in self.lines.iter_mut().zip(taps).enumerate() {
            line.write(feeds[index % 2].mul_add(sign(FEED_SIGNS, index), tap), frames);
        }
        (wet, taps)
    }
}
