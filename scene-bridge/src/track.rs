//! The life of one source on one placed emitter.

use fastrand::Rng;
use omi_audio::model::Source;
use omi_audio::{Clip, Engine, Play, Sound, SoundState};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    NotStarted,
    /// Starts on the next update, this many seconds into its clip.
    Due {
        offset: f64,
    },
    Sounding,
    /// Between repeats, until this frame of the engine's clock.
    Resting {
        until: u64,
    },
    /// Paused between repeats, with this many frames still to wait.
    Held {
        frames: u64,
    },
    Finished,
    Stopped,
}

impl Phase {
    pub const FROM_THE_START: Self = Self::Due { offset: 0.0 };
}

#[derive(Debug)]
pub struct Track {
    pub source: usize,
    pub clip: Option<Clip>,
    pub looping: bool,
    pub priority: f32,
    has_interval: bool,
    pub phase: Phase,
    /// The latest that it started, which may have ended since.
    pub sound: Sound,
}

impl Track {
    pub fn new(index: usize, source: &Source, clip: Option<&Clip>) -> Self {
        Self {
            source: index,
            clip: clip.cloned(),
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

    /// Does what its phase asks for now, and returns whether the next update must look at it again.
    pub fn advance(
        &mut self,
        engine: &mut Engine,
        source: &Source,
        is_paused: bool,
        rng: &mut Rng,
        how: impl Fn() -> Play,
    ) -> bool {
        let Some(clip) = &self.clip else { return false };
        if self.phase == Phase::Sounding && self.repeats() && engine.state(self.sound) == SoundState::Ended {
            self.phase = rest(source, engine, rng);
        }
        let offset = match self.phase {
            Phase::Due { offset } if !is_paused => offset,
            Phase::Resting { until } if !is_paused && until <= engine.now() => 0.0,
            _ => return self.wait(engine, is_paused),
        };
        engine.stop(self.sound);
        self.sound = engine.play(clip, how().looping(self.looping).priority(self.priority).offset(offset));
        self.phase = Phase::Sounding;
        self.repeats()
    }

    fn wait(&mut self, engine: &mut Engine, is_paused: bool) -> bool {
        match self.phase {
            Phase::Stopped => engine.stop(self.sound),
            Phase::Resting { until } if is_paused => {
                self.phase = Phase::Held { frames: until.saturating_sub(engine.now()) }
            }
            Phase::Held { frames } if !is_paused => {
                self.phase = Phase::Resting { until: engine.now().saturating_add(frames) }
            }
            _ => {}
        }
        !is_paused && self.repeats() && matches!(self.phase, Phase::Sounding | Phase::Resting { .. })
    }

    /// On another engine its sound is unknown. What goes on for ever starts again; a one-shot has had its turn.
    pub fn change_engine(&mut self) {
        if matches!(self.phase, Phase::Sounding | Phase::Resting { .. }) {
            self.phase = if self.looping || self.repeats() { Phase::FROM_THE_START } else { Phase::Finished };
        }
    }
}

fn rest(source: &Source, engine: &Engine, rng: &mut Rng) -> Phase {
    let wait =
        f64::from(source.repeat_interval) + f64::from(source.repeat_variance) * (2.0 * rng.f64() - 1.0);
    Phase::Resting { until: engine.now().saturating_add(engine.sample_rate().frames(wait.max(0.0))) }
}
