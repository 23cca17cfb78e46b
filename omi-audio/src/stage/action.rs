//! A change to one sound, to be made now or on a later frame.

use super::material::Material;
use crate::curves::Route;
use crate::graph::Place;
use crate::pose::Pose;
use glam::Vec3;

/// A reason for a sound's time to stand still.
#[derive(Clone, Copy)]
pub enum Hold {
    Unstarted = 1,
    Paused = 2,
    /// With the game.
    Frozen = 4,
}

#[derive(Clone, Copy, Default)]
pub struct Holds(u8);

impl Holds {
    pub fn with(self, hold: Hold, is_held: bool) -> Self {
        Self(if is_held { self.0 | hold as u8 } else { self.0 & !(hold as u8) })
    }

    pub fn has(self, hold: Hold) -> bool {
        self.0 & hold as u8 != 0
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }
}

/// Its values have been checked.
#[derive(Clone)]
pub enum Action {
    Hold(Hold, bool),
    Stop,
    /// With what plays from there, if that has been made ready.
    Seek(u64, Option<Material>),
    /// Over so many frames, or else the usual ramp.
    Gain(f32, Option<u64>),
    /// To silence, for good. A stop follows.
    FadeOut(u64),
    Rate(f32),
    Route(Route),
    Looping(bool, Option<Material>),
    Destination(Place),
    Send(Place, f32),
    Priority(f32),
    Occlusion(Option<f32>),
    Position(Vec3),
    Pose(Pose),
    Velocity(Vec3),
}
