//! Published glTF files, against the counts in their README.

use omi_audio::model::EmitterKind;
use omi_audio::{Engine, Levels, Pose};
use omi_audio_tests::files::corpus;
use omi_audio_tests::signal::{db, ear, joined, largest_difference, rms};
use omi_audio_tests::worlds::warnings;
use scene_loader::World;

/// Each file's global and positional instances, how many have their audio, and what must be warned of.
const FILES: [(&str, [usize; 3], &[&str]); 15] = [
    ("boom-box-2026/boom_box.gltf", [0, 1, 1], &[]),
    ("boom-box-2025/boom_box.gltf", [0, 1, 1], &[]),
    ("boom-box-2024/boom_box.gltf", [0, 1, 1], &[]),
    ("talking-sphere/talking_sphere.gltf", [1, 1, 2], &[]),
    ("playground/playground.glb", [0, 1, 1], &["KHR_audio_graph", "KHR_interactivity"]),
    ("audio-simple/AudioSimple.gltf", [1, 1, 2], &[]),
    ("ux3d-khr-audio/example01.gltf", [1, 1, 0], &["environment.mp3", "quack.mp3"]),
    ("ux3d-omi/example01.gltf", [1, 1, 0], &["environment.mp3", "quack.mp3"]),
    ("omi-playing/OMI_audio_emitter-simple.gltf", [1, 1, 2], &[]),
    ("omi-autoplay/OMI_audio_emitter-simple.gltf", [1, 1, 2], &[]),
    ("omi-clips/OMI_audio_emitter-simple.gltf", [1, 1, 1], &["ambient.wav"]),
    ("omi-empty/OMI_audio_emitter-simple.gltf", [0, 0, 0], &["no emitter"]),
    ("godot-2022-export/OMI_audio_emitter-simple.gltf", [0, 0, 0], &["expected an object", "no emitter"]),
    ("msft-skateboard/skateboard_character_audio.gltf", [0, 6, 6], &["audio_data.bin"]),
    ("mpeg-tv/scene.gltf", [0, 1, 0], &["MPEG_audio_spatial"]),
];

fn open(path: &str) -> World {
    World::open(corpus(&format!("gltf/{path}"))).unwrap()
}

fn render(mut world: World, seconds: usize) -> ndarray::Array2<f32> {
    let mut engine = Engine::offline();
    let step = |_| {
        world.update(&mut engine, Pose::default());
        engine.render(480)
    };
    joined(&Vec::from_iter((0..100 * seconds).map(step)))
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_has_its_instances_and_is_heard_where_its_audio_is_present() {
    for (path, expected, told) in FILES {
        let (mut world, mut engine) = (open(path), Engine::offline());
        let warnings = warnings(&world);
        assert!(
            warnings.len() == told.len() && warnings.iter().zip(told).all(|(all, part)| all.contains(part)),
            "{warnings:?}"
        );
        world.play_all();
        world.update(&mut engine, Pose::default());
        let count = world.emitters().len();
        let global = world.emitters().iter().filter(|emitter| emitter.kind() == EmitterKind::Global).count();
        let is_heard = |&index: &usize| {
            world
                .bridge()
                .report(index, &mut engine, 3.0)
                .unwrap()
                .levels
                .peak
                .iter()
                .any(|&peak| peak > 1e-3)
        };
        assert_eq!([global, count - global, (0..count).filter(is_heard).count()], expected, "{path}");
    }
}

/// The sphere alone, for one turn.
fn sphere(path: &str) -> ndarray::Array2<f32> {
    let mut world = open(path);
    world.emitter_mut(0).unwrap().stop();
    world.emitter_mut(1).unwrap().set_gain(0.8);
    render(world, 5)
}

#[test]
#[ignore = "needs the corpus"]
fn the_talking_sphere_circles_the_listener() {
    let out = sphere("talking-sphere/talking_sphere.gltf");
    let (left, right) = (ear(&out, 0), ear(&out, 1));
    let to_the_right = |(left, right)| db(rms(right) / rms(left));
    let tenths: Vec<f64> = left.chunks(4800).zip(right.chunks(4800)).map(to_the_right).collect();
    let crossings = tenths.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    assert!(crossings == 2 && tenths[0] > 20.0 && tenths[25] < -20.0 && tenths[49] > 20.0, "{tenths:.0?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_editions_of_the_sphere_agree() {
    let current = sphere("talking-sphere/talking_sphere.gltf");
    for path in [
        "audio-simple/AudioSimple.gltf",
        "omi-playing/OMI_audio_emitter-simple.gltf",
        "omi-autoplay/OMI_audio_emitter-simple.gltf",
    ] {
        assert!(largest_difference(&current, &sphere(path)) < 1e-6, "{path}");
    }
    // This one has the recording as WAV.
    let wav = sphere("omi-clips/OMI_audio_emitter-simple.gltf");
    for (a, b) in Levels::of(current.view()).rms_dbfs().into_iter().zip(Levels::of(wav.view()).rms_dbfs()) {
        assert!((a - b).abs() < 0.5, "{a} and {b}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_skaters_feet_fall_on_the_events_of_the_walk() {
    let mut world = open("msft-skateboard/skateboard_character_audio.gltf");
    world.choose_animations(["walk"]).unwrap();
    let both = render(world, 2).sum_axis(ndarray::Axis(1)).to_vec();
    let level = |from: f64| rms(&both[(from * 48_000.0) as usize..][..9600]);
    assert!(
        [0.0, 0.58, 1.14, 1.71].into_iter().all(|step| level(step) > 1e-3) && level(0.3) + level(0.85) == 0.0
    );
}
