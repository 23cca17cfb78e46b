//! The choices that stay with a sound as it plays.

use crate::graph::{Bus, Place};
use crate::limits::NEGLIGIBLE;
use crate::link::MOST_OUTPUTS;
use crate::owner::Tether;

/// Where in the graph a sound plays.
#[derive(Clone, Debug)]
pub struct Routing {
    pub to: Place,
    pub sends: Vec<(Place, f32)>,
    /// The levels into `to`, and into the reverb of the environment.
    pub direct: f32,
    pub reverb: Option<f32>,
}

impl Routing {
    /// Returns whether there was room for it.
    pub fn set_send(&mut self, to: Place, level: f32) -> bool {
        self.sends.retain(|(place, _)| *place != to);
        let has_room = self.sends.len() + 2 < MOST_OUTPUTS;
        self.sends.extend((has_room && !(0.0..NEGLIGIBLE).contains(&level)).then_some((to, level)));
        has_room
    }
}

#[derive(Clone, Debug)]
pub struct Manner {
    pub routing: Routing,
    pub owner: Option<Tether>,
    /// The seconds between which it repeats, when it loops.
    pub lap: [f64; 2],
    pub polyphony: Option<usize>,
    pub ignores_pause: bool,
    pub doppler: f32,
    /// Hertz, and the metres at which that is the cutoff.
    pub low_pass: Option<[f32; 2]>,
    /// The hertz that the air leaves at its maximum distance.
    pub air_cutoff: Option<f32>,
    pub panning_strength: f32,
    /// As the application gave it, in place of what the walls would.
    pub occlusion: Option<f32>,
    pub carrier: Option<u32>,
}

impl Default for Manner {
    fn default() -> Self {
        Self {
            routing: Routing { to: Bus::MASTER.into(), sends: Vec::new(), direct: 1.0, reverb: None },
            owner: None,
            lap: [0.0, f64::INFINITY],
            polyphony: None,
            ignores_pause: false,
            doppler: 1.0,
            low_pass: None,
            air_cutoff: None,
            panning_strength: 1.0,
            occlusion: None,
            carrier: None,
        }
    }
}
