//! From one reference to a clip, within the limits.

use super::room::Turn;
use crate::buffer::Span;
use crate::fetch;
use crate::options::{Decoder, Options};
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::warning::Cause;
use omi_audio::model::{AudioData, EmitterKind};
use omi_audio::{Clip, ClipError, Format, Play, Pose, SampleRate, Storage};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

/// A clip and its flaws, or no clip and the reason.
#[derive(Clone)]
pub struct Outcome {
    pub clip: Option<Clip>,
    pub causes: Vec<Cause>,
}

impl From<Cause> for Outcome {
    fn from(cause: Cause) -> Self {
        Self { clip: None, causes: vec![cause] }
    }
}

/// What all of a world's recordings are loaded with.
pub struct Means {
    resolver: Arc<dyn Resolver>,
    decoder: Option<Arc<Decoder>>,
    convert_to: Option<SampleRate>,
    storage: Storage,
    examines_streams: bool,
    /// Whether the world asks for the length of each clip.
    pub needs_lengths: bool,
    clip_bytes: u64,
    pub decoded_bytes: u64,
}

impl Means {
    pub fn new(resolver: Arc<dyn Resolver>, options: &Options) -> Self {
        Self {
            resolver,
            decoder: options.decoder.clone(),
            convert_to: options.background,
            storage: options.storage,
            examines_streams: options.examines_streams,
            needs_lengths: false,
            clip_bytes: options.limits.clip_bytes,
            decoded_bytes: options.limits.decoded_bytes,
        }
    }
}

pub enum Whereabouts<'a> {
    Uri(String),
    View(Result<Span<'a>, ResolveError>),
}

/// One encoded file, however many items of the model name it.
pub struct Recording<'a> {
    whereabouts: Whereabouts<'a>,
    reference: String,
    media_type: Option<String>,
    /// The kind of each emitter that plays it, and whether it loops there.
    uses: Vec<(EmitterKind, bool)>,
    /// Of those, the different ones: whether it is global, and whether it loops. Each job asks how many there are.
    ways: BTreeSet<(bool, bool)>,
    /// How many placed sources may play it.
    pub players: u64,
    progress: Mutex<Progress>,
}

enum Progress {
    Unread,
    /// It has yet to be given its memory.
    Decoded(Clip),
    /// For these bytes, which may be fewer than are left at its turn.
    TooLarge(u64),
    Done(Outcome),
}

impl<'a> Recording<'a> {
    pub fn new(data: &AudioData, whereabouts: Whereabouts<'a>, media_type: Option<String>) -> Self {
        Self {
            whereabouts,
            reference: data.to_string(),
            media_type,
            uses: Vec::new(),
            ways: BTreeSet::new(),
            players: 0,
            progress: Progress::Unread.into(),
        }
    }

    pub fn add_use(&mut self, kind: EmitterKind, looping: bool) {
        self.uses.push((kind, looping));
        self.ways.insert((kind == EmitterKind::Global, looping));
    }

    /// The most memory that it can take.
    pub fn claim(&self, means: &Means) -> u64 {
        if means.decoder.is_some() {
            u64::MAX
        } else {
            self.storage(means).threshold().saturating_mul(self.forms())
        }
    }

    /// An engine keeps a converted copy for each way that it is played, so it counts that many times.
    fn forms(&self) -> u64 {
        self.ways.len().max(1) as u64
    }

    /// What it takes of the world's memory.
    fn cost(&self, clip: &Clip) -> u64 {
        if clip.is_streamed() { 0 } else { clip.decoded_bytes() * self.forms() }
    }

