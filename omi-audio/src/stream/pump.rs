//! Decoding one sound's clip into its ring.

use crate::clip::{self, Body, BodyReader, Clip, ClipError, Form, Source, Tape, guarded};
use crate::ring::{HISTORY, Ring};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// The frames that are decoded in one go.
const BLOCK: u64 = 4096;
/// The frames of a file that are counted in one go, to find its length.
const STRIDE: u64 = 1 << 20;
/// How far the interpolator looks back.
const LOOK_BACK: u64 = 64;

pub struct Pump {
    pub ring: Arc<Ring>,
    /// The frame that it was started on.
    pub first: u64,
    body: Body,
    /// Whether the length is needed although nothing is heard.
    pub must_measure: AtomicBool,
    pub failure: OnceLock<ClipError>,
    work: Mutex<Work>,
}

struct Work {
    tape: Tape<BodyReader>,
    /// Whether the tape knows its length.
    is_measured: bool,
    counted: u64,
    block: Vec<Vec<f32>>,
}

impl Pump {
    /// The most frames that are decoded ahead: 1.2 s at 48 kHz.
    pub const AHEAD: u64 = 65_536 - HISTORY;

    /// Nothing is read yet.
    pub fn new(clip: &Clip, form: Form, first: u64) -> Self {
        let (body, channels) = (clip.body().clone(), clip.channel_count());
        let ring = Ring::new(channels, Self::AHEAD, first.saturating_sub(LOOK_BACK), false);
        ring.set_wanted(first);
        let tape = Tape::new(body.reader(), clip.sample_rate(), channels, form);
        let work = Work { tape, is_measured: false, counted: 0, block: vec![Vec::new(); channels] }.into();
        Self { ring: ring.into(), first, body, must_measure: false.into(), failure: OnceLock::new(), work }
    }

    /// The frames that are ready to be played. All are, once it has ended.
    pub fn in_hand(&self) -> u64 {
        self.ring
            .end()
            .map_or_else(|| self.ring.filled().end.saturating_sub(self.ring.wanted()), |_| u64::MAX)
    }

    /// Whether there is room for another block.
    pub fn has_room(&self) -> bool {
        self.in_hand() <= Self::AHEAD - BLOCK
    }

    /// Decodes until `frames` are in hand, or it is full.
    pub fn fill(&self, frames: u64) {
        while self.in_hand() < frames && self.has_room() {
            self.step();
        }
    }

    /// Decodes one block.
    pub fn step(&self) {
        let Work { tape, is_measured, block, .. } = &mut *self.work();
        // What the voice has passed, while it was not heard or had nothing to play, is not decoded.
        let oldest = self.ring.wanted().saturating_sub(LOOK_BACK);
        if self.ring.filled().end < oldest {
            self.ring.skip_to(oldest);
        }
        let first = self.ring.filled().end;
        block.iter_mut().for_each(Vec::clear);
        let read = guarded(|| {
            if !*is_measured {
                let horizon = tape.horizon(first + BLOCK);
                *is_measured = tape.learn_length(self.body.length_within(horizon)?, horizon);
            }
            tape.read(first, BLOCK as usize, block)
        });
        match read {
            Ok(frames) => {
                block.iter_mut().for_each(|plane| _ = clip::clean(plane));
                self.ring.write(block);
                if frames < BLOCK as usize {
                    self.ring.close();
                }
            }
            Err(error) => self.fail(error),
        }
    }

    pub fn has_to_measure(&self) -> bool {
        self.must_measure.load(Ordering::Relaxed)
            && self.body.known_length().is_none()
            && self.failure.get().is_none()
    }

    /// Counts a little further through the file.
    pub fn measure_on(&self) {
        let mut work = self.work();
        work.counted += STRIDE;
        self.body.length_within(work.counted).map_or_else(|error| self.fail(error), drop);
    }

    /// Finds the length, if the sound would end or loop within `frames` of its start.
    pub fn measure_within(&self, frames: u64) {
        let horizon = self.work().tape.horizon(frames);
        self.body.length_within(horizon).map_or_else(|error| self.fail(error), drop);
    }

    fn fail(&self, error: ClipError) {
        self.failure.get_or_init(|| error);
        self.ring.close();
    }

    fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
