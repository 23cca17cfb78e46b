//! The formats that are decoded.

pub const ID3_HEADER: usize = 10;

/// The length of the tag that `bytes` begin with, if they do (ID3v2.4, section 3.1).
pub fn id3_length(bytes: &[u8]) -> Option<usize> {
    let [b'I', b'D', b'3', _, _, flags, size @ ..] = *bytes.first_chunk::<ID3_HEADER>()? else { return None };
    let footer = if flags & 0x10 == 0 { 0 } else { ID3_HEADER };
    Some(ID3_HEADER + size.iter().fold(0, |size, &byte| size << 7 | usize::from(byte & 0x7f)) + footer)
}

/// A format that [`Clip::decode`](crate::Clip::decode) reads.
///
/// ```
/// use omi_audio::Format;
///
/// assert_eq!(Format::from_media_type("audio/webm; codecs=opus"), Some(Format::WebM));
/// assert_eq!(Format::from_media_type("audio/aac"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// MPEG audio, layers I to III.
    Mp3,
    /// WAV, with PCM, ADPCM, A-law, µ-law or MPEG audio inside.
    Wav,
    /// Vorbis in Ogg.
    OggVorbis,
    /// Opus in Ogg.
    OggOpus,
    /// Opus or Vorbis in WebM. Video is skipped.
    WebM,
    /// FLAC.
    Flac,
    /// AIFF.
    Aiff,
    /// Sun and NeXT's AU.
    Au,
}

impl Format {
    /// Every one.
    pub const ALL: &[Self] =
        &[Self::Mp3, Self::Wav, Self::OggVorbis, Self::OggOpus, Self::WebM, Self::Flac, Self::Aiff, Self::Au];

    /// The format that a file's first bytes announce, after any ID3 tag. Decoding also finds MP3 that begins with
    /// something else.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let mut bytes = bytes;
        while let Some(rest) = id3_length(bytes).and_then(|length| bytes.get(length..)) {
            if !rest.starts_with(b"ID3") && Self::marked(rest).is_none() {
                break;
            }
            bytes = rest;
        }
        Self::marked(bytes)
    }

    fn marked(bytes: &[u8]) -> Option<Self> {
        let has = |mark: &[u8]| bytes[..bytes.len().min(64)].windows(mark.len()).any(|window| window == mark);
        Some(match bytes.first_chunk()? {
            b"RIFF" | b"RF64" | b"BW64" if has(b"WAVE") => Self::Wav,
            b"OggS" if has(b"OpusHead") => Self::OggOpus,
            b"OggS" if has(b"FLAC") => Self::Flac,
            b"OggS" => Self::OggVorbis,
            b"\x1a\x45\xdf\xa3" => Self::WebM,
            b"fLaC" => Self::Flac,
            b"FORM" => Self::Aiff,
            b".snd" => Self::Au,
            [b'I', b'D', b'3', _] => Self::Mp3,
            // A frame of layer II or III.
            &[0xff, second, ..] if matches!(second & 0xe6, 0xe2 | 0xe4) => Self::Mp3,
            _ => return None,
        })
    }

    /// The format that a media type names, or `None` if it is not decoded. Parameters and letter case are ignored.
    pub fn from_media_type(media_type: &str) -> Option<Self> {
        let essence = media_type.split(';').next()?.trim().to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| format.media_types().contains(&essence.as_str()))
    }

    /// Its media type, as glTF's extensions spell it.
    pub fn media_type(self) -> &'static str {
        self.media_types()[0]
    }

    fn media_types(self) -> &'static [&'static str] {
        match self {
            Self::Mp3 => &["audio/mpeg", "audio/mp3"],
            Self::Wav => &["audio/wav", "audio/wave", "audio/x-wav", "audio/vnd.wave"],
            Self::OggVorbis => &["audio/ogg", "audio/vorbis", "application/ogg"],
            Self::OggOpus => &["audio/opus"],
            Self::WebM => &["audio/webm", "video/webm"],
            Self::Flac => &["audio/flac", "audio/x-flac"],
            Self::Aiff => &["audio/aiff", "audio/x-aiff"],
            Self::Au => &["audio/basic"],
        }
    }
}
