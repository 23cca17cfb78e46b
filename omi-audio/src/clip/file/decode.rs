//! From packets to one or two channels of samples, at any place in a file, keeping all that can be kept.

use super::codec::Block;
use super::container::Container;
use super::packets::{Packets, Piece};
use crate::clip::error::{ClipError, ClipFlaw};
use crate::clip::pcm;
use crate::clip::source::{self, Source};
use std::sync::Arc;

/// The frames that are decoded and dropped before a place that is sought. MP3's bit reservoir and Opus's
/// predictors reach back this far. Those of Opus's speech mode never quite forget.
const PRE_ROLL: u64 = 24_000;
/// Nearer than this, in frames, passing over packets is quicker than a leap.
const WORTH_A_LEAP: u64 = 200_000;
/// The most frames that the end of a file can show to be padding.
const MOST_PADDING: u64 = 8192;
/// The frames that have been read are dropped this many at a time.
const KEPT: u64 = 2048;
/// A file that goes on past this many frames is counted before more of it is kept.
const UNCOUNTED: u64 = 1 << 21;

/// How a decoder stands to the packets before the next one.
#[derive(Clone, Copy, PartialEq)]
enum Footing {
    /// It has decoded them, or enough of them.
    Sure,
    /// It has decoded the last few, and gives too little or wrong sound yet.
    Warming,
    /// It has counted them.
    Cold,
    /// It has leapt, and needs a timestamp to know its place.
    Lost,
}

pub struct Decoder {
    packets: Packets,
    block: Block,
    pub hz: u32,
    /// The frames so far, decoded or not.
    position: u64,
    /// The last of those.
    pending: Vec<Vec<f32>>,
    footing: Footing,
    /// The timestamp of frame 0.
    origin: Option<i64>,
    has_ended: bool,
    changes_rate: bool,
    bad_packets: usize,
    bad_samples: usize,
    last_error: Option<ClipError>,
}

impl Decoder {
    /// Decodes as far as the first sound, so that the rate and the channels are known.
    pub fn open(container: Arc<Container>) -> Result<Self, ClipError> {
        let mut decoder = Self {
            packets: Packets::open(container)?,
            block: Block::default(),
            hz: 0,
            position: 0,
            pending: Vec::new(),
            footing: Footing::Sure,
            origin: None,
            has_ended: false,
            changes_rate: false,
            bad_packets: 0,
            bad_samples: 0,
            last_error: None,
        };
        while decoder.position == 0 {
            if decoder.has_ended {
                return Err(decoder.packets.damage.or(decoder.last_error).unwrap_or(ClipError::Empty));
            }
            decoder.step(0)?;
        }
        pcm::check_size(0, 1, decoder.hz, 0)?;
        Ok(decoder)
    }

    pub fn channels(&self) -> usize {
        self.pending.len()
    }

    pub fn stated_frames(&self) -> Option<u64> {
        self.packets.track.stated_frames
    }

    /// How many of its frames take this much memory.
    pub fn frames_in(&self, bytes: u64) -> u64 {
        let bytes_a_second = pcm::decoded_bytes(self.hz.into(), self.channels(), self.hz);
        (bytes as f64 / bytes_a_second as f64 * f64::from(self.hz)) as u64
    }

    /// All of a file that has only been opened.
    pub fn read_all(&mut self, max_bytes: u64) -> Result<Vec<Vec<f32>>, ClipError> {
        let mut is_counted = false;
        let is_said_too_long = self.stated_frames() > Some(self.frames_in(max_bytes));
        while !self.has_ended {
            pcm::check_size(self.position, self.channels(), self.hz, max_bytes)?;
            if !is_counted && (is_said_too_long || self.position > UNCOUNTED) {
                self.make_room(max_bytes)?;
                is_counted = true;
            }
            self.step(0)?;
        }
        Ok(std::mem::take(&mut self.pending))
    }

