//! Times the core, the bridge and the loader on small and large inputs. `cargo bench` prints a table;
//! `cargo bench --bench interfaces WORD` only the rows that contain the word.

use omi_audio::model::{
    Audio, Cone, Distance, DistanceModel, Document, Emitter, Environment, Positional, Reverb, Source,
};
use omi_audio::{Clip, Doppler, Engine, OutputMode, Play, Pose, SampleRate, Settings};
use omi_audio_tests::files::{block, glb, half_wav, scene, wav};
use omi_audio_tests::signal::{HZ, noise};
use omi_audio_tests::worlds::{Animated, half_scene, place};
use scene_bridge::Bridge;
use scene_loader::{Loader, Probe, World};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// The best of as many runs as fit in half a second, in seconds.
fn best(mut run: impl FnMut()) -> f64 {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed());
    }
    best.as_secs_f64()
}

#[derive(Clone, Copy)]
struct Mix {
    clip_frames: usize,
    stereo: bool,
    rates: [f32; 2],
    callback: usize,
    muffle: f32,
    doppler: bool,
    clip_hz: u32,
    voices: usize,
    output: OutputMode,
    sends: bool,
    how: fn(Play) -> Play,
}

const USUAL: Mix = Mix {
    clip_frames: 96_000,
    stereo: false,
    rates: [1.0; 2],
    callback: 480,
    muffle: 0.0,
    doppler: false,
    clip_hz: HZ,
    voices: 256,
    output: OutputMode::Stereo,
    sends: false,
    how: |how| how,
};

/// Nanoseconds per voice per frame, on 64 clips, with all voices moved every 10 ms.
fn time_mix(
    Mix {
        clip_frames,
        stereo,
        rates: [slow, fast],
        callback,
        muffle,
        doppler,
        clip_hz,
        voices,
        output,
        sends,
        how: adjust,
    }: Mix,
) -> f64 {
    let settings = Settings { voices, output: Some(output), ..Settings::default() };
    let (mut engine, mut mixer) = Engine::with_mixer(settings, SampleRate::default());
    engine.set_environment(
        Environment { reverb: sends.then_some(Reverb::CAVE), ..Environment::default() },
        None,
    );
    engine.set_muffle(muffle);
    engine.set_doppler(doppler.then(Doppler::default));
    let clip = |seed| match noise(seed, clip_frames) {
        samples if stereo => Clip::stereo(samples.clone(), samples, clip_hz),
        samples => Clip::mono(samples, clip_hz),
    };
    let clips: Vec<Clip> = (0..64).flat_map(clip).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let play = |index: usize| {
        let how = if stereo { Play::global().gain(0.1) } else { Play::at(place(index, 0)) };
        engine.play(
            &clips[index % 64],
            adjust(how).looping(true).offset(2.0 * rng.f64()).rate(slow + (fast - slow) * rng.f32()),
        )
    };
    let sounds: Vec<_> = (0..voices).map(play).collect();
    let mut out = vec![0.0; 480 * output.channels()];
    let seconds = best(|| {
        for tick in 0..24 {
            sounds
                .iter()
                .enumerate()
                .for_each(|(index, &sound)| engine.set_position(sound, place(index, tick)));
            engine.update();
            out.chunks_mut(callback * output.channels()).for_each(|out| mixer.render_interleaved(out));
        }
    });
    seconds * 1e9 / (24.0 * voices as f64 * 480.0)
}

fn mix(case: Mix) -> String {
    let [few, usual, many] = [32, 256, 2560].map(|voices| time_mix(Mix { voices, ..case }));
    format!("{few:.2}, {usual:.2}, {many:.2} ns per voice per frame")
}

/// One update of the bridge, with 256 of its emitters mixed.
fn bridge(count: usize, curves: Positional, emitters_move: bool) -> String {
    let document = Document {
        audio: vec![Audio::default()],
        sources: vec![Source { audio: Some(0), looping: true, autoplay: true, ..Source::default() }],
        emitters: vec![Emitter { kind: curves.into(), sources: vec![0], ..Emitter::default() }],
        ..Document::default()
    };
    let mut bridge = Bridge::new(document, [Clip::mono(noise(1, 4800), HZ).ok()]);
    (0..count).for_each(|index| _ = bridge.place(0, place(index, 0)));
    let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
    let mut tick = 0;
    let seconds = best(|| {
        tick += 1;
        for index in 0..if emitters_move { count } else { 0 } {
            bridge.emitter_mut(index).unwrap().set_pose(place(index, tick));
        }
        bridge.update(&mut engine, place(150, 2 * tick));
        mixer.render(&mut []);
    });
    format!("{:.1} ns per emitter per update", seconds * 1e9 / count as f64)
}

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

