//! A bus's slider, mute, solo and voices. They go by its name, and changing one compiles nothing.

use super::definition::{BusDef, Definition};
use super::handles::{Bus, Node};
use crate::levels::Levels;
use crate::limits::GAINS;
use crate::processor::{Io, Kind, Param, ParamRate, Processor};
use crate::rack::Socket;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

/// The rack runs these two kinds itself.
struct Builtin;

impl Processor for Builtin {
    fn process(&mut self, _: Io<'_, '_>) {}
}

pub static JUNCTION: LazyLock<Arc<Kind>> = LazyLock::new(|| {
    Kind::new("a bus", |_| Builtin).param(Param("voices"), 0.0..=1.0, 1.0, ParamRate::Audio).into()
});

pub static FADER: LazyLock<Arc<Kind>> = LazyLock::new(|| {
    let kind = Kind::new("a bus", |_| Builtin).ports(1, 2).param(Param::GAIN, GAINS, 1.0, ParamRate::Audio);
    ["slider", "gate"]
        .into_iter()
        .fold(kind, |kind, name| kind.param(Param(name), 0.0..=1.0, 1.0, ParamRate::Audio))
        .into()
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switches {
    pub slider: f32,
    pub is_muted: bool,
    pub is_soloed: bool,
    pub voices: Option<usize>,
}

impl Default for Switches {
    fn default() -> Self {
        Self { slider: 1.0, is_muted: false, is_soloed: false, voices: None }
    }
}

/// A bus as it stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BusState {
    /// Its name.
    pub bus: Bus,
    /// What it plays into. Master has none.
    pub parent: Option<Bus>,
    /// The designer's fader, in decibels.
    pub volume_db: f32,
    /// The player's slider, from 0 to 1.
    pub slider: f32,
    /// Whether it is muted.
    pub is_muted: bool,
    /// Whether it is soloed.
    pub is_soloed: bool,
    /// The most of its own sounds that are mixed at once.
    pub voices: Option<usize>,
    /// Its inserts, in order.
    pub inserts: Vec<Node>,
    /// After its fader. The RMS is over about 0.3 s, and a peak falls by 29 dB a second.
    pub levels: Levels,
}

/// The value that each switch gives to a node's parameter.
pub fn settings(definition: &Definition, switches: impl Fn(&Bus) -> Switches) -> Vec<(u16, u8, f32)> {
    let buses = Vec::from_iter(definition.live_buses());
    let mut heard =
        BTreeSet::from_iter(buses.iter().filter(|bus| switches(&bus.name).is_soloed).map(|bus| bus.junction));
    let has_solo = !heard.is_empty();
    let mut parents = Vec::from_iter(buses.iter().filter(|bus| heard.contains(&bus.junction)));
    while let Some(parent) = parents.pop() {
        let children = buses.iter().filter(|bus| bus.parent.as_ref() == Some(&parent.name));
        parents.extend(children.filter(|child| heard.insert(child.junction)));
    }
    let is_heard = |bus: &BusDef| !has_solo || heard.contains(&bus.junction);
    // A bus that only passes a soloed one on is open, and its own sounds are not.
    let mut open =
        BTreeSet::from_iter(definition.live_buses().filter(|bus| is_heard(bus)).map(|bus| bus.junction));
    let mut frontier = if has_solo { Vec::from_iter(open.iter().copied()) } else { Vec::new() };
    while let Some(slot) = frontier.pop() {
        let fed = definition
            .live_edges()
            .filter(|edge| edge.from.0 == slot && matches!(edge.to.1, Socket::Input(_)));
        frontier.extend(fed.map(|edge| edge.to.0).filter(|&next| open.insert(next)));
    }
    let of_bus = |bus: &BusDef| {
        let Switches { slider, is_muted, .. } = switches(&bus.name);
        let is_open = !is_muted && open.contains(&bus.junction);
        [
            (bus.junction, 0, is_heard(bus).into()),
            (bus.fader, 1, slider * slider),
            (bus.fader, 2, is_open.into()),
        ]
    };
    definition.live_buses().flat_map(of_bus).collect()
}
