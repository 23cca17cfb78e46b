//! One block of every voice, added into the nodes that each plays into.

use super::kernel::{Input, accumulate};
use super::ramp::Ramp;
use super::reader::Reader;
use super::voice::{SILENCE, Voice};
use crate::block::{Plane, Stereo};
use crate::rack::Rack;
use fearless_simd::{Level, dispatch};

/// Channels mixed in one pass over a sum.
const GROUP: usize = 4;
/// Stands for the node of a voice that has no plain one.
const NONE: u16 = u16::MAX;

/// One channel of the voice in one slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Channel {
    node: u16,
    slot: u32,
    index: u8,
}

pub struct Pass {
    channels: Vec<Channel>,
    scratch: Box<[Plane; GROUP + 1]>,
    reader: Reader,
    level: Level,
}

impl Pass {
    pub fn new(level: Level, ramp_frames: u32, slots: usize) -> Self {
        Self {
            channels: Vec::with_capacity(2 * slots),
            scratch: Box::default(),
            reader: Reader::new(level, ramp_frames),
            level,
        }
    }

    pub fn clear(&mut self) {
        self.channels.clear();
    }

    #[inline]
    pub fn list(&mut self, slot: usize, voice: &Voice) {
        let first = Channel { node: voice.sends.plain().unwrap_or(NONE), slot: slot as u32, index: 0 };
        self.channels.push(first);
        if voice.channels > 1 {
            self.channels.push(Channel { index: 1, ..first });
        }
    }

    /// Those that were listed.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().filter(|channel| channel.index == 0).map(|channel| channel.slot as usize)
    }

    pub fn mix(&mut self, slots: &[Option<Voice>], rack: &mut Rack, clock: u64, frames: usize) {
        if !self.channels.is_sorted_by_key(|channel| channel.node) {
            self.channels.sort_unstable();
        }
        let mut first = 0;
        while let Some(&Channel { node, .. }) = self.channels.get(first) {
            if self.channels.get(first + GROUP - 1).is_some_and(|last| last.node == node) {
                self.mix_group::<GROUP>(first, slots, rack, clock, frames);
                first += GROUP;
            } else {
                self.mix_group::<1>(first, slots, rack, clock, frames);
                first += 1;
            }
        }
    }

    #[inline]
    fn mix_group<const N: usize>(
        &mut self,
        first: usize,
        slots: &[Option<Voice>],
        rack: &mut Rack,
        clock: u64,
        frames: usize,
    ) {
        let listed = |at: usize| {
            let channel = self.channels.get(at)?;
            Some((slots[channel.slot as usize].as_ref()?, usize::from(channel.index)))
        };
        let ([scratches @ .., spare], node) = (&mut *self.scratch, self.channels[first].node);
        let mut inputs = [Input { samples: &[], gains: Ramp::steady(SILENCE) }; N];
        let (mut upcoming, mut has_sends) = ([spare.0.as_ptr(); N], node == NONE);
        for (member, scratch) in scratches.iter_mut().enumerate().take(N) {
            let Some((voice, channel)) = listed(first + member) else { return };
            let is_shaped = voice.needs_shaping(clock);
            let samples = if is_shaped {
                self.reader.read_into(voice, channel, &mut scratch.0[..frames]);
                dispatch!(self.level, simd => voice.shape(simd, channel, clock, &mut scratch.0[..frames]));
                &scratch.0
            } else {
                self.reader.read(voice, channel, frames, scratch)
            };
            inputs[member] = Input { samples, gains: voice.channel_gains(channel, is_shaped) };
            has_sends |= voice.sends.0.len() > 1;
            if let Some(address) =
                listed(first + N + member).and_then(|(voice, channel)| voice.address(channel))
            {
                upcoming[member] = address;
            }
        }
        if let Some(sum) = rack.inlet(node, clock, frames) {
            dispatch!(self.level, simd => accumulate(simd, &inputs, &upcoming, sum, frames));
        }
        for (member, input) in inputs.iter().enumerate().filter(|_| has_sends) {
            for (send, level) in listed(first + member)
                .iter()
                .flat_map(|(voice, _)| &voice.sends.0)
                .skip(usize::from(node != NONE))
            {
                if let Some(sum) = rack.inlet(*send, clock, frames) {
                    send_on(self.level, *input, level, spare, sum, frames);
                }
            }
        }
    }
}

fn send_on(
    simd_level: Level,
    mut input: Input<'_>,
    level: &Ramp<1>,
    spare: &mut Plane,
    sum: &mut Stereo,
    frames: usize,
) {
    let input = if level.left > 0 {
        for (frame, (scaled, sample)) in spare.0[..frames].iter_mut().zip(input.samples).enumerate() {
            *scaled = sample * level.after(frame + 1)[0];
        }
        Input { samples: &spare.0, ..input }
    } else {
        input.gains = input.gains.scaled([level.target[0]; 2]);
        input
    };
    dispatch!(simd_level, simd => accumulate(simd, &[input], &[input.samples.as_ptr()], sum, frames));
}
