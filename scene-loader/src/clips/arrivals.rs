//! Passing loaded clips to the bridge, and their faults to the world's warnings.

use super::recording::Outcome;
use crate::resolver::ResolveError;
use crate::warning::{Cause, Warning};
use scene_bridge::Bridge;
use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

/// The encodings of one source that were tried, by their index in the document's audio.
#[derive(Clone)]
pub struct Arrival {
    pub job: usize,
    pub tried: Vec<(usize, Outcome)>,
}

/// What it means that a source's first encoding fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallbacks {
    /// A fault, as in glTF.
    AreAFault,
    /// Nothing, as in VRML97, whose lists name mirrors and formats for other browsers.
    AreUsual,
}

struct Inbox {
    receiver: Receiver<Arrival>,
    /// Received, and not yet delivered.
    held: Vec<Arrival>,
}

pub struct Arrivals {
    inbox: Mutex<Inbox>,
    outstanding: usize,
    locations: Vec<String>,
    fallbacks: Fallbacks,
    warned: HashSet<String>,
}

impl Arrivals {
    pub(super) fn new(
        receiver: Receiver<Arrival>,
        jobs: usize,
        locations: Vec<String>,
        fallbacks: Fallbacks,
    ) -> Self {
        Self {
            inbox: Mutex::new(Inbox { receiver, held: Vec::new() }),
            outstanding: jobs,
            locations,
            fallbacks,
            warned: HashSet::new(),
        }
    }

    /// Passes on what has arrived, or with `wait` everything, and returns whether that was all.
    pub fn deliver(&mut self, wait: bool, bridge: &mut Bridge, warnings: &mut Vec<Warning>) -> bool {
        let Inbox { receiver, held } = self.inbox.get_mut().unwrap_or_else(PoisonError::into_inner);
        let next = || if wait { receiver.recv().ok() } else { receiver.try_recv().ok() };
        let mut arrivals: Vec<_> =
            held.drain(..).chain(std::iter::from_fn(next)).take(self.outstanding).collect();
        self.outstanding -= arrivals.len();
        arrivals.sort_by_key(|arrival| arrival.job);
        for Arrival { tried, .. } in arrivals {
            tried.iter().for_each(|(audio, outcome)| bridge.set_clip(*audio, outcome.clip.clone()));
            let faults = self.worth_telling(tried).into_iter();
            let faults = faults.map(|(audio, cause)| Warning::new(&self.locations[audio], cause));
            warnings.extend(faults.filter(|warning| self.warned.insert(warning.to_string())));
        }
        self.outstanding == 0
    }

    fn worth_telling(&self, mut tried: Vec<(usize, Outcome)>) -> Vec<(usize, Cause)> {
        if self.fallbacks == Fallbacks::AreUsual {
            let is_absent = |(_, outcome): &(usize, Outcome)| {
                matches!(outcome.causes[..], [Cause::Unresolved { error: ResolveError::NotFound, .. }])
            };
            if let Some(played) = tried.pop_if(|(_, outcome)| outcome.clip.is_some()) {
                tried = vec![played];
            } else if tried.iter().all(is_absent) {
                tried.truncate(1);
            } else {
                // That an alternative is absent says little beside a file that is there and cannot be played.
                tried.retain(|one| !is_absent(one));
            }
        }
        let with_audio =
            |(audio, outcome): (usize, Outcome)| outcome.causes.into_iter().map(move |cause| (audio, cause));
        tried.into_iter().flat_map(with_audio).collect()
    }
}

/// Waits for all that is on its way, so that both have it.
impl Clone for Arrivals {
    fn clone(&self) -> Self {
        let Inbox { receiver, held } = &mut *self.inbox.lock().unwrap_or_else(PoisonError::into_inner);
        held.extend(receiver.iter().take(self.outstanding - held.len()));
        let inbox = Mutex::new(Inbox { receiver: mpsc::channel().1, held: held.clone() });
        Self { inbox, locations: self.locations.clone(), warned: self.warned.clone(), ..*self }
    }
}

impl std::fmt::Debug for Arrivals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Arrivals({} to come)", self.outstanding)
    }
}
