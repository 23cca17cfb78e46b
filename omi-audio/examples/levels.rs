//! Measures a tone at several distances, with no device: `cargo run --example levels`.

use omi_audio::{Engine, Levels, Play, Synth};

fn main() {
    let tone = Synth::tone(1000.0).peak(1.0).clip();
    for metres in [1.0, 2.0, 4.0, 8.0] {
        let mut engine = Engine::offline();
        engine.play(&tone, Play::at([0.0, 0.0, -metres]));
        let [left, right] = Levels::of(engine.render(4800).view()).rms_dbfs();
        println!("{metres} m ahead: left {left:.2} dBFS, right {right:.2} dBFS");
    }
}
