//! The fixed pool of voices, and the slots beside it in which displaced ones fade.

use super::pass::Pass;
use super::plan::Plan;
use super::reader::Reader;
use super::voice::Voice;
use crate::link::{Change, Deed, Litter, Spent, Step, Tweak};
use crate::rack::Rack;
use crate::sample_rate::SampleRate;
use crate::settings::Pitching;
use fearless_simd::Level;

pub struct Voices {
    /// The pool, whose slots the engine assigns, and then the slots for fading.
    slots: Vec<Option<Voice>>,
    pool: usize,
    /// One for each slot of the pool.
    plans: Vec<Plan<Deed>>,
    /// No plan has a step before this frame.
    pub next_step: u64,
    /// How often a stream has run dry.
    pub underruns: u64,
    /// No slot of the pool from here on has ever been used.
    pool_used: usize,
    /// The fading slots are taken in turn, so the next is the one whose fade began longest ago.
    next_fade: usize,
    /// How many of the slots before `next_fade` may still be fading.
    fades: usize,
    /// What the present block mixes.
    pass: Pass,
    ramp_frames: u32,
}

impl Voices {
    pub fn new(level: Level, rate: SampleRate, pool: usize, pitching: Pitching) -> Self {
        // The whole pool may stop at once, when a world is dropped, and each voice must have its fade.
        let slots = 2 * pool + 16;
        Self {
            slots: std::iter::repeat_with(|| None).take(slots).collect(),
            pool,
            plans: std::iter::repeat_with(Plan::default).take(pool).collect(),
            next_step: u64::MAX,
            underruns: 0,
            pool_used: 0,
            next_fade: 0,
            fades: 0,
            pass: Pass::new(level, Reader::new(level, rate.ramp_frames(), pitching), slots),
            ramp_frames: rate.ramp_frames(),
        }
    }

    pub fn fading_slots(&self) -> usize {
        self.slots.len() - self.pool
    }

    pub fn skip_fade_ins(&mut self) {
        for voice in self.slots[..self.pool_used].iter_mut().flatten().filter(|voice| !voice.was_heard) {
            voice.presence.skip_rise();
        }
    }

    pub fn any_heard(&self) -> bool {
        self.fades > 0 || self.slots[..self.pool_used].iter().flatten().any(|voice| voice.was_heard)
    }

    #[inline]
    pub fn change(&mut self, slot: usize, change: Change, clock: u64, spent: &mut Spent) {
        match change {
            Change::Tweak(tweak) => self.tweak(slot, tweak, clock, spent),
            Change::Plan(steps) => self.replan(slot, steps, clock, spent),
            Change::Outputs(outputs) => {
                self.slots[slot].iter_mut().for_each(|voice| voice.set_outputs(&outputs));
                spent.send(Litter::Outputs(outputs));
            }
            Change::Start(mut start) => {
                self.hand_over(slot, Some(Voice::new(&start, clock, self.ramp_frames)), clock, spent);
                // The newcomer has taken none of its steps, whatever the last voice did.
                self.replan(slot, std::mem::take(&mut start.plan), 0, spent);
                self.pool_used = self.pool_used.max(slot + 1);
                spent.send(Litter::Start(start));
            }
        }
    }

    #[inline]
    fn tweak(&mut self, slot: usize, tweak: Tweak, clock: u64, spent: &mut Spent) {
        match (tweak, &mut self.slots[slot]) {
            (Tweak::Release, _) => self.hand_over(slot, None, clock, spent),
            (_, Some(voice)) => voice.tweak(tweak, clock),
            (_, None) => {}
        }
    }

    fn replan(&mut self, slot: usize, steps: Box<[Step<Deed>]>, clock: u64, spent: &mut Spent) {
        if let Some(old) = self.plans[slot].replace(steps, clock) {
            spent.send(Litter::Plan(old));
        }
        self.next_step = self.next_step.min(self.plans[slot].next_frame());
    }

