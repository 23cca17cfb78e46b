//! Who runs the mixer: the host, a device, or a silent thread that keeps real time.

mod berth;
mod board;
#[cfg(feature = "device")]
mod card;
mod device;
#[cfg(feature = "device")]
mod feed;
mod player;
mod steady;
#[cfg(feature = "device")]
mod system;
#[cfg(feature = "device")]
mod watch;

pub use board::Choice;
pub use device::{Device, DeviceId, Output};

use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use crate::warning::Warning;
use player::Player;
use std::time::Instant;
use steady::SteadyClock;

impl Device {
    /// Those that there are now. This can take some milliseconds, or 3 s where a sound server hangs. Without the
    /// `device` feature there are none.
    pub fn list() -> Vec<Self> {
        cfg_select! {
            feature = "device" => system::list(),
            _ => Vec::new(),
        }
    }
}

pub enum Backend {
    Host,
    /// Nothing has been audible yet, so there is no thread, and the wall clock is the engine's.
    Idle {
        mixer: Box<Mixer>,
        rate: SampleRate,
        since: Instant,
        choice: Choice,
    },
    Playing(Player, SteadyClock),
}

impl Backend {
    pub fn on_demand(mixer: Mixer, rate: SampleRate) -> Self {
        Self::Idle { mixer: Box::new(mixer), rate, since: Instant::now(), choice: Choice::default() }
    }

    pub fn idle_clock(&self) -> Option<u64> {
        let Self::Idle { rate, since, .. } = self else { return None };
        Some(rate.frames(since.elapsed().as_secs_f64()))
    }

    /// The clock's `seconds`, with a device's steps smoothed out.
    pub fn steadied(&self, seconds: f64) -> f64 {
        if let Self::Playing(_, clock) = self { clock.followed(seconds).seconds } else { seconds }
    }

    /// As [`Self::steadied`], and goes on from there.
    pub fn tick(&mut self, seconds: f64) -> f64 {
        let Self::Playing(_, clock) = self else { return seconds };
        *clock = clock.followed(seconds);
        clock.seconds
    }

    pub fn after_commands(&mut self, now: u64, is_audible: bool) {
        let Self::Idle { mixer, .. } = self else { return };
        mixer.start_at(now);
        // An empty render takes the commands, so that the ring cannot fill while nothing runs.
        mixer.render(&mut []);
        if is_audible && let Self::Idle { mixer, rate, choice, .. } = std::mem::replace(self, Self::Host) {
            *self = Self::Playing(Player::start(mixer, rate, choice), SteadyClock::at(rate.seconds(now)));
        }
    }

    pub fn choose(&mut self, change: impl FnOnce(&mut Choice)) {
        match self {
            Self::Host => {}
            Self::Idle { choice, .. } => change(choice),
            Self::Playing(player, _) => player.choose(change),
        }
    }

    pub fn output(&self) -> Output {
        match self {
            Self::Host => Output::Host,
            Self::Idle { .. } => Output::NotOpen,
            Self::Playing(player, _) => player.board.status().output.clone(),
        }
    }

    pub fn take_changes(&mut self) -> Vec<Output> {
        let Self::Playing(player, _) = self else { return Vec::new() };
        std::mem::take(&mut player.board.status().changes)
    }

    pub fn take_warnings(&mut self) -> Vec<Warning> {
        let Self::Playing(player, _) = self else { return Vec::new() };
        std::mem::take(&mut player.board.status().warnings)
    }
}
