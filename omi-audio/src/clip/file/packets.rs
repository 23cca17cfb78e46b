//! A file's audio packets in order, each with the frames that it will give.

use super::codec::{Codec, clip_error};
use super::container::Container;
use super::opus;
use crate::clip::error::ClipError;
use std::sync::Arc;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_ADPCM_IMA_WAV, CODEC_ID_ADPCM_MS, CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3,
};
use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::{FORMAT_ID_FLAC, FORMAT_ID_OGG, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};

/// The most frames on an Ogg page. The last page's timestamps are wrong for a reader that has skipped the one before.
const OGG_PAGE_FRAMES: u64 = 255 * 5760;
/// Timestamps that came through WebM were rounded to milliseconds. A jump of more frames than this is lost sound.
const JITTER: i64 = 150;

pub struct Piece {
    pub packet: Packet,
    /// Unless only decoding can tell.
    pub frames: Option<u64>,
    /// The timestamp of its first frame, where that can be trusted.
    pub stamp: Option<i64>,
}

pub struct Packets {
    pub container: Arc<Container>,
    reader: Box<dyn FormatReader>,
    pub track: Track,
    /// The last frame that the reader can leap to. `None` where its timestamps or its seeks are not exact.
    pub last_leap: Option<u64>,
    past_stated_end: u64,
    /// Why the packets stopped early.
    pub damage: Option<ClipError>,
    /// Where the last packet ended, in a container whose timestamps count frames.
    next_stamp: Option<i64>,
    /// How often the timestamps have jumped. The Ogg and FLAC readers drop what fails its checksum without a word.
    pub gaps: usize,
}

pub struct Track {
    id: u32,
    pub codec: Codec,
    pub hz: Option<u32>,
    /// What the file says or suggests, which may be wrong.
    pub stated_frames: Option<u64>,
    /// For MPEG audio, the frames of padding that its tag declares, or 0.
    mpeg_padding: Option<u64>,
    /// Whether an MPEG stream's stated length is its encoder's, and no guess.
    is_length_tagged: bool,
    longest_packet: u64,
    /// The frames of the encoder's delay that are still to be dropped.
    opus_delay: u64,
    /// Whether the next packet is the first since the start or a leap.
    is_fresh: bool,
    is_adpcm: bool,
}

impl Packets {
    pub fn open(container: Arc<Container>) -> Result<Self, ClipError> {
        let reader = container.reader()?;
        let track = Track::open(&*reader, &container)?;
        let last_leap = track.stated_frames.and_then(|frames| match reader.format_info().format {
            // Its seek never ends if it meets a packet of another track.
            FORMAT_ID_OGG
                if reader.tracks().iter().filter(|track| track.codec_params.is_some()).count() > 1 =>
            {
                None
            }
            FORMAT_ID_OGG => frames.checked_sub(OGG_PAGE_FRAMES),
            FORMAT_ID_FLAC | FORMAT_ID_WAVE if !track.is_adpcm => frames.checked_sub(1),
            _ => None,
        });
        Ok(Self {
            container,
            reader,
            track,
            last_leap,
            past_stated_end: 0,
            damage: None,
            next_stamp: None,
            gaps: 0,
        })
    }

    /// Fails only if the file cannot be read. Data that stops making sense is its end.
    pub fn next(&mut self) -> Result<Option<Piece>, ClipError> {
        loop {
            let error = match self.reader.next_packet() {
                Ok(Some(mut packet)) if packet.track_id == self.track.id => {
                    self.follow_stamps(&mut packet);
                    return Ok(Some(self.measure(packet)));
                }
                Ok(Some(_)) => continue,
                Ok(None) => {
                    self.check_end();
                    return Ok(None);
                }
                // The next link of a chained Ogg file.
                Err(Error::ResetRequired) if let Ok(link) = Track::open(&*self.reader, &self.container) => {
                    (self.track, self.last_leap, self.next_stamp) = (link, None, None);
                    continue;
                }
                Err(error) => error,
            };
            // A recorder leaves sizes unknown, and the reader then runs into the end.
            let is_expected = self.container.is_webm() && matches!(error, Error::IoError(_));
            match clip_error(error) {
                error @ ClipError::Unreadable(_) => return Err(error),
                error => self.damage = (!is_expected).then_some(error),
            }
            return Ok(None);
        }
    }

    fn follow_stamps(&mut self, packet: &mut Packet) {
        if self.container.is_webm() {
            return;
        }
        let whole = packet.trim_start.get() + packet.dur.get() + packet.trim_end.get();
        let (start, end) = (packet.pts.get(), packet.pts.get().saturating_add_unsigned(whole));
        let expected = self.next_stamp.replace(end);
        self.gaps += usize::from(expected.is_some_and(|expected| start.saturating_sub(expected) > JITTER));
        // Symphonia cuts each Ogg page at its timestamp, where only the last may be cut (RFC 7845, section 4.4).
        let is_midway = self.track.stated_frames.is_some_and(|frames| end < frames as i64);
        if is_midway && self.reader.format_info().format == FORMAT_ID_OGG {
            packet.dur = packet.dur.saturating_add(std::mem::take(&mut packet.trim_end));
        }
    }

