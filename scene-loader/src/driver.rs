//! Running a VRML97 scene on an engine's clock, and passing what happens in it on to the bridge.

use omi_audio::vrml::{AudioClip, Sound};
use omi_audio::{Engine, EngineId, Output, Pose};
use scene_bridge::{Bridge, PlacedEmitter};
use std::time::SystemTime;
use vrml97::{Kind, Node, NodeId, Placement, Playback, Scene, Starter, Viewer};

/// When a world starts that is not played on a device: 2027-01-15 08:00 UTC. It is later than the times that
/// old files were saved with, and fixed so that renders repeat.
const FIXED_EPOCH: f64 = 1_800_000_000.0;

#[derive(Debug)]
pub struct Driver {
    pub scene: Scene,
    epoch: Option<f64>,
    /// The engine of the last update, and the world's time when its clock read 0.
    clock: Option<(EngineId, f64)>,
    revision: Option<u64>,
    /// One for each placed emitter.
    wires: Vec<Wire>,
}

/// What the bridge was last told of one place where a Sound stands. Only changes are passed on, so what the
/// application sets on an emitter holds until an event changes that field.
#[derive(Clone, Debug)]
struct Wire {
    clip: Option<NodeId>,
    place: Placement,
    is_hidden: bool,
    sound: Sound,
    clip_fields: AudioClip,
    /// The rate in the model, on which the bridge takes a factor.
    first_rate: f32,
    playback: Playback,
}

/// A copy joins its clips anew, even on the same engine.
impl Clone for Driver {
    fn clone(&self) -> Self {
        Self { scene: self.scene.clone(), clock: None, wires: self.wires.clone(), ..*self }
    }
}

impl Driver {
    pub fn new(scene: Scene, epoch: Option<f64>) -> Self {
        let wire = |place: Placement| {
            let (clip, sound) = (scene.source(place.node), sound_fields(scene.node(place.node)));
            let clip_fields = clip.map(|clip| clip_fields(scene.node(clip))).unwrap_or_default();
            let first_rate = sound.source(&clip_fields).0.playback_rate;
            Wire {
                clip,
                place,
                is_hidden: false,
                sound,
                clip_fields,
                first_rate,
                playback: Playback::default(),
            }
        };
        let wires = scene.sounds().map(wire).collect();
        Self { scene, epoch, clock: None, revision: None, wires }
    }

    /// Tells the scene how long its clips are, which it must know before its time begins.
    pub fn measure_clips(&mut self, bridge: &Bridge) {
        for (wire, placed) in self.wires.iter().zip(bridge.emitters()) {
            let source = bridge.document().emitters[placed.model_index()].sources.first();
            if let Some((node, clip)) = wire.clip.zip(source.and_then(|&source| bridge.clip_of(source))) {
                self.scene.set_duration(node, clip.seconds());
            }
        }
    }

    /// Moves the scene to the engine's time, with the viewer at its listener.
    pub fn update(&mut self, bridge: &mut Bridge, engine: &Engine) {
        let zero = match self.clock {
            Some((id, zero)) if id == engine.id() => zero,
            _ => self.take_up(engine),
        };
        let listener = engine.listener();
        let viewer = Viewer { position: listener.position(), forward: listener.forward(), up: listener.up() };
        self.scene.tick(zero + engine.game_seconds(), &viewer);
        if self.revision.replace(self.scene.revision()) != Some(self.scene.revision()) {
            for (index, (wire, place)) in self.wires.iter_mut().zip(self.scene.sounds()).enumerate() {
                wire.follow(&self.scene, place, |change| {
                    bridge.emitter_mut(index).into_iter().for_each(change)
                });
            }
        }
    }

    /// Time goes on from where it was, and every active clip is joined anew.
    fn take_up(&mut self, engine: &Engine) -> f64 {
        let wall_clock = || {
            Some(SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs_f64())
                .filter(|_| engine.output() != Output::Host)
        };
        let zero = self.scene.now().or(self.epoch).or_else(wall_clock).unwrap_or(FIXED_EPOCH)
            - engine.game_seconds();
        (self.clock, self.revision) = (Some((engine.id(), zero)), None);
        self.wires.iter_mut().for_each(|wire| wire.playback.starts = 0);
        zero
    }

