//! The control side's books on the graph: its definition, its parameters, and what the mixer has still to be told.

use super::compile::compile;
use super::definition::{Definition, Role};
use super::draft::{self, Draft};
use super::error::{GraphError, check, within};
use super::handles::{Bus, Node, Place, Ramp};
use super::patch::Patch;
use super::switches::{self, BusState, Switches};
use crate::effects;
use crate::levels::decibels;
use crate::processor::{Kind, Param, ParamRate, Setup};
use crate::rack::{Automation, Envelope, Glide, MOST_WAITING, Meter, Order, Socket, Turn};
use crate::sample_rate::SampleRate;
use std::sync::Arc;

/// What has faded is kept for these seconds more, since its plan may have reached the mixer late.
const MARGIN_SECONDS: f64 = 0.3;

pub struct Graph {
    rate: SampleRate,
    kinds: Vec<Arc<Kind>>,
    /// With every revision made, those that wait for their frames too.
    pub(super) definition: Definition,
    /// By slot.
    automation: Vec<Vec<Automation>>,
    switches: Vec<(Bus, Switches)>,
    draft: Option<Draft>,
    /// The frames of the revisions that may still be waiting.
    waiting: Vec<u64>,
    /// When something can be swept away.
    pub next_sweep: u64,
    /// The first frame on which anything sounded.
    pub first_sound: u64,
    /// Whether a node makes a signal of its own.
    pub has_generator: bool,
    pub orders: Vec<Order>,
}

/// What a revision leaves for the stage to do.
pub struct Revised {
    pub frame: u64,
    pub turns: Vec<Turn>,
    pub retired: Vec<u16>,
    pub moves_sounds: bool,
}

impl Graph {
    /// With the default buses.
    pub fn new(rate: SampleRate) -> Self {
        let mut graph = Self {
            rate,
            kinds: effects::built_in().map(Arc::new).collect(),
            definition: Definition::default(),
            automation: Vec::new(),
            switches: Vec::new(),
            draft: None,
            waiting: Vec::new(),
            next_sweep: u64::MAX,
            first_sound: u64::MAX,
            has_generator: false,
            orders: Vec::new(),
        };
        let built = graph.edit(0, 0, |patch| {
            patch.add_lone_bus(Bus::MASTER, 1.0)?;
            [Bus::MUSIC, Bus::SFX, Bus::UI, Bus::VOICE]
                .into_iter()
                .try_for_each(|bus| patch.add_bus(bus, Bus::MASTER))
        });
        built.expect("five buses are within every limit");
        graph.commit(0);
        graph
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().map(Arc::as_ref)
    }

    pub(super) fn kind(&self, name: &str) -> Result<&Arc<Kind>, GraphError> {
        self.kinds
            .iter()
            .find(|kind| kind.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| GraphError::NoSuchKind(name.into()))
    }

    pub fn register(&mut self, kind: Kind) -> Result<(), GraphError> {
        if !kind.is_usable() || self.kind(kind.name).is_ok() {
            return Err(GraphError::UnusableKind(kind.name));
        }
        self.kinds.push(kind.into());
        Ok(())
    }