    /// Loads it, unless that is done or another thread is at it.
    pub fn outcome(&self, means: &Means, turn: &Turn<'_>) -> Outcome {
        let progress = || self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = {
            let mut progress = progress();
            if let Progress::Unread = *progress {
                *progress = self.read(means, turn.bytes_to_try() / self.forms());
            }
            match &*progress {
                Progress::Done(outcome) => return outcome.clone(),
                Progress::Decoded(clip) => self.cost(clip),
                _ => u64::MAX,
            }
        };
        // Not under the lock, since an earlier job may want this recording too.
        turn.wait_for(bytes);
        let mut progress = progress();
        let max_bytes = turn.bytes_left() / self.forms();
        if matches!(*progress, Progress::TooLarge(tried) if tried < max_bytes) {
            *progress = self.read(means, max_bytes);
        }
        let outcome = match &*progress {
            Progress::Done(outcome) => outcome.clone(),
            Progress::Decoded(clip) if turn.take(self.cost(clip)) => self.made_ready(clip, means),
            _ => self.undecodable(ClipError::TooLarge { max_bytes }),
        };
        *progress = Progress::Done(outcome.clone());
        outcome
    }

    fn read(&self, means: &Means, most: u64) -> Progress {
        // The application's own resolver and decoder run here, and their faults should cost one clip too.
        let failed = |_| Ok(Err(ClipError::Damaged("its resolver or decoder panicked".into())));
        let load = || self.open(means).map(|file| self.decode(file, means, most));
        match catch_unwind(AssertUnwindSafe(load)).unwrap_or_else(failed) {
            Ok(Ok(clip)) => Progress::Decoded(clip),
            Ok(Err(ClipError::TooLarge { max_bytes })) if max_bytes == most => Progress::TooLarge(most),
            Ok(Err(error)) => Progress::Done(self.undecodable(error)),
            Err(error) => {
                Progress::Done(Cause::Unresolved { reference: self.reference.clone(), error }.into())
            }
        }
    }

    fn undecodable(&self, error: ClipError) -> Outcome {
        Cause::Undecodable { reference: self.reference.clone(), error }.into()
    }

    fn open(&self, means: &Means) -> Result<Box<dyn Resource>, ResolveError> {
        match &self.whereabouts {
            Whereabouts::Uri(uri) => fetch::open_within(&*means.resolver, uri, means.clip_bytes),
            Whereabouts::View(span) => span.clone()?.open(&*means.resolver, means.clip_bytes),
        }
    }

    fn decode(&self, mut file: Box<dyn Resource>, means: &Means, most: u64) -> Result<Clip, ClipError> {
        let start = fetch::read_range(&mut file, 0..if means.decoder.is_some() { u64::MAX } else { 64 })?;
        match means.decoder.as_ref().and_then(|decoder| decoder(&start, self.media_type.as_deref())) {
            Some(result) => result,
            None if self.is_bare_samples(&start) => Err(ClipError::Unsupported(BARE_SAMPLES.into())),
            None => Clip::from_reader(file, self.storage(means), most),
        }
    }

    fn storage(&self, means: &Means) -> Storage {
        match means.storage {
            Storage::Memory => Storage::Memory,
            other => Storage::StreamAbove(other.threshold().saturating_mul(self.players)),
        }
    }

    /// Godot embeds these. Searched for MP3 frames, they could play as noise.
    fn is_bare_samples(&self, start: &[u8]) -> bool {
        matches!(self.whereabouts, Whereabouts::View(_))
            && self.media_type.as_deref().and_then(Format::from_media_type) == Some(Format::Wav)
            && Format::of(start).is_none()
    }

    /// Conversion takes as long as decoding, and would stall the update that first plays the clip.
    fn made_ready(&self, clip: &Clip, means: &Means) -> Outcome {
        if means.examines_streams {
            clip.examine();
        }
        if means.needs_lengths {
            clip.frames();
        }
        if let Some(rate) = means.convert_to {
            for &(kind, looping) in &self.uses {
                Play::emitter(kind, Pose::default()).looping(looping).prepare(clip, rate);
            }
        }
        let flaws =
            clip.flaws().iter().map(|&flaw| Cause::Flawed { reference: self.reference.clone(), flaw });
        Outcome { causes: flaws.collect(), clip: Some(clip.clone()) }
    }
}

const BARE_SAMPLES: &str = "samples with no WAV header to give their rate and channels";
