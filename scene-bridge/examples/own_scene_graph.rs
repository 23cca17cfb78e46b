//! A host that owns its scene graph: `cargo run --example own_scene_graph`.
//!
//! A horn rides a carousel past the camera. The host reads the nodes, moves them and works out their matrices. The
//! bridge is only told where they are.

use glam::{Mat4, Vec3};
use omi_audio::dialects::Translator;
use omi_audio::{Engine, Levels, Pose, Synth};
use scene_bridge::Bridge;
use serde_json::{Value, json};
use std::f32::consts::TAU;

const CAROUSEL: usize = 0;
const CAMERA: usize = 2;

struct Node {
    parent: Option<usize>,
    local: Mat4,
    /// The bridge's indices for the emitters that stand on it.
    emitters: Vec<usize>,
}

/// Dropping it silences it.
struct Scene {
    nodes: Vec<Node>,
    sound: Bridge,
}

impl Scene {
    fn load(gltf: &Value) -> Self {
        let mut translator = Translator::new(&gltf["extensions"]);
        let global = translator.scene(0, &gltf["scenes"][0]["extensions"]);
        let items = || gltf["nodes"].as_array().into_iter().flatten().enumerate();
        let on_nodes = Vec::from_iter(items().map(|(at, node)| translator.node(at, &node["extensions"])));
        let translation = translator.finish();
        translation.problems.iter().for_each(|problem| eprintln!("warning: {problem}"));

        // A real host finds the bytes of each `audio.data` among its assets, and gives them to `Clip::decode`.
        let horn = Synth::tone(220.0).harmonics(8).clip();
        let clips = vec![Some(horn); translation.document.audio.len()];
        let mut sound = Bridge::new(translation.document, clips);
        let mut place = |emitters: Vec<usize>| {
            Vec::from_iter(emitters.into_iter().filter_map(|emitter| sound.place(emitter, Pose::default())))
        };
        place(global);

        let parent_of = |child: usize| {
            items().position(|(_, node)| {
                node["children"].as_array().is_some_and(|all| all.contains(&child.into()))
            })
        };
        let nodes = items().zip(on_nodes).map(|((at, node), emitters)| {
            let offset: [f32; 3] = serde_json::from_value(node["translation"].clone()).unwrap_or_default();
            Node {
                parent: parent_of(at),
                local: Mat4::from_translation(offset.into()),
                emitters: place(emitters),
            }
        });
        Self { nodes: nodes.collect(), sound }
    }

    fn world_matrix(&self, node: usize) -> Mat4 {
        let Node { parent, local, .. } = self.nodes[node];
        parent.map_or(local, |parent| self.world_matrix(parent) * local)
    }

    /// Once a frame, after the nodes have moved.
    fn update_sound(&mut self, engine: &mut Engine) {
        for (at, node) in self.nodes.iter().enumerate() {
            let pose = Pose::from_matrix(self.world_matrix(at));
            for &index in &node.emitters {
                self.sound.emitter_mut(index).expect("it was placed").set_pose(pose);
            }
        }
        self.sound.update(engine, Pose::from_matrix(self.world_matrix(CAMERA)));
    }
}

fn main() {
    let mut scene = Scene::load(&json!({
        "extensions": {"KHR_audio_emitter": {
            "audio": [{"uri": "horn.mp3"}],
            "sources": [{"audio": 0, "loop": true, "autoplay": true}],
            "emitters": [{"type": "positional", "sources": [0]}],
        }},
        "scenes": [{"nodes": [CAROUSEL, CAMERA]}],
        "nodes": [
            {"children": [1]},
            {"translation": [4, 0, 0], "extensions": {"KHR_audio_emitter": {"emitters": [0]}}},
            {"translation": [0, 0, 6]},
        ],
    }));

    // With `Engine::open()` a device takes the samples, and there is no `render`.
    let mut engine = Engine::offline();
    for frame in 0..=120u16 {
        let turns = f32::from(frame) / 120.0;
        scene.nodes[CAROUSEL].local = Mat4::from_axis_angle(Vec3::Y, TAU * turns);
        scene.update_sound(&mut engine);

        let [left, right] = Levels::of(engine.render(800).view()).rms_dbfs();
        if frame % 15 == 0 {
            println!("{turns:.3} turns: left {left:.1} dBFS, right {right:.1} dBFS");
        }
    }
}
