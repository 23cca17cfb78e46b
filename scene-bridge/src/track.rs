//! The life of one source on one placed emitter.

use fastrand::Rng;
use omi_audio::model::Source;
use omi_audio::{Clip, Engine, Play, Sound, SoundState};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    NotStarted,
    /// Starts on the next update.
    Due,
    Sounding,
    /// Between repeats, until this frame of the engine's clock.
    Resting {
        until: u64,
    },
    Finished,
    Stopped,
}

#[derive(Debug)]
pub struct Track {
    pub source: usize,
    pub clip: Option<Clip>,
    pub repeats: bool,
    pub phase: Phase,
    /// The latest that it started, which may have ended since.
    pub sound: Sound,
}

impl Track {
    pub fn new(index: usize, source: &Source, clip: Option<&Clip>) -> Self {
        Self {
            source: index,
            clip: clip.cloned(),
            repeats: !source.looping && source.repeat_interval > 0.0,
            phase: if source.autoplay { Phase::Due } else { Phase::NotStarted },
            sound: Sound::default(),
        }
    }

    /// Does what its phase asks for now, and returns whether the next update must look at it again.
    pub fn advance(
        &mut self,
        engine: &mut Engine,
        source: &Source,
        rng: &mut Rng,
        how: impl Fn() -> Play,
    ) -> bool {
        let Some(clip) = &self.clip else { return false };
        if self.phase == Phase::Sounding && engine.state(self.sound) == SoundState::Ended {
            self.phase = if self.repeats { rest(source, engine, rng) } else { Phase::Finished };
        }
        match self.phase {
            Phase::NotStarted => engine.prepare(clip, &how()),
            Phase::Stopped => engine.stop(self.sound),
            Phase::Resting { until } if until > engine.now() => return true,
            Phase::Due | Phase::Resting { .. } => {
                engine.stop(self.sound);
                (self.sound, self.phase) = (engine.play(clip, how()), Phase::Sounding);
            }
            Phase::Sounding | Phase::Finished => {}
        }
        self.phase == Phase::Sounding && self.repeats
    }

    /// On another engine its sound is unknown. What goes on for ever starts again; a one-shot has had its turn.
    pub fn change_engine(&mut self, source: &Source) {
        if matches!(self.phase, Phase::Sounding | Phase::Resting { .. }) {
            self.phase = if source.looping || self.repeats { Phase::Due } else { Phase::Finished };
        }
    }
}

fn rest(source: &Source, engine: &Engine, rng: &mut Rng) -> Phase {
    let wait =
        f64::from(source.repeat_interval) + f64::from(source.repeat_variance) * (2.0 * rng.f64() - 1.0);
    Phase::Resting { until: engine.now().saturating_add(engine.sample_rate().frames(wait.max(0.0))) }
}