    /// Makes and compiles a revision for `frame`, or adds to the one that has not been committed. On an error, all of
    /// that is gone.
    pub fn edit<T, E: From<GraphError>>(
        &mut self,
        frame: u64,
        now: u64,
        change: impl FnOnce(&mut Patch<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut draft = self.draft.take().map_or_else(|| self.begin(frame, now), Ok)?;
        let result = change(&mut Patch { graph: self, draft: &mut draft, fade: None })?;
        draft.wiring = Some(compile(&mut draft.definition, draft.frame, &mut draft.orders)?);
        self.draft = Some(draft);
        Ok(result)
    }

    fn begin(&mut self, frame: u64, now: u64) -> Result<Draft, GraphError> {
        self.waiting.retain(|&waiting| waiting > now);
        if let Some(&later) = self.waiting.last().filter(|&&last| last > frame) {
            return Err(GraphError::Order(later));
        }
        within(self.waiting.len() + 1, MOST_WAITING, "changes waiting for their frames")?;
        let mut definition = self.definition.clone();
        // Only what has gone by now, since sounds are moved on by what a removed node leaves behind.
        let retired = definition.sweep(now.saturating_sub(self.rate.frames(MARGIN_SECONDS)), frame);
        let (orders, fresh, turns, switches, moves_sounds, wiring) = Default::default();
        let (rate, is_quiet) = (self.rate, frame == now && self.first_sound >= now);
        Ok(Draft {
            definition,
            frame,
            now,
            rate,
            is_quiet,
            orders,
            fresh,
            turns,
            switches,
            retired,
            moves_sounds,
            wiring,
        })
    }

    pub fn abandon(&mut self) {
        self.draft = None;
    }

    pub fn commit(&mut self, now: u64) -> Option<Revised> {
        let Draft {
            definition,
            frame,
            mut orders,
            fresh,
            turns,
            switches,
            retired,
            moves_sounds,
            wiring,
            ..
        } = self.draft.take()?;
        let mut wiring = wiring?;
        wiring.retired = retired.iter().map(|&slot| (slot, None)).collect();
        self.automation.resize(definition.slots.len(), Vec::new());
        for (slot, values) in &fresh {
            self.automation[usize::from(*slot)] =
                values.iter().map(|&value| Automation::steady(value)).collect();
        }
        for (bus, new) in switches {
            let own = self.switches_mut(&bus);
            *own = Switches { slider: own.slider, ..new };
        }
        self.orders.append(&mut orders);
        self.orders.push(Order::Rewire(Some(wiring.into())));
        self.waiting.push(frame);
        self.next_sweep =
            definition.first_departure().saturating_add(self.rate.frames(MARGIN_SECONDS)).max(frame);
        self.has_generator = definition.nodes().any(|(_, node)| node.kind.inputs == 0);
        self.definition = definition;
        self.apply_switches(now, |slot| fresh.iter().any(|(fresh, _)| *fresh == slot));
        self.first_sound = self.first_sound.min(if self.has_generator { frame } else { u64::MAX });
        Some(Revised { frame, turns, retired, moves_sounds })
    }

    /// A revision that only drops what has gone. It changes no sample.
    pub fn sweep(&mut self, now: u64) -> Option<Revised> {
        if now < self.next_sweep || self.draft.is_some() {
            return None;
        }
        self.edit(now, now, |_| Ok::<_, GraphError>(())).ok()?;
        self.commit(now)
    }

    /// With the revision that is being made.
    fn latest(&self) -> &Definition {
        self.draft.as_ref().map_or(&self.definition, |draft| &draft.definition)
    }

    /// The change that takes a parameter to a value, or with `None` holds it. With no `ramp`, it takes the usual one.
    pub fn turn_of(
        &self,
        place: &Place,
        param: Param,
        to: Option<f32>,
        ramp: Option<Ramp>,
        is_quiet: bool,
    ) -> Result<Turn, GraphError> {
        let node = self.latest().end_of(place)?;
        let index = self.latest().param(node, param.0)?;
        let info = &self.latest().node(node).kind.params[index];
        to.map(|value| check(info.param.0, value, info.range.clone())).transpose()?;
        let frames = match ramp {
            Some(Ramp::Linear(seconds) | Ramp::Exponential(seconds)) => {
                check("a ramp's seconds", seconds as f32, 0.0..=1e6).map(|_| self.rate.frames(seconds))?
            }
            None if info.rate != ParamRate::Switch && !is_quiet => self.rate.ramp_frames().into(),
            _ => 0,
        };
        let to = to.map(|value| if value.abs() < 1e-20 { 0.0 } else { value });
        Ok(Turn {
            node,
            param: index as u8,
            glide: Glide { to, frames, is_exponential: matches!(ramp, Some(Ramp::Exponential(_))) },
        })
    }

    /// Enters a change as of `frame`, and tells the mixer unless it has a plan for it.
    pub fn turn(&mut self, turn: Turn, frame: u64, is_sent: bool) {
        let params = self.automation.get_mut(usize::from(turn.node));
        if let Some(automation) = params.and_then(|params| params.get_mut(usize::from(turn.param))) {
            automation.glide(turn.glide, frame);
            self.orders.extend((!is_sent).then_some(Order::Turn(turn)));
        }
    }

    pub fn automation(&self, place: &Place, param: Param) -> Option<(u16, u8, Automation)> {
        let slot = self.definition.end_of(place).ok()?;
        let index = self.definition.param(slot, param.0).ok()?;
        Some((slot, index as u8, self.automation[usize::from(slot)][index]))
    }

    pub(super) fn targets(&self, slot: u16) -> Vec<f32> {
        self.automation[usize::from(slot)].iter().map(|automation| automation.target).collect()
    }

    pub fn latency(&self, place: &Place) -> Option<usize> {
        self.definition.end_of(place).ok().map(|slot| self.definition.node(slot).total_latency)
    }

    pub fn sound_inlet(&self, place: &Place, frame: u64) -> Option<u16> {
        self.definition.sound_inlet(place, frame)
    }

    pub fn master_inlet(&self) -> u16 {
        self.definition.buses[0].junction
    }

    pub fn successor(&self, node: Node, frame: u64) -> Node {
        self.definition.successor(node, frame)
    }

    pub(super) fn switches(&self, bus: &Bus) -> Switches {
        self.switches.iter().find(|(name, _)| name == bus).map(|(_, switches)| *switches).unwrap_or_default()
    }

    fn switches_mut(&mut self, bus: &Bus) -> &mut Switches {
        let index = self.switches.iter().position(|(name, _)| name == bus).unwrap_or_else(|| {
            self.switches.push((bus.clone(), Switches::default()));
            self.switches.len() - 1
        });
        &mut self.switches[index].1
    }

    pub fn switch(
        &mut self,
        bus: &Bus,
        now: u64,
        change: impl FnOnce(&mut Switches),
    ) -> Result<(), GraphError> {
        self.latest().bus(bus)?;
        change(self.switches_mut(bus));
        self.apply_switches(now, |_| false);
        Ok(())
    }

    fn apply_switches(&mut self, now: u64, is_fresh: impl Fn(u16) -> bool) {
        for (node, param, value) in switches::settings(&self.definition, |bus| self.switches(bus)) {
            if self.automation[usize::from(node)][usize::from(param)].target != value {
                let frames = if self.first_sound >= now || is_fresh(node) {
                    0
                } else {
                    self.rate.ramp_frames().into()
                };
                self.turn(
                    Turn { node, param, glide: Glide { to: Some(value), frames, is_exponential: false } },
                    now,
                    false,
                );
            }
        }
    }

    /// The inlet of each bus that has a limit on its voices, and that limit.
    pub fn voice_limits(&self) -> Vec<(u16, usize)> {
        self.definition
            .live_buses()
            .filter_map(|bus| Some((bus.junction, self.switches(&bus.name).voices?)))
            .collect()
    }

    pub fn buses(&self, now: u64) -> impl Iterator<Item = BusState> {
        self.definition.live_buses().map(move |bus| {
            let Switches { slider, is_muted, is_soloed, voices } = self.switches(&bus.name);
            let Role::Fader(meter) = &self.definition.node(bus.fader).role else {
                unreachable!("a bus ends in a fader")
            };
            BusState {
                bus: bus.name.clone(),
                parent: bus.parent.clone(),
                // Rounded, so that what was set comes back.
                volume_db: (decibels(self.automation[usize::from(bus.fader)][0].target) * 1e3).round() / 1e3,
                slider,
                is_muted,
                is_soloed,
                voices,
                inserts: bus.inserts.iter().map(|&slot| self.definition.handle(slot)).collect(),
                levels: meter.levels(now),
            }
        })
    }

    /// What gives another mixer this graph at rest, with every change made, and with no generator heard.
    pub fn replica(&self) -> Vec<Order> {
        let (mut definition, mut orders) = (self.definition.clone(), Vec::new());
        for (slot, node) in self.definition.nodes() {
            let role = if let Role::Fader(_) = node.role {
                Role::Fader(Meter::new(self.rate).into())
            } else {
                node.role.clone()
            };
            let setup = Setup { rate: self.rate, channels: node.channels, params: &self.targets(slot) };
            orders.push(Order::Install(slot, Some(draft::make(&node.kind, &role, setup).0)));
            definition.node_mut(slot).histories = Default::default();
        }
        for edge in &mut definition.edges {
            let is_generated =
                self.definition.node(edge.from.0).kind.inputs == 0 && matches!(edge.to.1, Socket::Input(_));
            edge.envelope = Envelope::steady(if is_generated { 0.0 } else { edge.envelope.to });
        }
        let wiring = compile(&mut definition, 0, &mut orders).expect("it has been compiled before");
        orders.push(Order::Rewire(Some(wiring.into())));
        orders
    }
}
