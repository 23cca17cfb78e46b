//! All of a world's animations, of which only one at a time may drive each thing.

use super::playback::{Animation, Started};
use super::rig::Rig;
use crate::key::Key;
use glam::Mat4;
use omi_audio::{Engine, EngineId, Pose};
use scene_bridge::Bridge;
use std::collections::{BTreeSet, HashMap};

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

#[derive(Clone, Debug, Default)]
pub struct Animator {
    animations: Vec<Animation>,
    /// Whether one may have been stopped since the last release.
    was_steered: bool,
    starters: HashMap<Started, BTreeSet<usize>>,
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
        for (index, animation) in new.animations.iter().enumerate() {
            animation
                .started()
                .for_each(|started| _ = new.starters.entry(started).or_default().insert(index));
        }
        let mut claims = Claims::new();
        order.retain(|&index| new.claim(index, &mut claims).is_ok());
        new.play_only(&order, claims);
        new
    }

    pub fn animations(&self) -> &[Animation] {
        &self.animations
    }

    pub fn animations_mut(&mut self) -> &mut [Animation] {
        self.was_steered = true;
        &mut self.animations
    }

    /// The animations that can start an emitter of the model, or one of its `sources`.
    pub fn starters(&self, emitter: usize, sources: &[usize]) -> BTreeSet<usize> {
        let keys = sources.iter().copied().map(Started::Source).chain([Started::Emitter(emitter)]);
        keys.filter_map(|key| self.starters.get(&key)).flatten().copied().collect()
    }

    /// Gives back what stopped animations drove. It comes before any change by the application, which then wins.
    pub fn release(&mut self, bridge: &mut Bridge) {
        if std::mem::take(&mut self.was_steered) {
            self.animations.iter_mut().for_each(|animation| animation.release(&mut self.rig, bridge));
            self.rig.carry(bridge);
        }
    }

    pub fn camera(&self) -> Option<Pose> {
        self.rig.camera
    }

    /// Calls `moved` with each part of the walls that has moved since the last call, and its world matrix.
    pub fn take_moved_parts(&mut self, moved: impl FnMut(usize, Mat4)) {
        self.rig.take_moved_parts(moved);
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
        let now = engine.game_seconds();
        let last = self.clock.replace((engine.id(), now)).filter(|(id, _)| *id == engine.id());
        let elapsed = last.map_or(0.0, |(_, then)| (now - then).max(0.0));
        for index in 0..self.animations.len() {
            if std::mem::take(&mut self.animations[index].is_starting) {
                self.displace_rivals_of(index);
            }
        }
        self.release(bridge);
        self.animations
            .iter_mut()
            .for_each(|animation| animation.advance(elapsed, &mut self.rig, bridge, engine));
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
        self.animations_mut().iter_mut().for_each(Animation::stop);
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
                self.animations_mut()[rival].stop();
            }
        }
    }
}
