//! The life of one source on one placed emitter.

use crate::shelf::Slot;
use fastrand::Rng;
use omi_audio::model::Source;
use omi_audio::{Engine, Play, Sound, SoundState};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    NotStarted,
    /// Starts on the next update, this many seconds into its clip.
    Due {
        offset: f64,
    },
    /// Starts on the next update, unless it is playing then.
    Wanted,
    Sounding,
    /// Between repeats, until this frame of the game's time.
    Resting {
        until: u64,
    },
    /// Paused between repeats, with this many frames still to wait.
    Held {
        frames: u64,
    },
    Finished,
    Stopped,
    /// Its emitter picked another source.
    PassedOver,
}

impl Phase {
    pub const FROM_THE_START: Self = Self::Due { offset: 0.0 };
}

#[derive(Clone, Debug)]
pub struct Track {
    pub source: usize,
    pub slot: Slot,
    pub looping: bool,
    pub priority: f32,
    has_interval: bool,
    pub phase: Phase,
    /// The latest that it started, which may have ended since.
    pub sound: Sound,
}

impl Track {
    pub fn new(index: usize, source: &Source, slot: Slot) -> Self {
        Self {
            source: index,
            slot,
            looping: source.looping,
            priority: source.priority,
            has_interval: source.repeat_interval > 0.0,
            phase: if source.autoplay { Phase::FROM_THE_START } else { Phase::NotStarted },
            sound: Sound::default(),
        }
    }

    pub fn repeats(&self) -> bool {
        self.has_interval && !self.looping
    }

    pub fn can_play(&self) -> bool {
        !matches!(self.slot, Slot::Empty)
    }

    /// Whether its time is running, or will from the next update.
    pub fn is_on(&self, engine: &Engine) -> bool {
        match self.phase {
            Phase::Due { .. } | Phase::Wanted | Phase::Resting { .. } | Phase::Held { .. } => self.can_play(),
            Phase::Sounding => self.repeats() || engine.state(self.sound) != SoundState::Ended,
            Phase::NotStarted | Phase::Finished | Phase::Stopped | Phase::PassedOver => false,
        }
    }

    pub fn stop(&mut self) {
        self.phase = Phase::Stopped;
    }

    pub fn start_unless_playing(&mut self) {
        match self.phase {
            Phase::Sounding if !self.repeats() => self.phase = Phase::Wanted,
            Phase::NotStarted | Phase::Finished | Phase::Stopped | Phase::PassedOver => {
                self.phase = Phase::FROM_THE_START
            }
            _ => {}
        }
    }

    /// Takes back a start that has not happened yet.
    pub fn call_off(&mut self) {
        if self.phase == Phase::FROM_THE_START {
            self.phase = Phase::NotStarted;
        }
    }

    /// Does what its phase asks for now, and returns whether the next update must look at it again.
    pub fn advance(
        &mut self,
        engine: &mut Engine,
        source: &Source,
        is_paused: bool,
        rng: &mut Rng,
        how: impl Fn() -> Play,
    ) -> bool {
        if self.phase == Phase::Wanted {
            let has_ended = engine.state(self.sound) == SoundState::Ended;
            self.phase = if has_ended { Phase::FROM_THE_START } else { Phase::Sounding };
        }
        let Slot::Filled(clip) = &self.slot else {
            self.wait(engine, is_paused);
            return false;
        };
        if self.phase == Phase::Sounding && self.repeats() && engine.state(self.sound) == SoundState::Ended {
            self.phase = rest(source, engine, rng);
        }
        let offset = match self.phase {
            Phase::Due { offset } if !is_paused => offset,
            Phase::Resting { until } if !is_paused && until <= game_frame(engine) => 0.0,
            _ => return self.wait(engine, is_paused),
        };
        engine.stop(self.sound);
        self.sound = engine.play(clip, how().looping(self.looping).priority(self.priority).offset(offset));
        self.phase = Phase::Sounding;
        self.repeats()
    }

    fn wait(&mut self, engine: &mut Engine, is_paused: bool) -> bool {
        match self.phase {
            Phase::Stopped | Phase::PassedOver => engine.stop(self.sound),
            Phase::Resting { until } if is_paused => {
                self.phase = Phase::Held { frames: until.saturating_sub(game_frame(engine)) }
            }
            Phase::Held { frames } if !is_paused => {
                self.phase = Phase::Resting { until: game_frame(engine).saturating_add(frames) }
            }
            _ => {}
        }
        !is_paused && self.repeats() && matches!(self.phase, Phase::Sounding | Phase::Resting { .. })
    }

    /// On another engine its sound is unknown. What goes on for ever starts again; a one-shot has had its turn.
    pub fn change_engine(&mut self) {
        self.sound = Sound::default();
        if matches!(self.phase, Phase::Sounding | Phase::Resting { .. }) {
            self.phase = if self.looping || self.repeats() { Phase::FROM_THE_START } else { Phase::Finished };
        }
    }
}

fn game_frame(engine: &Engine) -> u64 {
    engine.sample_rate().frames(engine.game_seconds())
}

fn rest(source: &Source, engine: &Engine, rng: &mut Rng) -> Phase {
    let wait =
        f64::from(source.repeat_interval) + f64::from(source.repeat_variance) * (2.0 * rng.f64() - 1.0);
    Phase::Resting { until: game_frame(engine).saturating_add(engine.sample_rate().frames(wait.max(0.0))) }
}

/// Of the tracks that are about to start, leaves one. A track with no clip has no chance.
pub fn pick_one(tracks: &mut [Track], sources: &[Source], rng: &mut Rng) {
    let is_entered = |track: &Track| matches!(track.phase, Phase::Due { .. }) && track.can_play();
    if tracks.iter().filter(|track| is_entered(track)).count() < 2 {
        return;
    }
    // The earliest of exponential waits falls to each in proportion to its weight.
    let wait =
        |track: &Track, rng: &mut Rng| -rng.f64().ln() / f64::from(sources[track.source].weight).max(1e-300);
    let entries = tracks.iter().enumerate().filter(|(_, track)| is_entered(track));
    let winner = entries.map(|(at, track)| (at, wait(track, rng))).min_by(|a, b| a.1.total_cmp(&b.1));
    for (at, track) in tracks.iter_mut().enumerate() {
        if winner.is_some_and(|(winner, _)| winner != at) {
            track.phase = Phase::PassedOver;
        }
    }
}
