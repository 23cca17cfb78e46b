//! The engine's bookkeeping: which sounds there are, where each is in its clip, and which hold the voices.

mod acting;
mod action;
mod agenda;
mod changing;
mod entry;
mod handle;
mod hearing;
mod journal;
mod master;
mod material;
mod moving;
mod pausing;
mod planning;
mod polyphony;
mod pool;
mod room;
mod routing;
mod seating;
mod shading;
mod sounds;
mod steering;
mod streaming;
mod time;
mod transport;

pub use action::{Action, Hold};
pub use agenda::Moment;
pub use entry::Entry;
pub use handle::{Sound, SoundState};
pub use journal::Ending;
pub use material::Material;

use crate::curves::Ears;
use crate::doppler::{Doppler, Motion};
use crate::graph::Graph;
use crate::hrtf::Hrtf;
use crate::link::Outbox;
use crate::output_mode::OutputMode;
use crate::owner;
use crate::sample_rate::SampleRate;
use crate::stats::Stats;
use crate::stream::Streamer;
use crate::warning::Warning;
use fearless_simd::Level;
use journal::Journal;
use master::Master;
use pool::{Pool, Rank};
use room::Room;
use shading::Shading;
use sounds::Sounds;
use std::collections::HashMap;
use time::Time;

/// Values reach it already checked. It queues commands, and leaves sending them to the engine.
pub struct Stage {
    pub sounds: Sounds,
    pub outbox: Outbox,
    pub time: Time,
    pub master: Master,
    pub graph: Graph,
    /// The frames of the revisions after which sounds must be routed anew.
    reroutings: Vec<u64>,
    /// The inlets of buses, and how many voices may play into each.
    voice_limits: Vec<(u16, usize)>,
    /// Whether more sounds may have voices than a limit allows.
    is_crowded: bool,
    pub journal: Journal,
    pub streamer: Streamer,
    pub warnings: Vec<Warning>,
    pub ears: Ears,
    /// As the sounds are steered now.
    pub mode: OutputMode,
    /// `None` for the built-in one.
    hrtf: Option<Hrtf>,
    pub chosen_mode: Option<OutputMode>,
    pub room: Room,
    pub shading: Shading,
    pub listener_motion: Motion,
    /// As the application set it.
    pub chosen_doppler: Option<Doppler>,
    doppler_in_force: Option<Doppler>,
    /// The seconds over which a doppler shift settles.
    pub doppler_lag: f64,
    /// When shifts were last worked out, in steady seconds.
    shifted_at: f64,
    pool: Pool,
    is_muted: bool,
    /// Whether an audible sound may be without a voice.
    has_waiting: bool,
    /// Whether a voice has come free, or a rank changed, since the voices were last shared out.
    is_unsettled: bool,
    owner_drops: usize,
    /// Sounds that have just asked for a voice, when none was free.
    newcomers: Vec<usize>,
    /// Scratch space for sharing the voices out.
    ranks: Vec<Rank>,
    /// Sounds whose voices have plans that are out of date.
    replanned: Vec<usize>,
    last_item_id: u64,
    /// Those that are not played from memory.
    streams: Vec<usize>,
    /// For each clip, the sounds that have started under a limit of polyphony.
    choirs: HashMap<usize, Vec<usize>>,
}

impl Stage {
    /// The voices beside the pool, for the sounds that are scheduled to start soonest.
    pub const RESERVED_VOICES: usize = 256;
    /// More than this many untaken warnings add nothing.
    const MOST_WARNINGS: usize = 100;

