//! A world, a walker in it, and what the visitor has switched.

use super::walker::{Intent, Walker};
use super::watch::{News, Watch};
use crate::room;
use glam::Vec3;
use omi_audio::model::EmitterKind;
use omi_audio::{Clip, Engine, OutputMode, Play, Synth};
use scene_loader::vrml97::{NodeId, Scene};
use scene_loader::{Slice, World};
use std::collections::HashSet;
use std::sync::Arc;

const MUFFLE_SECONDS: f32 = 0.6;
/// A longer frame, as after a stall, must not throw the walker across the room.
const LONGEST_STEP: f32 = 0.25;
/// In metres a second.
const STROLL: f32 = 3.0;
const SHOT_METRES: f32 = 3.0;

pub struct Visit {
    pub world: World,
    pub watch: Watch,
    pub walker: Walker,
    /// What the view from above shows.
    pub slice: Slice,
    /// Of a VRML97 world, with their names.
    pub sensors: Vec<(NodeId, Arc<str>)>,
    /// What the muffle is fading to.
    pub muffle: f32,
    /// Those still to come.
    pub triggers: Vec<(f64, String)>,
    pub muted: HashSet<usize>,
    pub soloed: HashSet<usize>,
    /// Why the last file did not open.
    pub failure: Option<String>,
    pub warn: fn(&str),
    warned: HashSet<String>,
    /// Where and when the last one-shot was fired.
    pub shot: Option<(Vec3, f64)>,
    /// How many worlds have been opened or reloaded since the first.
    pub edition: usize,
    shot_clip: Clip,
    /// The engine's time at the first step.
    zero: Option<f64>,
}

impl Visit {
    pub fn new(world: World, engine: &Engine, watch: Watch, walker: Walker) -> Self {
        Self {
            slice: Slice::around(&world, engine),
            sensors: sensors(&world),
            world,
            watch,
            walker,
            muffle: 0.0,
            triggers: Vec::new(),
            muted: HashSet::new(),
            soloed: HashSet::new(),
            failure: None,
            warn: |_| {},
            warned: HashSet::new(),
            shot: None,
            edition: 0,
            shot_clip: Synth::impact().seconds(0.35).peak(0.9).clip(),
            zero: None,
        }
    }

    /// Since the first step.
    pub fn seconds(&self, engine: &Engine) -> f64 {
        self.zero.map_or(0.0, |zero| engine.seconds() - zero)
    }

    /// One frame, which took `seconds`.
    pub fn step(&mut self, engine: &mut Engine, intent: Intent, seconds: f32) {
        self.zero.get_or_insert(engine.seconds());
        let (now, step) = (self.seconds(engine), seconds.min(LONGEST_STEP));
        self.watch.poll(seconds).into_iter().for_each(|news| self.take(news, engine));
        if self.watch.file.is_none() {
            room::animate(&mut self.world, now);
        }
        for (_, name) in self.triggers.extract_if(.., |(due, _)| *due <= now) {
            self.world.trigger(&name).unwrap_or_else(|error| (self.warn)(&error.to_string()));
        }
        let change = (self.muffle - engine.muffle()).clamp(-step / MUFFLE_SECONDS, step / MUFFLE_SECONDS);
        if change != 0.0 {
            engine.set_muffle(engine.muffle() + change);
        }
        let pace = self.pace();
        self.world.update_from_camera(engine, |camera| {
            self.walker.step(camera, intent, pace, step);
            self.walker.pose()
        });
        self.widen_slice();
        for warning in engine.take_warnings().iter().map(ToString::to_string) {
            if self.warned.insert(warning.clone()) {
                (self.warn)(&warning);
            }
        }
    }

    pub fn toggle_muffle(&mut self) {
        self.muffle = if self.muffle > 0.0 { 0.0 } else { 1.0 };
    }

    pub fn toggle_occlusion(&mut self) {
        self.world.set_occlusion(!self.world.has_occlusion());
    }

