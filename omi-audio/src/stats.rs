//! How hard an engine is working.

use std::fmt;

/// An engine's counts and loads. Counts of events are since it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The size of the pool.
    pub voices: usize,
    /// The sounds that are being mixed.
    pub mixed: usize,
    /// The sounds that keep time with no voice, because they are inaudible or wait for one.
    pub virtual_sounds: usize,
    /// The sounds that are paused, or scheduled to start.
    pub held: usize,
    /// How many of all those are streamed or generated.
    pub streams: usize,
    /// How often a sound lost its voice to another, or gave way under a limit of polyphony.
    pub steals: u64,
    /// How many one-shots ended unheard, for want of a voice or under a limit of polyphony.
    pub refusals: u64,
    /// How often a stream or a generator ran out of samples.
    pub underruns: u64,
    /// How many callbacks took longer than the sound that they made, or were reported by the device as missed.
    pub dropouts: u64,
    /// The frames that the limiter turned down.
    pub limited_frames: u64,
    /// By how many decibels it is doing so now; 0 at rest.
    pub limiting_db: f32,
    /// The mixer's share of real time, over the last half second. At 1 it cannot keep up. Offline it is 0.
    pub load: f32,
    /// The same for the worst callback of the last few seconds.
    pub peak_load: f32,
    /// Whether the mixer has panicked, and is silent.
    pub has_faulted: bool,
}

/// One line, which leaves out the counts that are zero unless it is formatted with `{:#}`.
impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} mixed, {} virtual, load {:.1}%", self.mixed, self.virtual_sounds, 100.0 * self.load)?;
        let counts = [
            ("steals", self.steals),
            ("refusals", self.refusals),
            ("underruns", self.underruns),
            ("dropouts", self.dropouts),
        ];
        let shows_all = f.alternate();
        for (name, count) in counts.into_iter().filter(|(_, count)| *count > 0 || shows_all) {
            write!(f, ", {name} {count}")?;
        }
        if self.limited_frames > 0 || shows_all {
            write!(f, ", limiter {:.1} dB", self.limiting_db)?;
        }
        f.write_str(if self.has_faulted { ", FAULT" } else { "" })
    }
}
