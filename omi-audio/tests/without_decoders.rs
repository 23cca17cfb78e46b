//! What is left without the `decoders` feature: `cargo test -p omi-audio --no-default-features --test without_decoders`.

#![cfg(not(feature = "decoders"))]

use omi_audio::{Clip, Engine, Play};

#[test]
fn samples_play_and_a_file_gets_a_warning_that_names_the_feature() {
    let mut engine = Engine::offline();
    engine.play(Clip::mono([0.25, 0.5], 48_000).unwrap(), Play::global());
    engine.play("../fixtures/clips/tone.wav", Play::global());
    assert_eq!(engine.render(3).column(0).to_vec(), [0.25, 0.5, 0.0]);
    let warnings = Vec::from_iter(engine.take_warnings().iter().map(ToString::to_string));
    assert!(matches!(&warnings[..], [only] if only.contains("`decoders` feature")), "{warnings:?}");
}
