//! The fixed pool of voices, and the slots beside it in which displaced ones fade.

use super::block::{Plane, Stereo, WIDEST};
use super::kernel::{Input, accumulate};
use super::ramp::Ramp;
use super::reader::Reader;
use super::voice::{SILENCE, Voice};
use crate::link::{Change, Spent};
use crate::sample_rate::SampleRate;
use fearless_simd::{Level, dispatch};

/// Channels mixed in one pass over the sum.
const GROUP: usize = 4;

/// One channel of the voice in one slot.
#[derive(Clone, Copy)]
struct Channel {
    slot: u32,
    index: u8,
}

pub struct Voices {
    /// The pool, whose slots the engine assigns, and then the slots for fading.
    slots: Vec<Option<Voice>>,
    pool: usize,
    /// No slot of the pool from here on has ever been used.
    pool_used: usize,
    /// The fading slots are taken in turn, so the next is the one whose fade began longest ago.
    next_fade: usize,
    /// How many of the slots before `next_fade` may still be fading.
    fades: usize,
    /// What the present block mixes.
    channels: Vec<Channel>,
    scratch: Box<[Plane; GROUP]>,
    reader: Reader,
    level: Level,
    ramp_frames: u32,
}

impl Voices {
    pub fn new(level: Level, rate: SampleRate, pool: usize) -> Self {
        // The whole pool may stop at once, when a world is dropped, and each voice must have its fade.
        let slots = 2 * pool + 16;
        Self {
            slots: std::iter::repeat_with(|| None).take(slots).collect(),
            pool,
            pool_used: 0,
            next_fade: 0,
            fades: 0,
            channels: Vec::with_capacity(2 * slots),
            scratch: Box::default(),
            reader: Reader::new(level, rate.ramp_frames()),
            level,
            ramp_frames: rate.ramp_frames(),
        }
    }

    pub fn fading_slots(&self) -> usize {
        self.slots.len() - self.pool
    }

    pub fn skip_fade_ins(&mut self) {
        for voice in self.slots[..self.pool_used].iter_mut().flatten().filter(|voice| !voice.was_heard) {
            voice.gains = Ramp::steady(voice.gains.target);
        }
    }

    pub fn any_heard(&self) -> bool {
        self.fades > 0 || self.slots[..self.pool_used].iter().flatten().any(|voice| voice.was_heard)
    }

    #[inline]
    pub fn change(&mut self, slot: usize, change: Change, clock: u64, spent: &mut Spent) {
        match (change, &mut self.slots[slot]) {
            (Change::Gains(gains), Some(voice)) => voice.set_gains(gains, self.ramp_frames),
            (Change::Rate(rate), Some(voice)) => voice.playhead.set_rate(rate, self.ramp_frames),
            (Change::Gains(_) | Change::Rate(_), None) => {}
            (Change::Release, _) => self.release(slot, spent),
            (Change::Start(start), _) => {
                self.release(slot, spent);
                self.slots[slot] = Some(Voice::new(start, clock, self.ramp_frames));
                self.pool_used = self.pool_used.max(slot + 1);
            }
        }
    }

    fn release(&mut self, slot: usize, spent: &mut Spent) {
        let mut leaving = self.slots[slot].take();
        if let Some(voice) = leaving.as_mut().filter(|voice| voice.was_heard) {
            voice.gains.head_for(SILENCE, self.ramp_frames);
            std::mem::swap(&mut leaving, &mut self.slots[self.pool + self.next_fade]);
            self.next_fade = (self.next_fade + 1) % self.fading_slots();
            self.fades = (self.fades + 1).min(self.fading_slots());
        }
        if let Some(voice) = leaving {
            spent.send(voice.load);
        }
    }

    /// The slot of the fade that began `age` fades ago, where the latest is 1.
    fn fade_slot(&self, age: usize) -> usize {
        self.pool + (self.next_fade + self.fading_slots() - age) % self.fading_slots()
    }

    /// Replaces the first `frames` of `sum` with the next of every voice.
    pub fn mix(&mut self, sum: &mut Stereo, frames: usize, spent: &mut Spent) {
        self.list_channels(spent);
        for plane in sum.iter_mut() {
            plane.0[..frames.next_multiple_of(WIDEST)].fill(0.0);
        }
        let grouped = self.channels.len() / GROUP * GROUP;
        for first in (0..grouped).step_by(GROUP) {
            self.mix_group::<GROUP>(first, sum, frames);
        }
        for first in grouped..self.channels.len() {
            self.mix_group::<1>(first, sum, frames);
        }
        self.advance(frames, spent);
    }

    fn list_channels(&mut self, spent: &mut Spent) {
        self.channels.clear();
        for slot in 0..self.pool_used {
            if self.slots[slot].as_ref().is_some_and(|voice| voice.load.is_disowned()) {
                self.release(slot, spent);
            }
            self.list(slot);
        }
        for age in (1..=self.fades).rev() {
            self.list(self.fade_slot(age));
        }
    }

    #[inline]
    fn list(&mut self, slot: usize) {
        if let Some(voice) = &self.slots[slot] {
            self.channels.push(Channel { slot: slot as u32, index: 0 });
            if voice.load.pcm.is_stereo() {
                self.channels.push(Channel { slot: slot as u32, index: 1 });
            }
        }
    }

    #[inline]
    fn mix_group<const N: usize>(&mut self, first: usize, sum: &mut Stereo, frames: usize) {
        let listed = |at: usize| {
            let channel = self.channels.get(at)?;
            Some((self.slots[channel.slot as usize].as_ref()?, usize::from(channel.index)))
        };
        let mut inputs = [Input { samples: &[], gains: Ramp::steady(SILENCE) }; N];
        let mut upcoming = [sum[0].0.as_ptr(); N];
        for (member, scratch) in self.scratch.iter_mut().enumerate().take(N) {
            let Some((voice, channel)) = listed(first + member) else { return };
            let samples = self.reader.read(voice, channel, frames, scratch);
            inputs[member] = Input { samples, gains: voice.channel_gains(channel) };
            if let Some((voice, channel)) = listed(first + N + member) {
                upcoming[member] = voice.address(channel);
            }
        }
        dispatch!(self.level, simd => accumulate(simd, &inputs, &upcoming, sum, frames));
    }

    fn advance(&mut self, frames: usize, spent: &mut Spent) {
        for channel in self.channels.iter().filter(|channel| channel.index == 0) {
            let is_fading = channel.slot as usize >= self.pool;
            let done = self.slots[channel.slot as usize].take_if(|voice| {
                voice.advance(frames);
                voice.has_ended() || is_fading && voice.gains.left == 0
            });
            if let Some(voice) = done {
                spent.send(voice.load);
            }
        }
        while self.fades > 0 && self.slots[self.fade_slot(self.fades)].is_none() {
            self.fades -= 1;
        }
    }
}