    pub fn camera(&self) -> Option<Pose> {
        self.scene
            .viewpoint()
            .map(|place| Pose::from_matrix(place.matrix))
            .filter(|pose| pose.forward() != [0.0; 3])
    }

    /// Returns how many of the placed emitters are the scene's.
    pub fn start_all(&mut self) -> usize {
        self.wires.iter().filter_map(|wire| wire.clip).for_each(|clip| self.scene.trigger_node(clip));
        self.wires.len()
    }

    /// `None` for an emitter that the application added.
    pub fn starters(&self, emitter: usize) -> Option<Vec<Starter>> {
        let now = self.scene.now().or(self.epoch).unwrap_or(FIXED_EPOCH);
        Some(self.wires.get(emitter)?.clip.map(|clip| self.scene.starters(clip, now)).unwrap_or_default())
    }

    /// Fires the first enabled sensor that starts the emitter, or else starts its clip. Returns whether it has one.
    pub fn start(&mut self, emitter: usize) -> bool {
        let Some(clip) = self.wires.get(emitter).and_then(|wire| wire.clip) else { return false };
        self.scene.trigger_node(self.scene.sensor_of(clip).unwrap_or(clip));
        true
    }
}

impl Wire {
    /// `change` applies a function to the placed emitter, which puts it on the bridge's agenda.
    fn follow(
        &mut self,
        scene: &Scene,
        place: Placement,
        mut change: impl FnMut(&dyn Fn(&mut PlacedEmitter)),
    ) {
        let sound = sound_fields(scene.node(place.node));
        let fields = self.clip.map(|clip| clip_fields(scene.node(clip))).unwrap_or_default();
        let old = std::mem::replace(&mut self.sound, sound);
        if (old.location, old.direction, self.place.matrix) != (sound.location, sound.direction, place.matrix)
        {
            change(&|emitter| emitter.set_pose(sound.pose(place.matrix)));
        }
        if old != sound {
            let ((before, _), (after, _)) = (old.emitter(), sound.emitter());
            if before.gain != after.gain {
                change(&|emitter| emitter.set_gain(after.gain));
            }
            if before.kind != after.kind {
                change(&|emitter| emitter.set_kind(after.kind));
            }
        }
        if (old.priority, self.clip_fields) != (sound.priority, fields) {
            let (source, _) = sound.source(&fields);
            change(&|emitter| {
                emitter.set_priority(source.priority);
                emitter.set_looping(source.looping);
                emitter.set_rate(source.playback_rate / self.first_rate);
            });
        }
        // An event may also take a Sound's source away.
        let is_hidden = !place.is_shown || scene.source(place.node) != self.clip;
        if is_hidden != self.is_hidden {
            change(&|emitter| emitter.set_hidden(is_hidden));
        }

        let playback = self.clip.map(|clip| scene.playback(clip)).unwrap_or_default();
        match playback.position {
            Some(position) if playback.starts != self.playback.starts => {
                change(&|emitter| emitter.play_from(position))
            }
            // One that reaches its end is left to play its last samples.
            None if playback.was_stopped && playback != self.playback => change(&PlacedEmitter::stop),
            _ => {}
        }
        (self.place, self.is_hidden, self.clip_fields, self.playback) = (place, is_hidden, fields, playback);
    }
}

pub fn sound_fields(node: &Node) -> Sound {
    let number = |field| node.floats::<1>(field)[0];
    Sound {
        location: node.floats("location"),
        direction: node.floats("direction"),
        intensity: number("intensity"),
        priority: number("priority"),
        min_front: number("minFront"),
        min_back: number("minBack"),
        max_front: number("maxFront"),
        max_back: number("maxBack"),
        spatialize: node.is("spatialize"),
    }
}

pub fn clip_fields(node: &Node) -> AudioClip {
    let pitch = if node.kind() == Kind::AudioClip { node.floats::<1>("pitch")[0] } else { 1.0 };
    AudioClip { pitch, looping: node.is("loop") }
}
