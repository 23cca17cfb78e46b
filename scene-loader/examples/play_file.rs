//! Plays a scene while turning once on the spot: `cargo run --example play_file [FILE]`.

use omi_audio::Engine;
use scene_loader::{Error, World};
use std::f64::consts::TAU;
use std::time::Duration;

const SECONDS: f64 = 4.0;

fn main() -> Result<(), Error> {
    let mut world = World::open(std::env::args().nth(1).unwrap_or("fixtures/radio.gltf".into()))?;
    world.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    world.play_all();

    let mut engine = Engine::open();
    let camera = world.camera().unwrap_or_default();
    while engine.seconds() < SECONDS {
        let (right, ahead) = (TAU * engine.seconds() / SECONDS).sin_cos();
        world.update(&mut engine, camera.facing([right as f32, 0.0, -ahead as f32]));
        engine.take_warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}
