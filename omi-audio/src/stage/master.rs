//! The engine's view of what happens after the voices: the parameters of the graph, and the master's own.

use super::Stage;
use super::agenda::{Agenda, Moment, WINDOW};
use crate::graph::{Param, Place};
use crate::link::{Command, Control, Step};
use crate::rack::Turn;

pub struct Master {
    pub gain: f32,
    pub muffle: f32,
    /// The player's, and as the mixer has it, with the environment's gain.
    chosen_volume: f32,
    volume: f32,
    /// Whether the player's settings let anything be heard.
    is_on: bool,
    pub(super) agenda: Agenda<Control>,
    /// Whether the mixer's plan is out of date.
    pub(super) is_replanned: bool,
}

impl Default for Master {
    fn default() -> Self {
        Self {
            gain: 1.0,
            muffle: 0.0,
            chosen_volume: 1.0,
            volume: 1.0,
            is_on: true,
            agenda: Agenda::default(),
            is_replanned: false,
        }
    }
}

impl Master {
    pub fn controls(&self) -> [Control; 3] {
        [Control::Gain(self.gain), Control::Volume(self.volume), Control::Muffle(self.muffle)]
    }

    /// Drops the planned changes to parameters that `is_dropped`.
    pub(super) fn forget(&mut self, is_dropped: impl Fn(&Turn) -> bool) {
        self.forget_from(0, is_dropped);
    }

    fn forget_from(&mut self, frame: u64, is_dropped: impl Fn(&Turn) -> bool) {
        let before = self.agenda.0.len();
        self.agenda.0.retain(|item| !matches!(&item.action, Control::Param(turn) if item.moment.frame >= frame && is_dropped(turn)));
        self.is_replanned |= self.agenda.0.len() != before;
    }
}

impl Stage {
    pub fn set_volume(&mut self, volume: f32, is_on: bool) {
        (self.master.is_on, self.master.chosen_volume) = (is_on, if is_on { volume } else { 0.0 });
        self.send_volume();
    }

    pub(super) fn send_volume(&mut self) {
        let volume = self.master.chosen_volume * self.room.environment.gain;
        self.plan_control(Moment::at(self.time.now), Control::Volume(volume));
    }

    pub fn plan_control(&mut self, moment: Moment, control: Control) {
        if let Control::Param(Turn { node, param, glide }) = control
            && glide.to.is_none()
        {
            self.master.forget_from(moment.frame, |turn| (turn.node, turn.param) == (node, param));
        }
        if moment.frame <= self.time.now {
            self.apply_control(control, self.time.now, false);
        } else {
            self.last_item_id += 1;
            self.master.agenda.add(self.time.parked(moment), self.last_item_id, control);
            self.master.is_replanned = true;
        }
        self.mute_if_silent();
    }

    pub(super) fn catch_up_master(&mut self) {
        while let Some(item) = self.master.agenda.take_due(self.time.now) {
            self.apply_control(item.action, item.moment.frame, item.is_sent);
            // The plan that the mixer has is good until it runs low.
            self.master.is_replanned |=
                self.master.agenda.0.get(WINDOW / 2).is_some_and(|item| !item.is_sent);
            self.mute_if_silent();
        }
    }

    pub(super) fn send_master_plan(&mut self) {
        if std::mem::take(&mut self.master.is_replanned) {
            self.master.agenda.forget_sent();
            let items = self.master.agenda.0.iter_mut().take(WINDOW);
            let steps = items.map(|item| {
                item.is_sent = true;
                Step { frame: item.moment.frame, id: item.id, deed: item.action }
            });
            self.outbox.push(Command::MasterPlan(steps.collect()));
        }
    }

    /// A parameter on a frame that the books may not have been brought up to.
    pub fn param(&self, place: &Place, param: Param, now: u64) -> Option<f32> {
        let (node, index, mut automation) = self.graph.automation(place, param)?;
        for item in self.master.agenda.0.iter().take_while(|item| item.moment.frame <= now) {
            match item.action {
                Control::Param(turn) if (turn.node, turn.param) == (node, index) => {
                    automation.glide(turn.glide, item.moment.frame)
                }
                _ => {}
            }
        }
        Some(automation.at(now))
    }

    fn apply_control(&mut self, control: Control, frame: u64, is_sent: bool) {
        match control {
            Control::Gain(gain) => self.master.gain = gain,
            Control::Volume(volume) => self.master.volume = volume,
            Control::Muffle(amount) => self.master.muffle = amount,
            Control::Param(turn) => {
                self.room.has_stale_sends |= self.room.inlet().is_some() && self.graph.is_of_bus(&turn);
                return self.graph.turn(turn, frame, is_sent);
            }
        }
        // Again if it was sent, since a change made just before its frame may have reached the mixer after it.
        self.outbox.push(Command::Master(control));
    }

    fn mute_if_silent(&mut self) {
        let Master { gain, is_on, ref agenda, .. } = self.master;
        self.set_muted(
            !is_on || gain == 0.0 && !agenda.window().any(|item| matches!(item.action, Control::Gain(_))),
        );
    }
}
