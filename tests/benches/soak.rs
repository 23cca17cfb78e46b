//! An hour of a busy game, as fast as it will go: one-shots, streams, edits of the graph, and worlds that come and go.
//! It reads `/proc`, and so needs Linux.

use omi_audio::graph::Effect;
use omi_audio::{Bus, Clip, Engine, Play, Pose, SampleRate, Settings, Storage};
use omi_audio_tests::files::wav;
use omi_audio_tests::signal::{HZ, noise};
use omi_audio_tests::worlds::half_scene;
use scene_loader::Loader;
use std::io::Cursor;
use std::time::{Duration, Instant};

const BLOCKS_A_MINUTE: usize = 6000;
/// No whole number of blocks, so that an error on each lap would add up.
const LAP: usize = 100_003;

fn status(name: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

fn soak() {
    let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
    let (shot, file) = (Clip::mono(noise(1, 4800), HZ).unwrap(), wav(&noise(2, 5 * 44_100 + 1), 44_100));
    let track = Clip::from_reader(Cursor::new(file.clone()), Storage::StreamAbove(0), u64::MAX).unwrap();
    let loader = Loader::new().resolver(move |_: &str| Ok(file.clone())).in_background(SampleRate::default());
    let how = Play::global().gain(0.1).looping(true).rate(1.25);
    let clock = engine.play(Clip::mono(noise(3, LAP), HZ).unwrap(), how);
    let (scene, mut rng) = (half_scene().to_string(), fastrand::Rng::with_seed(1));
    let (mut world, mut effect) = (loader.load_bytes(scene.as_bytes()).unwrap(), None);

    println!(
        "| Minute | Resident MB | Median µs a block | Drift in frames | Threads |\n|--:|--:|--:|--:|--:|"
    );
    for minute in 1..=60 {
        let mut times = Vec::from_iter((0..BLOCKS_A_MINUTE).map(|block| {
            if block % 1000 == 0 {
                world = loader.load_bytes(scene.as_bytes()).unwrap();
                engine.play(&track, Play::global().gain(0.1));
            }
            if block % 100 == 0 {
                let swapped = engine.edit(|patch| {
                    effect.map(|node| patch.remove(node)).transpose()?;
                    patch.insert(Bus::SFX, Effect::reverb(0.2 + rng.f32()))
                });
                effect = Some(swapped.unwrap());
            }
            let start = Instant::now();
            for _ in 0..10 {
                engine.play(&shot, Play::at([40.0 * rng.f32() - 20.0, 0.0, -9.0]).to(Bus::SFX));
            }
            world.update(&mut engine, Pose::default());
            mixer.render(&mut [[0.0; 2]; 480]);
            start.elapsed()
        }));
        let median = times.select_nth_unstable(BLOCKS_A_MINUTE / 2).1.as_micros();
        let expected = minute * BLOCKS_A_MINUTE * 480 * 5 / 4 % LAP;
        let drift = engine.position(clock).unwrap() * f64::from(HZ) - expected as f64;
        if minute == 1 || minute % 15 == 0 {
            let megabytes = status("VmRSS:") as f64 / 1024.0;
            println!("| {minute} | {megabytes:.1} | {median} | {drift:.3} | {} |", status("Threads:"));
        }
    }
}

fn main() {
    let threads = status("Threads:");
    soak();
    std::thread::sleep(Duration::from_millis(200));
    println!("\nThreads left behind: {}", status("Threads:") - threads);
}
