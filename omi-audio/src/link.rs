//! All that passes between an engine and its mixer: commands one way, spent clips the other, and a few
//! atomics.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

use crate::clip::Pcm;
use crate::owner::Tether;
use crate::playhead::Playhead;
use rtrb::{Consumer, Producer, RingBuffer};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

/// Everything on the heap that a voice refers to. The mixer sends it back, and never drops it.
#[derive(Clone)]
pub struct Load {
    pub pcm: Arc<Pcm>,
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
    pub looping: bool,
    pub gains: [f32; 2],
    /// Where the sound was at `frame` of the engine's clock.
    pub playhead: Playhead,
    pub frame: u64,
}

pub enum Change {
    /// Whatever had the voice fades out beside the newcomer.
    Start(Start),
    Release,
    Gains([f32; 2]),
    Rate(f32),
}

pub enum Command {
    Voice(u32, Change),
    Master { gain: f32, muffle: f32 },
}

#[derive(Default)]
struct Gauges {
    clock: AtomicU64,
    /// The bits of a float. Those of positive floats order as the floats do.
    peaks: [AtomicU32; 2],
}

/// The two ends for a pool of `voices`, beside which up to `fading` more may be fading out.
pub fn link(voices: usize, fading: usize) -> (Outbox, Inbox) {
    // A condensed backlog has three commands a voice and one more, so it always fits an empty ring.
    let capacity = 4 * voices + 1024;
    let (commands, incoming) = RingBuffer::new(capacity);
    // The outbox empties this before it sends, so it has room for every load that can be out at once.
    let (outgoing, spent) = RingBuffer::new(capacity + voices + fading + 1);
    let gauges = Arc::<Gauges>::default();
    let outbox = Outbox { backlog: Vec::new(), commands, spent, voices, gauges: Arc::clone(&gauges) };
    (outbox, Inbox { commands: incoming, spent: Spent(outgoing), gauges: Dial(gauges) })
}

/// The engine's end.
pub struct Outbox {
    backlog: Vec<Command>,
    commands: Producer<Command>,
    spent: Consumer<Load>,
    voices: usize,
    gauges: Arc<Gauges>,
}

impl Outbox {
    #[inline]
    pub fn push(&mut self, command: Command) {
        self.backlog.push(command);
    }

    /// Sends the whole backlog in one piece or, if the ring is too full, keeps it for the next call.
    pub fn flush(&mut self) {
        if self.backlog.len() > self.commands.cached_slots() && self.backlog.len() > self.commands.slots() {
            self.condense();
        }
        let room = self.commands.write_chunk_uninit(self.backlog.len());
        while self.spent.pop().is_ok() {}
        if let Ok(room) = room {
            room.fill_from_iter(self.backlog.drain(..));
        }
    }

    /// Drops each command that a later one undoes. They would all be obeyed on the same frame, so nothing
    /// audible changes, and a stalled mixer cannot make the backlog grow.
    fn condense(&mut self) {
        #[derive(Clone, Copy, Default)]
        struct Settled {
            occupant: bool,
            gains: bool,
            rate: bool,
        }
        let (mut voices, mut master) = (vec![Settled::default(); self.voices], false);
        self.backlog.reverse();
        self.backlog.retain(|command| {
            let settled = match command {
                Command::Master { .. } => &mut master,
                Command::Voice(voice, change) => match (&mut voices[*voice as usize], change) {
                    (Settled { occupant: false, gains, .. }, Change::Gains(_)) => gains,
                    (Settled { occupant: false, rate, .. }, Change::Rate(_)) => rate,
                    (Settled { occupant, .. }, _) => occupant,
                },
            };
            !std::mem::replace(settled, true)
        });
        self.backlog.reverse();
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// The frame on which a command sent now takes effect.
    pub fn clock(&self) -> u64 {
        self.gauges.clock.load(Ordering::Relaxed)
    }

    pub fn take_peaks(&self) -> [f32; 2] {
        self.gauges.peaks.each_ref().map(|peak| f32::from_bits(peak.swap(0, Ordering::Relaxed)))
    }
}

/// The mixer's end, in three parts that it uses side by side.
pub struct Inbox {
    pub commands: Consumer<Command>,
    pub spent: Spent,
    pub gauges: Dial,
}

pub struct Spent(Producer<Load>);

impl Spent {
    pub fn send(&mut self, load: Load) {
        let refused = self.0.push(load);
        debug_assert!(refused.is_ok(), "the ring has room for every load");
        // Were it ever full, a leak would do less harm than a free.
        std::mem::forget(refused);
    }
}

pub struct Dial(Arc<Gauges>);

impl Dial {
    pub fn set_clock(&self, frame: u64) {
        self.0.clock.store(frame, Ordering::Relaxed);
    }

    pub fn note_peaks(&self, peaks: [f32; 2]) {
        for (held, peak) in self.0.peaks.iter().zip(peaks) {
            if peak.to_bits() > held.load(Ordering::Relaxed) {
                held.fetch_max(peak.to_bits(), Ordering::Relaxed);
            }
        }
    }
}
