//! Groups of commands for a chosen moment.

use super::Engine;
use crate::link::Control;
use crate::schedule::{Late, ScheduleError, When};
use crate::stage::{Action, Moment, Sound, Stage};
use crate::warning::Parameter;

pub enum Order {
    Sound(Sound, Action),
    Master(Control),
    Tempo { beat: Option<f64>, beats_per_minute: Option<f64> },
}

/// A group that is being gathered. Nothing of it has happened, so it can be thrown away.
#[derive(Default)]
pub struct Cue {
    pub orders: Vec<Order>,
    /// Those that it starts.
    pub sounds: Vec<Sound>,
    error: Option<ScheduleError>,
}

impl Cue {
    pub fn fail(&mut self, error: ScheduleError) {
        self.error.get_or_insert(error);
    }
}

impl Engine {
    /// Makes all that `commands` does take effect on one frame or beat, or else none of it.
    ///
    /// | Calls | Take effect |
    /// |---|---|
    /// | Playing, stopping, pausing a sound, seeking, fades, gain, rate, pan and ears; master gain, muffle, tempo | On the very frame, whether or not the engine is called again before it. |
    /// | A sound's position, pose, velocity, emitter, looping and priority | With the first call on or after the frame; offline, on it. |
    /// | Any other | At once, as outside. |
    ///
    /// ```
    /// use omi_audio::{Engine, Late, Play, Synth, When};
    ///
    /// let mut engine = Engine::offline();
    /// let (old, drum) = (engine.play(Synth::noise().clip(), Play::global()), Synth::impact().clip());
    /// engine.at(When::Beat(1.0), Late::Drop, |engine| {
    ///     engine.stop(old);
    ///     engine.play(&drum, Play::global())
    /// })?;
    /// # Ok::<(), omi_audio::ScheduleError>(())
    /// ```
    pub fn at<T>(
        &mut self,
        when: impl Into<When>,
        late: Late,
        commands: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, ScheduleError> {
        let (when, outer) = (when.into(), self.cue.replace(Cue::default()));
        self.accepts(!matches!(when, When::Beat(beat) if !beat.is_finite()), Parameter::Tempo);
        let result = commands(self);
        let Cue { orders, sounds, error } = std::mem::replace(&mut self.cue, outer).unwrap_or_default();
        self.command(|stage| {
            let moment = error.map_or_else(|| moment_of(stage, when, late), Err).inspect_err(|_| {
                sounds
                    .into_iter()
                    .for_each(|sound| _ = stage.sounds.find(sound).map(|slot| stage.discard(slot)))
            })?;
            orders.into_iter().for_each(|order| carry_out(stage, moment, order));
            Ok(result)
        })
    }
}

fn moment_of(stage: &Stage, when: When, late: Late) -> Result<Moment, ScheduleError> {
    let now = stage.time.now;
    let (ahead, beat) = match when {
        When::Now => (0, None),
        When::Frame(frame) => (i128::from(frame) - i128::from(now), None),
        When::Beat(beat) => (stage.time.frames_to_beat(beat).into(), Some((beat, 0))),
    };
    match u64::try_from(ahead) {
        Ok(ahead) => Ok(Moment { frame: now.saturating_add(ahead), beat }),
        Err(_) if late == Late::Play => Ok(Moment::at(now)),
        Err(_) => Err(ScheduleError::Late { frames: ahead.unsigned_abs() as u64 }),
    }
}

pub fn carry_out(stage: &mut Stage, moment: Moment, order: Order) {
    match order {
        Order::Sound(sound, action) => {
            _ = stage.sounds.find(sound).map(|slot| stage.plan(slot, moment, action))
        }
        Order::Master(control) => stage.plan_control(moment, control),
        Order::Tempo { beat, beats_per_minute } => {
            stage.time.set_tempo(moment.frame - stage.time.now, beat, beats_per_minute);
            stage.follow_tempo(moment.frame);
        }
    }
}
