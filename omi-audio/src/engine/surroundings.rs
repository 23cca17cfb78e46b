//! The engine's calls that concern what is round the listener.

use super::Engine;
use crate::model::Environment;
use crate::owner::Owner;
use crate::play::is_occlusion;
use crate::stage::{Action, Sound};
use crate::walls::Walls;
use crate::warning::Parameter;

impl Engine {
    /// Puts the listener in an environment, until another is set or its `owner` is dropped. A world with zones does this
    /// as the listener moves.
    ///
    /// The reverb plays into Master. What a sound sends to it follows the faders, sliders, mutes and solos of its bus.
    pub fn set_environment(&mut self, environment: impl Into<Environment>, owner: Option<&Owner>) {
        let environment = environment.into();
        if self.accepts(environment.is_usable(), Parameter::Environment) {
            self.command(|stage| stage.set_environment(environment, owner.map(Owner::tether)));
        }
    }

    /// The one that the listener is in.
    pub fn environment(&self) -> Environment {
        self.stage.room.environment
    }

    /// Lets walls hide every sound that has a place in three dimensions, from the next [`update`](Self::update), or
    /// with `None`, as at first, takes them away.
    ///
    /// A sound is traced when it gets a voice, and then in turn with the others, about 500 rays an update. A change
    /// from plain sight to full shadow takes at least 0.15 s.
    pub fn set_walls(&mut self, walls: Option<Walls>) {
        self.command(|stage| stage.set_walls(walls));
    }

    /// As last [set](Self::set_walls).
    pub fn walls(&self) -> Option<&Walls> {
        self.stage.shading.walls.as_ref()
    }

    /// Hides a sound by an amount from 0 to 1 or, with `None`, leaves that to the [walls](Self::set_walls). At 1 it is
    /// 8 dB quieter, and loses up to 12 dB an octave above 1 kHz: 25 dB in all at 4 kHz.
    pub fn set_occlusion(&mut self, sound: Sound, amount: impl Into<Option<f32>>) {
        let amount = amount.into();
        if self.accepts(is_occlusion(amount), Parameter::Occlusion) {
            self.change(sound, Action::Occlusion(amount));
        }
    }

    /// How far a sound is hidden, from 0 to 1, or `None` once it has ended.
    pub fn occlusion(&self, sound: Sound) -> Option<f32> {
        self.stage.sounds.find(sound).map(|slot| self.stage.occlusion(slot))
    }
}
