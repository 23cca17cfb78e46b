//! Between a layout and the graph.

use super::{BusLayout, BusSpec, InsertSpec, LayoutError, SILENT_DB, SendSpec, fault};
use crate::graph::books::Graph;
use crate::graph::compile;
use crate::graph::definition::{BusDef, EdgeDef, NodeDef};
use crate::graph::effect::Effect;
use crate::graph::error::{GraphError, check, within};
use crate::graph::handles::{Bus, Outlet};
use crate::graph::patch::Patch;
use crate::graph::switches::Switches;
use crate::levels::{amplitude, decibels};
use crate::rack::{Glide, MOST_NODES, Socket, Turn};

const MOST_SENDS: usize = 4096;
/// Each takes its memory as it is made, and a delay of 30 s takes 16 MiB.
const MOST_DELAYS: usize = 64;

fn gain_of(name: &'static str, db: f32) -> Result<f32, GraphError> {
    check(name, db, f32::NEG_INFINITY..=120.0).map(amplitude)
}

fn db_of(gain: f32) -> f32 {
    ((decibels(gain) * 1e3).round() / 1e3).max(SILENT_DB)
}

fn effect_of(insert: &InsertSpec) -> Effect {
    let values = insert.params.iter().map(|(name, value)| (name.clone().into(), *value)).collect();
    Effect { kind: insert.kind.clone().into(), values, is_mono: insert.mono }
}

