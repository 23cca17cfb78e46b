//! The events by which an animation starts and stops emitters (`MSFT_audio_emitter`, "Animations").

use omi_audio::Engine;
use omi_audio::dialects::{Action, Event};
use scene_bridge::{Bridge, PlacedEmitter};
use std::collections::{BTreeMap, HashMap};

/// An event that is no later than one slow frame keeps its attack. A later one joins its clip part-way, in step
/// with the animation.
const ON_TIME_SECONDS: f64 = 0.05;

/// What has become of an emitter that the animation started.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Playing,
    Paused,
    /// Its pause was reached late, and would have held the clip in the wrong place. It was stopped.
    MissedPause,
}

#[derive(Clone, Debug, Default)]
pub struct Cues {
    /// In order of time. A `Play` that ends a pause comes with the seconds at which the clip was paused.
    events: Vec<(Event, Option<f32>)>,
    next: usize,
    started: BTreeMap<usize, Fate>,
}

impl Cues {
    pub fn new(events: Vec<Event>) -> Self {
        // When each playing emitter's clip would have begun, and where each paused one stands.
        let (mut zeros, mut pauses) = (HashMap::new(), HashMap::new());
        let with_pause = |event @ Event { seconds, emitter, action, .. }| {
            let (zero, paused_at) = (zeros.remove(&emitter), pauses.remove(&emitter));
            match action {
                Action::Play { offset } => _ = zeros.insert(emitter, seconds - paused_at.unwrap_or(offset)),
                Action::Pause => {
                    pauses.extend(zero.map(|zero| seconds - zero).or(paused_at).map(|at| (emitter, at)))
                }
                Action::Stop => {}
            }
            (event, paused_at)
        };
        Self { events: events.into_iter().map(with_pause).collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn emitters_started(&self) -> impl Iterator<Item = usize> {
        self.events
            .iter()
            .filter(|(event, _)| matches!(event.action, Action::Play { .. }))
            .map(|(event, _)| event.emitter)
    }

    /// Carries out the events up to `seconds`.
    pub fn reach(&mut self, seconds: f64, bridge: &mut Bridge, engine: &Engine) {
        while let Some(&(event, paused_at)) =
            self.events.get(self.next).filter(|(event, _)| f64::from(event.seconds) <= seconds)
        {
            self.next += 1;
            let late = Some(seconds - f64::from(event.seconds)).filter(|&late| late > ON_TIME_SECONDS);
            let was = self.started.remove(&event.emitter);
            let is_held = matches!(was, Some(Fate::Paused | Fate::MissedPause));
            let is_playing = || {
                bridge.places(event.emitter).iter().any(|&place| bridge.emitters()[place].is_playing(engine))
            };
            let fate = match event.action {
                Action::Play { offset } => {
                    let from = paused_at.filter(|_| is_held).unwrap_or(offset);
                    at_each_place(bridge, event.emitter, |placed| match (late, was) {
                        (None, Some(Fate::Paused)) => placed.set_paused(false),
                        _ => placed.play_from(f64::from(from) + late.unwrap_or(0.0)),
                    });
                    Some(Fate::Playing)
                }
                Action::Pause if is_held => was,
                Action::Pause if late.is_none() && is_playing() => {
                    at_each_place(bridge, event.emitter, |placed| placed.set_paused(true));
                    Some(Fate::Paused)
                }
                Action::Pause | Action::Stop => {
                    let is_missed = event.action == Action::Pause && is_playing();
                    at_each_place(bridge, event.emitter, PlacedEmitter::stop);
                    is_missed.then_some(Fate::MissedPause)
                }
            };
            self.started.extend(fate.map(|fate| (event.emitter, fate)));
        }
    }

    /// Begins the next turn of a loop. Sounds ring on into it.
    pub fn rewind(&mut self) {
        self.next = 0;
    }

    pub fn set_paused(&self, paused: bool, bridge: &mut Bridge) {
        for (&emitter, &fate) in &self.started {
            at_each_place(bridge, emitter, |placed| placed.set_paused(paused || fate == Fate::Paused));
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
