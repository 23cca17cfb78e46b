//! Times streaming on one-hour tracks. ffmpeg makes them once, under `target/`.

use omi_audio::{Clip, Engine, Play, Storage};
use omi_audio_tests::signal::halves;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// A minute is encoded, and copied sixty times over.
fn track(name: &str) -> PathBuf {
    let [minute, hour] = ["minute", "hour"]
        .map(|length| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{length}{name}")));
    let ffmpeg = |before: &str, input: &Path, after: &str, output: &Path| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-v", "error", "-y"])
            .args(before.split(' '))
            .arg(input)
            .args(after.split(' '))
            .arg(output);
        assert!(ffmpeg.status().unwrap().success());
    };
    if !hour.exists() {
        ffmpeg("-f lavfi -i", Path::new("anoisesrc=d=60:c=pink:r=44100:a=0.3"), "-ac 2", &minute);
        // FLAC frames carry their own numbers, so they cannot be copied.
        ffmpeg("-stream_loop 59 -i", &minute, if name == ".flac" { "-c flac" } else { "-c copy" }, &hour);
    }
    hour
}

fn best_milliseconds(mut run: impl FnMut() -> Instant) -> f64 {
    (0..5).map(|_| run().elapsed().as_secs_f64() * 1e3).fold(f64::MAX, f64::min)
}

/// From opening the file to a callback that has its sound, with the decoding thread.
fn start(path: &Path, offset: f64) -> f64 {
    best_milliseconds(|| {
        let ((mut engine, mut mixer), mut out, began) = (halves(256), [[0.0; 2]; 256], Instant::now());
        engine.play(path, Play::global().looping(true).offset(offset));
        while out[255] == [0.0; 2] {
            mixer.render(&mut out);
            std::thread::sleep(std::time::Duration::from_millis(u64::from(out[255] == [0.0; 2]) * 5));
        }
        began
    })
}

fn main() {
    println!(
        "| One hour, stereo | Start | Start at 50 min | Memory | ns per frame, 64 streams |\n|---|--:|--:|--:|--:|"
    );
    for name in [".wav", ".flac", ".mp3", ".ogg", ".opus", ".webm"] {
        let (path, mut engine, mut out) = (track(name), Engine::offline(), [[0.0; 2]; 480]);
        let heap = allocation_counter::measure(|| {
            engine.play(&path, Play::global().loop_between(0.0..3.3333));
            (0..1000).for_each(|_| engine.render_into(&mut out));
        });
        let (clip, mut engine) = (Clip::open_as(&path, Storage::Stream).unwrap(), Engine::offline());
        (0..64).for_each(|index| {
            _ = engine.play(&clip, Play::global().gain(0.01).offset(f64::from(index) * 0.1))
        });
        let second = best_milliseconds(|| {
            let began = Instant::now();
            (0..100).for_each(|_| engine.render_into(&mut out));
            began
        });
        let (megabytes, per_frame) = (heap.bytes_max as f64 / 1e6, second * 1e6 / (64.0 * 48_000.0));
        let [at_once, deep] = [0.0, 3000.0].map(|offset| start(&path, offset));
        println!("| {name} | {at_once:.1} ms | {deep:.0} ms | {megabytes:.2} MB | {per_frame:.0} |");
    }
}
