//! Opus packets, and the header that says how to play them (RFC 7845).

use crate::clip::error::ClipError;
use opus_pure::{MAX_PACKET_SAMPLES, OpusMSDecoder};

/// Opus is always decoded at this rate, whatever went into the encoder.
pub const HZ: u32 = 48_000;

pub struct Opus {
    /// It is large, so a reader that only counts packets has none.
    decoder: Option<OpusMSDecoder>,
    channels: usize,
    family: u8,
    gain: f32,
    /// The frames of the encoder's delay.
    pub pre_skip: u64,
    interleaved: Vec<f32>,
}

impl Opus {
    /// `head` is the identification header (section 5.1).
    pub fn new(head: &[u8]) -> Result<Self, ClipError> {
        let Some(
            &[_, channels, skip_low, skip_high, _, _, _, _, gain_low, gain_high, family, ref table @ ..],
        ) = head.strip_prefix(b"OpusHead")
        else {
            return Err(ClipError::Damaged("it has no Opus header".into()));
        };
        let unusual = || ClipError::Unsupported("Opus with an unusual channel mapping".into());
        let decoder = OpusMSDecoder::new(HZ as i32, channels.into(), family).map_err(|_| unusual())?;
        let layout = decoder.layout();
        let usual_table = [&[layout.nb_streams as u8, layout.nb_coupled_streams as u8], &layout.mapping[..]];
        if family != 0 && !table.starts_with(&usual_table.concat()) {
            return Err(unusual());
        }
        let gain_db = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Self {
            gain: 10f32.powf(gain_db / 20.0),
            pre_skip: u16::from_le_bytes([skip_low, skip_high]).into(),
            interleaved: Vec::new(),
            channels: decoder.channels(),
            family,
            decoder: Some(decoder),
        })
    }

    /// Forgets the packets so far.
    pub fn reset(&mut self) {
        (self.decoder, self.interleaved) = (None, Vec::new());
    }

    pub fn decode(&mut self, packet: &[u8], planes: &mut Vec<Vec<f32>>) -> opus_pure::Result<()> {
        let decoder = self
            .decoder
            .take()
            .map_or_else(|| OpusMSDecoder::new(HZ as i32, self.channels, self.family), Ok)?;
        self.interleaved.resize(MAX_PACKET_SAMPLES * self.channels, 0.0);
        let frames =
            self.decoder.insert(decoder).decode(packet, MAX_PACKET_SAMPLES, &mut self.interleaved)?;
        let width = self.channels;
        let kept = &self.interleaved[..frames * width];
        planes.resize(width, Vec::new());
        for (channel, plane) in planes.iter_mut().enumerate() {
            plane.clear();
            plane.extend(kept.chunks_exact(width).map(|frame| frame[channel] * self.gain));
        }
        Ok(())
    }
}
