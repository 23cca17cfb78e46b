//! From a file's bytes to one or two channels of samples, keeping all that can be kept.

use super::error::{ClipError, ClipFlaw};
use super::{downmix, pcm, wav};
use std::io::Cursor;
use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

#[derive(Default)]
pub struct Decoded {
    pub channels: Vec<Vec<f32>>,
    pub hz: u32,
    pub flaws: Vec<ClipFlaw>,
}

pub fn decode(bytes: Vec<u8>, max_bytes: u64) -> Result<Decoded, ClipError> {
    if bytes.is_empty() {
        return Err(ClipError::Empty);
    }
    // The bytes are a stranger's, and a decoder's bug should cost this one clip.
    std::panic::catch_unwind(|| decode_packets(bytes, max_bytes))
        .unwrap_or_else(|_| Err(ClipError::Damaged("the decoder failed".into())))
}

fn decode_packets(mut bytes: Vec<u8>, max_bytes: u64) -> Result<Decoded, ClipError> {
    let mut ends_early = wav::mend(&mut bytes);
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, Default::default(), Default::default())
        .map_err(|error| match error {
            Error::Unsupported(what) if what.contains("probe") => ClipError::UnknownFormat,
            other => clip_error(other),
        })?;
    let (mut track, mut decoder) = open_track(&*reader)?;
    let mut decoded = Decoded::default();
    let (mut planes, mut bad_packets, mut last_error) = (Vec::new(), 0, None);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // The next link of a chained Ogg file.
            Err(Error::ResetRequired) if let Ok(link) = open_track(&*reader) => {
                (track, decoder) = link;
                continue;
            }
            Err(error) => {
                ends_early = Some(ClipFlaw::EndsEarly);
                last_error = Some(error);
                break;
            }
        };
        match decoder.decode(&packet) {
            Ok(buffer) if buffer.is_empty() => {}
            Ok(buffer) if decoded.channels.is_empty() || buffer.spec().rate() == decoded.hz => {
                decoded.append(&buffer, &mut planes);
                pcm::check_size(decoded.channels[0].len(), decoded.channels.len(), decoded.hz, max_bytes)?;
            }
            Ok(_) => bad_packets += 1,
            Err(error) => (bad_packets, last_error) = (bad_packets + 1, Some(error)),
        }
    }
    if decoded.channels.is_empty() {
        return Err(last_error.map_or(ClipError::Empty, clip_error));
    }
    decoded.flaws.extend(ends_early);
    decoded.flaws.extend((bad_packets > 0).then_some(ClipFlaw::BadPackets { count: bad_packets }));
    Ok(decoded)
}

fn open_track(reader: &dyn FormatReader) -> Result<(u32, Box<dyn AudioDecoder>), ClipError> {
    let track = reader.default_track(TrackType::Audio).ok_or(ClipError::Empty)?;
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
    let parameters = parameters.ok_or(ClipError::Empty)?;
    if parameters.codec == CODEC_ID_OPUS {
        return Err(ClipError::Unsupported("Opus".into()));
    }
    // The default options trim an encoder's delay and padding, which is what makes MP3 gapless.
    let decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
    Ok((track.id, decoder.map_err(clip_error)?))
}

fn clip_error(error: Error) -> ClipError {
    match error {
        Error::Unsupported(what) => ClipError::Unsupported(what.into()),
        other => ClipError::Damaged(other.to_string()),
    }
}

impl Decoded {
    /// `planes` is scratch space.
    fn append(&mut self, buffer: &GenericAudioBufferRef<'_>, planes: &mut Vec<Vec<f32>>) {
        self.hz = buffer.spec().rate();
        buffer.copy_to_vecs_planar(planes);
        let width = planes.len().clamp(self.channels.len().max(1), 2);
        self.channels
            .resize(width, if self.channels.len() < width { self.mono_so_far() } else { Vec::new() });
        if planes.len() == width {
            for (channel, plane) in self.channels.iter_mut().zip(planes) {
                channel.extend_from_slice(plane);
            }
            return;
        }
        let weights = downmix::weights(buffer.spec().channels());
        for (side, channel) in self.channels.iter_mut().enumerate() {
            let mixed =
                |frame: usize| planes.iter().zip(&weights).map(|(p, w)| p[frame] * w[side]).sum::<f32>();
            channel.extend((0..buffer.frames()).map(mixed));
        }
    }

    /// A stream may turn from mono to stereo part-way, and its start then belongs to both sides.
    fn mono_so_far(&self) -> Vec<f32> {
        self.channels.first().cloned().unwrap_or_default()
    }
}
