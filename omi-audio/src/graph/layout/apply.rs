//! Making the graph as a layout has it.

use super::{BusLayout, BusSpec, InsertSpec, LayoutError, SendSpec, fault};
use crate::graph::compile;
use crate::graph::definition::{BusDef, EdgeDef, NodeDef};
use crate::graph::effect::Effect;
use crate::graph::error::{GraphError, check, within};
use crate::graph::handles::{Bus, Outlet};
use crate::graph::patch::Patch;
use crate::graph::switches::Switches;
use crate::levels::amplitude;
use crate::rack::{Glide, MOST_NODES, Socket, Turn};

const MOST_SENDS: usize = 4096;
/// Each takes its memory as it is made, and a delay of 30 s takes 16 MiB.
const MOST_DELAYS: usize = 64;

fn gain_of(name: &'static str, db: f32) -> Result<f32, GraphError> {
    check(name, db, f32::NEG_INFINITY..=120.0).map(amplitude)
}

fn effect_of(insert: &InsertSpec) -> Effect {
    let values = insert.params.iter().map(|(name, value)| (name.clone().into(), *value)).collect();
    Effect { kind: insert.kind.clone().into(), values, is_mono: insert.mono }
}

fn check_counts(BusLayout { buses }: &BusLayout) -> Result<(), GraphError> {
    let inserts = || buses.iter().flat_map(|bus| &bus.inserts);
    within(buses.len(), MOST_NODES / 2, "buses")?;
    within(buses.iter().map(|bus| bus.sends.len()).sum(), MOST_SENDS, "sends")?;
    within(2 * buses.len() + inserts().count(), MOST_NODES, "nodes")?;
    within(
        inserts().filter(|insert| insert.kind.eq_ignore_ascii_case("delay")).count(),
        MOST_DELAYS,
        "delays",
    )
}

/// Blames an error on a field of the bus with this index.
fn at(index: usize, field: &str) -> impl FnOnce(GraphError) -> LayoutError {
    move |error| fault(format!("buses[{index}].{field}"), error)
}

impl Patch<'_> {
    /// A bus that keeps its name, and an insert that keeps its place and kind, go on undisturbed.
    pub(crate) fn lay_out(&mut self, layout: &BusLayout) -> Result<(), LayoutError> {
        check_counts(layout).map_err(|error| fault("buses", error))?;
        let mut specs = layout.buses.clone();
        if !specs.iter().any(|spec| spec.name == Bus::MASTER) {
            specs.push(BusSpec::named(Bus::MASTER));
        }
        self.lay_out_buses(&specs)?;
        self.lay_out_connections(&specs)
    }

    fn lay_out_buses(&mut self, specs: &[BusSpec]) -> Result<(), LayoutError> {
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

        Ok(())
    }

    fn lay_out_connections(&mut self, specs: &[BusSpec]) -> Result<(), LayoutError> {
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
