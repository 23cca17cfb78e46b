//! Making a revision, and putting it in the books.

use super::books::Graph;
use super::compile::compile;
use super::draft::Draft;
use super::error::{GraphError, within};
use super::handles::Bus;
use super::patch::Patch;
use super::switches::Switches;
use super::widening::widen;
use crate::output_mode::OutputMode;
use crate::rack::{Automation, MOST_WAITING, Order, Turn};
use crate::sample_rate::SampleRate;

/// What has faded is kept for these seconds more, since its plan may have reached the mixer late.
const MARGIN_SECONDS: f64 = 0.3;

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
        let mut graph = Self::empty(rate, mode);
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
}
