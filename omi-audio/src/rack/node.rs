//! A node's state, which lives as long as the node does, whatever the plan.

use super::knob::{GRID, Knob};
use super::meter::Meter;
use super::port::Port;
use crate::output_mode::MOST_PLANES;
use crate::processor::{Io, Kind, Processor, Value};
use arrayvec::ArrayVec;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// The channels of all a node's further ports on one side.
const MOST_FURTHER: usize = 2 * Kind::MAX_PORTS;

pub enum Unit {
    /// Where a bus's signals meet. Its one parameter is the gain of the voices.
    Junction,
    /// The end of a bus. Its parameters are the fader, the player's slider, and the mute. Its second output is from
    /// before the fader.
    Fader(Arc<Meter>),
    Processor(Box<dyn Processor>),
}

pub struct Node {
    pub unit: Unit,
    /// The processors of the pairs of planes after the first, unless that one takes them all.
    pub twins: Vec<Box<dyn Processor>>,
    /// Whether those have been fed, and have not come to rest since.
    are_twins_busy: bool,
    /// The voices that play into it, which is silent unless it was filled for the block on `voices_frame`.
    pub voices: Port,
    voices_frame: u64,
    /// The first is also where its first input is summed.
    pub outputs: Vec<Port>,
    pub further_inputs: Vec<Port>,
    pub sidechain: Port,
    pub has_key: bool,
    pub knobs: Vec<Knob>,
    pub has_panicked: bool,
}

impl Node {
    /// `width` is the planes of its voices.
    pub fn new(unit: Unit, kind: &Kind, channels: usize, width: usize, values: &[f32]) -> Self {
        let ports = |count: usize| (0..count).map(|_| Port::new(channels)).collect();
        Self {
            unit,
            twins: Vec::new(),
            are_twins_busy: false,
            voices: Port::new(if kind.inputs > 0 { width } else { 0 }),
            voices_frame: u64::MAX,
            outputs: ports(kind.outputs),
            further_inputs: ports(kind.inputs.saturating_sub(1)),
            sidechain: Port::new(if kind.has_sidechain { channels.min(2) } else { 0 }),
            has_key: false,
            knobs: kind.params.iter().zip(values).map(|(info, &value)| Knob::new(info, value)).collect(),
            has_panicked: false,
        }
    }

    /// Takes the place and the state of a narrower one.
    pub fn inherit(&mut self, old: &mut Self, clock: u64) {
        std::mem::swap(&mut self.unit, &mut old.unit);
        std::mem::swap(&mut self.knobs, &mut old.knobs);
        self.has_panicked = old.has_panicked;
        self.voices.inherit(&old.voices, clock);
        self.outputs.iter_mut().zip(&old.outputs).for_each(|(new, old)| new.inherit(old, clock));
    }

    /// Its voices for the block that begins on `clock`. What was left from an earlier block is silence.
    #[inline(always)]
    pub fn voices_for(&mut self, clock: u64) -> &mut Port {
        if std::mem::replace(&mut self.voices_frame, clock) != clock {
            self.voices.loud = 0;
        }
        &mut self.voices
    }

    /// Lets a junction's gain act on its voices.
    #[inline(always)]
    pub fn gate_voices(&mut self, clock: u64, frames: usize) {
        if self.voices_for(clock).is_loud() && matches!(self.unit, Unit::Junction) {
            self.knobs[0].signal.loud = 0;
            self.knobs[0].prepare(clock, frames);
            let gain = self.knobs[0].value(clock, 0, frames);
            self.voices.loud_planes().iter_mut().for_each(|plane| gain.scale(&mut plane.0[..frames]));
        }
    }

    /// Turns its inputs, which have been summed, into its outputs.
    #[inline(always)]
    pub fn run(&mut self, clock: u64, frames: usize) {
        match &self.unit {
            Unit::Junction => {}
            Unit::Fader(_) if !self.outputs[0].is_loud() => self.outputs[1].loud = 0,
            Unit::Fader(_) => self.fade(clock, frames),
            Unit::Processor(processor) => {
                let is_stirred = self
                    .further_inputs
                    .iter()
                    .chain([&self.outputs[0], &self.sidechain])
                    .any(|port| port.is_loud())
                    || self.knobs.iter().any(|knob| knob.signal.is_loud() || knob.is_held());
                let is_idle = self.has_panicked
                    || !is_stirred
                        && !self.voices.planes.is_empty()
                        && processor.is_at_rest()
                        && !self.are_twins_busy;
                if is_idle {
                    self.outputs.iter_mut().for_each(|port| port.loud = 0);
                } else {
                    self.process(clock, frames);
                }
            }
        }
    }

