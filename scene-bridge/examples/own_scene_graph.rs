//! A host that has its own nodes and maths library: `cargo run --example own_scene_graph`.

use glam::{Mat4, Vec3};
use omi_audio::{Engine, Levels, Pose, Synth, khr};
use scene_bridge::Bridge;
use serde_json::json;

fn main() {
    // A real host takes this block from the glTF file that it has parsed, and decodes the file's audio.
    let (document, problems) = khr::read(&json!({
        "audio": [{"uri": "engine.mp3"}],
        "sources": [{"audio": 0, "loop": true, "autoplay": true}],
        "emitters": [{"type": "positional", "sources": [0]}],
    }));
    assert!(problems.is_empty());
    let mut bridge = Bridge::new(document, [Some(Synth::tone(90.0).harmonics(12).clip())]);
    let car = bridge.place(0, Pose::default()).expect("the block has an emitter 0");

    let mut engine = Engine::offline();
    let camera = Mat4::from_translation(Vec3::new(0.0, 1.6, 5.0));
    for frame in 0..=120 {
        let node = Mat4::from_translation(Vec3::X * (frame as f32 / 3.0 - 20.0));
        if let Some(emitter) = bridge.emitter_mut(car) {
            emitter.set_pose(Pose::from_matrix(node));
        }
        bridge.update(&mut engine, Pose::from_matrix(camera));

        let [left, right] = Levels::of(engine.render(800).view()).rms_dbfs();
        if frame % 20 == 0 {
            println!("x = {:5.1} m: left {left:.1} dBFS, right {right:.1} dBFS", node.w_axis.x);
        }
    }
}
