//! When a time-dependent node is active (ISO/IEC 14772-1, 4.6.9).

use crate::graph::Node;
use crate::interface::Kind;

/// What a clip is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// How many times it has become active. A change means that it has started anew.
    pub starts: u64,
    /// While it is active, the seconds of the clip that lie behind it. A one-shot whose `startTime` fell since
    /// the tick before is at 0, so that its attack is not lost.
    pub position: Option<f64>,
    /// Whether its last run was cut off by `stopTime`, and did not reach the end of a cycle.
    pub was_stopped: bool,
}

/// The moments of the last tick and of this one.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub before: f64,
    pub now: f64,
}

/// The state of one TimeSensor, AudioClip or MovieTexture.
#[derive(Clone, Debug, Default)]
pub struct Timer {
    /// Of a clip at pitch 1, if it is known.
    pub duration: Option<f64>,
    pub is_active: bool,
    /// Whether it began within the span in which it became active, and was not joined part-way.
    pub is_fresh: bool,
    /// The cycles that it had finished when it was last looked at.
    cycles: f64,
    starts: u64,
    was_stopped: bool,
    /// The `startTime` of its latest run.
    last_start: Option<f64>,
    /// While it is active and not looping, the end of its last cycle.
    finish: Option<f64>,
}

impl Timer {
    /// Seconds; 0 for a clip whose length is unknown.
    fn cycle(&self, node: &Node) -> f64 {
        match node.kind {
            Kind::TimeSensor => node.time("cycleInterval").max(0.0),
            _ => self.duration.unwrap_or(0.0) / speed(node),
        }
    }

    /// How many cycles, and parts of one, lie between its start and `time`.
    fn cycles_at(&self, node: &Node, time: f64) -> f64 {
        Some((time - node.time("startTime")) / self.cycle(node))
            .filter(|cycles| cycles.is_finite())
            .unwrap_or(0.0)
    }

    /// Whether its fields make it active at `now` or later.
    pub fn is_due(&self, node: &Node, now: f64) -> bool {
        is_enabled(node) && !self.is_over(node, now)
    }

    fn first_finish(&self, node: &Node) -> Option<f64> {
        (!node.is("loop")).then(|| node.time("startTime") + self.cycle(node))
    }

    fn is_over(&self, node: &Node, now: f64) -> bool {
        [self.first_finish(node), stop_time(node)].into_iter().flatten().any(|end| end <= now)
    }

    /// Becomes active if its fields say so, and returns whether it did.
    pub fn begin(&mut self, node: &Node, span: Span) -> bool {
        let start = node.time("startTime");
        if self.is_active || start > span.now || !is_enabled(node) {
            return false;
        }

        // A run that is shorter than a tick still happens, once.
        let is_fresh = start >= span.before && self.last_start != Some(start);
        if !is_fresh && self.is_over(node, span.now) {
            return false;
        }
        let cycles = self.cycles_at(node, span.now).floor();
        let (starts, last_start, finish) = (self.starts + 1, Some(start), self.first_finish(node));
        *self = Self {
            is_active: true,
            is_fresh,
            cycles,
            starts,
            was_stopped: false,
            last_start,
            finish,
            ..*self
        };
        true
    }

    /// Becomes inactive if it has been stopped or has finished, and returns the moment at which it did.
    pub fn end(&mut self, node: &Node, now: f64) -> Option<f64> {
        let Some(finish) = self.finish.filter(|&finish| self.is_active && finish <= now) else {
            return self.stop(node, now);
        };
        let stop = self.stop(node, finish);
        self.is_active = false;
        stop.or(Some(finish))
    }

    /// As [`Self::end`], for `stopTime` and `enabled` alone.
    pub fn stop(&mut self, node: &Node, now: f64) -> Option<f64> {
        let stop = if is_enabled(node) { stop_time(node) } else { Some(now) }
            .filter(|&stop| self.is_active && stop <= now)?;
        (self.is_active, self.was_stopped) = (false, true);
        Some(stop)
    }

    /// Passes a tick while active. If a new cycle has begun, returns when.
    pub fn go_on(&mut self, node: &Node, span: Span) -> Option<f64> {
        self.is_fresh &= node.time("startTime") >= span.before;
        let cycles = self.cycles_at(node, span.now).floor();
        (std::mem::replace(&mut self.cycles, cycles) < cycles).then(|| self.cycle_start(node, span.now))
    }

    /// When its present cycle began.
    pub fn cycle_start(&self, node: &Node, now: f64) -> f64 {
        (node.time("startTime") + self.cycles * self.cycle(node)).min(now)
    }

    /// After `loop` has changed: FALSE lets the present cycle finish.
    pub fn loop_changed(&mut self, node: &Node, now: f64) {
        let finish = node.time("startTime") + (self.cycles_at(node, now).floor() + 1.0) * self.cycle(node);
        self.finish = (!node.is("loop")).then(|| self.finish.unwrap_or(finish));
    }

    /// The fraction on which a run ends at `end`.
    pub fn last_fraction(&self, node: &Node, end: f64) -> f32 {
        if self.was_stopped { self.fraction(node, end) } else { 1.0 }
    }

    /// From 0 at the start to 1 at the end of each cycle (6.50).
    pub fn fraction(&self, node: &Node, time: f64) -> f32 {
        let cycles = self.cycles_at(node, time);
        if cycles > 0.0 && cycles.fract() == 0.0 { 1.0 } else { cycles.fract() as f32 }
    }

    pub fn playback(&self, node: &Node, now: f64) -> Playback {
        let phase = self.cycles_at(node, now).fract() * self.duration.unwrap_or(0.0);
        let position = if self.is_fresh && !node.is("loop") { 0.0 } else { phase };
        Playback {
            starts: self.starts,
            position: self.is_active.then_some(position),
            was_stopped: self.was_stopped,
        }
    }
}

/// `stopTime` counts only if it is after `startTime`.
fn stop_time(node: &Node) -> Option<f64> {
    Some(node.time("stopTime")).filter(|&stop| stop > node.time("startTime"))
}

fn is_enabled(node: &Node) -> bool {
    node.kind != Kind::TimeSensor || node.is("enabled")
}

fn speed(node: &Node) -> f64 {
    let [speed] = node.floats(if node.kind == Kind::AudioClip { "pitch" } else { "speed" });
    if speed > 0.0 { speed.into() } else { 1.0 }
}
