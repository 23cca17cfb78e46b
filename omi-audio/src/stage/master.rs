//! The engine's view of what happens to the sum of the voices.

use super::Stage;
use super::agenda::{Agenda, Moment};
use crate::link::{Command, Control, Step};

pub struct Master {
    pub gain: f32,
    pub muffle: f32,
    volume: f32,
    /// Whether the player's settings let anything be heard.
    is_on: bool,
    agenda: Agenda<Control>,
}

impl Default for Master {
    fn default() -> Self {
        Self { gain: 1.0, muffle: 0.0, volume: 1.0, is_on: true, agenda: Agenda::default() }
    }
}

impl Master {
    pub fn controls(&self) -> [Control; 3] {
        [Control::Gain(self.gain), Control::Volume(self.volume), Control::Muffle(self.muffle)]
    }

    pub(super) fn next_item(&self) -> u64 {
        self.agenda.first_frame()
    }

    fn set(&mut self, control: Control) {
        match control {
            Control::Gain(gain) => self.gain = gain,
            Control::Volume(volume) => self.volume = volume,
            Control::Muffle(amount) => self.muffle = amount,
        }
    }
}

impl Stage {
    pub fn set_volume(&mut self, volume: f32, is_on: bool) {
        self.master.is_on = is_on;
        self.control(Control::Volume(volume));
    }

    pub fn control(&mut self, control: Control) {
        self.master.set(control);
        self.send_master();
    }

    pub fn plan_control(&mut self, moment: Moment, control: Control) {
        self.last_item_id += 1;
        self.master.agenda.add(moment, self.last_item_id, control);
        self.replan_master();
    }

    pub(super) fn catch_up_master(&mut self) {
        if self.master.next_item() <= self.time.now {
            self.replan_master();
        }
    }

    pub(super) fn follow_tempo_in_master(&mut self, delay: u64) {
        if self.master.agenda.follow_tempo(&self.time, self.time.now, delay) {
            self.replan_master();
        }
    }

    fn replan_master(&mut self) {
        while let Some(item) = self.master.agenda.take_due(self.time.now) {
            self.master.set(item.action);
        }
        self.send_master();
        let items = self.master.agenda.window();
        let steps = items.map(|item| Step { frame: item.moment.frame, id: item.id, deed: item.action });
        self.outbox.push(Command::MasterPlan(steps.collect()));
    }

    /// A value that the mixer has already changes nothing there.
    fn send_master(&mut self) {
        let Master { gain, is_on, ref agenda, .. } = self.master;
        let is_muted = !is_on || gain == 0.0 && agenda.0.is_empty();
        // Muting fades every voice, and a second fade on top of that would be steep enough to hear.
        if !is_muted {
            self.master.controls().into_iter().for_each(|control| self.outbox.push(Command::Master(control)));
        }
        self.set_muted(is_muted);
    }
}
