//! The engine's view of the voices: who holds each, and how strong its claim is.

use super::shading::Shade;
use super::steering::Detail;
use std::cmp::Ordering;

/// A sound's claim to a voice. The weakest has the lowest priority, then is the quietest, then the oldest.
#[derive(Clone, Copy)]
pub struct Rank {
    pub priority: f32,
    pub power: f32,
    serial: u64,
    slot: u32,
    /// The node that it plays into, or `None` while it waits to start.
    pub inlet: Option<u16>,
}

impl Rank {
    pub fn new(slot: usize, inlet: u16, priority: f32, gains: [f32; 2], own: f32, serial: u64) -> Self {
        // Adding zero makes −0 the same priority as 0.
        Self {
            priority: priority + 0.0,
            power: power(gains, own),
            serial,
            slot: slot as u32,
            inlet: Some(inlet),
        }
    }

    /// Of a sound that starts later, and has one of the reserved voices until then. The sooner wins.
    pub fn in_reserve(slot: usize, start: f32, serial: u64) -> Self {
        Self { priority: f32::NEG_INFINITY, power: -start, serial: !serial, slot: slot as u32, inlet: None }
    }

    pub fn slot(&self) -> usize {
        self.slot as usize
    }

    /// One decibel in favour of a sound that has a voice, so that two near equals do not keep swapping.
    pub fn with_tenure(self) -> Self {
        Self { power: self.power.max(self.power * 1.26), ..self }
    }
}

/// Rounded to about 0.001 dB, so that two sounds at one level tie wherever they are panned.
fn power(gains: [f32; 2], own: f32) -> f32 {
    let [left, right] = gains.map(|gain| gain * own);
    f32::from_bits(((left * left + right * right).to_bits() + 0x400) & !0x7ff)
}

impl Ord for Rank {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_priority = self.priority.total_cmp(&other.priority);
        by_priority.then(self.power.total_cmp(&other.power)).then(self.serial.cmp(&other.serial))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Rank {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Rank {}

struct Seat {
    rank: Rank,
    /// Its ear gains, as they were when it was last steered.
    gains: [f32; 2],
    detail: Option<Detail>,
    /// The gain of its own that it claims the voice with.
    own: f32,
}

pub struct Pool {
    /// Grows as voices are first used.
    seats: Vec<Option<Seat>>,
    given_back: Vec<u32>,
    size: usize,
    reserve: usize,
    /// The seats of sounds that wait to start.
    reserved: usize,
}

impl Pool {
    pub fn new(size: usize, reserve: usize) -> Self {
        Self { seats: Vec::new(), given_back: Vec::new(), size, reserve, reserved: 0 }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn reserve(&self) -> usize {
        self.reserve
    }

    /// For sounds that are running, or else for those that wait to start.
    pub fn vacancies(&self, is_running: bool) -> usize {
        let running = self.seats.len() - self.given_back.len() - self.reserved;
        if is_running {
            self.size.saturating_sub(running)
        } else {
            self.reserve.saturating_sub(self.reserved)
        }
    }

    pub fn is_empty(&self) -> bool {
        self.seats.len() == self.given_back.len()
    }

    /// No voice from this one on has a holder.
    pub fn used(&self) -> u32 {
        self.seats.len() as u32
    }

    #[inline]
    pub fn holder(&self, voice: u32) -> Option<usize> {
        self.seats[voice as usize].as_ref().map(|seat| seat.rank.slot())
    }

    pub fn ranks(&self) -> impl Iterator<Item = Rank> {
        self.seats.iter().flatten().map(|&Seat { rank, gains, own, .. }| {
            if rank.inlet.is_some() { Rank { power: power(gains, own), ..rank } } else { rank }
        })
    }

    pub fn holders(&self) -> impl Iterator<Item = usize> {
        self.seats.iter().flatten().map(|seat| seat.rank.slot())
    }

    /// There must be a vacancy.
    pub fn take(&mut self, rank: Rank, gains: [f32; 2], own: f32, detail: Option<Detail>) -> u32 {
        self.reserved += usize::from(rank.inlet.is_none());
        let voice = self.given_back.pop().unwrap_or_else(|| {
            self.seats.push(None);
            self.used() - 1
        });
        self.seats[voice as usize] = Some(Seat { rank, gains, detail, own });
        voice
    }

    /// Returns whether the voice has passed between the pool and the reserve.
    pub fn set_rank(&mut self, voice: u32, rank: Rank) -> bool {
        let Some(seat) = &mut self.seats[voice as usize] else { return false };
        let [was_reserved, is_reserved] =
            [std::mem::replace(&mut seat.rank, rank), rank].map(|rank| rank.inlet.is_none());
        self.reserved = self.reserved + usize::from(is_reserved) - usize::from(was_reserved);
        was_reserved != is_reserved
    }

    pub fn give_back(&mut self, voice: u32) {
        self.reserved -=
            self.seats[voice as usize].take().iter().filter(|seat| seat.rank.inlet.is_none()).count();
        self.given_back.push(voice);
    }

    /// Returns whether they differ from those that the voice had.
    #[inline]
    pub fn set_gains(&mut self, voice: u32, gains: [f32; 2], own: f32) -> bool {
        self.seats[voice as usize].as_mut().is_some_and(|seat| {
            seat.own = own;
            std::mem::replace(&mut seat.gains, gains) != gains
        })
    }

    #[inline]
    pub fn has_detail(&self, voice: u32) -> bool {
        self.seats[voice as usize].as_ref().is_some_and(|seat| seat.detail.is_some())
    }

    /// From now on the voice has one. It must have a holder.
    pub fn detail(&mut self, voice: u32) -> &mut Detail {
        self.seats[voice as usize].as_mut().expect("the voice has a holder").detail.get_or_insert_default()
    }

    pub fn details(&mut self) -> impl Iterator<Item = &mut Detail> {
        self.seats.iter_mut().filter_map(|seat| seat.as_mut()?.detail.as_mut())
    }

    pub fn shade(&self, voice: u32) -> Shade {
        self.seats[voice as usize].as_ref().and_then(|seat| seat.detail).unwrap_or_default().shade
    }
}