    /// Counting is far quicker than decoding, and refuses a file before it has taken the memory.
    fn make_room(&mut self, max_bytes: u64) -> Result<(), ClipError> {
        let most = self.frames_in(max_bytes);
        let frames = Self::open(Arc::clone(&self.packets.container))?.length_within(most + 1)?;
        let frames = frames.ok_or(ClipError::TooLarge { max_bytes })?;
        pcm::check_size(frames, self.channels(), self.hz, max_bytes)?;
        let more = (frames.saturating_sub(self.position) + MOST_PADDING) as usize;
        let reserved = self.pending.iter_mut().try_for_each(|plane| plane.try_reserve_exact(more));
        Ok(reserved.map_err(std::io::Error::from)?)
    }

    /// The length, or `None` once it is known to be more than `frames`. This counts packets and decodes none, so
    /// it is for a decoder that is never read.
    pub fn length_within(&mut self, frames: u64) -> Result<Option<u64>, ClipError> {
        while !self.has_ended && (self.footing == Footing::Lost || self.sure_frames() <= frames) {
            self.leap_towards(frames)?;
            self.step(u64::MAX)?;
            self.pending.iter_mut().for_each(Vec::clear);
        }
        Ok(self.has_ended.then_some(self.position))
    }

    /// Frees what only decoding needs.
    pub fn stop_decoding(&mut self) {
        if self.footing == Footing::Cold {
            self.packets.track.codec.reset();
        }
        self.pending.iter_mut().for_each(|plane| *plane = Vec::new());
    }

    /// What was wrong with the parts that have been decoded.
    pub fn flaws(&self) -> Vec<ClipFlaw> {
        let container = &self.packets.container;
        let is_cut_webm = self.has_ended && container.webm().is_some_and(|webm| webm.is_cut_short);
        let bad_packets = self.bad_packets + self.packets.gaps;
        let flaws = [
            (container.is_cut_short || is_cut_webm || self.packets.damage.is_some(), ClipFlaw::EndsEarly),
            (self.changes_rate, ClipFlaw::ChangesRate),
            (bad_packets > 0, ClipFlaw::BadPackets { count: bad_packets }),
            (self.bad_samples > 0, ClipFlaw::BadSamples { count: self.bad_samples }),
        ];
        flaws.into_iter().filter_map(|(is_found, flaw)| is_found.then_some(flaw)).collect()
    }

    /// The frames that cannot turn out to be padding.
    fn sure_frames(&self) -> u64 {
        self.position.saturating_sub(if self.has_ended { 0 } else { MOST_PADDING })
    }

    fn first_pending(&self) -> u64 {
        self.position - self.pending[0].len() as u64
    }

    fn rewind(&mut self, may_leap: bool) -> Result<(), ClipError> {
        *self = Self::open(Arc::clone(&self.packets.container))?;
        self.packets.last_leap.take_if(|_| !may_leap);
        Ok(())
    }

    fn leap_towards(&mut self, frame: u64) -> Result<(), ClipError> {
        let Some((origin, last)) = self.origin.zip(self.packets.last_leap) else { return Ok(()) };
        let target = frame.saturating_sub(2 * PRE_ROLL).min(last);
        if target < self.position + WORTH_A_LEAP {
            return Ok(());
        }
        self.pending.iter_mut().for_each(Vec::clear);
        self.footing = Footing::Lost;
        let has_leapt = self.packets.leap(origin.saturating_add_unsigned(target));
        while has_leapt && self.footing == Footing::Lost && !self.has_ended {
            self.step(frame)?;
        }
        // A file that is shorter than it says, or has holes, is counted from its start.
        let is_astray = self.footing == Footing::Lost || self.first_pending() > frame;
        if is_astray || self.position + WORTH_A_LEAP < target { self.rewind(false) } else { Ok(()) }
    }

