//! Opening and animating glTF scenes.

use crate::timing::{Row, best, milliseconds, update};
use omi_audio::{Engine, Pose, SampleRate, Settings};
use omi_audio_tests::files::{block, glb, half_wav, scene, wav};
use omi_audio_tests::signal::noise;
use omi_audio_tests::worlds::{Animated, half_scene, place};
use scene_loader::{Loader, World};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

pub const ROWS: &[Row] = &[
    ("Loader: open and start 100 emitters", || open(100)),
    ("Loader: open and start 100,000 emitters", || open(100_000)),
    ("Loader: open a 1 GB GLB of 100 meshes", || open_large(100)),
    ("Loader: open a 1 GB GLB of 50,000 meshes", || open_large(50_000)),
    ("Loader: open and start 16 clips of 10 s at 44.1 kHz", load_many),
    ("Loader: slowest update while a 3-minute clip loads", stall),
    ("Loader: 100 animated sounds", || animate(100, false)),
    ("Loader: 10,000 animated sounds", || animate(10_000, false)),
    ("Loader: the same, in chains of 100 nodes", || animate(10_000, true)),
];

/// Opening a GLB with an emitter on each node, and its first update.
fn open(nodes: usize) -> String {
    let (mut scene, audio) = (scene(json!({"bufferView": 0})), half_wav());
    let node = |index| json!({"translation": place(index, 0), "extensions": {"KHR_audio_emitter": {"emitters": [0]}}});
    scene["nodes"] = (0..nodes).map(node).collect();
    scene["scenes"][0]["nodes"] = Value::from_iter(0..nodes);
    scene["buffers"] = json!([{"byteLength": audio.len()}]);
    scene["bufferViews"] = json!([{"buffer": 0, "byteLength": audio.len()}]);
    let file = glb(&scene, &audio);
    milliseconds(best(|| World::from_bytes(&file).unwrap().update(&mut Engine::offline(), Pose::default())))
}

/// Opening a GLB on disk that has a gigabyte of geometry in this many meshes, and one sound.
fn open_large(meshes: usize) -> String {
    let (mut scene, audio) = (scene(json!({"bufferView": 0})), half_wav());
    let (size, speaker) = ((1 << 30) / meshes, scene["nodes"][0].take());
    let node =
        |index| json!({"name": format!("Part {index}"), "mesh": index, "translation": place(index, 1)});
    let view =
        |index| json!({"buffer": 0, "byteOffset": 4096 + index * size, "byteLength": size, "target": 34962});
    let accessor = |index| json!({"bufferView": index + 1, "componentType": 5126, "type": "VEC3", "count": size / 12, "min": place(index, 2), "max": place(index, 3)});
    scene["nodes"] = (0..meshes).map(node).chain([speaker]).collect();
    scene["scenes"][0]["nodes"] = Value::from_iter(0..=meshes);
    scene["meshes"] =
        (0..meshes).map(|index| json!({"primitives": [{"attributes": {"POSITION": index}}]})).collect();
    scene["accessors"] = (0..meshes).map(accessor).collect();
    scene["bufferViews"] =
        [json!({"buffer": 0, "byteLength": audio.len()})].into_iter().chain((0..meshes).map(view)).collect();
    scene["buffers"] = json!([{"byteLength": 4096 + (1 << 30)}]);
    let mut start = glb(&scene, &audio);
    let chunk = start.len() - audio.len().next_multiple_of(4);
    start[chunk - 8..chunk - 4].copy_from_slice(&(4096u32 + (1 << 30)).to_le_bytes());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, start).unwrap();
    file.as_file().set_len(chunk as u64 + 4096 + (1 << 30)).unwrap();
    let open = || assert_eq!(World::open(&file).unwrap().warnings(), []);
    let bytes = allocation_counter::measure(open).bytes_max;
    format!("{}, {:.1} MB", milliseconds(best(open)), bytes as f64 / 1e6)
}

/// One update of a glTF scene in which each emitter is moved and turned by channels of its own.
fn animate(emitters: usize, is_deep: bool) -> String {
    let mut file = Animated::new(half_scene());
    let times = Vec::from_iter((0..100).map(|key| key as f32 / 30.0));
    for node in 0..emitters {
        let turn = |&time: &f32| [0.0, time.sin(), 0.0, time.cos()];
        file.keys(
            &format!("/nodes/{node}/translation"),
            "LINEAR",
            &times,
            &Vec::from_iter((0..100).map(|key| place(node, key))),
        );
        file.keys(
            &format!("/nodes/{node}/rotation"),
            "LINEAR",
            &times,
            &Vec::from_iter(times.iter().map(turn)),
        );
    }
    file.scene["nodes"] = vec![file.scene["nodes"][0].take(); emitters].into();
    let depth = if is_deep { 100 } else { 1 };
    for node in (1..emitters).filter(|node| node % depth > 0) {
        file.scene["nodes"][node - 1]["children"] = json!([node]);
    }
    file.scene["scenes"][0]["nodes"] = Value::from_iter((0..emitters).step_by(depth));
    update(file.run().world)
}

/// The slowest update while three minutes of 44.1 kHz load in the background.
fn stall() -> String {
    let file = wav(&noise(1, 180 * 44_100 + 1), 44_100);
    let loader = Loader::new().resolver(move |_: &str| Ok(file.clone())).in_background(SampleRate::default());
    let mut world = loader.load_bytes(half_scene().to_string().as_bytes()).unwrap();
    let ((mut engine, _mixer), mut slowest) =
        (Engine::with_mixer(Settings::default(), SampleRate::default()), 0f64);
    while world.is_loading() {
        std::thread::sleep(Duration::from_millis(5));
        let start = Instant::now();
        world.update(&mut engine, Pose::default());
        slowest = slowest.max(start.elapsed().as_secs_f64());
    }
    milliseconds(slowest)
}

/// Opening a scene with sixteen clips of 10 s at 44.1 kHz, and its first update.
fn load_many() -> String {
    let (mut scene, file) = (half_scene(), wav(&noise(1, 441_001), 44_100));
    block(&mut scene)["audio"] = (0..16).map(|index| json!({"uri": format!("{index}.wav")})).collect();
    block(&mut scene)["sources"] = (0..16).map(|index| json!({"audio": index, "autoplay": true})).collect();
    block(&mut scene)["emitters"][0]["sources"] = Value::from_iter(0..16);
    let (loader, text) = (Loader::new().resolver(move |_: &str| Ok(file.clone())), scene.to_string());
    milliseconds(best(|| {
        loader.load_bytes(text.as_bytes()).unwrap().update(&mut Engine::offline(), Pose::default())
    }))
}
