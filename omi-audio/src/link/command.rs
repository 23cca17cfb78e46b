//! What an engine tells its mixer.

use crate::clip::Pcm;
use crate::fader::Fader;
use crate::owner::Tether;
use crate::playhead::Playhead;
use crate::ring::Ring;
use std::ops::Range;
use std::sync::Arc;

/// The most steps in a voice's plan that leave a voice fading, which bounds what comes back between two flushes.
pub const MOST_HANDOVERS: usize = 8;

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

pub struct Start {
    pub load: Load,
    pub gains: [f32; 2],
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
    /// From where the sound is, apart from its own gain.
    Gains([f32; 2]),
    /// Its own gain, over so many frames or else the usual ramp.
    Fade(f32, Option<u64>),
    Rate(f32),
    /// Of the low-pass filter, in frames; 0 passes everything.
    Lag(f32),
    Release,
}

pub enum Deed {
    Tweak(Tweak),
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
    Tweak(Tweak),
}

#[derive(Clone, Copy)]
pub enum Control {
    Gain(f32),
    Volume(f32),
    Muffle(f32),
}

pub enum Command {
    Voice(u32, Change),
    Master(Control),
    MasterPlan(Box<[Step<Control>]>),
}

/// What the mixer is done with.
#[expect(dead_code, reason = "these come back only to be dropped")]
pub enum Litter {
    Load(Load),
    Start(Box<Start>),
    Plan(Box<[Step<Deed>]>),
    MasterPlan(Box<[Step<Control>]>),
}

/// Drops each command that a later one undoes. They would all be obeyed on the same frame, so nothing
/// audible changes, and a stalled mixer cannot make a backlog grow.
pub fn condense(backlog: &mut Vec<Command>, voices: usize) {
    const OCCUPANT: u8 = 1;
    let (mut settled, mut master) = (vec![0; voices], 0);
    backlog.reverse();
    backlog.retain(|command| {
        let (settled, matter) = match command {
            Command::Voice(voice, change) => (
                &mut settled[*voice as usize],
                match change {
                    Change::Start(_) | Change::Tweak(Tweak::Release) => OCCUPANT,
                    Change::Tweak(Tweak::Gains(_)) => 2,
                    Change::Tweak(Tweak::Fade(..)) => 4,
                    Change::Tweak(Tweak::Rate(_)) => 8,
                    Change::Tweak(Tweak::Lag(_)) => 16,
                    Change::Plan(_) => 32,
                },
            ),
            Command::Master(Control::Gain(_)) => (&mut master, 2),
            Command::Master(Control::Volume(_)) => (&mut master, 4),
            Command::Master(Control::Muffle(_)) => (&mut master, 8),
            Command::MasterPlan(_) => (&mut master, 16),
        };
        std::mem::replace(settled, *settled | matter) & (matter | OCCUPANT) == 0
    });
    backlog.reverse();
}

/// What [`condense`] leaves, at most.
pub fn most_commands(voices: usize) -> usize {
    6 * voices + 4
}
