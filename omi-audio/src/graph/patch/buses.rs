//! A bus is a junction, its inserts and a fader, connected as anyone could connect them.

use super::Patch;
use crate::graph::definition::{BusDef, Role};
use crate::graph::effect::Effect;
use crate::graph::error::GraphError;
use crate::graph::handles::{Bus, Node};
use crate::graph::switches::{FADER, JUNCTION};
use crate::rack::{Meter, Socket};
use std::sync::Arc;

impl Patch<'_> {
    /// Adds a bus that plays into `parent`.
    pub fn add_bus(&mut self, bus: impl Into<Bus>, parent: impl Into<Bus>) -> Result<(), GraphError> {
        let bus = bus.into();
        self.add_lone_bus(bus.clone(), 1.0)?;
        self.route(bus, parent)
    }

    /// Makes a bus play into another parent. Its sends stay.
    pub fn route(&mut self, bus: impl Into<Bus>, parent: impl Into<Bus>) -> Result<(), GraphError> {
        let (bus, parent) = (bus.into(), parent.into());
        let index = Some(self.draft.definition.bus_index(&bus)?)
            .filter(|&index| index > 0)
            .ok_or(GraphError::Master)?;
        let parent = self.draft.definition.bus(&parent)?.name.clone();
        let old = self.draft.definition.buses[index].parent.replace(parent.clone());
        if let Some(old) = old.filter(|old| *old != parent) {
            // The application may have disconnected it by hand.
            let _ = self.disconnect(&bus, old);
        }
        self.connect(bus, parent)
    }

    /// Removes a bus and its inserts, which ring out. Its children go to its parent, and its sounds to Master.
    pub fn remove_bus(&mut self, bus: impl Into<Bus>) -> Result<(), GraphError> {
        let bus = self.draft.definition.bus(&bus.into())?.clone();
        let parent = bus.parent.as_ref().ok_or(GraphError::Master)?;
        let children =
            self.draft.definition.live_buses().filter(|child| child.parent.as_ref() == Some(&bus.name));
        for child in Vec::from_iter(children.map(|child| child.name.clone())) {
            self.route(child, parent)?;
        }
        self.ring_out(&bus.chain(), true);
        Ok(())
    }

    /// Puts an effect on a bus, after those that it has and before its fader. The node takes parameters, modulation
    /// and a sidechain, and can be [removed](Self::remove) or [replaced](Self::replace).
    pub fn insert(&mut self, bus: impl Into<Bus>, effect: Effect) -> Result<Node, GraphError> {
        let index = self.draft.definition.bus_index(&bus.into())?;
        let slot = self.make(&effect, Role::Insert)?;
        let at = self.draft.definition.buses[index].inserts.len();
        self.draft.definition.buses[index].inserts.push(slot);
        self.restring(index, at, slot);
        Ok(self.draft.definition.handle(slot))
    }

    pub(in crate::graph) fn add_lone_bus(&mut self, name: Bus, gain: f32) -> Result<(), GraphError> {
        if self.draft.definition.bus(&name).is_ok() {
            return Err(GraphError::BusExists(name));
        }
        let junction = self.draft.add(&JUNCTION, Role::Junction, 2, vec![1.0])?;
        let fader = self.draft.add(
            &FADER,
            Role::Fader(Arc::new(Meter::new(self.draft.rate, self.draft.mode))),
            2,
            vec![gain, 1.0, 1.0],
        )?;
        self.draft.link((junction, 0), (fader, Socket::Input(0)), 1.0, None, None);
        self.draft.definition.buses.push(BusDef { name, parent: None, junction, inserts: Vec::new(), fader });
        self.draft.moves_sounds = true;
        Ok(())
    }
}
