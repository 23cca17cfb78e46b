//! Timing a case.

use omi_audio::{Engine, Pose, SampleRate, Settings};
use scene_loader::World;
use std::time::{Duration, Instant};

/// A case's name, and what measures it.
pub type Row = (&'static str, fn() -> String);

/// The best of as many runs as fit in half a second, in seconds.
pub fn best(mut run: impl FnMut()) -> f64 {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed());
    }
    best.as_secs_f64()
}

pub fn update(mut world: World) -> String {
    let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
    let seconds = best(|| {
        world.update(&mut engine, Pose::default());
        mixer.render(&mut [[0.0; 2]]);
    });
    format!("{:.0} ns per sound per update", seconds * 1e9 / world.emitters().len() as f64)
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:.2} ms", seconds * 1e3)
}
