//! The clip itself.

mod making;

use super::body::Body;
use super::error::{ClipFlaw, guarded};
use super::form::{ENDLESS, Form, Shape};
use super::pcm::{self, Pcm};
use super::source::Source;
use super::tape;
use crate::dulling::occlusion_lag;
use crate::sample_rate::SampleRate;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Past this many converted forms, a clip lets go of those that nothing plays.
const FORMS_KEPT: usize = 8;
const BLOCK: usize = 8192;

/// A mono or stereo recording, in memory or [streamed](crate::Storage). Cloning shares it.
///
/// A clip keeps the rate that it came with. An engine converts one in memory on first use, and the clip keeps the
/// result.
#[derive(Clone)]
pub struct Clip(Arc<Shared>);

struct Shared {
    body: Body,
    hz: u32,
    channels: usize,
    flaws: Vec<ClipFlaw>,
    examined: OnceLock<Examined>,
    /// Of a streamed clip whose samples were asked for.
    whole: OnceLock<Pcm>,
    converted: Mutex<Vec<(Form, Arc<Pcm>)>>,
}

/// What a pass over all the samples shows.
struct Examined {
    /// Of its channels as they are, and of their average.
    mean_squares: [f32; 2],
    share_behind_walls: f32,
    flaws: Vec<ClipFlaw>,
}

impl Clip {
    /// The most that a clip in memory may take, as [`decoded_bytes`](Self::decoded_bytes): 93 minutes of stereo.
    pub const MAX_BYTES: u64 = 2 << 30;

    fn with_body(body: Body, hz: u32, channels: usize, flaws: Vec<ClipFlaw>) -> Self {
        let (examined, whole, converted) = Default::default();
        Self(Arc::new(Shared { body, hz, channels, flaws, examined, whole, converted }))
    }

    /// Frames per second, as it came.
    pub fn sample_rate(&self) -> u32 {
        self.0.hz
    }

    /// One or two.
    pub fn channel_count(&self) -> usize {
        self.0.channels
    }

    /// Whether it is decoded while it plays.
    pub fn is_streamed(&self) -> bool {
        self.0.body.in_memory().is_none()
    }

    /// Its true length at its own rate. For a streamed clip the first call may read through the file, and gives 0 if
    /// that fails.
    pub fn frames(&self) -> usize {
        self.0.body.length_within(ENDLESS).ok().flatten().unwrap_or(0) as usize
    }

    /// Its length at playback rate 1.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.0.hz)
    }

    /// The samples of its one or two channels, left first. A streamed clip is decoded for this, up to
    /// [`MAX_BYTES`](Self::MAX_BYTES), and keeps the result.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        let decode = || {
            let mut whole = vec![Vec::new(); self.0.channels];
            self.scan(|block| whole.iter_mut().zip(block).for_each(|(whole, block)| whole.extend(block)));
            Pcm::new(whole).0
        };
        self.0.body.in_memory().map_or_else(|| self.0.whole.get_or_init(decode), Arc::as_ref).channels()
    }

    /// The size of its samples at 48 kHz or at its own rate, whichever is more. Limits count this.
    pub fn decoded_bytes(&self) -> u64 {
        pcm::decoded_bytes(self.frames() as u64, self.0.channels, self.0.hz)
    }

    /// What was wrong with the file. The clip holds all that could be kept. For a streamed clip that has not been
    /// [examined](Self::examine), only what its start shows.
    pub fn flaws(&self) -> &[ClipFlaw] {
        self.0.examined.get().map_or(&self.0.flaws, |examined| &examined.flaws)
    }

    /// Decodes a streamed clip once through without keeping it, to find its [`flaws`](Self::flaws). It stops after
    /// [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn examine(&self) {
        if self.is_streamed() {
            self.examined();
        }
    }

    /// Its mean power, with its channels averaged to `mono` or as they are.
    pub(crate) fn mean_square(&self, mono: bool) -> f32 {
        self.examined().mean_squares[usize::from(mono)]
    }

    /// The share of its power, in mono, that the filter of a full occlusion leaves.
    pub(crate) fn share_behind_walls(&self) -> f32 {
        self.examined().share_behind_walls
    }

    fn examined(&self) -> &Examined {
        self.0.examined.get_or_init(|| {
            let (mut apart, mut averaged, mut frames) = (0.0, 0.0, 0);
            let rate = SampleRate::new(self.0.hz.clamp(8000, 192_000)).unwrap_or_default();
            let (share, mut poles, mut dulled) =
                (1.0 / (1.0 + f64::from(occlusion_lag(1.0, rate))), [0.0; 2], 0.0);
            self.scan(|block| {
                for (left, right) in block[0].iter().zip(&block[block.len() - 1]) {
                    apart += f64::from(left * left + right * right) / 2.0;
                    averaged += f64::from((left + right).powi(2)) / 4.0;
                    poles[0] += share * (f64::from(left + right) / 2.0 + 1e-30 - poles[0]);
                    poles[1] += share * (poles[0] - poles[1]);
                    dulled += poles[1] * poles[1];
                }
                frames += block[0].len();
            });
            Examined {
                share_behind_walls: (dulled / averaged).clamp(1e-12, 1.0) as f32,
                mean_squares: [apart, averaged].map(|sum| (sum / frames.max(1) as f64) as f32),
                flaws: if self.is_streamed() { self.0.body.flaws() } else { self.0.flaws.clone() },
            }
        })
    }

    /// Shows its samples a block at a time, until they end, fail or pass the limit of size.
    fn scan(&self, mut take: impl FnMut(&[Vec<f32>])) {
        let (mut reader, mut block) = (self.0.body.reader(), vec![Vec::new(); self.0.channels]);
        let fits = |&first: &u64| pcm::decoded_bytes(first, self.0.channels, self.0.hz) < Self::MAX_BYTES;
        for first in (0..).step_by(BLOCK).take_while(fits) {
            block.iter_mut().for_each(Vec::clear);
            let Ok(1..) = guarded(|| reader.read(first, BLOCK, &mut block)) else { return };
            take(&block);
        }
    }

    pub(crate) fn body(&self) -> &Body {
        &self.0.body
    }

    /// The same for all its clones, and for no other clip while it lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// As far as its length is known.
    pub(crate) fn shape(&self, form: &Form) -> Shape {
        form.shape(self.0.hz, self.0.body.known_length().unwrap_or(ENDLESS))
    }

    /// The samples as a voice reads them, unless it is streamed.
    pub(crate) fn in_form(&self, form: &Form) -> Option<Arc<Pcm>> {
        let (Shared { hz, converted, .. }, original) = (&*self.0, self.0.body.in_memory()?);
        let is_converted = form.rate.hz() != *hz;
        let lap = form.lap.filter(|_| is_converted);
        let form = Form { rate: form.rate, mono: form.mono && original.is_stereo(), lap };
        if !is_converted && !form.mono {
            return Some(Arc::clone(original));
        }
        let mut converted = converted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pcm)) = converted.iter().find(|(known, _)| *known == form) {
            return Some(Arc::clone(pcm));
        }
        if converted.len() >= FORMS_KEPT {
            converted.retain(|(_, pcm)| Arc::strong_count(pcm) > 1);
        }
        let pcm = Arc::new(tape::record(original, *hz, &form));
        converted.push((form, Arc::clone(&pcm)));
        Some(pcm)
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shared { body, hz, channels, .. } = &*self.0;
        match body.in_memory() {
            Some(pcm) => write!(f, "Clip({channels} × {} frames at {hz} Hz)", pcm.frames()),
            None => write!(f, "Clip({channels} streamed at {hz} Hz)"),
        }
    }
}
