//! What a scene says about sound, whichever format it came from.
//!
//! An [`Emitter`] stands in the scene and plays [`Source`]s; a source says how to play an [`Audio`].
//! Names and defaults are those of `KHR_audio_emitter`. Build values with `..Default::default()`,
//! which keeps compiling when a field is added.

mod distance;
mod environment;
mod property;
mod space;
mod zone;

pub use distance::{BeyondMax, Curve, Distance, DistanceModel};
pub use environment::{Acoustics, Environment, Reverb};
pub use property::{EmitterField, Property, PropertyError, Setting, SourceField};
pub use space::{Axis, Cone, Ellipsoid, Ellipsoids, EmitterKind, Planar, Positional};
pub use zone::{Surroundings, Zone, ZoneShape};

/// The members of a JSON object that the model has no field for: `extras`, `extensions` and the like.
/// They are written back unchanged.
pub type Unread = serde_json::Map<String, serde_json::Value>;

/// All the sound of one file. Items refer to each other by index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// Where the recordings are.
    pub audio: Vec<Audio>,
    /// How they are played.
    pub sources: Vec<Source>,
    /// What plays them.
    pub emitters: Vec<Emitter>,
    /// Kept for writing.
    pub unread: Unread,
}

/// One encoded recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    /// The author's name for it.
    pub name: Option<String>,
    /// Where its bytes are, if anywhere.
    pub data: Option<AudioData>,
    /// The declared media type. Decoding goes by content, not by this.
    pub mime_type: Option<String>,
    /// Kept for writing.
    pub unread: Unread,
}

/// Where a recording's bytes are. Only a loader gives these a meaning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AudioData {
    /// A reference exactly as the file spells it.
    Uri(String),
    /// An index into a glTF file's `bufferViews`.
    BufferView(usize),
}

/// Short enough for a message: a `data:` URI is shown without its data.
impl std::fmt::Display for AudioData {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Uri(uri) if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) => {
                f.write_str("data: URI")
            }
            Self::Uri(uri) => write!(f, "{uri:.300}"),
            Self::BufferView(view) => write!(f, "buffer view {view}"),
        }
    }
}

/// How to play one recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The author's name for it.
    pub name: Option<String>,
    /// An index into [`Document::audio`]. A source with no [encodings](Self::encodings) is silent.
    pub audio: Option<usize>,
    /// The same recording as Opus (`OMI_audio_opus`), as an index into [`Document::audio`].
    pub opus: Option<usize>,
    /// The same recording as Ogg Vorbis (`OMI_audio_ogg_vorbis`), as an index into [`Document::audio`].
    pub vorbis: Option<usize>,
    /// Further encodings, for when `audio` fails, as indices into [`Document::audio`].
    pub fallbacks: Vec<usize>,
    /// Linear, at least 0. Default 1.
    pub gain: f32,
    /// Speed and pitch together, within [`RATES`](crate::RATES). Default 1.
    pub playback_rate: f32,
    /// Whether it plays without end. Default false.
    pub looping: bool,
    /// Whether it starts when the scene does. Default false.
    pub autoplay: bool,
    /// When voices run short, higher wins. Any finite number; default 0.
    pub priority: f32,
    /// Seconds of quiet after which a finished source plays again. Ignored while looping.
    /// Default 0, which means never.
    pub repeat_interval: f32,
    /// Each wait differs from the interval by up to this many seconds, either way. Default 0.
    pub repeat_variance: f32,
    /// Its share of the chances, where an emitter [picks one source](Selection::OneByWeight). At least 0; default 1.
    pub weight: f32,
    /// Kept for writing.
    pub unread: Unread,
}

impl Source {
    /// Its indices into [`Document::audio`], the best first. The first that decodes is played.
    pub fn encodings(&self) -> impl Iterator<Item = usize> {
        [self.opus, self.vorbis, self.audio].into_iter().flatten().chain(self.fallbacks.iter().copied())
    }
}

impl Default for Source {
    fn default() -> Self {
        Self {
            name: None,
            audio: None,
            opus: None,
            vorbis: None,
            fallbacks: Vec::new(),
            gain: 1.0,
            playback_rate: 1.0,
            looping: false,
            autoplay: false,
            priority: 0.0,
            repeat_interval: 0.0,
            repeat_variance: 0.0,
            weight: 1.0,
            unread: Unread::new(),
        }
    }
}

/// Something that radiates sources. One emitter may stand in several places.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// The author's name for it.
    pub name: Option<String>,
    /// How its sound reaches the listener. Default positional, with default curves.
    pub kind: EmitterKind,
    /// Linear, at least 0; multiplies each source's gain. Default 1.
    pub gain: f32,
    /// Indices into [`Document::sources`].
    pub sources: Vec<usize>,
    /// Which of them play when it starts. Default all.
    pub selection: Selection,
    /// Which way it faces on its node. Default −Z.
    pub axis: Axis,
    /// Its part in the environment.
    pub acoustics: Acoustics,
    /// Kept for writing.
    pub unread: Unread,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            name: None,
            kind: EmitterKind::Positional(Positional::default()),
            gain: 1.0,
            sources: Vec::new(),
            selection: Selection::All,
            axis: Axis::MinusZ,
            acoustics: Acoustics::default(),
            unread: Unread::new(),
        }
    }
}

/// Which of an emitter's sources play when it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// All at once.
    #[default]
    All,
    /// One, picked anew each time by [`Source::weight`].
    OneByWeight,
}
