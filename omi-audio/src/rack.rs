//! The graph on the audio thread: a table of nodes, and the plan that runs them.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod automation;
mod envelope;
mod knob;
mod meter;
mod node;
mod port;
mod run;
mod wiring;

pub use automation::{Automation, Glide, Turn};
pub use envelope::{Envelope, FadeCurve};
pub use meter::Meter;
pub use node::{Node, Unit};
pub use port::{History, Port};
pub use wiring::{Edge, Socket, Step, Wiring};

use crate::block::{BLOCK, Plane};
use crate::output_mode::{MOST_PLANES, OutputMode};
use fearless_simd::{Level, dispatch};
use std::collections::VecDeque;

/// A bus takes two.
pub const MOST_NODES: usize = 2048;
/// The most plans that wait for their frames.
pub const MOST_WAITING: usize = 64;

/// Once it is obeyed, each holds what it has displaced.
pub enum Order {
    Install(u16, Option<Box<Node>>),
    /// A longer history for an output, or with `None` for the voices.
    Lengthen(u16, Option<u8>, Option<History>),
    /// A wider node, which takes over the state of the one in the slot.
    Widen(u16, Box<Node>),
    Rewire(Option<Box<Wiring>>),
    Turn(Turn),
}

/// For a delayed signal, and then a moving level.
type Scratch = [Plane; MOST_PLANES + 1];

pub struct Rack {
    nodes: Vec<Option<Box<Node>>>,
    wiring: Box<Wiring>,
    waiting: VecDeque<Box<Wiring>>,
    scratch: Box<Scratch>,
    mode: OutputMode,
    /// Whether the last frame that came out was not silent.
    pub is_sounding: bool,
    /// How many processors have panicked.
    pub panics: u64,
    level: Level,
}

impl Rack {
    pub fn new(level: Level, mode: OutputMode) -> Self {
        Self {
            nodes: std::iter::repeat_with(|| None).take(MOST_NODES).collect(),
            wiring: Wiring { longest_block: BLOCK, ..Wiring::default() }.into(),
            // The engine's count of them can be one callback ahead.
            waiting: VecDeque::with_capacity(2 * MOST_WAITING),
            scratch: Box::default(),
            mode,
            is_sounding: false,
            panics: 0,
            level,
        }
    }

    pub fn obey(&mut self, order: &mut Order, clock: u64) {
        match order {
            Order::Install(slot, node) => std::mem::swap(&mut self.nodes[usize::from(*slot)], node),
            Order::Lengthen(slot, port, history) => {
                let Some(node) = &mut self.nodes[usize::from(*slot)] else { return };
                let port = port.map_or(&mut node.voices, |port| &mut node.outputs[usize::from(port)]);
                history.iter_mut().zip(&port.history).for_each(|(new, old)| new.inherit(old, clock));
                std::mem::swap(&mut port.history, history);
            }
            Order::Widen(slot, wider) => {
                let Some(node) = &mut self.nodes[usize::from(*slot)] else { return };
                wider.inherit(node, clock);
                std::mem::swap(node, wider);
            }
            Order::Rewire(Some(wiring)) if wiring.frame <= clock => self.rewire(wiring, clock),
            Order::Rewire(wiring) => self.waiting.extend(wiring.take()),
            Order::Turn(turn) => self.turn(*turn, clock),
        }
    }

    pub fn turn(&mut self, Turn { node, param, glide }: Turn, clock: u64) {
        if let Some(knob) =
            self.nodes[usize::from(node)].as_mut().and_then(|node| node.knobs.get_mut(usize::from(param)))
        {
            knob.automation.glide(glide, clock);
        }
    }

    /// Leaves the old plan in place of the new one.
    fn rewire(&mut self, wiring: &mut Box<Wiring>, clock: u64) {
        wiring.follow(&self.wiring, clock);
        for (slot, node) in &mut wiring.retired {
            *node = self.nodes[usize::from(*slot)].take();
        }
        std::mem::swap(&mut wiring.retired, &mut self.wiring.retired);
        std::mem::swap(wiring, &mut self.wiring);
    }

    /// Takes up the next plan if its frame has come, and returns the old one.
    pub fn take_due(&mut self, clock: u64) -> Option<Box<Wiring>> {
        let mut wiring = self.waiting.pop_front_if(|wiring| wiring.frame <= clock)?;
        self.rewire(&mut wiring, clock);
        Some(wiring)
    }

    /// The frame before which a block that begins on `clock` must end.
    pub fn block_end(&self, clock: u64) -> u64 {
        self.waiting
            .front()
            .map_or(u64::MAX, |wiring| wiring.frame)
            .min(clock + self.wiring.longest_block as u64)
    }

    /// The sums that voices add to, to play into a node in the block that begins on `clock`: `planes` or more of them,
    /// as far as it has them.
    #[inline]
    pub fn inlet(&mut self, slot: u16, planes: usize, clock: u64, frames: usize) -> &mut [Plane] {
        let node = self.nodes.get_mut(usize::from(slot)).and_then(Option::as_mut);
        node.map_or(&mut [], |node| node.voices_for(clock).wake(planes, frames))
    }

    /// Runs every node, once the voices are in, and returns what is to be heard.
    pub fn run(&mut self, clock: u64, frames: usize) -> &mut Port {
        dispatch!(self.level, simd => run::all(simd, self, clock, frames));
        let output = self.nodes[usize::from(self.wiring.output)].as_mut().map(|node| &mut node.outputs[0]);
        let output = output.expect("an engine installs its buses before anything is mixed");
        self.is_sounding = output.loud_planes().iter().any(|plane| plane.0[frames - 1].abs() > 1e-7);
        output
    }
}
