//! One block of the plan: each node in turn draws its inputs from those before it, and runs.

use super::node::{Node, Unit};
use super::port::Port;
use super::wiring::{Edge, Socket, Step};
use super::{Rack, Scratch};
use crate::block::Plane;
use crate::processor::Value;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

#[simd]
pub fn all<S: Simd>(_: S, rack: &mut Rack, clock: u64, frames: usize) {
    let Rack { nodes, wiring, scratch, panics, mode, .. } = rack;
    let route = Route { delay: 0, may_take: false, stereo_shares: mode.stereo_shares(), clock, frames };
    share_voices(nodes, &wiring.heirs, route);
    for step in &wiring.steps {
        let slot = usize::from(step.node);
        let Some(node) = &mut nodes[slot] else { continue };
        begin(node, step, scratch, route);
        for edge in &wiring.edges[step.edges.clone()] {
            draw(nodes, slot, edge, scratch, route);
        }
        let Some(node) = &mut nodes[slot] else { continue };
        let had_panicked = node.has_panicked;
        node.run(clock, frames);
        *panics += u64::from(node.has_panicked != had_panicked);
        node.outputs.iter_mut().for_each(|port| port.remember(clock, frames));
    }
}

/// Feeds both halves of a cross-fade in full, whichever of them a sound plays into.
#[inline(always)]
fn share_voices(nodes: &mut [Option<Box<Node>>], heirs: &[[usize; 2]], route: Route) {
    let (sums, copies) =
        (heirs.iter().map(|&pair| (pair, false)), heirs.iter().rev().map(|&[old, heir]| ([heir, old], true)));
    for (pair, is_copy) in sums.chain(copies) {
        let Ok([Some(from), Some(to)]) = nodes.get_disjoint_mut(pair) else { continue };
        let (from, to) = (from.voices_for(route.clock), to.voices_for(route.clock));
        if is_copy {
            to.loud = 0;
        }
        route.carry(from, to, Value::Steady(1.0), &mut []);
    }
}

/// Empties a node's inputs, and puts its voices into the first.
#[inline(always)]
fn begin(node: &mut Node, step: &Step, scratch: &mut Scratch, route: Route) {
    node.gate_voices(route.clock, route.frames);
    node.voices.remember(route.clock, route.frames);
    (node.outputs[0].loud, node.sidechain.loud, node.has_key) = (0, 0, false);
    node.further_inputs.iter_mut().for_each(|port| port.loud = 0);
    node.knobs.iter_mut().for_each(|knob| knob.signal.loud = 0);
    if let Unit::Fader(_) = node.unit {
        node.outputs[1].loud = step.is_second_output_read.into();
    }
    let route = Route { delay: step.voice_delay, may_take: true, ..route };
    route.carry(&mut node.voices, &mut node.outputs[0], Value::Steady(1.0), &mut scratch[..]);
}

#[inline(always)]
fn draw(nodes: &mut [Option<Box<Node>>], slot: usize, edge: &Edge, scratch: &mut Scratch, route: Route) {
    let Route { clock, frames, .. } = route;
    let steady = edge.envelope.steady_over(clock, frames);
    let Some(node) = &mut nodes[slot] else { return };
    node.has_key |= edge.socket == Socket::Sidechain;
    let is_silent = |source: &Node| edge.delay == 0 && !source.outputs[usize::from(edge.port)].is_loud();
    if steady == Some(0.0) || nodes[usize::from(edge.node)].as_deref().is_none_or(is_silent) {
        return;
    }
    let [delayed @ .., levels] = scratch;
    let level = steady.map(Value::Steady).unwrap_or_else(|| {
        levels.0[..frames]
            .iter_mut()
            .zip(clock..)
            .for_each(|(level, frame)| *level = edge.envelope.at(frame));
        Value::Moving(&levels.0[..frames])
    });
    // The input is lifted out meanwhile, because a node may feed back into itself.
    let Some(input) = nodes[slot].as_mut().map(|node| socket(node, edge.socket)) else { return };
    let mut sum = Port { planes: std::mem::take(&mut input.planes), loud: input.loud, history: None };
    if let Some(source) = &mut nodes[usize::from(edge.node)] {
        let route = Route { delay: edge.delay, may_take: edge.is_only_reader, ..route };
        route.carry(&mut source.outputs[usize::from(edge.port)], &mut sum, level, delayed);
    }
    if let Some(input) = nodes[slot].as_mut().map(|node| socket(node, edge.socket)) {
        (input.planes, input.loud) = (sum.planes, sum.loud);
    }
}

#[inline(always)]
fn socket(node: &mut Node, socket: Socket) -> &mut Port {
    match socket {
        Socket::Input(0) => &mut node.outputs[0],
        Socket::Input(port) => &mut node.further_inputs[usize::from(port) - 1],
        Socket::Sidechain => &mut node.sidechain,
        Socket::Param(index) => &mut node.knobs[usize::from(index)].signal,
    }
}

#[derive(Clone, Copy)]
struct Route {
    delay: usize,
    may_take: bool,
    stereo_shares: &'static [[f32; 2]],
    clock: u64,
    frames: usize,
}

impl Route {
    /// Adds one port to another. Mono goes to both sides, more planes fold to stereo, and stereo to mono as its average.
    #[inline(always)]
    fn carry(&self, from: &mut Port, to: &mut Port, level: Value<'_>, scratch: &mut [Plane]) {
        let Self { delay, may_take, stereo_shares, clock, frames } = *self;
        let planes = match &from.history {
            Some(history) if delay > 0 => history.read(clock, delay, frames, scratch),
            _ if !from.is_loud() => None,
            _ if may_take
                && !to.is_loud()
                && level == Value::Steady(1.0)
                && from.planes.len() == to.planes.len() =>
            {
                to.loud = from.loud;
                return std::mem::swap(&mut from.planes, &mut to.planes);
            }
            _ => Some(&from.planes[..from.loud]),
        };
        let Some(planes) = planes else { return };
        let (sources, sinks) = (planes.len(), to.wake(planes.len(), frames));
        for (index, source) in planes.iter().enumerate() {
            let [left, right] = stereo_shares.get(index).copied().unwrap_or_default();
            let shares = match sinks.len() {
                count if sources == 1 => [(0, 1.0), (1, f32::from(count > 1))],
                count if sources <= count => [(index, 1.0), (0, 0.0)],
                1 => [(0, 0.5 * (left + right)), (0, 0.0)],
                _ => [(0, left), (1, right)],
            };
            for (sink, share) in shares.into_iter().filter(|&(_, share)| share != 0.0) {
                match level {
                    Value::Steady(level) => sinks[sink].add(source, level * share, frames),
                    Value::Moving(levels) => {
                        let pairs = sinks[sink].0.iter_mut().zip(&source.0).zip(levels);
                        pairs.for_each(|((sum, sample), level)| *sum += sample * (level * share));
                    }
                }
            }
        }
    }
}
