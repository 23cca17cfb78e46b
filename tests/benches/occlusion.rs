//! Times worlds of a million triangles with occlusion on. `cargo bench --bench occlusion` prints a table.

use omi_audio::{Engine, SampleRate, Settings};
use omi_audio_tests::worlds::{Animated, half_scene, loader};
use serde_json::json;
use std::time::Instant;

const SOUNDS: usize = 256;
const UPDATES: usize = 2000;
/// Metres, each way.
const TOWN: f32 = 120.0;

/// Boxes at any angle, each a centre, a size and a turn about Y. They cover about a fifth of the ground.
fn boxes(count: usize) -> impl Iterator<Item = ([f32; 3], [f32; 3], f32)> {
    let (mut rng, side) = (fastrand::Rng::with_seed(1), 0.45 * TOWN / (count as f32).sqrt());
    (0..count).map(move |_| {
        let size = [side * (0.5 + rng.f32()), 2.0 + 3.0 * rng.f32(), side * (0.5 + rng.f32())];
        ([TOWN * rng.f32(), size[1] / 2.0, TOWN * rng.f32()], size, 3.0 * rng.f32())
    })
}

fn sounds() -> impl Iterator<Item = [f32; 3]> {
    let mut rng = fastrand::Rng::with_seed(2);
    (0..SOUNDS).map(move |_| [TOWN * rng.f32(), 1.0, TOWN * rng.f32()])
}

/// Each box has 12 `cuts`² triangles of its own. The first `doors` of them turn.
fn gltf(count: usize, cuts: u32, doors: usize) -> Vec<u8> {
    let mut file = Animated::new(half_scene());
    let emitter = file.scene["nodes"][0]["extensions"].take();
    (file.scene["nodes"], file.scene["scenes"][0]["nodes"]) = (json!([]), json!([]));
    for (centre, size, turn) in boxes(count) {
        let (mesh, (sin, cos)) = (file.cube(cuts), (turn / 2.0).sin_cos());
        file.top_node(
            json!({"mesh": mesh, "translation": centre, "scale": size, "rotation": [0, sin, 0, cos]}),
        );
    }
    for door in 0..doors {
        let turns = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.6, 0.0, 0.8], [0.0, 0.0, 0.0, 1.0]];
        file.keys(&format!("/nodes/{door}/rotation"), "LINEAR", &[0.0, 1.0, 2.0], &turns);
    }
    sounds().for_each(|place| _ = file.top_node(json!({"translation": place, "extensions": emitter})));
    file.glb()
}

/// A million triangles as one hilly mesh.
fn terrain() -> Vec<u8> {
    let height = |at: usize| 3.0 * ((at % 708) as f32 / 20.0).sin() * ((at / 708) as f32 / 17.0).sin() - 0.8;
    let heights = String::from_iter((0..708 * 708).map(|at| format!("{:.3} ", height(at))));
    let spacing = TOWN / 707.0;
    vrml(&format!(
        "Shape {{ geometry ElevationGrid {{
            xDimension 708 zDimension 708 xSpacing {spacing} zSpacing {spacing} height [ {heights} ] }} }}"
    ))
}

/// The first `doors` of the boxes turn.
fn vrml_boxes(count: usize, doors: usize) -> Vec<u8> {
    let mut text = String::from(
        "DEF T TimeSensor { loop TRUE cycleInterval 2 }
        DEF O OrientationInterpolator { key [ 0 .5 1 ] keyValue [ 0 1 0 0, 0 1 0 1.3, 0 1 0 0 ] }
        ROUTE T.fraction_changed TO O.set_fraction\n",
    );
    for (index, ([x, y, z], [width, height, depth], turn)) in boxes(count).enumerate() {
        text += &format!(
            "DEF B{index} Transform {{ translation {x} {y} {z} rotation 0 1 0 {turn}
                children Shape {{ geometry Box {{ size {width} {height} {depth} }} }} }}\n"
        );
    }
    text.extend((0..doors).map(|door| format!("ROUTE O.value_changed TO B{door}.rotation\n")));
    vrml(&text)
}

fn vrml(geometry: &str) -> Vec<u8> {
    let sound = |[x, y, z]: [f32; 3]| {
        format!(
            "Sound {{ location {x} {y} {z} maxFront 500 maxBack 500
                source AudioClip {{ url \"half.wav\" loop TRUE }} }}\n"
        )
    };
    format!("#VRML V2.0 utf8\n{geometry}\n{}", String::from_iter(sounds().map(sound))).into()
}

/// Milliseconds: to open, for the first update, and for the mean and the worst of the others.
fn measure(file: &[u8]) -> [f64; 4] {
    let since = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    let start = Instant::now();
    let world = loader().occlusion().load_bytes(file).unwrap();
    let opening = since(start);
    assert_eq!(world.warnings(), []);
    // Each update's best of three walks, so that the worst is ours and not the scheduler's.
    let mut times = vec![f64::INFINITY; UPDATES];
    for mut world in vec![world; 3] {
        let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
        for (tick, time) in times.iter_mut().enumerate() {
            let ((sin, cos), start) = ((tick as f32 * 0.003).sin_cos(), Instant::now());
            world.update(&mut engine, [TOWN * (0.5 + 0.3 * sin), 1.6, TOWN * (0.5 + 0.3 * cos)]);
            *time = time.min(since(start));
            mixer.render(&mut [[0.0; 2]; 480]);
        }
    }
    let later = times[1..].iter().copied();
    [opening, times[0], later.clone().sum::<f64>() / later.len() as f64, later.fold(0.0, f64::max)]
}

fn main() {
    let rows: [(&str, &dyn Fn() -> Vec<u8>); _] = [
        ("glTF, 500 meshes", &|| gltf(500, 13, 0)),
        ("glTF, 500 meshes, 50 turning", &|| gltf(500, 13, 50)),
        ("glTF, 21,000 meshes, 50 turning", &|| gltf(21_000, 2, 50)),
        ("VRML97, one terrain", &terrain),
        ("VRML97, 84,000 boxes, 50 turning", &|| vrml_boxes(84_000, 50)),
    ];
    println!(
        "| A million triangles, {SOUNDS} sounds | Open | First update | Mean update | Worst later update |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (name, file) in rows {
        let [opening, first, mean, worst] = measure(&file());
        println!("| {name} | {opening:.0} ms | {first:.2} ms | {mean:.2} ms | {worst:.2} ms |");
    }
}