    /// Takes one packet, and decodes it unless it lies well before the frame `wanted`.
    fn step(&mut self, wanted: u64) -> Result<(), ClipError> {
        let Some(Piece { packet, frames, stamp }) = self.packets.next()? else {
            self.finish();
            return Ok(());
        };
        if self.footing == Footing::Lost {
            let place = stamp.zip(self.origin).and_then(|(stamp, origin)| stamp.checked_sub(origin));
            let Some(position) = place.and_then(|place| place.try_into().ok()) else { return Ok(()) };
            (self.position, self.footing) = (position, Footing::Cold);
        }
        self.origin = self.origin.or(stamp.map(|stamp| stamp.saturating_sub_unsigned(self.position)));

        let is_heard = self.packets.track.hz == Some(self.hz);
        let counted_end = frames.map(|frames| self.position + if is_heard { frames } else { 0 });
        if let Some(end) = counted_end.filter(|end| end + PRE_ROLL <= wanted) {
            self.pending.iter_mut().for_each(Vec::clear);
            (self.position, self.footing) = (end, Footing::Cold);
            return Ok(());
        }
        if self.footing == Footing::Cold {
            self.packets.track.codec.reset();
            self.footing = Footing::Warming;
        }
        let decoded = self.packets.track.codec.decode(&packet, &mut self.block);
        if let Some(end) = counted_end.filter(|&end| self.footing == Footing::Warming && end <= wanted) {
            self.position = end;
            return Ok(());
        }
        self.footing = Footing::Sure;
        match decoded {
            Ok(()) if self.block.planes.first().is_none_or(Vec::is_empty) => {}
            Ok(()) if self.pending.is_empty() || self.block.hz == self.hz => self.append_block(),
            Ok(()) => self.changes_rate = true,
            Err(error) => (self.bad_packets, self.last_error) = (self.bad_packets + 1, Some(error)),
        }
        Ok(())
    }

    fn append_block(&mut self) {
        let Block { planes, hz, weights } = &mut self.block;
        // A stream may turn from mono to stereo part-way, and its start then belongs to both sides.
        while self.pending.len() < planes.len().min(2) {
            self.pending.push(self.pending.first().cloned().unwrap_or_default());
        }
        self.bad_samples += planes.iter_mut().map(|plane| pcm::clean(plane)).sum::<usize>();
        let is_as_wide = planes.len() == self.pending.len();
        for (side, channel) in self.pending.iter_mut().enumerate() {
            if is_as_wide {
                channel.extend_from_slice(&planes[side]);
            } else {
                let mixed =
                    |frame: usize| planes.iter().zip(&*weights).map(|(p, w)| p[frame] * w[side]).sum::<f32>();
                channel.extend((0..planes[0].len()).map(mixed));
            }
        }
        (self.hz, self.position) = (*hz, self.position + planes[0].len() as u64);
    }

    fn finish(&mut self) {
        let padding = self.packets.padding(self.hz).min(MOST_PADDING).min(self.position);
        self.pending
            .iter_mut()
            .for_each(|plane| plane.truncate(plane.len().saturating_sub(padding as usize)));
        (self.position, self.has_ended) = (self.position - padding, true);
    }
}

impl Source for Decoder {
    fn read(&mut self, first: u64, frames: usize, out: &mut [Vec<f32>]) -> Result<usize, ClipError> {
        if first < self.first_pending() {
            self.rewind(true)?;
        }
        loop {
            let behind = first.min(self.sure_frames()).saturating_sub(self.first_pending());
            if behind > KEPT {
                self.pending.iter_mut().for_each(|plane| _ = plane.drain(..behind as usize));
            }
            if self.has_ended || self.sure_frames() >= first + frames as u64 {
                return Ok(source::append(
                    &self.pending,
                    first.saturating_sub(self.first_pending()),
                    frames,
                    out,
                ));
            }
            self.leap_towards(first)?;
            self.step(first)?;
        }
    }
}
