//! All that passes between an engine and its mixer: commands one way, litter the other, and a few atomics.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod command;

pub use command::{
    Change, Command, Control, Deed, Gains, Head, Litter, Load, MOST_HANDOVERS, MOST_OUTPUTS, Outputs,
    Samples, Start, Step, Tweak,
};

use crate::gauges::Gauges;
use crate::rack::MOST_WAITING;
use rtrb::{Consumer, Producer, RingBuffer};
use std::sync::Arc;

/// The two ends for a pool of `voices`, beside which up to `fading` more may be fading out.
pub fn link(voices: usize, fading: usize) -> (Outbox, Inbox) {
    // A condensed backlog always fits an empty ring.
    let capacity = command::most_commands(voices) + 1024;
    let (commands, incoming) = RingBuffer::new(capacity);
    // The outbox empties this before it sends. Until the next time, each command can send back three things, and each
    // voice itself and the handovers of two plans.
    let (outgoing, spent) =
        RingBuffer::new(3 * capacity + voices * (1 + 2 * MOST_HANDOVERS) + fading + 2 * MOST_WAITING);
    let gauges = Arc::<Gauges>::default();
    let outbox = Outbox { backlog: Vec::new(), commands, spent, voices, gauges: Arc::clone(&gauges) };
    (outbox, Inbox { commands: incoming, spent: Spent(outgoing), gauges })
}

/// The engine's end.
pub struct Outbox {
    backlog: Vec<Command>,
    commands: Producer<Command>,
    spent: Consumer<Litter>,
    voices: usize,
    pub gauges: Arc<Gauges>,
}

impl Outbox {
    #[inline]
    pub fn push(&mut self, command: Command) {
        self.backlog.push(command);
    }

    #[inline]
    pub fn tweak(&mut self, voice: u32, tweak: Tweak) {
        self.push(Command::Voice(voice, Change::Tweak(tweak)));
    }

    /// Sends the whole backlog in one piece or, if the ring is too full, keeps it for the next call.
    pub fn flush(&mut self) {
        if self.backlog.len() > self.commands.cached_slots() && self.backlog.len() > self.commands.slots() {
            command::condense(&mut self.backlog, self.voices);
        }
        let room = self.commands.write_chunk_uninit(self.backlog.len());
        while self.spent.pop().is_ok() {}
        if let Ok(room) = room {
            room.fill_from_iter(self.backlog.drain(..));
        }
    }

    pub fn unsent_orders(&self) -> usize {
        self.backlog
            .iter()
            .map(|command| if let Command::Graph(orders) = command { orders.len() } else { 0 })
            .sum()
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }
}

/// The mixer's end, in three parts that it uses side by side.
pub struct Inbox {
    pub commands: Consumer<Command>,
    pub spent: Spent,
    pub gauges: Arc<Gauges>,
}

pub struct Spent(Producer<Litter>);

impl Spent {
    pub fn send(&mut self, litter: Litter) {
        let refused = self.0.push(litter);
        debug_assert!(refused.is_ok(), "the ring has room for everything");
        // Were it ever full, a leak would do less harm than a free.
        std::mem::forget(refused);
    }
}
