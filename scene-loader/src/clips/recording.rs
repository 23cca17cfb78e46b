//! From one reference to a clip, within the limits.

use crate::buffer::Span;
use crate::fetch;
use crate::options::{Decoder, Options};
use crate::resolver::{ResolveError, Resolver};
use crate::warning::Cause;
use omi_audio::model::{AudioData, EmitterKind};
use omi_audio::{Clip, ClipError, Format, Play, Pose, SampleRate};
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
    clip_bytes: u64,
    decoded_bytes_left: AtomicU64,
}

impl Means {
    pub fn new(resolver: Arc<dyn Resolver>, options: &Options) -> Self {
        Self {
            resolver,
            decoder: options.decoder.clone(),
            convert_to: options.background,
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
    outcome: OnceLock<Outcome>,
}

impl<'a> Recording<'a> {
    pub fn new(data: &AudioData, whereabouts: Whereabouts<'a>, media_type: Option<String>) -> Self {
        Self {
            whereabouts,
            reference: data.to_string(),
            media_type,
            uses: Vec::new(),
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
        let bytes = match &self.whereabouts {
            Whereabouts::Uri(uri) => fetch::read_whole(&*means.resolver, uri, means.clip_bytes)?,
            Whereabouts::View(span) => span.clone()?.read(&*means.resolver, means.clip_bytes)?,
        };
        Ok(self.decode(bytes, means).inspect(|clip| self.convert(clip, means)))
    }

    fn decode(&self, bytes: Vec<u8>, means: &Means) -> Result<Clip, ClipError> {
        let left = &means.decoded_bytes_left;
        let clip =
            match means.decoder.as_ref().and_then(|decoder| decoder(&bytes, self.media_type.as_deref())) {
                Some(result) => result,
                None if self.is_bare_samples(&bytes) => Err(ClipError::Unsupported(BARE_SAMPLES.into())),
                None => Clip::decode_within(bytes, left.load(Ordering::Relaxed)),
            }?;
        left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
            left.checked_sub(clip.decoded_bytes())
        })
        .map_err(|max_bytes| ClipError::TooLarge { max_bytes })?;
        Ok(clip)
    }

    /// Godot embeds these. Searched for MP3 frames, they could play as noise.
    fn is_bare_samples(&self, bytes: &[u8]) -> bool {
        matches!(self.whereabouts, Whereabouts::View(_))
            && self.media_type.as_deref().and_then(Format::from_media_type) == Some(Format::Wav)
            && Format::of(bytes).is_none()
    }

    /// Conversion takes as long as decoding, and would stall the update that first plays the clip.
    fn convert(&self, clip: &Clip, means: &Means) {
        let Some(rate) = means.convert_to else { return };
        for &(kind, looping) in &self.uses {
            Play::emitter(kind, Pose::default()).looping(looping).prepare(clip, rate);
        }
    }
}

const BARE_SAMPLES: &str = "samples with no WAV header to give their rate and channels";
