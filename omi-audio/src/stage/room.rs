//! Following the listener's environment: its reverb is three nodes of the graph, which the voices send to.

use super::Stage;
use super::agenda::Moment;
use crate::graph::{Bus, Effect, GraphError, Node, Param, Ramp};
use crate::link::Control;
use crate::model::{Environment, Reverb};
use crate::owner::Tether;

/// The decibels a second that a reverb's damping takes from 5 kHz, at its most.
const MOST_DAMPING: f32 = 7.0;

/// A reverb is retuned in steps, which a shorter ramp would make large enough to hear.
const RAMP: Ramp = Ramp::Linear(0.25);

#[derive(Default)]
pub struct Room {
    pub environment: Environment,
    owner: Option<Tether>,
    /// The gain, the reverb and the low-pass, once they have been needed, and the settings that they were last given.
    nodes: Option<([Node; 3], Reverb)>,
    /// Whether the voices send to it.
    is_fed: bool,
    /// Whether a fader that their sends follow has moved.
    pub has_stale_sends: bool,
}

impl Room {
    pub fn inlet(&self) -> Option<Node> {
        self.nodes.filter(|_| self.is_fed).map(|([gain, ..], _)| gain)
    }
}

/// Each parameter, with its node's place in the chain.
fn settings(Reverb { decay_seconds, treble_ratio, level }: Reverb) -> [(usize, Param, f32); 4] {
    let damping = 60.0 / decay_seconds * (1.0 / treble_ratio - 1.0) / MOST_DAMPING;
    [
        (0, Param::GAIN, level),
        (1, Param::DECAY_SECONDS, decay_seconds),
        (1, Param::DAMPING, damping.clamp(0.0, 1.0)),
        // Damping alone cannot make it as dark as most rooms are.
        (2, Param::CUTOFF_HZ, (1000.0 * (5.0 * treble_ratio).exp2()).min(20_000.0)),
    ]
}

impl Stage {
    pub fn set_environment(&mut self, environment: Environment, owner: Option<Tether>) {
        self.room.owner = owner;
        let old = std::mem::replace(&mut self.room.environment, environment);
        if old.muffle != environment.muffle {
            self.steer_all_in_detail();
        }
        if old.gain != environment.gain {
            self.send_volume();
        }
        self.follow_doppler();
        self.follow_mode();
        self.follow_reverb();
    }

    pub(super) fn leave_room_if_disowned(&mut self) {
        if self.room.owner.as_ref().is_some_and(Tether::is_cut) {
            self.set_environment(Environment::default(), None);
        }
    }

    /// While a change to the graph waits for its frame no nodes can be added, so an update tries again.
    pub(super) fn follow_reverb(&mut self) {
        let wanted = self.room.environment.reverb.filter(|reverb| reverb.level > 0.0);
        match (self.room.nodes, wanted) {
            (None, Some(reverb)) => self.room.nodes = self.add_reverb(reverb).map(|nodes| (nodes, reverb)),
            (Some((nodes, last)), Some(reverb)) if last != reverb => {
                self.room.nodes = Some((nodes, reverb));
                for (at, param, value) in settings(reverb) {
                    if let Ok(turn) =
                        self.graph.turn_of(&nodes[at].into(), param, Some(value), Some(RAMP), false)
                    {
                        self.plan_control(Moment::at(self.time.now), Control::Param(turn));
                    }
                }
            }
            // What is left in it rings on.
            _ => {}
        }
        let is_fed = wanted.is_some() && self.room.nodes.is_some();
        self.room.has_stale_sends |= std::mem::replace(&mut self.room.is_fed, is_fed) != is_fed;
    }

    fn add_reverb(&mut self, reverb: Reverb) -> Option<[Node; 3]> {
        let mut effects =
            [Effect::gain(1.0), Effect::reverb(1.0).with(Param::MIX, 1.0), Effect::low_pass(1000.0)];
        for (at, param, value) in settings(reverb) {
            effects[at] = effects[at].clone().with(param, value);
        }
        if self.graph.is_being_revised() {
            return None;
        }
        let nodes = self.graph.edit(self.time.now, self.time.now, |patch| {
            let [gain, reverb, low_pass] = effects.map(|effect| patch.add(effect));
            let nodes = [gain?, reverb?, low_pass?];
            nodes.windows(2).try_for_each(|pair| patch.connect(pair[0], pair[1]))?;
            patch.connect(nodes[2], Bus::MASTER)?;
            Ok::<_, GraphError>(nodes)
        });
        self.commit_revision();
        nodes.ok()
    }

    pub(super) fn renew_room_sends(&mut self) {
        if std::mem::take(&mut self.room.has_stale_sends) {
            for slot in Vec::from_iter(self.pool.holders()) {
                self.reroute(slot);
            }
        }
    }
}
