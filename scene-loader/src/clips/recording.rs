//! From one reference to a clip, within the limits.

use crate::buffer::Span;
use crate::fetch;
use crate::options::{Decoder, Options};
use crate::resolver::{ResolveError, Resolver, Resource};
use crate::warning::Cause;
use omi_audio::model::{AudioData, EmitterKind};
use omi_audio::{Clip, ClipError, Format, Play, Pose, SampleRate, Storage};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// A clip and its flaws, or no clip and the reason.
#[derive(Clone)]
pub struct Outcome {
    pub clip: Option<Clip>,
    pub causes: Vec<Cause>,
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
    decoded_bytes_left: AtomicU64,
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
            decoded_bytes_left: options.limits.decoded_bytes.into(),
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
    pub uses: Vec<(EmitterKind, bool)>,
    /// How many placed sources may play it.
    pub players: u64,
    outcome: OnceLock<Outcome>,
}

impl<'a> Recording<'a> {
    pub fn new(data: &AudioData, whereabouts: Whereabouts<'a>, media_type: Option<String>) -> Self {
        Self {
            whereabouts,
            reference: data.to_string(),
            media_type,
            uses: Vec::new(),
            players: 0,
            outcome: OnceLock::new(),
        }
    }

    /// Loads it, unless that is done or another thread is at it.
    pub fn outcome(&self, means: &Means) -> &Outcome {
        self.outcome.get_or_init(|| {
            let reference = || self.reference.clone();
            // The application's own resolver and decoder run here, and their faults should cost one clip too.
            let failed = |_| Ok(Err(ClipError::Damaged("its resolver or decoder panicked".into())));
            let cause = match catch_unwind(AssertUnwindSafe(|| self.load(means))).unwrap_or_else(failed) {
                Ok(Ok(clip)) => {
                    let flaws =
                        clip.flaws().iter().map(|&flaw| Cause::Flawed { reference: reference(), flaw });
                    return Outcome { causes: flaws.collect(), clip: Some(clip) };
                }
                Ok(Err(error)) => Cause::Undecodable { reference: reference(), error },
                Err(error) => Cause::Unresolved { reference: reference(), error },
            };
            Outcome { clip: None, causes: vec![cause] }
        })
    }

    fn load(&self, means: &Means) -> Result<Result<Clip, ClipError>, ResolveError> {
        let file = match &self.whereabouts {
            Whereabouts::Uri(uri) => fetch::open_within(&*means.resolver, uri, means.clip_bytes)?,
            Whereabouts::View(span) => span.clone()?.open(&*means.resolver, means.clip_bytes)?,
        };
        Ok(self.decode(file, means).inspect(|clip| self.make_ready(clip, means)))
    }

    fn decode(&self, mut file: Box<dyn Resource>, means: &Means) -> Result<Clip, ClipError> {
        let left = &means.decoded_bytes_left;
        let start = fetch::read_range(&mut file, 0..if means.decoder.is_some() { u64::MAX } else { 64 })?;
        let storage = match means.storage {
            Storage::Memory => Storage::Memory,
            other => Storage::StreamAbove(other.threshold().saturating_mul(self.players)),
        };
        let clip =
            match means.decoder.as_ref().and_then(|decoder| decoder(&start, self.media_type.as_deref())) {
                Some(result) => result,
                None if self.is_bare_samples(&start) => Err(ClipError::Unsupported(BARE_SAMPLES.into())),
                None => Clip::from_reader(file, storage, left.load(Ordering::Relaxed)),
            }?;
        let bytes = if clip.is_streamed() { 0 } else { clip.decoded_bytes() };
        left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes))
            .map_err(|max_bytes| ClipError::TooLarge { max_bytes })?;
        Ok(clip)
    }

    /// Godot embeds these. Searched for MP3 frames, they could play as noise.
    fn is_bare_samples(&self, start: &[u8]) -> bool {
        matches!(self.whereabouts, Whereabouts::View(_))
            && self.media_type.as_deref().and_then(Format::from_media_type) == Some(Format::Wav)
            && Format::of(start).is_none()
    }

    /// Conversion takes as long as decoding, and would stall the update that first plays the clip.
    fn make_ready(&self, clip: &Clip, means: &Means) {
        if means.examines_streams {
            clip.examine();
        }
        if means.needs_lengths {
            clip.frames();
        }
        let Some(rate) = means.convert_to else { return };
        for &(kind, looping) in &self.uses {
            Play::emitter(kind, Pose::default()).looping(looping).prepare(clip, rate);
        }
    }
}

const BARE_SAMPLES: &str = "samples with no WAV header to give their rate and channels";