    pub fn toggle_binaural(engine: &mut Engine) {
        match engine.output_mode() {
            OutputMode::Stereo => engine.set_output_mode(OutputMode::Binaural),
            OutputMode::Binaural => engine.set_output_mode(OutputMode::Stereo),
            _ => {}
        }
    }

    /// A one-shot from code, a little way ahead.
    pub fn fire(&mut self, engine: &mut Engine) {
        let pose = self.walker.pose();
        let at = Vec3::from(pose.position()) + SHOT_METRES * Vec3::from(pose.forward());
        engine.play(&self.shot_clip, Play::at(at.to_array()).gain(2.0).priority(1.0));
        self.shot = Some((at, engine.seconds()));
    }

    pub fn toggle_mute(&mut self, emitter: usize) {
        toggle(&mut self.muted, emitter);
        self.apply_switches();
    }

    pub fn toggle_solo(&mut self, emitter: usize) {
        toggle(&mut self.soloed, emitter);
        self.apply_switches();
    }

    /// In metres a second: a stroll among the emitters, and quicker across the emptiness between them.
    fn pace(&self) -> f32 {
        let here = Vec3::from(self.walker.pose().position());
        let placed = self.world.emitters().iter().filter(|emitter| emitter.kind() != EmitterKind::Global);
        let nearest = placed
            .map(|emitter| here.distance(emitter.pose().position().into()))
            .fold(self.slice.width, f32::min);
        (0.25 * nearest).max(STROLL.min(self.slice.width / 6.0))
    }

    pub fn fire_sensor(&mut self, sensor: NodeId) {
        self.world.vrml_mut().into_iter().for_each(|scene| scene.trigger_node(sensor));
    }

    /// An animation may carry an emitter out of the view from above.
    fn widen_slice(&mut self) {
        let Slice { centre, width } = self.slice;
        let placed = self.world.emitters().iter().filter(|emitter| emitter.kind() != EmitterKind::Global);
        let offsets =
            placed.map(|emitter| (Vec3::from(emitter.pose().position()) - Vec3::from(centre)).with_y(0.0));
        let (low, high) =
            offsets.fold((Vec3::ZERO, Vec3::ZERO), |(low, high), offset| (low.min(offset), high.max(offset)));
        let room = Vec3::new(1.0, 0.0, 1.0) * 0.48 * width;
        let (low, high) = (low.min(-room), high.max(room));
        if (low, high) != (-room, room) {
            self.slice = Slice {
                centre: (Vec3::from(centre) + low.midpoint(high)).into(),
                width: (high - low).max_element() / 0.96,
            };
        }
    }

    fn apply_switches(&mut self) {
        for index in 0..self.world.emitters().len() {
            let is_muted =
                self.muted.contains(&index) || !(self.soloed.is_empty() || self.soloed.contains(&index));
            self.world.emitter_mut(index).into_iter().for_each(|emitter| emitter.set_muted(is_muted));
        }
    }

    /// A reload keeps the walker's place, and the switches if they still mean the same emitters.
    fn take(&mut self, news: News, engine: &Engine) {
        let names = |world: &World| {
            Vec::from_iter(world.emitters().iter().map(|emitter| emitter.name().map(str::to_owned)))
        };
        let (world, keeps_switches) = match news {
            News::Failed(reason) => return self.failure = Some(reason),
            News::Reloaded(world) => {
                let is_alike = names(&world) == names(&self.world);
                (world, is_alike)
            }
            News::Opened(world) => {
                (self.walker, self.triggers) = (Walker::default(), Vec::new());
                (world, false)
            }
        };
        if !keeps_switches {
            (self.muted, self.soloed) = Default::default();
        }
        (self.slice, self.sensors) = (Slice::around(&world, engine), sensors(&world));
        (self.world, self.failure) = (world, None);
        self.edition += 1;
        self.apply_switches();
    }
}

fn sensors(world: &World) -> Vec<(NodeId, Arc<str>)> {
    world.vrml().map(Scene::sensors).unwrap_or_default()
}

fn toggle(set: &mut HashSet<usize>, item: usize) {
    if !set.remove(&item) {
        set.insert(item);
    }
}

#[cfg(test)]
mod tests;
