//! From one track's packets to samples.
//!
//! Vorbis goes to lewton. Symphonia's own decoder (to 0.6.1) undoes channel coupling in the wrong order and
//! overruns a residue's channel, which turns surround and uncoupled stereo into noise with no error.

use super::opus::{self, Opus};
use super::{codebooks, downmix};
use crate::clip::error::ClipError;
use lewton::audio::{PreviousWindowRight, get_decoded_sample_count, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use std::sync::{Arc, OnceLock};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;

/// One packet's sound.
#[derive(Default)]
pub struct Block {
    pub planes: Vec<Vec<f32>>,
    pub hz: u32,
    /// Each plane's share of the left and the right.
    pub weights: Vec<[f32; 2]>,
}

/// It takes half a megabyte and a millisecond, so the decoders of one file share it.
pub struct VorbisSetup {
    headers: Vec<u8>,
    pub ident: IdentHeader,
    setup: SetupHeader,
}

pub enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Vorbis(Arc<VorbisSetup>, PreviousWindowRight),
    Opus(Box<Opus>),
}

impl Codec {
    pub fn new(
        parameters: &AudioCodecParameters,
        first_setup: &OnceLock<Arc<VorbisSetup>>,
    ) -> Result<Self, ClipError> {
        let headers = parameters.extra_data.as_deref().unwrap_or_default();
        match parameters.codec {
            CODEC_ID_OPUS => Ok(Self::Opus(Box::new(Opus::new(headers)?))),
            CODEC_ID_VORBIS => {
                let known = first_setup.get().filter(|setup| setup.headers == headers).cloned();
                let setup = known.map_or_else(|| vorbis(headers), Ok)?;
                first_setup.get_or_init(|| Arc::clone(&setup));
                Ok(Self::Vorbis(setup, PreviousWindowRight::new()))
            }
            // The default options trim an encoder's delay, which is half of what makes MP3 gapless.
            _ => symphonia::default::get_codecs()
                .make_audio_decoder(parameters, &AudioDecoderOptions::default())
                .map(Self::Symphonia)
                .map_err(clip_error),
        }
    }

    /// The frames in a packet before it is trimmed, where the codec can tell without decoding it.
    pub fn count(&self, packet: &Packet) -> Option<u64> {
        let frames = match self {
            Self::Symphonia(_) => return None,
            Self::Vorbis(vorbis, _) => {
                get_decoded_sample_count(&vorbis.ident, &vorbis.setup, &packet.data).ok()
            }
            Self::Opus(_) => opus_pure::packet::samples_48k(&packet.data).ok(),
        };
        Some(frames.unwrap_or(0) as u64)
    }

    /// Forgets the packets so far, because the next does not follow them.
    pub fn reset(&mut self) {
        match self {
            Self::Symphonia(decoder) => decoder.reset(),
            Self::Vorbis(_, window) => *window = PreviousWindowRight::new(),
            Self::Opus(decoder) => decoder.reset(),
        }
    }

    pub fn decode(&mut self, packet: &Packet, block: &mut Block) -> Result<(), ClipError> {
        match self {
            Self::Symphonia(decoder) => {
                let buffer = decoder.decode(packet).map_err(clip_error)?;
                buffer.copy_to_vecs_planar(&mut block.planes);
                block.hz = buffer.spec().rate();
                if block.weights.len() != block.planes.len() {
                    block.weights = downmix::weights(buffer.spec().channels());
                }
                return Ok(());
            }
            Self::Vorbis(vorbis, window) => {
                let VorbisSetup { ident, setup, .. } = &**vorbis;
                block.planes =
                    read_audio_packet_generic(ident, setup, &packet.data, window).map_err(damaged)?;
                block.hz = ident.audio_sample_rate;
            }
            Self::Opus(decoder) => {
                decoder.decode(&packet.data, &mut block.planes).map_err(damaged)?;
                block.hz = opus::HZ;
            }
        }
        for plane in &mut block.planes {
            plane.truncate(plane.len().saturating_sub(packet.trim_end.get() as usize));
            plane.drain(..plane.len().min(packet.trim_start.get() as usize));
        }
        // Opus has Vorbis's order of channels.
        if block.weights.len() != block.planes.len() {
            block.weights = downmix::vorbis_weights(block.planes.len());
        }
        Ok(())
    }
}

/// Containers pack the headers in different ways, but each header begins with its own mark.
fn vorbis(headers: &[u8]) -> Result<Arc<VorbisSetup>, ClipError> {
    let from =
        |mark: &[u8; 7]| &headers[headers.array_windows().position(|window| window == mark).unwrap_or(0)..];
    let ident = read_header_ident(from(b"\x01vorbis")).map_err(damaged)?;
    let sizes = (ident.blocksize_0, ident.blocksize_1);
    let setup = from(b"\x05vorbis");
    codebooks::check(setup)?;
    let setup = read_header_setup(setup, ident.audio_channels, sizes).map_err(damaged)?;
    Ok(VorbisSetup { headers: headers.into(), ident, setup }.into())
}

pub fn clip_error(error: Error) -> ClipError {
    match error {
        Error::Unsupported(what) => ClipError::Unsupported(what.into()),
        // Symphonia's own errors of this kind are about the data.
        Error::IoError(error) if error.get_ref().is_some_and(|cause| cause.is::<std::io::Error>()) => {
            error.into()
        }
        other => damaged(other),
    }
}

fn damaged(error: impl ToString) -> ClipError {
    ClipError::Damaged(error.to_string())
}
