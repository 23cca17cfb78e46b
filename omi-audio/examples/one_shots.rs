//! Footsteps that pass from left to right, with no scene: `cargo run --example one_shots`.

use omi_audio::{Engine, Play, Synth};
use std::thread::sleep;
use std::time::Duration;

fn main() {
    let mut engine = Engine::open();
    engine.clips().put("step", Synth::impact().seconds(0.15).peak(0.9).clip());
    for x in -3..=3 {
        engine.play("step", Play::at([x as f32, 0.0, -1.5]));
        sleep(Duration::from_millis(350));
    }
    for warning in engine.take_warnings() {
        eprintln!("warning: {warning}");
    }
}
