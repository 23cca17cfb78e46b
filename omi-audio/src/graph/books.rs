//! The control side's books on the graph: its definition, its parameters, and what the mixer has still to be told.

use super::definition::Definition;
use super::draft::Draft;
use super::error::{GraphError, check};
use super::handles::{Node, Place, Ramp};
use super::switchboard::Switchboard;
use super::widening::widen;
use crate::effects;
use crate::output_mode::OutputMode;
use crate::processor::{Kind, Param, ParamRate};
use crate::rack::{Automation, Glide, Order, Turn};
use crate::sample_rate::SampleRate;
use std::sync::Arc;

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
    pub(super) automation: Vec<Vec<Automation>>,
    pub(super) switchboard: Switchboard,
    pub(super) draft: Option<Draft>,
    /// When something can be swept away.
    pub next_sweep: u64,
    /// The first frame on which anything sounded.
    pub first_sound: u64,
    /// Whether a node makes a signal of its own.
    pub has_generator: bool,
    pub orders: Vec<Order>,
}

impl Graph {
    /// With no node, not even Master.
    pub(super) fn empty(rate: SampleRate, mode: OutputMode) -> Self {
        Self {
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
        }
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

    /// From now on, buses carry this mode's planes. They never narrow again, but silent planes cost nothing.
    pub fn widen_for(&mut self, mode: OutputMode) {
        if mode.planes() > self.mode.planes() {
            self.mode = mode;
            widen(&mut self.definition, mode, self.rate, &mut self.orders);
        }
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
