//! The commands on a VRML97 world.

use crate::run::{run, text};
use omi_audio_tests::files::fixture;
use omi_audio_tests::signal::{HZ, fit};
use serde_json::{Value, json};

/// The level of each of the gallery's four pitches, in one ear, from `seconds` on.
fn pitches(options: &[&str], ear: usize, seconds: f64) -> [f64; 4] {
    let (folder, world) = (tempfile::tempdir().unwrap(), fixture("gallery.wrl"));
    let arguments =
        [&["render", world.to_str().unwrap(), "-o", "out.wav", "--seconds", "1"], options].concat();
    assert!(run(folder.path(), &arguments).status.success());
    let samples: Vec<f32> = hound::WavReader::open(folder.path().join("out.wav"))
        .unwrap()
        .into_samples()
        .map(Result::unwrap)
        .collect();
    // Ten cycles of 440 Hz, so that the pitches do not leak into each other.
    let window: Vec<f32> =
        samples.into_iter().skip(ear).step_by(2).skip((seconds * 48e3) as usize + 20).take(1091).collect();
    [440.0, 880.0, 1320.0, 1760.0].map(|hz| (fit(&window, hz, HZ).amplitude * 20.0).round() / 20.0)
}

#[test]
fn sensors_triggers_and_play_all_start_what_they_should() {
    // The guide: 0.5 × −10 dB × −3 dB.
    assert_eq!(pitches(&[], 1, 0.5), [0.1, 0.0, 0.0, 0.0]);
    assert_eq!(pitches(&["--at", "0,0,-11"], 1, 0.5), [0.0; 4]);
    assert_eq!(pitches(&["--trigger", "Button@0.5"], 1, 0.47), [0.1, 0.0, 0.0, 0.0]);
    assert_eq!(pitches(&["--trigger", "Button@0.5"], 1, 0.5), [0.1, 0.5, 0.0, 0.0]);
    assert_eq!(pitches(&["--at", "20,0,0"], 0, 0.0), [0.0, 0.0, 0.5, 0.0]);
    assert_eq!(pitches(&["--play-all"], 0, 0.0)[3], 0.5);
}

#[test]
fn inspect_says_what_starts_each_sound() {
    let report: Value =
        serde_json::from_slice(&run(&fixture(""), &["inspect", "gallery.wrl", "--json"]).stdout).unwrap();
    let summary = |emitter: &Value| {
        json!([emitter["name"], emitter["kind"], emitter["position"], emitter["started_by"]])
    };
    let expected = json!([
        ["Guide", "ellipsoid", [0.0, 0.0, -5.5], ["itself"]],
        ["Bell", "ellipsoid", [1.0, 0.0, 0.0], ["TouchSensor \"Button\""]],
        ["Chime", "ellipsoid", [19.0, 0.0, 0.0], ["ProximitySensor \"Mat\""]],
        ["Alarm", "ellipsoid", [-1.0, 0.0, 0.0], ["Script \"Logic\" (not run)"]],
    ]);
    assert_eq!(report["emitters"].as_array().unwrap().iter().map(summary).collect::<Value>(), expected);
    assert!(
        matches!(&report["warnings"].as_array().unwrap()[..], [only] if only.as_str().unwrap().contains("VendorRoom"))
    );
    for command in ["inspect", "probe"] {
        assert!(
            text(&run(&fixture(""), &[command, "gallery.wrl"]).stdout).contains("only a script starts it")
        );
    }
}

#[test]
fn an_unknown_trigger_is_an_error_and_a_gltf_emitter_is_one() {
    let output = run(&fixture(""), &["probe", "gallery.wrl", "--trigger", "Buton"]);
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("\"Buton\""));
    assert!(
        !text(&run(&fixture(""), &["probe", "radio.gltf", "--trigger", "Doorbell"]).stdout)
            .contains("silent")
    );
}