fn update(mut world: World) -> String {
    let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
    let seconds = best(|| {
        world.update(&mut engine, Pose::default());
        mixer.render(&mut [[0.0; 2]]);
    });
    format!("{:.0} ns per sound per update", seconds * 1e9 / world.emitters().len() as f64)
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

/// A world of emitters with cones, spread over 60 m.
fn crowd(count: usize) -> World {
    let beam = Positional {
        cone: Some(Cone { inner_angle: 1.0, outer_angle: 3.0, outer_gain: 0.1 }),
        ..Positional::default()
    };
    let (clip, mut rng) = (Clip::mono(noise(1, 48_000), HZ).unwrap(), fastrand::Rng::with_seed(1));
    (0..count).fold(World::default(), |world, _| {
        world.with_loop("Bee", clip.clone(), beam, [60.0 * rng.f32(), 0.0, 60.0 * rng.f32()])
    })
}

fn check(emitters: usize, measure: fn(Probe)) -> String {
    let world = crowd(emitters);
    milliseconds(best(|| measure(Probe::new(&world))))
}

/// Decoding three minutes of mono WAV, and bringing them to 48 kHz.
fn load(hz: u32, looping: bool) -> String {
    let file = wav(&noise(1, 180 * hz as usize + 1), hz);
    milliseconds(best(|| {
        Engine::offline().prepare(Clip::decode(&file[..]).unwrap(), &Play::global().looping(looping))
    }))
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

/// Opening about 50 MB of VRML97 that is nearly all geometry, in shapes of this many points.
fn parse(points: usize) -> String {
    let (mut text, mut rng) = (String::from("#VRML V2.0 utf8\n"), fastrand::Rng::with_seed(1));
    while text.len() < 50_000_000 {
        text += "Transform { translation 1 2 3 children Shape {\n  appearance Appearance { material Material { diffuseColor 1 0 0 } }\n";
        text += "  geometry IndexedFaceSet { coord Coordinate { point [\n";
        for _ in 0..points {
            let [x, y, z] = [(); 3].map(|()| 200.0 * rng.f32() - 100.0);
            text += &format!("    {x:.4} {y:.4} {z:.4},\n");
        }
        text += "  ] } coordIndex [\n";
        for _ in 0..2 * points {
            let [a, b, c] = [(); 3].map(|()| rng.usize(..points));
            text += &format!("    {a}, {b}, {c}, -1,\n");
        }
        text += "] } } }\n";
    }
    format!(
        "{:.0} MB/s",
        text.len() as f64 / 1e6 / best(|| drop(World::from_bytes(text.as_bytes()).unwrap()))
    )
}

/// One update of a VRML97 world in which each Sound is moved by a timer and an interpolator of its own.
fn run_world(sounds: usize) -> String {
    let proto = "#VRML V2.0 utf8
        PROTO Bee [] {
            DEF X Transform { children Sound { maxFront 500 maxBack 500 source AudioClip { url \"a.wav\" loop TRUE } } }
            DEF T TimeSensor { loop TRUE cycleInterval 7 }
            DEF P PositionInterpolator { key [ 0 1 ] keyValue [ -9 0 2, 9 0 2 ] }
            ROUTE T.fraction_changed TO P.set_fraction ROUTE P.value_changed TO X.translation
        }";
    let text = format!("{proto}{}", " Bee {}".repeat(sounds));
    update(Loader::new().resolver(|_: &str| Ok(half_wav())).load_bytes(text.as_bytes()).unwrap())
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.2} ms", seconds * 1e3)
}

fn main() {
    let plain = Positional::default();
    let beam = Positional {
        distance: Distance { model: DistanceModel::Exponential, ..Distance::default() },
        cone: Some(Cone { inner_angle: 1.0, outer_angle: 3.0, outer_gain: 0.1 }),
    };
    let rows: [(&str, &dyn Fn() -> String); _] = [
        ("Core: moving voices", &|| mix(USUAL)),
        ("Core: pitched by 0.7 to 1.4", &|| mix(Mix { rates: [0.7, 1.4], ..USUAL })),
        ("Core: pitched by 2 to 4", &|| mix(Mix { rates: [2.0, 4.0], ..USUAL })),
        ("Core: stereo and global", &|| mix(Mix { stereo: true, ..USUAL })),
        ("Core: loops of 20 frames", &|| mix(Mix { clip_frames: 20, ..USUAL })),
        ("Core: 44.1 kHz clips", &|| mix(Mix { clip_hz: 44_100, ..USUAL })),
        ("Core: callbacks of 64 frames", &|| mix(Mix { callback: 64, ..USUAL })),
        ("Core: callbacks of 128 frames", &|| mix(Mix { callback: 128, ..USUAL })),
        ("Core: sends to a reverb", &|| mix(Mix { sends: true, ..USUAL })),
        ("Core: 7.1", &|| mix(Mix { output: OutputMode::Surround71, ..USUAL })),
        ("Core: muffled", &|| mix(Mix { muffle: 0.5, ..USUAL })),
        ("Core: doppler", &|| mix(Mix { doppler: true, ..USUAL })),
        ("Core: low-pass with distance", &|| mix(Mix { how: |how| how.low_pass(2000.0, 50.0), ..USUAL })),
        ("Core: in a long fade", &|| mix(Mix { how: |how| how.fade_in(1e5), ..USUAL })),
        ("Bridge: 256 moving emitters", &|| bridge(256, plain, true)),
        ("Bridge: 100,000 moving emitters", &|| bridge(100_000, plain, true)),
        ("Bridge: 100,000 still emitters, moving listener", &|| bridge(100_000, plain, false)),
        ("Bridge: the same, with cones and exponential fall", &|| bridge(100_000, beam, false)),
        ("Loader: open and start 100 emitters", &|| open(100)),
        ("Loader: open and start 100,000 emitters", &|| open(100_000)),
        ("Loader: open a 1 GB GLB of 100 meshes", &|| open_large(100)),
        ("Loader: open a 1 GB GLB of 50,000 meshes", &|| open_large(50_000)),
        ("Loader: open and start 16 clips of 10 s at 44.1 kHz", &load_many),
        ("Loader: slowest update while a 3-minute clip loads", &stall),
        ("Loader: 100 animated sounds", &|| animate(100, false)),
        ("Loader: 10,000 animated sounds", &|| animate(10_000, false)),
        ("Loader: the same, in chains of 100 nodes", &|| animate(10_000, true)),
        ("Probe: listen to 5 emitters for 1 s", &|| check(5, |probe| drop(probe.listen(1.0)))),
        ("Probe: the same, and one emitter's share", &|| {
            check(5, |probe| drop(probe.listen(1.0).emitter(0)))
        }),
        ("Probe: listen to 100 emitters for 1 s", &|| check(100, |probe| drop(probe.listen(1.0)))),
        ("Probe: map 100 emitters at 512 × 512", &|| check(100, |probe| drop(probe.map(512)))),
        ("Probe: map 1000 emitters at 512 × 512", &|| check(1000, |probe| drop(probe.map(512)))),
        ("VRML97: open geometry, 10,000 points a shape", &|| parse(10_000)),
        ("VRML97: open geometry, 8 points a shape", &|| parse(8)),
        ("VRML97: 100 animated sounds", &|| run_world(100)),
        ("VRML97: 10,000 animated sounds", &|| run_world(10_000)),
        ("Clip: 3 minutes at 48 kHz", &|| load(48_000, true)),
        ("Clip: 3 minutes at 44.1 kHz", &|| load(44_100, false)),
        ("Clip: 3 minutes at 44.1 kHz, to loop", &|| load(44_100, true)),
    ];
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| Case | Cost |\n|---|--:|");
    for (name, measure) in rows.into_iter().filter(|(name, _)| name.contains(&word)) {
        println!("| {name} | {} |", measure());
    }
}
