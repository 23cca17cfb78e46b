//! All of a world's animations, of which only one at a time may drive each thing.

use super::playback::Animation;
use super::rig::Rig;
use crate::key::Key;
use omi_audio::{Engine, EngineId, Pose};
use scene_bridge::Bridge;
use std::collections::HashMap;

/// Why the animations that were asked for are not played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChoiceError {
    /// No animation has this name or index.
    #[error("there is no animation {0}")]
    NoSuchAnimation(Key),
    /// The animations with these indices drive the same thing.
    #[error("animations {0} and {1} drive the same thing, so only one can play")]
    Conflict(usize, usize),
}

/// For each target, the animation that last claimed it.
type Claims = HashMap<usize, usize>;

#[derive(Debug, Default)]
pub struct Animator {
    pub animations: Vec<Animation>,
    rig: Rig,
    claims: Claims,
    /// The engine of the last update, and its time then.
    clock: Option<(EngineId, f64)>,
}

impl Animator {
    /// Plays each animation that conflicts with none before it. Mere poses come last.
    pub fn new(animations: Vec<Animation>, rig: Rig) -> Self {
        let mut order = Vec::from_iter(0..animations.len());
        order.sort_by_key(|&index| animations[index].seconds() == 0.0);
        let mut new = Self { animations, rig, ..Self::default() };
        let mut claims = Claims::new();
        order.retain(|&index| new.claim(index, &mut claims).is_ok());
        new.play_only(&order, claims);
        new
    }

    pub fn camera(&self) -> Option<Pose> {
        self.rig.camera
    }

    pub fn find(&self, key: &Key) -> Option<usize> {
        key.find(self.animations.iter().map(Animation::name))
    }

    pub fn choose(&mut self, keys: impl Iterator<Item = Key>) -> Result<(), ChoiceError> {
        let (mut chosen, mut claims) = (Vec::new(), Claims::new());
        for key in keys {
            let index = self.find(&key).ok_or(ChoiceError::NoSuchAnimation(key))?;
            self.claim(index, &mut claims)?;
            chosen.push(index);
        }
        self.play_only(&chosen, claims);
        Ok(())
    }

    /// Brings the animations to the engine's time. On another engine, time goes on from where it was.
    pub fn update(&mut self, bridge: &mut Bridge, engine: &Engine) {
        let now = engine.seconds();
        let last = self.clock.replace((engine.id(), now)).filter(|(id, _)| *id == engine.id());
        let elapsed = last.map_or(0.0, |(_, then)| (now - then).max(0.0));
        for index in 0..self.animations.len() {
            if std::mem::take(&mut self.animations[index].is_starting) {
                self.displace_rivals_of(index);
            }
        }
        self.animations.iter_mut().for_each(|animation| animation.release(&mut self.rig, bridge));
        self.animations.iter_mut().for_each(|animation| animation.advance(elapsed, &mut self.rig, bridge));
        self.rig.carry(bridge);
    }

    fn claim(&self, index: usize, claims: &mut Claims) -> Result<(), ChoiceError> {
        let targets = &self.animations[index].targets;
        if let Some(&rival) =
            targets.iter().filter_map(|target| claims.get(target)).find(|&&other| other != index)
        {
            return Err(ChoiceError::Conflict(rival, index));
        }
        claims.extend(targets.iter().map(|&target| (target, index)));
        Ok(())
    }

    fn play_only(&mut self, chosen: &[usize], claims: Claims) {
        self.animations.iter_mut().for_each(Animation::stop);
        for &index in chosen {
            self.animations[index].play();
            self.animations[index].is_starting = false;
        }
        self.claims = claims;
    }

    fn displace_rivals_of(&mut self, index: usize) {
        for at in 0..self.animations[index].targets.len() {
            let rival = self.claims.insert(self.animations[index].targets[at], index);
            // One that is starting too has its turn after this.
            if let Some(rival) = rival.filter(|&rival| rival != index && !self.animations[rival].is_starting)
            {
                self.animations[rival].stop();
            }
        }
    }
}
