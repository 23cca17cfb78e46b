//! Where in the graph each sound plays, and what a revision of the graph means for the sounds.

use super::Stage;
use super::agenda::Moment;
use super::entry::Entry;
use crate::curves::Route;
use crate::graph::{Bus, GraphError, Place, Revised, Switches, within};
use crate::limits::{GAINS, NEGLIGIBLE};
use crate::link::{Change, Command, Control, Outputs};
use crate::play::Routing;

/// The orders that may wait for a mixer that has stalled.
const MOST_UNSENT: usize = 65_536;

impl Stage {
    pub fn check_backlog(&self) -> Result<(), GraphError> {
        within(self.outbox.unsent_orders(), MOST_UNSENT, "changes that the mixer has not taken")
    }

    pub fn commit_revision(&mut self) {
        let revised = self.graph.commit(self.time.now);
        revised.into_iter().for_each(|revised| self.follow(revised));
    }

    pub fn switch(&mut self, bus: &Bus, change: impl FnOnce(&mut Switches)) -> Result<(), GraphError> {
        self.graph.switch(bus, self.time.now, change)?;
        self.follow_switches();
        Ok(())
    }

    fn follow_switches(&mut self) {
        let graph = &self.graph;
        self.master.forget(|turn| graph.is_switch(turn));
        for (frame, turn) in self.graph.switch_turns(self.time.now) {
            self.plan_control(Moment::at(frame), Control::Param(turn));
        }
        self.limit_voices();
        self.reroute_each(|entry| !entry.manner.routing.sends.is_empty());
    }

    fn reroute_each(&mut self, is_chosen: impl Fn(&Entry) -> bool) {
        let slots = self.sounds.slots().filter(|&slot| is_chosen(self.sounds.entry(slot)));
        Vec::from_iter(slots).into_iter().for_each(|slot| self.reroute(slot));
    }

    fn follow(&mut self, Revised { frame, turns, retired, moves_sounds }: Revised) {
        self.master.forget(|turn| retired.contains(&turn.node));
        let moment = Moment::at(frame.max(self.time.now));
        turns.into_iter().for_each(|turn| self.plan_control(moment, Control::Param(turn)));
        let waits = frame > self.time.now;
        self.reroutings.extend((moves_sounds || waits).then_some(frame));
        if moves_sounds && waits {
            self.reroute_each(|entry| entry.first_frame().is_some());
        }
        self.follow_switches();
        self.reroute_if_due();
    }

    pub(super) fn catch_up_graph(&mut self) {
        self.reroute_if_due();
        let swept = self.graph.sweep(self.time.now);
        swept.into_iter().for_each(|swept| self.follow(swept));
    }

    fn limit_voices(&mut self) {
        let limits = self.graph.voice_limits(self.time.now);
        if limits != self.voice_limits {
            (self.voice_limits, self.is_crowded, self.is_unsettled) = (limits, true, true);
        }
    }

    fn reroute_if_due(&mut self) {
        let now = self.time.now;
        if self.reroutings.extract_if(.., |frame| *frame <= now).count() == 0 {
            return;
        }
        self.graph.settle(now);
        self.limit_voices();
        for slot in Vec::from_iter(self.sounds.slots()) {
            let Routing { to, sends, .. } = &mut self.sounds.entry_mut(slot).manner.routing;
            for place in sends.iter_mut().map(|(place, _)| place).chain([to]) {
                if let Place::Node(node) = place {
                    *node = self.graph.successor(*node, now);
                }
            }
            self.reroute(slot);
        }
    }

    /// Acts on a change to where a sound plays.
    pub(super) fn reroute(&mut self, slot: usize) {
        let (entry, now) = (self.sounds.entry(slot), self.time.now);
        let (outputs, voice) = (
            self.outputs(&entry.manner.routing, &entry.route, entry.first_frame().unwrap_or(now)),
            entry.voice,
        );
        self.replanned.extend((!entry.agenda.0.is_empty()).then_some(slot));
        self.is_crowded |= self.sounds.set_inlet(slot, outputs[0].0) && !self.voice_limits.is_empty();
        if let Some(voice) = voice {
            self.pool.set_rank(voice, self.sounds.rank(slot));
            self.outbox.push(Command::Voice(voice, Change::Outputs(outputs.into())));
        }
    }

    /// The node that a sound plays into, apart from its sends.
    pub(super) fn inlet(&self, to: &Place, frame: u64) -> u16 {
        self.graph.sound_inlet(to, frame).unwrap_or(self.graph.master_inlet())
    }

    /// The first is the sound's own destination.
    pub(super) fn outputs(&self, routing: &Routing, route: &Route, frame: u64) -> Outputs {
        let Routing { to, sends, direct, reverb } = routing;
        let mut outputs = Outputs::new();
        let own = self.inlet(to, frame);
        outputs.push((own, *direct));
        if let Some(room) = self.room.inlet().and_then(|room| self.graph.sound_inlet(&room.into(), frame)) {
            let level = reverb.unwrap_or(route.is_placed().into()) * self.graph.bus_gain(own, frame);
            outputs.extend((level >= NEGLIGIBLE).then_some((room, level.min(*GAINS.end()))));
        }
        for (node, level) in
            sends.iter().filter_map(|(place, level)| Some((self.graph.sound_inlet(place, frame)?, *level)))
        {
            let level = level * self.graph.send_share(own, node, frame);
            match outputs.iter_mut().find(|(known, _)| *known == node) {
                Some((_, sum)) => *sum += level,
                None => outputs.push((node, level)),
            }
        }
        outputs
    }
}