    /// Does all that is planned for `clock`, or was for before it.
    pub fn take_steps(&mut self, clock: u64, spent: &mut Spent) {
        if self.next_step > clock {
            return;
        }
        self.next_step = u64::MAX;
        for slot in 0..self.pool_used {
            if self.plans[slot].next_frame() <= clock {
                let mut plan = std::mem::take(&mut self.plans[slot]);
                while let Some(deed) = plan.take_due(clock) {
                    self.take_step(slot, deed, clock, spent);
                }
                self.plans[slot] = plan;
            }
            self.next_step = self.next_step.min(self.plans[slot].next_frame());
        }
    }

    fn take_step(&mut self, slot: usize, deed: &Deed, clock: u64, spent: &mut Spent) {
        let Some(voice) = &mut self.slots[slot] else { return };
        let (load, frame) = match deed {
            Deed::Tweak(tweak) => return self.tweak(slot, *tweak, clock, spent),
            Deed::Run => return voice.run(),
            Deed::Outputs(outputs) => return voice.set_outputs(outputs),
            Deed::Hold => (&voice.load, None),
            Deed::Swap(load, frame) => (load, *frame),
        };
        let mut successor = voice.successor(load, frame);
        successor.is_held |= matches!(deed, Deed::Hold);
        self.hand_over(slot, Some(successor), clock, spent);
    }

    /// Whatever had the slot fades out.
    fn hand_over(&mut self, slot: usize, successor: Option<Voice>, clock: u64, spent: &mut Spent) {
        let mut leaving = std::mem::replace(&mut self.slots[slot], successor);
        if let Some(voice) = leaving.as_mut().filter(|voice| voice.was_heard) {
            voice.tweak(Tweak::Release, clock);
            std::mem::swap(&mut leaving, &mut self.slots[self.pool + self.next_fade]);
            self.next_fade = (self.next_fade + 1) % self.fading_slots();
            self.fades = (self.fades + 1).min(self.fading_slots());
        }
        if let Some(voice) = leaving {
            spent.send(Litter::Load(voice.load));
        }
    }

    /// The slot of the fade that began `age` fades ago, where the latest is 1.
    fn fade_slot(&self, age: usize) -> usize {
        self.pool + (self.next_fade + self.fading_slots() - age) % self.fading_slots()
    }

    /// Adds the next `frames` of every voice to the graph.
    pub fn mix(&mut self, rack: &mut Rack, clock: u64, frames: usize, spent: &mut Spent) {
        self.list_all(clock, frames, spent);
        self.pass.mix(&self.slots, rack, clock, frames);
        self.advance(frames, spent);
    }

    fn list_all(&mut self, clock: u64, frames: usize, spent: &mut Spent) {
        self.pass.clear();
        for slot in 0..self.pool_used {
            if self.slots[slot].as_ref().is_some_and(|voice| voice.load.is_disowned()) {
                self.hand_over(slot, None, clock, spent);
            }
            self.list(slot, frames);
        }
        for age in (1..=self.fades).rev() {
            self.list(self.fade_slot(age), frames);
        }
    }

    #[inline]
    fn list(&mut self, slot: usize, frames: usize) {
        if let Some(voice) = self.slots[slot].as_mut().filter(|voice| !voice.is_held) {
            let has_run_dry = voice.take_stock(frames);
            self.underruns += u64::from(has_run_dry);
            self.pass.list(slot, voice);
        }
    }

    fn advance(&mut self, frames: usize, spent: &mut Spent) {
        for slot in self.pass.slots() {
            let done = self.slots[slot].take_if(|voice| {
                voice.advance(frames);
                voice.has_ended()
            });
            if let Some(voice) = done {
                spent.send(Litter::Load(voice.load));
            }
        }
        while self.fades > 0 && self.slots[self.fade_slot(self.fades)].is_none() {
            self.fades -= 1;
        }
    }
}