    pub fn new(rate: SampleRate, voices: usize, chosen_mode: Option<OutputMode>, mut outbox: Outbox) -> Self {
        let mode = chosen_mode.unwrap_or_default();
        if mode == OutputMode::Binaural {
            outbox.push(hearing::head(None, rate));
        }
        Self {
            mode,
            hrtf: None,
            sounds: Sounds::new(Level::new()),
            outbox,
            time: Time::new(rate),
            master: Master::default(),
            graph: Graph::new(rate, mode),
            reroutings: Vec::new(),
            voice_limits: Vec::new(),
            is_crowded: false,
            journal: Journal::default(),
            streamer: Streamer::default(),
            warnings: Vec::new(),
            ears: Ears::default(),
            chosen_mode,
            room: Room::default(),
            shading: Shading::default(),
            listener_motion: Motion::default(),
            chosen_doppler: None,
            doppler_in_force: None,
            doppler_lag: moving::LIVE_LAG_SECONDS,
            shifted_at: 0.0,
            pool: Pool::new(voices, Self::RESERVED_VOICES),
            is_muted: false,
            has_waiting: false,
            is_unsettled: false,
            owner_drops: owner::drops(),
            newcomers: Vec::new(),
            ranks: Vec::new(),
            replanned: Vec::new(),
            last_item_id: 0,
            streams: Vec::new(),
            choirs: HashMap::new(),
        }
    }

    /// Whether anything depends on how often it is updated.
    pub fn needs_updates(&self) -> bool {
        self.has_waiting || self.has_streams() || self.shading.is_gliding
    }

    pub fn has_streams(&self) -> bool {
        !self.streams.is_empty()
    }

    /// No sound has anything on its agenda before this frame.
    pub fn next_chore(&self) -> u64 {
        self.reroutings
            .iter()
            .fold(self.sounds.first_chore.min(self.master.agenda.first_frame()), |first, &frame| {
                first.min(frame)
            })
    }

    pub fn is_sounding(&self) -> bool {
        !self.pool.is_empty() || self.graph.has_generator && !self.is_muted
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < Self::MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Moves the clock, and does all that has come due. Where the mixer had a plan, it has done its part already.
    pub fn advance_to(&mut self, now: u64) {
        if std::mem::replace(&mut self.time.now, now) != now {
            self.watch_streams();
            self.catch_up_master();
            self.catch_up_graph();
        }
        let drops = owner::drops();
        let owner_gone = std::mem::replace(&mut self.owner_drops, drops) != drops;
        if owner_gone {
            self.leave_room_if_disowned();
        }
        for (slot, sound) in self.sounds.due(now, owner_gone) {
            // One sound's start can end another.
            if self.sounds.find(sound).is_some() {
                self.catch_up(slot);
            }
        }
    }

    /// Queues what a group of calls has left undecided.
    pub fn settle(&mut self) {
        self.judge_newcomers();
        self.renew_room_sends();
        self.send_plans();
    }

    pub fn state(&self, sound: Sound, now: u64) -> SoundState {
        let Some((slot, entry, transport)) = self.sounds.foresee(sound, now) else {
            return SoundState::Ended;
        };
        match transport.holds {
            holds if holds.has(Hold::Paused) || holds.has(Hold::Frozen) => SoundState::Paused,
            holds if holds.any() => SoundState::Scheduled,
            _ if entry.voice.is_some() => SoundState::Mixed,
            _ if self.is_wanted(slot) => SoundState::Waiting,
            _ => SoundState::Inaudible,
        }
    }

    pub fn stats(&self, now: u64) -> Stats {
        let gauges = &self.outbox.gauges;
        let mut stats = Stats {
            voices: self.pool.size(),
            streams: self.streams.len(),
            steals: self.journal.steals,
            refusals: self.journal.refusals,
            underruns: gauges.underruns.get(),
            dropouts: gauges.dropouts.get(),
            limited_frames: gauges.limited_frames.get(),
            limiting_db: crate::levels::decibels(1.0 - gauges.limiting.get()).abs(),
            load: gauges.load.get(),
            peak_load: gauges.peak_load.get(),
            has_faulted: gauges.has_faulted.load(std::sync::atomic::Ordering::Relaxed),
            ..Stats::default()
        };
        for sound in self.sounds.all() {
            match self.state(sound, now) {
                SoundState::Mixed => stats.mixed += 1,
                SoundState::Inaudible | SoundState::Waiting => stats.virtual_sounds += 1,
                SoundState::Paused | SoundState::Scheduled => stats.held += 1,
                SoundState::Ended => {}
            }
        }
        stats
    }
}
