//! What the buses' switches mean for the nodes and the sounds.

use super::books::Graph;
use super::definition::{BusDef, Definition, Role};
use super::error::GraphError;
use super::handles::Bus;
use super::switches::{self, BusState, Switches};
use crate::levels::decibels;
use crate::rack::{Glide, Turn};
use std::collections::HashMap;

/// The bus that an inlet belongs to, and those above it, short of Master.
fn lineage(definition: &Definition, inlet: u16) -> impl Iterator<Item = &BusDef> {
    let bus = definition.live_buses().find(|bus| bus.junction == inlet || bus.inserts.contains(&inlet));
    let line = std::iter::successors(bus, |bus| definition.bus(bus.parent.as_ref()?).ok());
    line.take(definition.buses.len()).filter(|bus| bus.name != Bus::MASTER)
}

impl Graph {
    pub fn switch(
        &mut self,
        bus: &Bus,
        now: u64,
        change: impl FnOnce(&mut Switches),
    ) -> Result<(), GraphError> {
        self.find_in_any(|definition| definition.bus_index(bus))?;
        self.switchboard.settle(now);
        let mut switches = self.switchboard.at(bus, now);
        change(&mut switches);
        self.switchboard.set(bus, switches);
        Ok(())
    }

    /// Whether a change is one that [`Self::switch_turns`] gives.
    pub fn is_switch(&self, turn: &Turn) -> bool {
        let role = self.definition.get(turn.node).map(|node| &node.role);
        matches!((role, turn.param), (Some(Role::Junction), _) | (Some(Role::Fader(_)), 1..))
    }

    /// Whether a change is one that [`Self::bus_gain`] follows.
    pub fn is_of_bus(&self, turn: &Turn) -> bool {
        self.definition
            .get(turn.node)
            .is_some_and(|node| matches!(node.role, Role::Junction | Role::Fader(_)))
    }

    /// What solos, faders, sliders and mutes are set to leave of a sound that plays into an inlet, by the time that it
    /// reaches Master.
    pub fn bus_gain(&self, inlet: u16, frame: u64) -> f32 {
        let definition = self.in_force(frame);
        let faders =
            lineage(definition, inlet).flat_map(|bus| (0..3).map(|param| self.target(bus.fader, param)));
        let is_gated = definition.get(inlet).is_some_and(|node| matches!(node.role, Role::Junction));
        faders.chain(is_gated.then(|| self.target(inlet, 0))).product()
    }

    /// What makes the nodes follow the switches, now and on the frame of each revision that waits.
    pub fn switch_turns(&self, now: u64) -> Vec<(u64, Turn)> {
        let (mut values, mut turns) = (HashMap::new(), Vec::new());
        for frame in
            [now].into_iter().chain(self.earlier.iter().map(|(until, _)| *until).filter(|&until| until > now))
        {
            let definition = self.in_force(frame);
            for (node, param, value) in switches::settings(definition, |bus| self.switchboard.at(bus, frame))
            {
                let was = values.insert((node, param), value).unwrap_or_else(|| self.target(node, param));
                let is_unheard =
                    definition.node(node).born >= frame || self.first_sound >= now && frame == now;
                let frames = if is_unheard { 0 } else { self.rate.ramp_frames().into() };
                let glide = Glide { to: Some(value), frames, is_exponential: false };
                turns.extend((was != value).then_some((frame, Turn { node, param, glide })));
            }
        }
        turns
    }

    /// What the sliders and mutes leave of a send, from a sound that plays into one inlet, to another. Those that the
    /// send passes through anyway are left out.
    pub fn send_share(&self, own: u16, send: u16, frame: u64) -> f32 {
        let definition = self.in_force(frame);
        let names = |inlet| lineage(definition, inlet).map(|bus| &bus.name);
        let passed = Vec::from_iter(names(send));
        let share = |name: &Bus| {
            let Switches { slider, is_muted, .. } = self.switchboard.at(name, frame);
            if is_muted { 0.0 } else { slider * slider }
        };
        names(own).take_while(|name| !passed.contains(name)).map(share).product()
    }

    /// The inlet of each bus that has a limit on its voices, and that limit.
    pub fn voice_limits(&self, now: u64) -> Vec<(u16, usize)> {
        let buses = self.in_force(now).live_buses();
        buses.filter_map(|bus| Some((bus.junction, self.switchboard.at(&bus.name, now).voices?))).collect()
    }

    pub fn buses(&self, now: u64) -> impl Iterator<Item = BusState> {
        let definition = self.in_force(now);
        definition.live_buses().map(move |bus| {
            let Switches { slider, is_muted, is_soloed, voices } = self.switchboard.at(&bus.name, now);
            let Role::Fader(meter) = &definition.node(bus.fader).role else {
                unreachable!("a bus ends in a fader")
            };
            BusState {
                bus: bus.name.clone(),
                parent: bus.parent.clone(),
                // Rounded, so that what was set comes back.
                volume_db: (decibels(self.target(bus.fader, 0)) * 1e3).round() / 1e3,
                slider,
                is_muted,
                is_soloed,
                voices,
                inserts: bus.inserts.iter().map(|&slot| definition.handle(slot)).collect(),
                levels: meter.levels(now),
            }
        })
    }
}
