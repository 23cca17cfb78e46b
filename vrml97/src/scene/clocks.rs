//! The events of TimeSensor, AudioClip and MovieTexture (ISO/IEC 14772-1, 4.6.9 and 6.50).

use super::Scene;
use crate::graph::Port;
use crate::interface::Kind;
use crate::value::{NodeId, Value};

impl Scene {
    pub(super) fn announce_durations(&mut self) {
        let known: Vec<_> =
            self.timers.iter().filter_map(|(&id, timer)| Some((id, timer.duration?))).collect();
        for (clip, seconds) in known {
            self.emit(clip, "duration_changed", Value::Time(seconds));
        }
        self.settle();
    }

    /// Ends come in a cascade of their own, so that a node which another starts again is seen to do both.
    pub(super) fn run_clocks(&mut self) {
        let ids: Vec<NodeId> = self.timers.keys().copied().collect();
        ids.iter().for_each(|&id| self.end_if_due(id));
        self.settle();
        for &id in &ids {
            if !self.begin_if_due(id) {
                self.go_on(id);
            }
        }
        self.settle();
    }

    pub(super) fn receive_timing(&mut self, port: Port, value: Value) {
        let (is_active, now) = (self.is_active(port.node), self.span().now);
        match &**self.graph.field_name(port) {
            "startTime" | "stopTime" => return self.cascade.held_times.push((port, value)),
            "pitch" | "speed" | "cycleInterval" if is_active => return,
            name => {
                let is_loop = name == "loop";
                self.publish(port, value);
                if let Some(timer) = self.timers.get_mut(&port.node).filter(|_| is_active && is_loop) {
                    timer.loop_changed(&self.graph[port.node], now);
                }
            }
        }
        self.cascade.touched.push(port.node);
    }

    /// Stops come before starts, so that both times in one cascade restart a node.
    pub(super) fn review_clocks(&mut self) {
        let held = std::mem::take(&mut self.cascade.held_times);
        let mut touched = std::mem::take(&mut self.cascade.touched);
        touched.extend(held.iter().map(|(port, _)| port.node));
        touched.sort_unstable();
        touched.dedup();
        let (stops, starts): (Vec<_>, Vec<_>) =
            held.into_iter().partition(|(port, _)| &**self.graph.field_name(*port) == "stopTime");
        let now = self.span().now;

        for (port, value) in stops {
            let is_too_early =
                matches!(value, Value::Time(stop) if stop <= self.graph[port.node].time("startTime"));
            if !(self.is_active(port.node) && is_too_early) {
                self.publish(port, value);
            }
        }
        // Only a stop ends a node here. Its cycle's own end waits for a tick, even when the cycle has no length.
        let stop = |scene: &mut Self, id: NodeId| scene.timers.get_mut(&id)?.stop(&scene.graph[id], now);
        let stopped: Vec<bool> = touched.iter().map(|&id| stop(self, id).is_some()).collect();
        for (port, value) in starts {
            if !self.is_active(port.node) {
                self.publish(port, value);
            }
        }
        for (id, was_stopped) in touched.into_iter().zip(stopped) {
            // A route would carry only the first of FALSE and TRUE, so a restart says only TRUE.
            if !self.begin_if_due(id) && was_stopped {
                // A stop that is sent late counts as of now (6.50).
                self.announce_end(id, now);
            }
        }
    }

    pub(super) fn is_active(&self, id: NodeId) -> bool {
        self.timers.get(&id).is_some_and(|timer| timer.is_active)
    }

    fn end_if_due(&mut self, id: NodeId) {
        let now = self.span().now;
        if let Some(end) = self.timers.get_mut(&id).and_then(|timer| timer.end(&self.graph[id], now)) {
            self.announce_end(id, end);
        }
    }

    fn announce_end(&mut self, id: NodeId, end: f64) {
        self.send_progress(id, self.timers[&id].last_fraction(&self.graph[id], end), end);
        self.emit(id, "isActive", Value::Bool(false));
    }

    fn begin_if_due(&mut self, id: NodeId) -> bool {
        let (span, node) = (self.span(), &self.graph[id]);
        let Some(timer) = self.timers.get_mut(&id).and_then(|timer| timer.begin(node, span).then_some(timer))
        else {
            return false;
        };
        let (began, fraction) = (
            if timer.is_fresh { node.time("startTime") } else { timer.cycle_start(node, span.now) },
            timer.fraction(node, span.now),
        );
        self.emit(id, "isActive", Value::Bool(true));
        self.emit(id, "cycleTime", Value::Time(began));
        self.send_progress(id, fraction, span.now);
        true
    }

    fn go_on(&mut self, id: NodeId) {
        let (span, node) = (self.span(), &self.graph[id]);
        let Some(timer) = self.timers.get_mut(&id).filter(|timer| timer.is_active) else { return };
        let (cycle_began, fraction) = (timer.go_on(node, span), timer.fraction(node, span.now));
        if let Some(began) = cycle_began {
            self.emit(id, "cycleTime", Value::Time(began));
        }
        self.send_progress(id, fraction, span.now);
    }

    fn send_progress(&mut self, id: NodeId, fraction: f32, time: f64) {
        if self.graph[id].kind == Kind::TimeSensor {
            self.emit(id, "fraction_changed", Value::Float(fraction));
            self.emit(id, "time", Value::Time(time));
        }
    }
}
