//! Who runs the mixer: the host, a device, or a silent thread that keeps real time.

#[cfg(feature = "device")]
mod device;
#[cfg(feature = "device")]
mod feed;
mod player;
mod signal;

pub use signal::Output;

use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use player::Player;
use std::time::Instant;

pub enum Backend {
    Host,
    /// Nothing has been audible yet, so there is no thread, and the wall clock is the engine's.
    Idle {
        mixer: Box<Mixer>,
        rate: SampleRate,
        since: Instant,
    },
    Playing(Player),
}

impl Backend {
    pub fn on_demand(mixer: Mixer, rate: SampleRate) -> Self {
        Self::Idle { mixer: Box::new(mixer), rate, since: Instant::now() }
    }

    pub fn idle_clock(&self) -> Option<u64> {
        let Self::Idle { rate, since, .. } = self else { return None };
        Some(rate.frames(since.elapsed().as_secs_f64()))
    }

    pub fn after_commands(&mut self, now: u64, is_audible: bool) {
        let Self::Idle { mixer, .. } = self else { return };
        mixer.start_at(now);
        // An empty render takes the commands, so that the ring cannot fill while nothing runs.
        mixer.render(&mut []);
        if is_audible && let Self::Idle { mixer, rate, .. } = std::mem::replace(self, Self::Host) {
            *self = Self::Playing(Player::start(mixer, rate));
        }
    }

    pub fn output(&self) -> Output {
        match self {
            Self::Host => Output::Host,
            Self::Idle { .. } => Output::NotOpen,
            Self::Playing(player) => player.status().output.clone(),
        }
    }

    pub fn take_failure(&mut self) -> Option<String> {
        let Self::Playing(player) = self else { return None };
        player.status().failure.take()
    }
}
