//! The events by which an animation starts and stops emitters (`MSFT_audio_emitter`, "Animations").

use omi_audio::dialects::{Action, Event};
use scene_bridge::{Bridge, PlacedEmitter};
use std::collections::{BTreeMap, HashMap};

/// An event that is no later than one slow frame keeps its attack. A later one joins its clip part-way, in step
/// with the animation.
const ON_TIME_SECONDS: f64 = 0.05;

#[derive(Debug, Default)]
pub struct Cues {
    /// In order of time. The offset of a `Play` that ends a pause is where the clip was paused.
    events: Vec<Event>,
    next: usize,
    /// The emitters that it has started, and whether an event has paused each since.
    started: BTreeMap<usize, bool>,
}

impl Cues {
    pub fn new(mut events: Vec<Event>) -> Self {
        // When each playing emitter's clip would have begun, and where each paused one stands.
        let (mut zeros, mut pauses) = (HashMap::new(), HashMap::new());
        for Event { seconds, emitter, action, .. } in &mut events {
            match action {
                Action::Play { offset } => {
                    *offset = pauses.remove(emitter).unwrap_or(*offset);
                    zeros.insert(*emitter, *seconds - *offset);
                }
                Action::Pause => pauses.extend(zeros.remove(emitter).map(|zero| (*emitter, *seconds - zero))),
                Action::Stop => _ = (zeros.remove(emitter), pauses.remove(emitter)),
            }
        }
        Self { events, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn starts(&self, emitter: usize) -> bool {
        self.events
            .iter()
            .any(|event| event.emitter == emitter && matches!(event.action, Action::Play { .. }))
    }

    /// Carries out the events up to `seconds`.
    pub fn reach(&mut self, seconds: f64, bridge: &mut Bridge) {
        while let Some(event) = self.events.get(self.next).filter(|event| f64::from(event.seconds) <= seconds)
        {
            self.next += 1;
            let late = Some(seconds - f64::from(event.seconds)).filter(|&late| late > ON_TIME_SECONDS);
            let was_paused = self.started.remove(&event.emitter) == Some(true);
            match event.action {
                Action::Play { offset } => {
                    self.started.insert(event.emitter, false);
                    at_each_place(bridge, event.emitter, |placed| match late {
                        None if was_paused => placed.set_paused(false),
                        _ => placed.play_from(f64::from(offset) + late.unwrap_or(0.0)),
                    });
                }
                Action::Pause if late.is_none() => {
                    self.started.insert(event.emitter, true);
                    at_each_place(bridge, event.emitter, |placed| placed.set_paused(true));
                }
                // A missed pause would hold the clip in the wrong place, so what follows it starts afresh.
                Action::Pause | Action::Stop => at_each_place(bridge, event.emitter, PlacedEmitter::stop),
            }
        }
    }

    /// Begins the next turn of a loop. Sounds ring on into it.
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    pub fn set_paused(&self, paused: bool, bridge: &mut Bridge) {
        for (&emitter, &is_held) in &self.started {
            at_each_place(bridge, emitter, |placed| placed.set_paused(paused || is_held));
        }
    }

    /// Ends the sounds that it started, and goes back to the first event.
    pub fn stop(&mut self, bridge: &mut Bridge) {
        for emitter in std::mem::take(&mut self.started).into_keys() {
            at_each_place(bridge, emitter, PlacedEmitter::stop);
        }
        self.rewind();
    }
}

fn at_each_place(bridge: &mut Bridge, emitter: usize, mut change: impl FnMut(&mut PlacedEmitter)) {
    for at in 0..bridge.places(emitter).len() {
        bridge.emitter_mut(bridge.places(emitter)[at]).into_iter().for_each(&mut change);
    }
}
