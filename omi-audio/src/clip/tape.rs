//! A clip as a voice hears it: at the engine's rate, and with its loop played out.

use super::convert::{Converted, Ratio};
use super::error::ClipError;
use super::form::{ENDLESS, Form};
use super::pcm::Pcm;
use super::seam;
use super::source::{self, Source};
use super::unroll::{Unrolled, fold};
use std::ops::Range;

/// In frames.
const WORTH_A_THREAD: usize = 100_000;
const BLOCK: usize = 8192;

enum Chain<S> {
    Direct(Unrolled<S>),
    Converted(Box<Converted<Unrolled<S>>>),
}

/// The end of a converted loop.
struct Closing {
    lap: Range<u64>,
    /// The true length of the lap, less the one that it has.
    slip: f64,
    seam: Vec<Vec<f32>>,
}

pub struct Tape<S> {
    chain: Chain<S>,
    form: Form,
    hz: u32,
    /// Of a one-shot.
    end: u64,
    closing: Option<Closing>,
}

impl<S: Source> Tape<S> {
    pub fn new(source: S, hz: u32, channels: usize, form: Form) -> Self {
        let (ratio, unrolled) = (Ratio::new(hz, form.rate.hz()), Unrolled::new(source));
        let chain = if ratio.is_one() {
            Chain::Direct(unrolled)
        } else {
            Chain::Converted(Box::new(Converted::new(unrolled, ratio, channels)))
        };
        Self { chain, form, hz, end: u64::MAX, closing: None }
    }

    /// The frames before `end` can be read once the source's length is set, or is known to be more than this.
    pub fn horizon(&self, end: u64) -> u64 {
        let ratio = Ratio::new(self.hz, self.form.rate.hz());
        let seam = if self.form.lap.is_some() && !ratio.is_one() { seam::LONGEST } else { 0 };
        ratio.input_of(end.saturating_add(seam)).saturating_add(3 * ratio.filter_frames() + 2048)
    }

    /// Takes its source's length, or `None` for more than `horizon`. Returns whether that is all it needs to know.
    pub fn learn_length(&mut self, frames: Option<u64>, horizon: u64) -> bool {
        let lap_end = self.form.lap_within(self.hz, ENDLESS).map(|lap| lap.end).filter(|&end| end <= horizon);
        frames.or(lap_end).inspect(|&frames| self.set_length(frames)).is_some()
    }

    fn set_length(&mut self, frames: u64) {
        let (shape, lap) = (self.form.shape(self.hz, frames), self.form.lap_within(self.hz, frames.max(1)));
        self.end = if lap.is_some() { u64::MAX } else { shape.end };
        match &mut self.chain {
            Chain::Direct(unrolled) => unrolled.lap = lap,
            Chain::Converted(converted) => {
                self.closing = lap.as_ref().zip(shape.cut_lap()).map(|(original, lap)| {
                    let seconds = (original.end - original.start) as f64 / f64::from(self.hz);
                    let slip = seconds * f64::from(self.form.rate.hz()) - (lap.end - lap.start) as f64;
                    Closing { lap, slip, seam: Vec::new() }
                });
                converted.source.lap = lap;
            }
        }
    }
}

impl<S: Source> Source for Tape<S> {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        let frames = self.end.saturating_sub(first).min(frames as u64) as usize;
        match (&mut self.chain, &mut self.closing) {
            _ if frames == 0 => {}
            (Chain::Direct(unrolled), _) => unrolled.read_padded(first, frames, out)?,
            (Chain::Converted(converted), None) => converted.read_padded(first, frames, out)?,
            (Chain::Converted(converted), Some(closing)) => {
                closing.read(converted, first..first + frames as u64, out)?
            }
        }
        Ok(frames)
    }
}

impl Closing {
    fn read(
        &mut self,
        source: &mut impl Source,
        mut frames: Range<u64>,
        out: &mut [Vec<f32>],
    ) -> Result<(), ClipError> {
        let seam_start = self.lap.start.max(self.lap.end.saturating_sub(seam::LONGEST));
        while !frames.is_empty() {
            let (at, wanted) = (fold(frames.start, &self.lap), (frames.end - frames.start) as usize);
            let count = if at < seam_start {
                source.read(at, (seam_start - at).min(wanted as u64) as usize, out)?
            } else {
                if self.seam.is_empty() {
                    self.seam = seam::stretch(source, out.len(), seam_start..self.lap.end, self.slip)?;
                }
                source::append(&self.seam, at - seam_start, wanted, out)
            };
            frames.start += count as u64;
        }
        Ok(())
    }
}

/// A whole clip in another form, up to the end of its first lap.
pub fn record(original: &Pcm, hz: u32, form: &Form) -> Pcm {
    let mut channels: Vec<&[f32]> = original.channels().collect();
    let mut average = vec![Vec::new()];
    if form.mono {
        source::append(&channels, 0, original.frames(), &mut average);
        if hz == form.rate.hz() {
            return Pcm::new(average).0;
        }
        channels = vec![&average[0]];
    }
    let shape = form.shape(hz, original.frames() as u64);
    let length = shape.cut_lap().map_or(shape.end, |lap| lap.end) as usize;
    let run = |samples: &[f32]| {
        let (mut tape, mut out) =
            (Tape::new(samples, hz, 1, form.clone()), [Vec::with_capacity(length + BLOCK)]);
        tape.set_length(samples.len() as u64);
        for first in (0..length).step_by(BLOCK) {
            tape.read(first as u64, BLOCK.min(length - first), &mut out).expect("memory can be read");
        }
        let [out] = out;
        out
    };
    // The right channel of a long clip goes to a second thread, where one can be had.
    std::thread::scope(|scope| {
        let right = channels.get(1).filter(|_| original.frames() > WORTH_A_THREAD);
        let helper =
            right.and_then(|right| std::thread::Builder::new().spawn_scoped(scope, || run(right)).ok());
        let own = &channels[..channels.len() - usize::from(helper.is_some())];
        let mut converted: Vec<_> = own.iter().map(|samples| run(samples)).collect();
        converted.extend(
            helper.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        Pcm::new(converted).0
    })
}