    #[inline(always)]
    fn fade(&mut self, clock: u64, frames: usize) {
        let (Unit::Fader(meter), [after, before]) = (&self.unit, &mut self.outputs[..]) else { return };
        for (index, knob) in self.knobs.iter_mut().enumerate().rev() {
            // It is set by the plan, if anything reads it.
            if index == 0 && before.is_loud() {
                before.loud = after.loud;
                before
                    .loud_planes()
                    .iter_mut()
                    .zip(&after.planes)
                    .for_each(|(to, from)| to.0[..frames].copy_from_slice(&from.0[..frames]));
                before.tame(frames);
            }
            knob.prepare(clock, frames);
            let gain = knob.value(clock, 0, frames);
            after.loud_planes().iter_mut().for_each(|plane| gain.scale(&mut plane.0[..frames]));
        }
        let peaks = after.tame(frames);
        meter.take(after.loud_planes(), &peaks, clock, frames);
    }

    #[inline(always)]
    fn process(&mut self, clock: u64, frames: usize) {
        self.outputs[1..].iter_mut().for_each(|port| port.loud = 0);
        let is_fed_wide = self.further_inputs.iter().chain(&self.outputs).any(|port| port.loud > 2);
        self.are_twins_busy |= is_fed_wide && !self.twins.is_empty();
        let planes = if self.twins.is_empty() || self.are_twins_busy { MOST_PLANES } else { 2 };
        for port in self.outputs.iter_mut().chain(&mut self.further_inputs).chain([&mut self.sidechain]) {
            port.wake(planes, frames);
        }
        let mut is_cut = false;
        for knob in &mut self.knobs {
            is_cut |= knob.prepare(clock, frames);
        }
        let mut first = 0;
        while first < frames && !self.has_panicked {
            let to_grid = (GRID - (clock + first as u64) % GRID) as usize;
            let end = if is_cut { frames.min(first + to_grid) } else { frames };
            self.has_panicked = catch_unwind(AssertUnwindSafe(|| self.call(clock, first..end))).is_err();
            first = end;
        }
        for port in &mut self.outputs {
            port.tame(frames);
            if self.has_panicked {
                port.loud = 0;
            }
        }
        self.are_twins_busy &= is_fed_wide || !self.twins.iter().all(|twin| twin.is_at_rest());
    }

    fn call(&mut self, clock: u64, part: Range<usize>) {
        let (Unit::Processor(processor), [main, further @ ..]) = (&mut self.unit, &mut self.outputs[..])
        else {
            return;
        };
        let keys = self.sidechain.planes.iter().filter(|_| self.has_key);
        let sidechain: ArrayVec<_, 2> = keys.map(|plane| &plane.0[part.clone()]).collect();
        let values = self.knobs.iter_mut().map(|knob| knob.value(clock, part.start, part.len()));
        let params: ArrayVec<Value<'_>, { Kind::MAX_PARAMS }> = values.collect();
        let each = if self.twins.is_empty() { main.loud } else { 2 };
        for (first, processor) in
            (0..main.loud).step_by(each).zip([processor].into_iter().chain(&mut self.twins))
        {
            let own = first..first + each;
            let mut main: ArrayVec<_, MOST_PLANES> =
                main.planes[own.clone()].iter_mut().map(|plane| &mut plane.0[part.clone()]).collect();
            let planes = further.iter_mut().flat_map(|port| &mut port.planes[own.clone()]);
            let mut outputs: ArrayVec<_, MOST_FURTHER> =
                planes.map(|plane| &mut plane.0[part.clone()]).collect();
            let planes = self.further_inputs.iter().flat_map(|port| &port.planes[own.clone()]);
            let inputs: ArrayVec<_, MOST_FURTHER> = planes.map(|plane| &plane.0[part.clone()]).collect();
            processor.process(Io {
                main: &mut main,
                inputs: &inputs,
                outputs: &mut outputs,
                sidechain: &sidechain,
                params: &params,
            });
        }
    }
}
