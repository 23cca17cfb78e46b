//! The engine's calls that concern time.

use super::Engine;
use super::cue::Order;
use crate::warning::Parameter;

impl Engine {
    /// The clock: the frame on which a command given now takes effect. It never pauses.
    pub fn now(&self) -> u64 {
        if self.open_groups > 0 {
            return self.stage.time.now;
        }
        self.backend.idle_clock().unwrap_or_else(|| self.stage.outbox.gauges.clock.get())
    }

    /// The clock, in seconds.
    pub fn seconds(&self) -> f64 {
        self.rate.seconds(self.now())
    }

    /// The game's time, which worlds follow: the clock's seconds, less those of [pauses](Self::set_paused). On a device
    /// the clock moves a buffer at a time, and this moves smoothly.
    pub fn game_seconds(&self) -> f64 {
        let time = &self.stage.time;
        time.game_seconds(if self.open_groups > 0 {
            time.steady_seconds
        } else {
            self.backend.steadied(self.seconds())
        })
    }

    /// Pauses the game, or lets it go on. A pause holds every sound that is not
    /// [`ignoring_pause`](crate::Play::ignoring_pause), with its fades and all that is scheduled for it, and holds the
    /// beat and the time of worlds.
    pub fn set_paused(&mut self, paused: bool) {
        self.command(|stage| stage.set_paused(paused));
    }

    /// Whether the game is [paused](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.stage.time.paused_at().is_some()
    }

    /// The present beat, with its fraction. Unless it is [set](Self::set_beat), it counts from 0 at frame 0.
    pub fn beat(&self) -> f64 {
        self.stage.time.beat(self.now()).0
    }

    /// Makes the present moment this beat, as when a piece of music starts. If this is scheduled on a frame, the
    /// beats that are scheduled after it are of the new count. If on a beat, as when music loops, each is the next of
    /// its number.
    pub fn set_beat(&mut self, beat: f64) {
        if self.accepts(beat.is_finite(), Parameter::Tempo) {
            self.order(Order::Tempo { beat: Some(beat), beats_per_minute: None });
        }
    }

    /// Beats a minute. Default 120.
    pub fn tempo(&self) -> f64 {
        self.stage.time.beat(self.now()).1
    }

    /// Goes on from the present beat at this many a minute, from 0.001 to 1,000,000. Like [`set_beat`](Self::set_beat),
    /// it replaces any change of tempo that was scheduled for later.
    pub fn set_tempo(&mut self, beats_per_minute: f64) {
        if self.accepts((1e-3..=1e6).contains(&beats_per_minute), Parameter::Tempo) {
            self.order(Order::Tempo { beat: None, beats_per_minute: Some(beats_per_minute) });
        }
    }
}
