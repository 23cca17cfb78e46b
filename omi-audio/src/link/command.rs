//! What an engine tells its mixer.

use crate::block::Delay;
use crate::clip::Pcm;
use crate::fader::Fader;
use crate::output_mode::{HARMONICS, MOST_PLANES};
use crate::owner::Tether;
use crate::playhead::Playhead;
use crate::rack::{Order, Turn, Wiring};
use crate::ring::Ring;
use arrayvec::ArrayVec;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// The most steps in a voice's plan that leave a voice fading, which bounds what comes back between two flushes.
pub const MOST_HANDOVERS: usize = 8;

/// A sound's destination, the environment's reverb, and its sends.
pub const MOST_OUTPUTS: usize = 17;

/// The slots of the nodes that a voice plays into, each once, and the levels.
pub type Outputs = ArrayVec<(u16, f32), MOST_OUTPUTS>;

#[derive(Clone)]
pub enum Samples {
    Memory {
        pcm: Arc<Pcm>,
        lap: Option<Range<u64>>,
    },
    /// `mono` averages its channels.
    Ring {
        ring: Arc<Ring>,
        mono: bool,
    },
}

/// Everything on the heap that a voice refers to. The mixer sends it back, and never drops it.
#[derive(Clone)]
pub struct Load {
    pub samples: Samples,
    pub owner: Option<Tether>,
}

impl Load {
    #[inline]
    pub fn is_disowned(&self) -> bool {
        self.owner.as_ref().is_some_and(Tether::is_cut)
    }
}

/// A voice's gain on each plane of a bus, two at a time.
pub type Gains = [[f32; 2]; MOST_PLANES / 2];

/// The filters of binaural output, and room for what they are fed.
pub struct Head {
    /// For each harmonic in turn, its taps for the left and right ear.
    pub taps: Vec<[f32; 2]>,
    pub inputs: [Delay; HARMONICS],
}

impl Head {
    /// No filter has more taps, at any rate.
    pub const LONGEST: usize = 576;

    pub fn new(taps: Vec<[f32; 2]>) -> Box<Self> {
        Box::new(Self { taps, inputs: std::array::from_fn(|_| Delay::new(Self::LONGEST - 1)) })
    }
}

pub struct Start {
    pub load: Load,
    pub gains: Gains,
    pub outputs: Outputs,
    pub fader: Fader,
    pub lag: f32,
    /// Where the sound was at `frame` of the engine's clock.
    pub playhead: Playhead,
    pub frame: u64,
    /// Whether it waits for its plan to start it.
    pub is_held: bool,
    pub plan: Box<[Step<Deed>]>,
}

#[derive(Clone, Copy)]
pub enum Tweak {
    /// From where the sound is, apart from its own gain: on left and right, and silence on any other planes.
    Gains([f32; 2]),
    /// The same on one pair of planes, leaving the others.
    Pair(u8, [f32; 2]),
    /// Its own gain, over so many frames or else the usual ramp.
    Fade(f32, Option<u64>),
    Rate(f32),
    /// Of the low-pass filter, in frames; 0 passes everything.
    Lag(f32),
    Release,
}

pub enum Deed {
    Tweak(Tweak),
    Outputs(Box<Outputs>),
    Hold,
    Run,
    /// Cross-fades to other samples, at the same place or at this frame.
    Swap(Load, Option<u64>),
}

/// Something to be done on a frame.
pub struct Step<T> {
    pub frame: u64,
    /// The same when a plan is sent again, so that no step is taken twice.
    pub id: u64,
    pub deed: T,
}

pub enum Change {
    /// Whatever had the voice fades out beside the newcomer.
    Start(Box<Start>),
    /// Replaces its steps, which are in order.
    Plan(Box<[Step<Deed>]>),
    Outputs(Box<Outputs>),
    Tweak(Tweak),
}

#[derive(Clone, Copy)]
pub enum Control {
    Gain(f32),
    Volume(f32),
    Muffle(f32),
    /// Only as a step. At once, it goes among the orders to the graph.
    Param(Turn),
}

pub enum Command {
    Voice(u32, Change),
    Master(Control),
    MasterPlan(Box<[Step<Control>]>),
    Graph(Box<[Order]>),
    Head(Box<Head>),
}

/// What the mixer is done with.
#[expect(dead_code, reason = "these come back only to be dropped")]
pub enum Litter {
    Load(Load),
    Outputs(Box<Outputs>),
    Graph(Box<[Order]>),
    Wiring(Box<Wiring>),
    Head(Box<Head>),
    Start(Box<Start>),
    Plan(Box<[Step<Deed>]>),
    MasterPlan(Box<[Step<Control>]>),
}

/// Drops each command that a later one undoes. They would all be obeyed on the same frame, so nothing
/// audible changes, and a stalled mixer cannot make a backlog grow.
pub fn condense(backlog: &mut Vec<Command>, voices: usize) {
    const OCCUPANT: u16 = 1;
    const FIRST_PAIR: u16 = 128;
    merge_orders(backlog);
    let (mut settled, mut master) = (vec![0; voices], 0);
    backlog.reverse();
    backlog.retain(|command| {
        let (settled, matter) = match command {
            Command::Voice(voice, change) => (
                &mut settled[*voice as usize],
                match change {
                    Change::Start(_) | Change::Tweak(Tweak::Release) => OCCUPANT,
                    Change::Tweak(Tweak::Gains(_)) => !(FIRST_PAIR - 1),
                    Change::Tweak(Tweak::Pair(pair, _)) => FIRST_PAIR << pair,
                    Change::Tweak(Tweak::Fade(..)) => 4,
                    Change::Tweak(Tweak::Rate(_)) => 8,
                    Change::Tweak(Tweak::Lag(_)) => 16,
                    Change::Plan(_) => 32,
                    Change::Outputs(_) => 64,
                },
            ),
            Command::Master(Control::Gain(_)) => (&mut master, 2),
            Command::Master(Control::Volume(_)) => (&mut master, 4),
            Command::Master(Control::Muffle(_)) => (&mut master, 8),
            Command::MasterPlan(_) => (&mut master, 16),
            Command::Head(_) => (&mut master, 32),
            Command::Graph(_) | Command::Master(Control::Param(_)) => return true,
        };
        let later = std::mem::replace(settled, *settled | matter);
        later & OCCUPANT == 0 && later & matter != matter
    });
    backlog.reverse();
}

/// Makes one command of all that are for the graph. A parameter keeps its last two changes: a step, and a ramp from it.
fn merge_orders(backlog: &mut Vec<Command>) {
    let batches = backlog.extract_if(.., |command| matches!(command, Command::Graph(_)));
    let orders =
        batches.flat_map(|batch| if let Command::Graph(orders) = batch { orders } else { Box::default() });
    let (mut orders, mut counts) = (Vec::from_iter(orders), HashMap::<_, u32>::new());
    orders.reverse();
    orders.retain(|order| {
        let Order::Turn(turn) = order else { return true };
        *counts.entry((turn.node, turn.param)).and_modify(|count| *count += 1).or_insert(1) <= 2
    });
    if !orders.is_empty() {
        backlog.push(Command::Graph(orders.into_iter().rev().collect()));
    }
}

/// What [`condense`] leaves, at most.
pub fn most_commands(voices: usize) -> usize {
    (7 + MOST_PLANES / 2) * voices + 6
}
