//! The engine's calls that concern the graph and its parameters.

use super::Engine;
use super::cue::{Order, moment_of};
use crate::graph::{GraphError, Kind, Param, Patch, Place, Ramp};
use crate::link::Control;
use crate::schedule::{Late, ScheduleError};
use crate::warning::Warning;

impl Engine {
    /// Changes the graph. All that `change` does is checked and compiled here, and then takes effect on one frame:
    /// the present one or, inside [`at`](Self::at), that one. On an error nothing has changed. No node that it leaves
    /// alone is disturbed.
    ///
    /// Changes take effect in the order they are made, so one for an earlier frame than one that still waits is refused.
    /// A change that waits follows neither a pause nor a later change of tempo.
    ///
    /// ```
    /// use omi_audio::graph::{Effect, Param, Waveform};
    /// use omi_audio::{Bus, Engine};
    ///
    /// let mut engine = Engine::offline();
    /// let siren = engine.edit(|patch| {
    ///     let siren = patch.add(Effect::oscillator(Waveform::Triangle, 700.0))?;
    ///     let wail = patch.add(Effect::oscillator(Waveform::Sine, 0.5))?;
    ///     patch.send(wail, siren.param(Param::FREQUENCY_HZ), 200.0)?;
    ///     patch.send(siren, Bus::SFX, 0.2)?;
    ///     Ok(siren)
    /// })?;
    /// engine.edit(|patch| patch.remove(siren))?;
    /// # Ok::<(), omi_audio::graph::GraphError>(())
    /// ```
    pub fn edit<T>(
        &mut self,
        change: impl FnOnce(&mut Patch<'_>) -> Result<T, GraphError>,
    ) -> Result<T, GraphError> {
        self.revise(change)
    }

    /// Adds a kind of node, which patches and layouts can then use as they do the built-in ones.
    pub fn register(&mut self, kind: Kind) -> Result<(), GraphError> {
        self.stage.graph.register(kind)
    }

    /// The kinds of node that it knows.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.stage.graph.kinds()
    }

    /// Takes a parameter to a value over 10 ms or, if it is a [switch](crate::graph::ParamRate::Switch), at once. A
    /// node that has gone does nothing; any other fault is a [warning](Warning::Graph).
    pub fn set_param(&mut self, of: impl Into<Place>, param: Param, value: f32) {
        self.turn(&of.into(), param, Some(value), None);
    }

    /// As [`set_param`](Self::set_param), by a step or a ramp from wherever the parameter has got to.
    pub fn ramp_param(&mut self, of: impl Into<Place>, param: Param, value: f32, ramp: Ramp) {
        self.turn(&of.into(), param, Some(value), Some(ramp));
    }

    /// Holds a parameter where it has got to, and drops all that is scheduled for it from then on.
    pub fn cancel_param(&mut self, of: impl Into<Place>, param: Param) {
        self.turn(&of.into(), param, None, Some(Ramp::Step));
    }

    /// A parameter's present value, without its modulation.
    pub fn param(&self, of: impl Into<Place>, param: Param) -> Option<f32> {
        self.stage.param(&of.into(), param, self.now())
    }

    /// The frames by which the latency of processors delays a node's output. That of
    /// [Master](crate::Bus::MASTER) adds to the engine's own. No built-in kind has any.
    pub fn latency_of(&self, place: impl Into<Place>) -> Option<usize> {
        self.stage.graph.latency(&place.into())
    }

    pub(super) fn revise<T, E: From<GraphError>>(
        &mut self,
        change: impl FnOnce(&mut Patch<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let timing = self.cue.as_ref().map(|cue| (cue.when, cue.is_nested));
        let result = self.command(|stage| {
            stage.check_backlog()?;
            let frame = match timing {
                Some((_, true)) => return Err(GraphError::Nested.into()),
                Some((when, false)) => {
                    moment_of(stage, when, Late::Play).map_or(stage.time.now, |moment| moment.frame)
                }
                None => stage.time.now,
            };
            let result = stage.graph.edit(frame, stage.time.now, change)?;
            if timing.is_none() {
                stage.commit_revision();
            }
            Ok(result)
        });
        if let (Some(cue), Err(_)) = (&mut self.cue, &result) {
            cue.fail(ScheduleError::Graph);
        }
        result
    }

    fn turn(&mut self, place: &Place, param: Param, to: Option<f32>, ramp: Option<Ramp>) {
        let is_quiet = self.cue.is_none() && self.stage.graph.first_sound >= self.now();
        match self.stage.graph.turn_of(place, param, to, ramp, is_quiet) {
            Ok(turn) => self.order(Order::Master(Control::Param(turn))),
            Err(GraphError::Stale) => {}
            Err(error) => self.complain(error),
        }
    }

    pub(super) fn complain(&mut self, error: GraphError) {
        if let Some(cue) = &mut self.cue {
            cue.fail(ScheduleError::Graph);
        }
        self.stage.warn(Warning::Graph(error));
    }
}