impl Patch<'_> {
    /// A bus that keeps its name, and an insert that keeps its place and kind, go on undisturbed.
    pub(crate) fn lay_out(&mut self, layout: &BusLayout) -> Result<(), LayoutError> {
        within(layout.buses.len(), MOST_NODES / 2, "buses").map_err(|error| fault("buses", error))?;
        let sends = layout.buses.iter().map(|bus| bus.sends.len()).sum();
        within(sends, MOST_SENDS, "sends").map_err(|error| fault("buses", error))?;
        let inserts = || layout.buses.iter().flat_map(|bus| &bus.inserts);
        within(2 * layout.buses.len() + inserts().count(), MOST_NODES, "nodes")
            .map_err(|error| fault("buses", error))?;
        let delays = inserts().filter(|insert| insert.kind.eq_ignore_ascii_case("delay")).count();
        within(delays, MOST_DELAYS, "delays").map_err(|error| fault("buses", error))?;
        let at = |index: usize, field: &str| {
            let field = format!("buses[{index}].{field}");
            move |error: GraphError| fault(field, error)
        };
        let mut specs = layout.buses.clone();
        if !specs.iter().any(|spec| spec.name == Bus::MASTER) {
            specs.push(BusSpec::named(Bus::MASTER));
        }
        let is_listed = |name: &Bus| specs.iter().any(|spec| spec.name == *name);
        for name in Vec::from_iter(
            self.draft.definition.live_buses().map(|bus| bus.name.clone()).filter(|name| !is_listed(name)),
        ) {
            self.remove_bus(name)?;
        }
        for (index, spec) in specs.iter().enumerate() {
            if spec.name.to_string().trim().is_empty() {
                return Err(fault(format!("buses[{index}].name"), "is empty"));
            }
            if specs[..index].iter().any(|earlier| earlier.name == spec.name) {
                return Err(at(index, "name")(GraphError::BusExists(spec.name.clone())));
            }
            let gain = gain_of("the volume", spec.volume_db).map_err(at(index, "volume_db"))?;
            match self.draft.definition.bus(&spec.name) {
                Ok(bus) => self.head_for(bus.fader, &[gain]),
                Err(_) => self.add_lone_bus(spec.name.clone(), gain).map_err(at(index, "name"))?,
            }
            self.lay_out_inserts(spec).map_err(|(field, error)| at(index, &field)(error))?;
            let switches =
                Switches { is_muted: spec.mute, is_soloed: spec.solo, voices: spec.voices, slider: 1.0 };
            self.draft.switches.push((spec.name.clone(), switches));
        }

        let mut wanted = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            let bus = self.draft.definition.bus_index(&spec.name)?;
            let parent = spec.send.clone().or((bus > 0).then_some(Bus::MASTER));
            if bus == 0 && parent.is_some() {
                return Err(at(index, "send")(GraphError::Master));
            }
            self.draft.definition.buses[bus].parent = parent.clone();
            let is_sent_to =
                |parent: &Bus| spec.sends.iter().any(|send| send.to == *parent && !send.pre_fader);
            let outlet = |bus: &Bus, pre_fader: bool| if pre_fader { bus.pre_fader() } else { bus.into() };
            wanted.extend(
                parent
                    .filter(|parent| !is_sent_to(parent))
                    .map(|parent| (index, "send".to_string(), Outlet::from(&spec.name), parent.into(), 1.0)),
            );
            for (number, SendSpec { to, level_db, pre_fader, inverted }) in spec.sends.iter().enumerate() {
                let level = gain_of("the level", *level_db)
                    .map_err(at(index, &format!("sends[{number}].level_db")))?;
                let (from, level) = (outlet(&spec.name, *pre_fader), if *inverted { -level } else { level });
                wanted.push((index, format!("sends[{number}].to"), from, to.into(), level));
            }
            for (number, (insert, &slot)) in
                spec.inserts.iter().zip(&self.draft.definition.buses[bus].inserts).enumerate()
            {
                let (field, to) =
                    (format!("inserts[{number}].sidechain"), self.draft.definition.handle(slot).sidechain());
                wanted.extend(
                    insert
                        .sidechain
                        .as_ref()
                        .map(|key| (index, field, outlet(key, insert.pre_fader), to, 1.0)),
                );
            }
        }
        let mut links = Vec::<(compile::Ends, f32, usize, String)>::new();
        for (index, field, from, to, level) in wanted {
            let definition = &self.draft.definition;
            let ends = definition
                .outlet(&from)
                .and_then(|from| Ok((from, definition.inlet(&to)?)))
                .map_err(at(index, &field))?;
            if links.iter().any(|(known, ..)| *known == ends) {
                return Err(fault(format!("buses[{index}].{field}"), "the bus plays into that one already"));
            }
            links.push((ends, level, index, field));
        }
        let buses = Vec::from_iter(self.draft.definition.live_buses().cloned());
        let is_unwanted = |edge: &EdgeDef| {
            is_of_layout(edge, &buses) && !links.iter().any(|(ends, ..)| *ends == (edge.from, edge.to))
        };
        self.draft.unlink_all(0, None, is_unwanted);
        links.iter().for_each(|&((from, to), level, ..)| self.draft.link(from, to, level, None, None));
        match compile::find_cycle(&self.draft.definition)
            .and_then(|cycle| links.iter().rfind(|(ends, ..)| cycle.contains(ends)))
        {
            Some((.., index, field)) => Err(at(*index, field)(GraphError::Cycle)),
            None => Ok(()),
        }
    }

    fn lay_out_inserts(&mut self, spec: &BusSpec) -> Result<(), (String, GraphError)> {
        let old = self.draft.definition.bus(&spec.name).map_or(Vec::new(), |bus| bus.inserts.clone());
        let is_kept = |(&slot, insert): (&u16, &InsertSpec)| {
            let NodeDef { kind, channels, made_with, .. } = self.draft.definition.node(slot);
            kind.name.eq_ignore_ascii_case(&insert.kind)
                && (*channels == 1) == (insert.mono || kind.is_mono)
                && self.values_of(&effect_of(insert)).is_ok_and(|values| (kind.has_room)(made_with, &values))
        };
        let kept = old.iter().zip(&spec.inserts).take_while(|&pair| is_kept(pair)).count();
        for &slot in old[kept..].iter().rev() {
            self.remove(self.draft.definition.handle(slot)).map_err(|error| ("inserts".into(), error))?;
        }
        for (number, insert) in spec.inserts.iter().enumerate() {
            let done = match old[..kept].get(number) {
                Some(&slot) => self.values_of(&effect_of(insert)).map(|values| self.head_for(slot, &values)),
                None => self.insert(&spec.name, effect_of(insert)).map(drop),
            };
            done.map_err(|error| {
                let field = match &error {
                    GraphError::NoSuchParam { name, .. } => name.escape_debug().to_string(),
                    GraphError::OutOfRange { name, .. } => name.to_string(),
                    _ => "kind".into(),
                };
                (format!("inserts[{number}].{field}"), error)
            })?;
        }
        Ok(())
    }

    fn head_for(&mut self, node: u16, values: &[f32]) {
        let frames = self.draft.usual_fade().0;
        let turn = |(param, &value)| Turn {
            node,
            param,
            glide: Glide { to: Some(value), frames, is_exponential: false },
        };
        self.draft.turns.extend((0..).zip(values).map(turn));
    }
}

/// Whether it is a route, a send or a sidechain between buses.
fn is_of_layout(edge: &EdgeDef, buses: &[BusDef]) -> bool {
    let is_fed = |bus: &BusDef| {
        edge.to.0 == bus.junction || edge.to.1 == Socket::Sidechain && bus.inserts.contains(&edge.to.0)
    };
    !edge.is_feedback && buses.iter().any(|bus| bus.fader == edge.from.0) && buses.iter().any(is_fed)
}

impl BusSpec {
    /// A bus that plays into Master, with nothing on it.
    pub fn named(name: impl Into<Bus>) -> Self {
        let (send, volume_db, mute, solo, voices, inserts, sends) = Default::default();
        Self { name: name.into(), send, volume_db, mute, solo, voices, inserts, sends }
    }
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
