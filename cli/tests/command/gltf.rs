//! Scenes, animations and URLs.

use crate::run::{render, run, text};
use omi_audio_tests::files::{fixture, half_wav, scene, wav};
use omi_audio_tests::server::{Server, ok, status};
use omi_audio_tests::signal::{HZ, cents, db, frequency, rms, sine};
use omi_audio_tests::worlds::Animated;
use serde_json::{Value, json};
use std::path::Path;

fn airfield() -> String {
    fixture("airfield.gltf").display().to_string()
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_slice(&run(Path::new("."), &[arguments, &["--json"]].concat()).stdout).unwrap()
}

#[test]
fn a_render_follows_the_fly_by() {
    // Out of the siren's range, with the plane's path 10 m ahead.
    let [left, right] = render(&[&airfield(), "--seconds", "4", "--at", "0,0,-12", "--forward", "0,0,1"]);
    let to_the_right = |seconds: f64| {
        let span = ((seconds - 0.05) * 48_000.0) as usize..((seconds + 0.05) * 48_000.0) as usize;
        db(rms(&right[span.clone()]) / rms(&left[span]))
    };
    // At 45°, the ears differ by tan 22.5°.
    for (seconds, expected) in [(1.5, 7.66), (2.0, 0.0), (2.5, -7.66)] {
        assert!((to_the_right(seconds) - expected).abs() < 0.5, "{} at {seconds}", to_the_right(seconds));
    }
}

#[test]
fn animations_are_chosen_by_name_or_index() {
    for (choice, x, gain) in
        [(&[][..], -20.0, 0.25), (&["Fly-by"], -20.0, 0.5), (&["1"], -40.0, 0.25), (&["none"], -40.0, 0.5)]
    {
        let (file, options) = (airfield(), choice.iter().flat_map(|name| ["--animation", name]));
        let probe = json(&Vec::from_iter(["probe", &file, "--time", "1"].into_iter().chain(options)));
        assert_eq!([&probe["emitters"][0]["position"][0], &probe["emitters"][1]["emitter_gain"]], [x, gain]);
    }
    let output = run(Path::new("."), &["probe", &airfield(), "--animation", "Landing"]);
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("no animation \"Landing\""));
}

#[test]
fn inspect_lists_the_scenes_animations_and_encodings() {
    let night = json(&["inspect", &airfield(), "--scene", "Night"]);
    assert_eq!([&night["scene"], &night["scenes"]], [&json!(1), &json!(["Day", "Night"])]);
    assert_eq!(
        night["animations"][0],
        json!({"name": "Fly-by", "seconds": 4.0, "playing": true, "affects_sound": false})
    );
    let source = &night["emitters"][0]["sources"][0];
    assert_eq!([&source["clip"], &source["encodings"]], [&json!(1), &json!([1, 0])]);
}

#[test]
fn a_url_plays_as_a_file_does() {
    let server = Server::new(|path| match path {
        "/half.wav" => ok(half_wav()),
        _ => {
            path.strip_suffix(".gltf").map_or(status(404), |name| ok(scene(json!({"uri": name})).to_string()))
        }
    });
    assert_eq!(
        render(&[&server.url("/half.wav.gltf"), "--seconds", "0.1", "--at", "-1,0,0"])[1],
        [0.5; 4800]
    );
    let output = run(Path::new("."), &["inspect", &server.url("/gone")]);
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("/gone: it was not found"));
}

#[test]
fn doppler_shifts_an_emitter_that_approaches() {
    let mut file = Animated::new(scene(json!({"uri": "tone.wav"})));
    file.keys("/nodes/0/translation", "LINEAR", &[0.0, 2.0], &[[100.0, 0.0, 0.0], [20.0, 0.0, 0.0]]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.glb"), file.glb()).unwrap();
    std::fs::write(folder.path().join("tone.wav"), wav(&sine(1000.0, 4800, HZ), HZ)).unwrap();
    let path = folder.path().join("scene.glb").display().to_string();
    for (options, hz) in [(&[][..], 1000.0), (&["--doppler"], 1000.0 * 343.0 / (343.0 - 40.0))] {
        let [_, right] = render(&[&[&path[..], "--seconds", "1"], options].concat());
        assert!(cents(frequency(&right[4800..]), hz).abs() < 0.5);
    }
}