    /// Notes sound that is missing just before the stated end, where no later timestamp can show it.
    fn check_end(&mut self) {
        let Some(end) = self.next_stamp.take() else { return };
        let is_short = self.track.stated_frames.map(|stated| (stated as i64).saturating_sub(end) > JITTER);
        if self.reader.format_info().format == FORMAT_ID_OGG {
            // The reader's search for an only track's last page fails where it meets a damaged one.
            let is_unfound = self.gaps == 0 && self.reader.tracks().len() == 1;
            self.gaps += usize::from(is_short.unwrap_or(is_unfound));
        } else if self.track.is_length_tagged && is_short == Some(true) {
            self.damage = Some(ClipError::Damaged("it is shorter than its tag says".into()));
        }
    }

    fn measure(&mut self, mut packet: Packet) -> Piece {
        let (track, stated) = (&mut self.track, packet.dur.get());
        let mut whole = track.codec.count(&packet).or((!self.container.is_webm()).then_some(stated));
        let is_fresh = std::mem::take(&mut track.is_fresh);
        match track.codec {
            Codec::Vorbis(..) if is_fresh => whole = Some(0),
            Codec::Opus(_) => {
                packet.trim_start = Duration::from(track.opus_delay.min(whole.unwrap_or(0)));
                track.opus_delay -= packet.trim_start.get();
            }
            _ if track.mpeg_padding.is_some() => {
                self.past_stated_end += std::mem::take(&mut packet.trim_end).get();
                track.longest_packet = track.longest_packet.max(stated);
                whole = whole.and(Some(track.longest_packet));
            }
            _ => {}
        }
        let frames = whole.map(|whole| whole.saturating_sub(packet.trim_start.get() + packet.trim_end.get()));
        // Where Vorbis changes its block size, lewton cuts the sound at other places than the timestamps do.
        let stamp = (stated > 0 && frames == Some(stated)).then(|| packet.pts.get());
        Piece { packet, frames, stamp }
    }

    /// Goes to a packet at or before `stamp`. After a failure, the reader is of no more use.
    pub fn leap(&mut self, stamp: i64) -> bool {
        (self.track.is_fresh, self.next_stamp) = (true, None);
        let to = SeekTo::Timestamp { ts: Timestamp::new(stamp), track_id: self.track.id };
        self.reader.seek(SeekMode::Accurate, to).is_ok()
    }

    /// Once the packets have ended: how many of their last frames are an encoder's padding.
    pub fn padding(&self, hz: u32) -> u64 {
        let paddings = self.container.webm().into_iter().flat_map(|webm| &webm.paddings);
        let in_webm = paddings.rev().find(|(track, _)| *track == u64::from(self.track.id));
        // An MPEG stream's stated length is a guess without a tag, and only the first part's if files were joined.
        // What lies past it is dropped only if it is no more than the padding that the tag declares.
        let is_padding = self.track.mpeg_padding.is_some_and(|padding| self.past_stated_end <= padding);
        let in_mpeg = if is_padding { self.past_stated_end } else { 0 };
        in_webm.map_or(in_mpeg, |(_, seconds)| (seconds * f64::from(hz)).round() as u64)
    }
}

impl Track {
    fn open(reader: &dyn FormatReader, container: &Container) -> Result<Self, ClipError> {
        let track = reader.default_track(TrackType::Audio).ok_or(ClipError::Empty)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(ClipError::Empty)?;
        let is_mpeg = [CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3].contains(&parameters.codec);
        let codec = Codec::new(parameters, &container.vorbis)?;
        let (hz, opus_delay) = match &codec {
            Codec::Opus(decoder) => (Some(opus::HZ), decoder.pre_skip),
            Codec::Vorbis(vorbis, _) => (Some(vorbis.ident.audio_sample_rate), 0),
            Codec::Symphonia(_) => (parameters.sample_rate, 0),
        };
        Ok(Self {
            id: track.id,
            codec,
            hz,
            stated_frames: track.num_frames,
            mpeg_padding: is_mpeg.then(|| track.padding.unwrap_or(0).into()),
            is_length_tagged: is_mpeg && track.delay.is_some_and(|delay| delay > 0),
            longest_packet: 0,
            opus_delay,
            is_fresh: true,
            is_adpcm: [CODEC_ID_ADPCM_MS, CODEC_ID_ADPCM_IMA_WAV].contains(&parameters.codec),
        })
    }
}
