//! One block of every voice, added into the nodes that each plays into.

use super::gains::SILENCE;
use super::kernel::{Input, accumulate};
use super::reader::Reader;
use super::voice::Voice;
use crate::block::Plane;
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
    pub fn new(level: Level, reader: Reader, slots: usize) -> Self {
        Self { channels: Vec::with_capacity(2 * slots), scratch: Box::default(), reader, level }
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
        let Some((voice, _)) = listed(first) else { return };
        let mut members = [Member { voice, samples: &[], shares: SILENCE }; N];
        let (mut upcoming, mut sends) = ([spare.0.as_ptr(); N], 0);
        for (index, scratch) in scratches.iter_mut().enumerate().take(N) {
            let Some((voice, channel)) = listed(first + index) else { return };
            let is_shaped = voice.needs_shaping(clock);
            let samples = if is_shaped {
                self.reader.read_into(voice, channel, frames, scratch);
                dispatch!(self.level, simd => voice.shape(simd, channel, clock, frames, scratch));
                &scratch.0
            } else {
                self.reader.read(voice, channel, frames, scratch)
            };
            members[index] = Member { voice, samples, shares: voice.shares(channel, is_shaped) };
            sends = sends.max(voice.sends.0.len());
            if let Some(address) =
                listed(first + N + index).and_then(|(voice, channel)| voice.address(channel))
            {
                upcoming[index] = address;
            }
        }
        let mut adder = Adder { rack, level: self.level, clock, frames };
        if node != NONE {
            adder.add(node, &members, &upcoming);
        }
        for send in usize::from(node != NONE)..sends {
            adder.send(send, members, spare);
        }
    }
}

/// One channel of one voice, read and shaped.
#[derive(Clone, Copy)]
struct Member<'a> {
    voice: &'a Voice,
    samples: &'a [f32],
    shares: [f32; 2],
}

struct Adder<'a> {
    rack: &'a mut Rack,
    level: Level,
    clock: u64,
    frames: usize,
}

impl Adder<'_> {
    #[inline(always)]
    fn add<const N: usize>(&mut self, node: u16, members: &[Member<'_>; N], upcoming: &[*const f32; N]) {
        let pairs = members.iter().fold(1, |most, member| member.voice.gains.used().max(most));
        let sums = self.rack.inlet(node, 2 * pairs, self.clock, self.frames).as_chunks_mut().0;
        for (pair, sum) in sums.iter_mut().enumerate().take(pairs) {
            let inputs = members.map(|Member { voice, samples, shares }| Input {
                samples,
                gains: voice.gains.pair(pair).scaled(shares),
            });
            if pairs == 1 || !inputs.iter().all(|input| input.gains.rests_at(SILENCE)) {
                dispatch!(self.level, simd => accumulate(simd, &inputs, upcoming, sum, self.frames));
            }
        }
    }

    /// Adds each member to the node that is at `send` in its list: all in one pass, if they agree and are steady.
    fn send<const N: usize>(&mut self, send: usize, members: [Member<'_>; N], spare: &mut Plane) {
        let sends = members.map(|member| member.voice.sends.0.get(send).copied());
        let scaled = |index: usize| {
            let level = sends[index].map_or(0.0, |(_, level)| level.target[0]);
            Member { shares: members[index].shares.map(|share| share * level), ..members[index] }
        };
        let Some(&(shared, _)) = sends.iter().flatten().next() else { return };
        if sends.iter().flatten().all(|(node, level)| *node == shared && level.left == 0) {
            return self.add(shared, &std::array::from_fn(scaled), &[spare.0.as_ptr(); N]);
        }
        for (index, (node, level)) in
            sends.iter().enumerate().filter_map(|(index, send)| Some((index, (*send)?)))
        {
            let mut member = scaled(index);
            if level.left > 0 {
                let pairs = spare.0[..self.frames].iter_mut().zip(member.samples).enumerate();
                pairs.for_each(|(frame, (scaled, sample))| *scaled = sample * level.after(frame + 1)[0]);
                member = Member { samples: &spare.0, ..members[index] };
            }
            self.add(node, &[member], &[member.samples.as_ptr()]);
        }
    }
}
