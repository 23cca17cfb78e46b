//! From a sound's agenda to the steps that its voice takes by itself, each on its frame.
//!
//! What needs geometry or a new loop has no step, and reaches the mixer with the first call after its frame.

use super::Stage;
use super::action::Action;
use super::agenda::WINDOW;
use super::material::Material;
use crate::curves::{self, Route};
use crate::link::{Change, Command, Deed, MOST_HANDOVERS, Step, Tweak};

impl Stage {
    pub(super) fn send_plans(&mut self) {
        self.send_master_plan();
        if !self.graph.orders.is_empty() {
            self.outbox.push(Command::Graph(std::mem::take(&mut self.graph.orders).into()));
        }
        let mut slots = std::mem::take(&mut self.replanned);
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            if let Some(voice) = self.sounds.is_live(slot).then(|| self.sounds.entry(slot).voice).flatten() {
                let steps = self.steps(slot);
                self.outbox.push(Command::Voice(voice, Change::Plan(steps)));
            }
        }
    }

    pub(super) fn steps(&mut self, slot: usize) -> Box<[Step<Deed>]> {
        if self.sounds.entry(slot).agenda.0.is_empty() {
            return Box::default();
        }
        let mut agenda = std::mem::take(&mut self.sounds.entry_mut(slot).agenda);
        let entry = self.sounds.entry(slot);
        let (mut holds, mut is_leaving) = (entry.transport.holds, entry.is_leaving);
        let (mut material, mut form) = (entry.material.clone(), entry.form());
        let mut routing = entry.manner.routing.clone();
        let (mut steps, mut handovers) = (Vec::new(), 0);
        agenda.forget_sent();
        for item in agenda.0.iter_mut().take(WINDOW) {
            if handovers == MOST_HANDOVERS {
                break;
            }
            let mut add = |deed: Deed| {
                handovers += usize::from(matches!(deed, Deed::Hold | Deed::Swap(..)));
                steps.push(Step { frame: item.moment.frame, id: item.id, deed });
            };
            match &mut item.action {
                Action::Hold(hold, is_held) => {
                    holds = holds.with(*hold, *is_held);
                    add(if holds.any() { Deed::Hold } else { Deed::Run });
                }
                Action::Stop => add(Deed::Tweak(Tweak::Release)),
                Action::Seek(frame, ready) => {
                    let Some(clip) = material.clip() else { continue };
                    let make = || Material::new(clip, &form, *frame, &mut self.streamer, false);
                    material = ready.get_or_insert_with(make).rerouted(&form);
                    add(Deed::Swap(entry.load(&material, &form), Some(*frame)));
                }
                Action::Gain(..) if is_leaving => {}
                Action::Gain(gain, frames) => add(Deed::Tweak(Tweak::Fade(*gain, *frames))),
                Action::FadeOut(frames) => {
                    is_leaving = true;
                    add(Deed::Tweak(Tweak::Fade(0.0, Some(*frames))));
                }
                Action::Rate(rate) => add(Deed::Tweak(Tweak::Rate(entry.transport.pace_for(*rate)))),
                Action::Route(Route::Direct { ears, mono }) => {
                    if std::mem::replace(&mut form.mono, *mono) != *mono && material.is_stereo() {
                        material = material.rerouted(&form);
                        add(Deed::Swap(entry.load(&material, &form), None));
                    }
                    let through = curves::occlusion_gain(entry.manner.occlusion.unwrap_or(0.0));
                    add(Deed::Tweak(Tweak::Gains(ears.map(|ear| ear * through))));
                }
                Action::Destination(place) => {
                    routing.to = place.clone();
                    add(Deed::Outputs(self.outputs(&routing, &entry.route, item.moment.frame).into()));
                }
                Action::Send(place, level) => {
                    routing.set_send(place.clone(), *level);
                    add(Deed::Outputs(self.outputs(&routing, &entry.route, item.moment.frame).into()));
                }
                Action::Looping(looping, _) => {
                    form.lap = looping.then_some(entry.manner.lap);
                    continue;
                }
                _ => continue,
            }
            item.is_sent = true;
        }
        self.sounds.entry_mut(slot).agenda = agenda;
        steps.into()
    }

    /// What was made ready for a later seek is of the loop that the sound had.
    pub(super) fn forget_seeks(&mut self, slot: usize) {
        for item in &mut self.sounds.entry_mut(slot).agenda.0 {
            if let Action::Seek(_, ready) = &mut item.action {
                (*ready, item.is_sent) = (None, false);
            }
        }
    }
}
