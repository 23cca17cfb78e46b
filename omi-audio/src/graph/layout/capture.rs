//! The layout that the graph has now.

use super::{BusLayout, BusSpec, InsertSpec, SILENT_DB, SendSpec};
use crate::graph::books::Graph;
use crate::graph::definition::{BusDef, EdgeDef};
use crate::graph::switches::Switches;
use crate::levels::decibels;
use crate::rack::Socket;

fn db_of(gain: f32) -> f32 {
    ((decibels(gain) * 1e3).round() / 1e3).max(SILENT_DB)
}

impl Graph {
    pub fn layout(&self) -> BusLayout {
        let definition = &self.definition;
        let edges = || definition.live_edges().filter(|edge| !edge.is_feedback);
        let name_of = |is_it: &dyn Fn(&BusDef) -> bool| {
            definition.live_buses().find(|bus| is_it(bus)).map(|bus| bus.name.clone())
        };
        let insert = |&slot: &u16| {
            let kind = &definition.node(slot).kind;
            let key = edges().find(|edge| edge.to == (slot, Socket::Sidechain));
            InsertSpec {
                kind: kind.name.into(),
                sidechain: key.and_then(|edge| name_of(&|bus| bus.fader == edge.from.0)),
                pre_fader: key.is_some_and(|edge| {
                    edge.from.1 == 1 && name_of(&|bus| bus.fader == edge.from.0).is_some()
                }),
                mono: definition.node(slot).channels == 1 && !kind.is_mono,
                params: kind.params.iter().map(|info| info.param.0.into()).zip(self.targets(slot)).collect(),
            }
        };
        let spec = |bus: &BusDef| {
            let send = |edge: &EdgeDef| {
                let (to, pre_fader) = (name_of(&|other| other.junction == edge.to.0)?, edge.from.1 == 1);
                (pre_fader || bus.parent.as_ref() != Some(&to) || edge.envelope.to != 1.0).then(|| SendSpec {
                    to,
                    level_db: db_of(edge.envelope.to.abs()),
                    inverted: edge.envelope.to < 0.0,
                    pre_fader,
                })
            };
            let Switches { is_muted, is_soloed, voices, .. } = self.switchboard.at(&bus.name, u64::MAX);
            BusSpec {
                name: bus.name.clone(),
                send: bus.parent.clone(),
                volume_db: db_of(self.targets(bus.fader)[0]),
                mute: is_muted,
                solo: is_soloed,
                voices,
                inserts: bus.inserts.iter().map(insert).collect(),
                sends: edges().filter(|edge| edge.from.0 == bus.fader).filter_map(send).collect(),
            }
        };
        BusLayout { buses: definition.live_buses().map(spec).collect() }
    }
}
