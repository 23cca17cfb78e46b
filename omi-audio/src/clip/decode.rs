//! From a file's bytes to one or two channels of samples, keeping all that can be kept.

use super::codec::{Block, Codec, clip_error};
use super::error::{ClipError, ClipFlaw};
use super::{aiff, au, pcm, sniff, wav, webm};
use std::io::Cursor;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

#[derive(Default)]
pub struct Decoded {
    pub channels: Vec<Vec<f32>>,
    pub hz: u32,
    pub flaws: Vec<ClipFlaw>,
}

pub fn decode(mut bytes: Vec<u8>, max_bytes: u64) -> Result<Decoded, ClipError> {
    if bytes.is_empty() {
        return Err(ClipError::Empty);
    }
    if let Some(format) = sniff::unplayable_format(&bytes) {
        return Err(ClipError::Unsupported(format.into()));
    }
    au::to_wav(&mut bytes)?;
    let is_cut_short = aiff::to_wav(&mut bytes)? | wav::mend(&mut bytes);
    // The bytes are a stranger's, and a decoder's bug should cost this one clip.
    std::panic::catch_unwind(|| decode_packets(bytes, is_cut_short, max_bytes))
        .unwrap_or_else(|_| Err(ClipError::Damaged("the decoder failed".into())))
}

fn decode_packets(bytes: Vec<u8>, mut ends_early: bool, max_bytes: u64) -> Result<Decoded, ClipError> {
    let webm = webm::survey(&bytes);
    ends_early |= webm.as_ref().is_some_and(|webm| webm.is_cut_short);
    // Given the chance, the WebM reader first seeks to an index that a cut file has lost.
    let source: Box<dyn MediaSource> = if webm.is_some() {
        Box::new(ReadOnlySource::new(Cursor::new(bytes)))
    } else {
        Box::new(Cursor::new(bytes))
    };
    let stream = MediaSourceStream::new(source, Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(|error| match error {
            Error::Unsupported(what) if what.contains("probe") => ClipError::UnknownFormat,
            other => clip_error(other),
        })?;
    let (mut track, mut decoded, mut block) = (Track::open(&*reader)?, Decoded::default(), Block::default());
    let (mut bad_packets, mut changes_rate, mut last_error, mut past_stated_end) = (0, false, None, 0);
    loop {
        let mut packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // The next link of a chained Ogg file.
            Err(Error::ResetRequired) if let Ok(link) = Track::open(&*reader) => {
                track = link;
                continue;
            }
            // A recorder leaves sizes unknown, and the reader then runs into the end.
            Err(Error::IoError(_)) if webm.is_some() => break,
            Err(error) => {
                (ends_early, last_error) = (true, Some(clip_error(error)));
                break;
            }
        };
        if track.mpeg_padding.is_some() {
            past_stated_end += std::mem::take(&mut packet.trim_end).get() as usize;
        }
        match track.codec.decode(&packet, &mut block) {
            Ok(()) if block.planes.first().is_none_or(Vec::is_empty) => {}
            Ok(()) if decoded.channels.is_empty() || block.hz == decoded.hz => {
                decoded.append(&block);
                pcm::check_size(decoded.channels[0].len(), decoded.channels.len(), decoded.hz, max_bytes)?;
            }
            Ok(()) => changes_rate = true,
            Err(error) => (bad_packets, last_error) = (bad_packets + 1, Some(error)),
        }
    }
    if decoded.channels.is_empty() {
        return Err(last_error.unwrap_or(ClipError::Empty));
    }
    // An MPEG stream's stated length is a guess without a tag, and only the first part's if files were joined.
    // What lies past it is dropped only if it is no more than the padding that the tag declares.
    if track.mpeg_padding.is_some_and(|padding| past_stated_end <= padding) {
        decoded.trim_end(past_stated_end);
    }
    if let Some((_, seconds)) =
        webm.iter().flat_map(|webm| &webm.paddings).rfind(|(padded, _)| *padded == u64::from(track.id))
    {
        decoded.trim_end((seconds * f64::from(decoded.hz)).round() as usize);
    }
    decoded.flaws.extend(ends_early.then_some(ClipFlaw::EndsEarly));
    decoded.flaws.extend(changes_rate.then_some(ClipFlaw::ChangesRate));
    decoded.flaws.extend((bad_packets > 0).then_some(ClipFlaw::BadPackets { count: bad_packets }));
    Ok(decoded)
}

struct Track {
    id: u32,
    codec: Codec,
    /// For MPEG audio, the frames of padding that its tag declares, or 0.
    mpeg_padding: Option<usize>,
}

impl Track {
    fn open(reader: &dyn FormatReader) -> Result<Self, ClipError> {
        let track = reader.default_track(TrackType::Audio).ok_or(ClipError::Empty)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(ClipError::Empty)?;
        let is_mpeg = [CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3].contains(&parameters.codec);
        let mpeg_padding = is_mpeg.then(|| track.padding.unwrap_or(0) as usize);
        Ok(Self { id: track.id, codec: Codec::new(parameters)?, mpeg_padding })
    }
}

impl Decoded {
    fn trim_end(&mut self, frames: usize) {
        self.channels.iter_mut().for_each(|channel| channel.truncate(channel.len().saturating_sub(frames)));
    }

    fn append(&mut self, Block { planes, hz, weights }: &Block) {
        self.hz = *hz;
        // A stream may turn from mono to stereo part-way, and its start then belongs to both sides.
        while self.channels.len() < planes.len().min(2) {
            self.channels.push(self.channels.first().cloned().unwrap_or_default());
        }
        let is_as_wide = planes.len() == self.channels.len();
        for (side, channel) in self.channels.iter_mut().enumerate() {
            if is_as_wide {
                channel.extend_from_slice(&planes[side]);
            } else {
                let mixed =
                    |frame: usize| planes.iter().zip(weights).map(|(p, w)| p[frame] * w[side]).sum::<f32>();
                channel.extend((0..planes[0].len()).map(mixed));
            }
        }
    }
}
