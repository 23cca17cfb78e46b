//! The engine's calls that concern where things are. They take effect at the next update.

use super::Engine;
use crate::curves::Ears;
use crate::doppler::Doppler;
use crate::pose::Pose;
use crate::stage::{Action, Sound};
use crate::warning::Parameter;
use glam::{Vec2, Vec3};
use mint::{Vector2, Vector3};

impl Engine {
    /// Moves the listener, from the next [`update`](Self::update). The default is the origin, facing −Z.
    pub fn set_listener(&mut self, pose: impl Into<Pose>) {
        let pose = pose.into();
        let Some(ears) = Ears::new(&pose) else { return self.refuse(Parameter::Listener) };
        self.listener = pose;
        self.stage.set_listener(Ears { planar: self.stage.ears.planar, ..ears });
    }

    /// The listener, as last set.
    pub fn listener(&self) -> Pose {
        self.listener
    }

    /// Moves the listener of [2D sounds](crate::Play::at_2d), from the next [`update`](Self::update). It is apart from
    /// the other, and begins at the origin.
    pub fn set_listener_2d(&mut self, position: impl Into<Vector2<f32>>) {
        let planar = Vec2::from(position.into());
        if self.accepts(planar.is_finite(), Parameter::Listener) {
            self.stage.set_listener(Ears { planar, ..self.stage.ears });
        }
    }

    /// Moves a sound without turning it, from the next [`update`](Self::update). In metres.
    #[inline]
    pub fn set_position(&mut self, sound: Sound, position: impl Into<Vector3<f32>>) {
        let position = Vec3::from(position.into());
        if let Some(slot) = self.find_to_move(sound, position.is_finite(), || Action::Position(position)) {
            self.stage.sounds.set_position(slot, position);
        }
    }

    /// Moves a [2D sound](crate::Play::at_2d), from the next [`update`](Self::update).
    pub fn set_position_2d(&mut self, sound: Sound, position: impl Into<Vector2<f32>>) {
        self.set_position(sound, Vec2::from(position.into()).extend(0.0));
    }

    /// Moves and turns a sound, from the next [`update`](Self::update).
    #[inline(always)]
    pub fn set_pose(&mut self, sound: Sound, pose: impl Into<Pose>) {
        let pose = pose.into();
        if let Some(slot) = self.find_to_move(sound, pose.is_finite(), || Action::Pose(pose)) {
            self.stage.sounds.set_pose(slot, pose);
        }
    }

    /// Turns the doppler shift on for every sound that has a place in three dimensions, or with `None`, as at first, leaves
    /// it to the [environment](Self::set_environment).
    ///
    /// The factor on pitch is `(c + listener) / (c + source)`, with both speeds along the line from the
    /// listener to the source, and is held between ½ and 2.
    ///
    /// Velocities are measured between updates, unless they are [given](Self::set_velocity). A sudden one counts when a
    /// second update confirms it, so a teleport shifts nothing.
    pub fn set_doppler(&mut self, doppler: Option<Doppler>) {
        if self.accepts(doppler.is_none_or(|doppler| doppler.is_usable()), Parameter::Doppler) {
            self.command(|stage| stage.set_doppler(doppler));
        }
    }

    /// As last [set](Self::set_doppler).
    pub fn doppler(&self) -> Option<Doppler> {
        self.stage.chosen_doppler
    }

    /// Gives a sound's velocity for the doppler shift, in metres a second. From now on it is not measured. This does
    /// not move the sound.
    pub fn set_velocity(&mut self, sound: Sound, velocity: impl Into<Vector3<f32>>) {
        let velocity = Vec3::from(velocity.into());
        if self.accepts(velocity.is_finite(), Parameter::Velocity)
            && let Some(slot) = self.find_to_move(sound, true, || Action::Velocity(velocity))
        {
            self.stage.sounds.set_velocity(slot, velocity);
        }
    }

    /// As [`set_velocity`](Self::set_velocity), for the listener.
    pub fn set_listener_velocity(&mut self, velocity: impl Into<Vector3<f32>>) {
        let velocity = Vec3::from(velocity.into());
        if self.accepts(velocity.is_finite(), Parameter::Velocity) {
            self.stage.listener_motion.given = Some(velocity);
        }
    }

    /// The slot of a sound that is to move now. In a scheduled group, `later` is done in place of that.
    #[inline(always)]
    fn find_to_move(
        &mut self,
        sound: Sound,
        is_finite: bool,
        later: impl FnOnce() -> Action,
    ) -> Option<usize> {
        if !self.accepts(is_finite, Parameter::Pose) {
            return None;
        }
        if self.cue.is_some() {
            std::hint::cold_path();
            self.change(sound, later());
            return None;
        }
        self.stage.sounds.find(sound)
    }
}
