//! `inspect` and `probe`.

use crate::run::{folder_with, radio, run, text};
use approx::assert_abs_diff_eq;
use omi_audio_tests::files::{block, scene};
use omi_audio_tests::signal::db;
use serde_json::{Value, json};
use std::path::Path;

fn json_of(folder: &Path, arguments: &[&str]) -> Value {
    let output = run(folder, &[arguments, &["--json"]].concat());
    assert!(output.status.success());
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn inspect_lists_each_place_where_an_emitter_stands() {
    let mut scene = scene(json!({"uri": "half.wav"}));
    *block(&mut scene) = json!({
        "audio": [{"uri": "half.wav"}, {"uri": "gone.wav"}],
        "sources": [{"audio": 0}, {"audio": 1}],
        "emitters": [{"name": "Twin", "type": "positional", "sources": [0, 1]}, {"type": "global"}],
    });
    scene["nodes"] = json!([scene["nodes"][0], {"translation": [4, 0, 0.5], "extensions": scene["nodes"][0]["extensions"]}]);
    scene["scenes"] = json!([{"nodes": [0, 1], "extensions": {"KHR_audio_emitter": {"emitters": [1]}}}]);
    let report = json_of(folder_with(&scene).path(), &["inspect", "scene.gltf"]);
    let summary = |emitter: &Value| {
        let playable: Value =
            emitter["sources"].as_array().unwrap().iter().map(|source| source["playable"].clone()).collect();
        json!([emitter["name"], emitter["kind"], emitter["position"], playable])
    };
    let expected = json!([
        [null, "global", [0.0, 0.0, 0.0], []],
        ["Twin", "positional", [0.0, 0.0, 0.0], [true, false]],
        ["Twin", "positional", [4.0, 0.0, 0.5], [true, false]],
    ]);
    assert_eq!(report["emitters"].as_array().unwrap().iter().map(summary).collect::<Value>(), expected);
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn probe_gives_factors_and_levels() {
    let report = json_of(Path::new("."), &["probe", &radio(), "--time", "3"]);
    let emitter = &report["emitters"][0];
    assert_eq!(
        json!([emitter["emitter_gain"], emitter["distance_gain"], emitter["pan"]]),
        json!([0.8, 0.25, [0.0, 1.0]])
    );
    // Two sines of 0.25 have an RMS of 0.25.
    assert_abs_diff_eq!(emitter["rms_dbfs"][1].as_f64().unwrap(), db(0.25 * 0.8 * 0.25), epsilon = 0.01);
    assert_eq!(report["rms_dbfs"], emitter["rms_dbfs"]);
    assert!(text(&run(Path::new("."), &["probe", &radio()]).stdout).contains("R -26.02 dBFS"));
}

#[test]
fn probe_says_why_an_emitter_is_silent() {
    for (list, key, value, reason) in [
        ("sources", "autoplay", json!(false), "trigger"),
        ("sources", "loop", json!(false), "finished"),
        ("sources", "gain", json!(0), "gain is zero"),
        ("sources", "gain", json!(1e-6), "-100 dB"),
        ("audio", "uri", json!("gone.wav"), "missing"),
        ("emitters", "sources", json!([]), "no sources"),
        ("emitters", "positional", json!({"distanceModel": "linear", "maxDistance": 2}), "maximum distance"),
        (
            "emitters",
            "positional",
            json!({"shapeType": "cone", "coneInnerAngle": 1, "coneOuterAngle": 2}),
            "cone",
        ),
    ] {
        let mut scene = scene(json!({"uri": "half.wav"}));
        block(&mut scene)[list][0][key] = value;
        let report =
            json_of(folder_with(&scene).path(), &["probe", "scene.gltf", "--at", "0,0,3", "--time", "1"]);
        assert!(report["emitters"][0]["silent"].as_str().unwrap().contains(reason), "{report}");
    }
    let crowded = json_of(Path::new("."), &["probe", "--voices", "1"]);
    assert!(crowded["emitters"][1]["silent"].as_str().unwrap().contains("voices"));
}

#[test]
fn a_files_words_cannot_command_the_terminal() {
    let hostile = "a\u{1b}[2J\u{9b}\u{7f}\r\u{202e}\u{200f}\u{2028}b";
    let mut scene = scene(json!({"uri": hostile, "name": hostile}));
    block(&mut scene)["emitters"][0]["name"] = hostile.into();
    let folder = folder_with(&scene);
    for arguments in [&["inspect"][..], &["probe"], &["inspect", "--json"], &["probe", "--json"]] {
        let output = run(folder.path(), &[arguments, &["scene.gltf"]].concat());
        let printed = [text(&output.stdout), text(&output.stderr)].concat();
        assert!(
            printed.contains("[2J")
                && !printed
                    .contains(['\u{1b}', '\u{9b}', '\u{7f}', '\r', '\u{202e}', '\u{200f}', '\u{2028}']),
            "{printed:?}"
        );
    }
    assert_eq!(json_of(folder.path(), &["inspect", "scene.gltf"])["emitters"][0]["name"], hostile);
}
