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
pub struct Cue {
    pub when: When,
    pub is_nested: bool,
    /// The groups inside it, which stand or fall with it.
    inner: Vec<(Moment, Vec<Order>)>,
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
    /// | Playing, stopping, pausing a sound, seeking, fades, gain, rate, pan and ears; destination and sends; master gain, muffle, tempo; changes to the graph, its parameters and faders | On the very frame, whether or not the engine is called again before it. |
    /// | A sound's position, pose, velocity, emitter, looping, priority and occlusion; a limit of polyphony | With the first call on or after the frame; offline, on it. |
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
        let (when, is_nested) = (when.into(), self.cue.is_some());
        let (inner, orders, sounds, error) = Default::default();
        let outer = self.cue.replace(Cue { when, is_nested, inner, orders, sounds, error });
        self.accepts(!matches!(when, When::Beat(beat) if !beat.is_finite()), Parameter::Tempo);
        let result = commands(self);
        let cue = std::mem::replace(&mut self.cue, outer).expect("groups end in the order that they nest");
        self.together(|engine| engine.close(cue, late)).map(|()| result)
    }

    /// Adds to the group that is being gathered or, outside one, acts now.
    pub(super) fn order(&mut self, order: Order) {
        match &mut self.cue {
            Some(cue) => cue.orders.push(order),
            None => self.command(|stage| carry_out(stage, Moment::at(stage.time.now), order)),
        }
    }

    fn close(
        &mut self,
        Cue { when, is_nested, mut inner, orders, sounds, error }: Cue,
        late: Late,
    ) -> Result<(), ScheduleError> {
        let stage = &mut self.stage;
        let mut moment = error.map_or_else(|| moment_of(stage, when, late), Err).inspect_err(|_| {
            sounds.iter().for_each(|&sound| _ = stage.sounds.find(sound).map(|slot| stage.discard(slot)));
            if !is_nested {
                stage.graph.abandon();
            }
        })?;
        // If a pause would hold any of it, it must hold all.
        moment.is_in_game |=
            orders.iter().any(|order| matches!(order, Order::Sound(sound, _) if stage.pauses(*sound)));
        inner.push((moment, orders));
        if let Some(outer) = &mut self.cue {
            outer.inner.append(&mut inner);
            outer.sounds.extend(sounds);
            return Ok(());
        }
        stage.commit_revision();
        // The outer group's own go first, since an inner one may be for a sound or a beat of theirs.
        for (moment, orders) in inner.pop().into_iter().chain(inner) {
            let frame_of = |(beat, _)| stage.time.now.saturating_add_signed(stage.time.frames_to_beat(beat));
            let frame = moment.beat.map_or(moment.frame, frame_of);
            let moment = Moment { frame: frame.clamp(stage.time.now, Moment::LAST), ..moment };
            orders.into_iter().for_each(|order| carry_out(stage, moment, order));
        }
        Ok(())
    }
}

pub fn moment_of(stage: &Stage, when: When, late: Late) -> Result<Moment, ScheduleError> {
    let now = stage.time.now;
    let (ahead, beat) = match when {
        When::Now => (0, None),
        When::Frame(frame) => (i128::from(frame) - i128::from(now), None),
        When::Beat(beat) => (stage.time.frames_to_beat(beat).into(), Some((beat, 0))),
    };
    match u64::try_from(ahead) {
        Ok(ahead) => Ok(Moment {
            frame: now.saturating_add(ahead).min(Moment::LAST),
            beat,
            is_in_game: beat.is_some(),
        }),
        Err(_) if late == Late::Play => Ok(Moment::at(now)),
        Err(_) => Err(ScheduleError::Late { frames: ahead.unsigned_abs() as u64 }),
    }
}

fn carry_out(stage: &mut Stage, moment: Moment, order: Order) {
    match order {
        Order::Sound(sound, action) => {
            _ = stage.sounds.find(sound).map(|slot| stage.plan(slot, moment, action))
        }
        Order::Master(control) => stage.plan_control(moment, control),
        Order::Tempo { beat, beats_per_minute } => {
            stage.time.set_tempo(moment, beat, beats_per_minute);
            stage.follow_tempo(moment.frame);
        }
    }
}
