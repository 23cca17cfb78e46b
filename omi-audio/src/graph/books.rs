//! The control side's books on the graph: its definition, its parameters, and what the mixer has still to be told.

use super::compile::compile;
use super::definition::Definition;
use super::draft::Draft;
use super::error::{GraphError, check, within};
use super::handles::{Bus, Node, Place, Ramp};
use super::patch::Patch;
use super::switchboard::Switchboard;
use super::switches::Switches;
use super::widening::widen;
use crate::effects;
use crate::output_mode::OutputMode;

use crate::processor::{Kind, Param, ParamRate};
use crate::rack::{Automation, Glide, MOST_WAITING, Order, Turn};
use crate::sample_rate::SampleRate;
use std::sync::Arc;

/// What has faded is kept for these seconds more, since its plan may have reached the mixer late.
const MARGIN_SECONDS: f64 = 0.3;

pub struct Graph {
    pub(super) rate: SampleRate,
    /// The widest that it has been made ready for.
    pub mode: OutputMode,
    kinds: Vec<Arc<Kind>>,
    /// With every revision made, those that wait for their frames too.
    pub(super) definition: Definition,
    /// Those that it replaces, each with the frame until which it is in force.
    pub(super) earlier: Vec<(u64, Definition)>,
    /// By slot.
    automation: Vec<Vec<Automation>>,
    pub(super) switchboard: Switchboard,
    draft: Option<Draft>,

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
    pub fn new(rate: SampleRate, mode: OutputMode) -> Self {
        let mut graph = Self {
            rate,
            mode,
            kinds: effects::built_in().map(Arc::new).collect(),
            definition: Definition::default(),
            automation: Vec::new(),
            earlier: Vec::new(),
            switchboard: Switchboard::default(),
            draft: None,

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
        self.settle(now);
        if let Some(&(later, _)) = self.earlier.last().filter(|(last, _)| *last > frame) {
            return Err(GraphError::Order(later));
        }
        within(self.earlier.len() + 1, MOST_WAITING, "changes waiting for their frames")?;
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
            mode: self.mode,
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

    pub fn is_being_revised(&self) -> bool {
        self.draft.is_some()
    }

    pub fn abandon(&mut self) {
        self.draft = None;
    }

    pub fn commit(&mut self, now: u64) -> Option<Revised> {
        let Draft {
            mut definition,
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
        // A solo must not lie in wait for the next bus of that name.
        for bus in self
            .definition
            .live_buses()
            .filter(|bus| definition.get(bus.junction).is_none_or(|node| node.leaving.is_some()))
        {
            let unsoloed = Switches { is_soloed: false, ..self.switchboard.at(&bus.name, frame) };
            self.switchboard.waiting.push((frame, bus.name.clone(), unsoloed));
        }
        self.switchboard.waiting.extend(switches.into_iter().map(|(bus, new)| (frame, bus, new)));
        widen(&mut definition, self.mode, self.rate, &mut orders);
        self.orders.append(&mut orders);
        self.orders.push(Order::Rewire(Some(wiring.into())));

        self.next_sweep =
            definition.first_departure().saturating_add(self.rate.frames(MARGIN_SECONDS)).max(frame);
        self.has_generator = definition.nodes().any(|(_, node)| node.kind.inputs == 0);
        self.earlier.push((frame, std::mem::replace(&mut self.definition, definition)));
        self.settle(now);
        self.first_sound = self.first_sound.min(if self.has_generator { frame } else { u64::MAX });
        Some(Revised { frame, turns, retired, moves_sounds })
    }

    /// A revision that only drops what has gone. It changes no sample.
    pub fn sweep(&mut self, now: u64) -> Option<Revised> {
        if now < self.next_sweep || self.is_being_revised() {
            return None;
        }
        self.edit(now, now, |_| Ok::<_, GraphError>(())).ok()?;
        self.commit(now)
    }

    /// Forgets how things were before now.
    pub fn settle(&mut self, now: u64) {
        self.earlier.retain(|(until, _)| *until > now);
        self.switchboard.settle(now);
    }

    pub(super) fn in_force(&self, frame: u64) -> &Definition {
        self.earlier.iter().find(|(until, _)| *until > frame).map_or(&self.definition, |(_, earlier)| earlier)
    }

    /// Looks in the newest definition, with the revision that is being made, and then for what only waits to go.
    pub(super) fn find_in_any<T>(
        &self,
        find: impl Fn(&Definition) -> Result<T, GraphError>,
    ) -> Result<(&Definition, T), GraphError> {
        let latest = self.draft.as_ref().map_or(&self.definition, |draft| &draft.definition);
        let mut earlier =
            self.earlier.iter().rev().filter_map(|(_, earlier)| Some((earlier, find(earlier).ok()?)));
        find(latest).map(|found| (latest, found)).or_else(|error| earlier.next().ok_or(error))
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
        let (definition, node) = self.find_in_any(|definition| definition.end_of(place))?;
        let index = definition.param(node, param.0)?;
        let info = &definition.node(node).kind.params[index];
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
        let (definition, slot) = self.find_in_any(|definition| definition.end_of(place)).ok()?;
        let index = definition.param(slot, param.0).ok()?;
        let is_entered =
            self.definition.get(slot).is_some_and(|node| node.serial == definition.node(slot).serial);
        is_entered.then(|| (slot, index as u8, self.automation[usize::from(slot)][index]))
    }

    pub(super) fn target(&self, slot: u16, param: u8) -> f32 {
        self.automation[usize::from(slot)][usize::from(param)].target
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
}
