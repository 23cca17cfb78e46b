//! Keeping up with the sounds that are not played from memory, whose ends are not known at their starts.

use super::Stage;
use super::action::Action;
use super::handle::Sound;
use super::material::Material;
use crate::limits::RATES;
use crate::ring::Ring;
use crate::warning::Warning;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// The frames before its foreseen place from which a stream is made ready, in case its rate changes.
const LEEWAY: u64 = 16_384;

impl Stage {
    /// Makes ready what an action will need, which can take a while. The clock must be read after it.
    pub fn prepare(&mut self, slot: usize, action: &mut Action, wait: bool) {
        let entry = self.sounds.entry(slot);
        let Some(clip) = entry.material.clip() else { return };
        match action {
            Action::Seek(frame, ready) if wait => {
                *ready = Some(Material::new(clip, &entry.form(), *frame, &mut self.streamer, true))
            }
            Action::Looping(looping, ready) if *looping != entry.looping && (wait || !clip.is_streamed()) => {
                let frame = entry.transport.shape.fold(entry.transport.playhead_at(self.time.now).frame());
                let form = entry.form_with(&entry.route, *looping);
                *ready = Some(Material::new(clip, &form, frame, &mut self.streamer, true));
            }
            Action::Route(route) => _ = entry.material.rerouted(&entry.form_with(route, entry.looping)),
            _ => {}
        }
    }

    /// Starts decoding for a change of looping on a later frame, so that the stream is there then.
    pub(super) fn prepare_looping(
        &mut self,
        slot: usize,
        frame: u64,
        looping: bool,
        ready: &mut Option<Material>,
    ) {
        self.forget_seeks(slot);
        let entry = self.sounds.entry(slot);
        if let (Material::Streamed(clip, _), Ok(then)) =
            (&entry.material, entry.foresee(self.time.now, frame))
        {
            let first = then.shape.fold(then.playhead_at(frame).frame()).saturating_sub(LEEWAY);
            *ready = Some(Material::new(
                clip,
                &entry.form_with(&entry.route, looping),
                first,
                &mut self.streamer,
                false,
            ));
        }
    }

    /// Gives a sound what plays it from its present place: `ready`, if that will do.
    pub(super) fn take_material(&mut self, slot: usize, ready: Option<Material>) {
        let entry = self.sounds.entry_mut(slot);
        let (form, frame) = (entry.form(), entry.transport.playhead.frame());
        let ready = ready.filter(|ready| ready.pump().is_none_or(|pump| pump.first <= frame));
        entry.material = match (ready, entry.material.clip()) {
            (Some(ready), _) => ready.rerouted(&form),
            (None, Some(clip)) => Material::new(clip, &form, frame, &mut self.streamer, false),
            (None, None) => return,
        };
    }

    pub(super) fn watch_streams(&mut self) {
        let now = self.time.now;
        for &slot in &self.streams {
            let entry = self.sounds.entry_mut(slot);
            let frame = now.min(entry.next_item());
            let place = entry.transport.playhead_at(frame);
            match &entry.material {
                Material::Streamed(_, pump) if entry.voice.is_some() => {
                    pump.must_measure.store(false, Ordering::Relaxed)
                }
                Material::Streamed(_, pump) if self.streamer.is_inline => pump.measure_within(place.frame()),
                Material::Streamed(_, pump) => pump.must_measure.store(true, Ordering::Relaxed),
                // Its place is the queue's, which goes on being emptied while it is not heard.
                Material::Generated(ring, _) if !entry.transport.holds.any() => {
                    if entry.voice.is_none() {
                        ring.set_wanted(place.frame().min(ring.filled().end).max(ring.wanted()));
                    }
                    (entry.transport.playhead, entry.transport.since) = (place.in_lap(ring.wanted()), frame);
                }
                _ => {}
            }
            entry.transport.shape = entry.shape_with(entry.looping);
            self.sounds.retime(slot, now);
        }
    }

    /// The sounds that empty a generator's queue, or are scheduled to.
    pub fn players_of(&self, ring: &Arc<Ring>) -> Vec<Sound> {
        let plays = |&&slot: &&usize| matches!(&self.sounds.entry(slot).material, Material::Generated(own, _) if Arc::ptr_eq(own, ring));
        self.streams.iter().filter(plays).map(|&slot| self.sounds.handle(slot)).collect()
    }

    /// Does the decoding thread's work for the next ramp, at any rate, and for a fade after it.
    pub fn fill_streams(&self) {
        let frames = 2 * u64::from(self.time.rate.ramp_frames()) * *RATES.end() as u64;
        for entry in
            self.streams.iter().map(|&slot| self.sounds.entry(slot)).filter(|entry| entry.voice.is_some())
        {
            let later = entry.agenda.window().filter_map(|item| match &item.action {
                Action::Seek(_, ready) => ready.as_ref(),
                _ => None,
            });
            later.chain([&entry.material]).filter_map(Material::pump).for_each(|pump| pump.fill(frames));
        }
    }

    pub(super) fn forget_stream(&mut self, slot: usize) {
        let material = &self.sounds.entry(slot).material;
        if !matches!(material, Material::Memory(..)) {
            self.streams.retain(|&stream| stream != slot);
            self.report_stream(slot);
        }
    }

    fn report_stream(&mut self, slot: usize) {
        let Material::Streamed(clip, pump) = &self.sounds.entry(slot).material else { return };
        let flaws = clip.body().flaws().into_iter().filter(|flaw| !clip.flaws().contains(flaw));
        let failure = pump.failure.get().cloned().map(Warning::FailedStream);
        for warning in Vec::from_iter(failure.into_iter().chain(flaws.map(Warning::FlawedStream))) {
            self.warn(warning);
        }
    }
}
