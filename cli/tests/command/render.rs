//! `render`, and the options and exit codes that all commands share.

use crate::run::{folder_with, radio, render, run, text};
use approx::assert_abs_diff_eq;
use omi_audio_tests::files::scene;
use omi_audio_tests::signal::{HZ, fit, rms};
use serde_json::json;
use std::fs;

#[test]
fn the_listener_is_the_camera_unless_options_say_otherwise() {
    // The clip's 440 Hz side is 0.5, halved by the average to mono, times the emitter's 0.8.
    for (options, expected) in [
        (&[][..], [0.0, 0.05]),
        (&["--at", "-4,1.5,0"], [0.0, 0.025]),
        (&["--at=6,1.5,0"], [0.1, 0.0]),
        (&["--forward", "0,0,1"], [0.05, 0.0]),
        (&["--up", "0,-1,0"], [0.05, 0.0]),
        // Two averages of 34 frames pass 0.7188 of 440 Hz.
        (&["--muffle", "1"], [0.0, 0.05 * 0.7188]),
    ] {
        let ears = render(&[&[&radio(), "--seconds", "0.2"], options].concat());
        assert_abs_diff_eq!(
            ears.map(|ear| fit(&ear[2400..], 440.0, HZ).amplitude)[..],
            expected,
            epsilon = 1e-4
        );
    }
}

#[test]
fn play_all_starts_what_waits_and_voices_limits_what_is_mixed() {
    let levels = |options: &[&str]| {
        let [_, right] = render(&[&[&radio(), "--seconds", "0.15"], options].concat());
        [440.0, 660.0].map(|hz| fit(&right[2400..], hz, HZ).amplitude > 0.01)
    };
    assert_eq!(levels(&[]), [true, false]);
    assert_eq!(levels(&["--play-all"]), [true, true]);
    assert_eq!(levels(&["--play-all", "--voices", "1"]), [false, true]);
}

#[test]
fn the_length_is_exact_and_no_fade_is_added() {
    let folder = folder_with(&scene(json!({"uri": "half.wav"})));
    let scene = folder.path().join("scene.gltf").display().to_string();
    assert_eq!(render(&[&scene, "--at", "-1,0,0"])[1], vec![0.5; 480_000]);
    assert_eq!(render(&[&scene, "--seconds", "0"])[0], [0.0; 0]);

    let options = [
        "render",
        "scene.gltf",
        "-o",
        "s.wav",
        "--at=-1,0,0",
        "--seconds",
        "0.101",
        "--format",
        "s16",
        "--rate",
        "8000",
    ];
    assert!(run(folder.path(), &options).status.success());
    let reader = hound::WavReader::open(folder.path().join("s.wav")).unwrap();
    assert_eq!((reader.spec().sample_rate, reader.spec().bits_per_sample), (8000, 16));
    let samples: Vec<i16> = reader.into_samples().map(Result::unwrap).collect();
    // The step at the start rings, as any that is limited to 4 kHz must.
    assert!(samples[3] > 16_000 && samples[800..] == [0, 16_384].repeat(408), "{samples:?}");
}

#[cfg(unix)]
#[test]
fn a_pipe_gets_a_whole_file_and_nothing_else() {
    let output = run(".".as_ref(), &["render", "-o", "/dev/stdout", "--seconds", "0.1"]);
    assert!(output.status.success());
    assert_eq!(hound::WavReader::new(&output.stdout[..]).unwrap().duration(), 4800);
    assert_eq!(output.stdout[4..8], (output.stdout.len() as u32 - 8).to_le_bytes());
}

#[test]
fn the_room_renders_its_whole_tour_the_same_each_time() {
    let room = render(&[]);
    assert_eq!(room[0].len(), 20 * HZ as usize);
    assert!(room[0].chunks(HZ as usize).all(|second| rms(second) > 0.005));
    assert!(room == render(&[]));
}

#[test]
fn exit_codes_tell_success_failure_and_misuse_apart() {
    let folder = folder_with(&scene(json!({"uri": "gone.wav"})));
    fs::write(folder.path().join("kept.wav"), "precious").unwrap();
    for (arguments, code, message) in [
        ("render scene.gltf -o out.wav --seconds 0.1", 0, "warning: "),
        ("render scene.gltf -o kept.wav --strict", 1, "gone.wav"),
        ("inspect scene.gltf --strict", 1, "--strict"),
        ("probe scene.gltf --strict", 1, "--strict"),
        ("play scene.gltf --strict", 1, "--strict"),
        ("render absent.gltf -o kept.wav", 1, "absent.gltf"),
        ("render half.wav -o kept.wav", 1, "not a scene"),
        ("render -o kept.wav --seconds 1e9", 1, "4 GiB"),
        ("render -o no/such/folder.wav", 1, "cannot write"),
        ("render scene.gltf -o scene.gltf", 1, "replace the scene"),
        ("render", 2, "--out"),
        ("probe --at 1,2", 2, "three finite numbers"),
        ("probe --at 1,2,nan", 2, "three finite numbers"),
        ("probe --forward 0,0,0", 2, "direction"),
        ("probe --muffle 2", 2, "0 to 1"),
        ("play --seconds -1", 2, "0 or more"),
        ("render -o kept.wav --rate 5", 2, "8000"),
    ] {
        let output = run(folder.path(), &arguments.split(' ').collect::<Vec<_>>());
        assert_eq!(output.status.code(), Some(code), "{arguments}");
        assert!(text(&output.stderr).contains(message), "{arguments}: {}", text(&output.stderr));
    }
    assert_eq!(fs::read_to_string(folder.path().join("kept.wav")).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "no partial file is left");
}

#[test]
fn a_layout_of_buses_shapes_the_scene_and_a_bad_one_names_its_field() {
    let folder =
        crate::run::folder_with(&omi_audio_tests::files::scene(serde_json::json!({"uri": "half.wav"})));
    let [scene, layout] =
        ["scene.gltf", "buses.json"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(
        &layout,
        r#"{"buses": [{"name": "SFX", "volume_db": -20, "inserts": [{"kind": "gain", "gain": 2}]}]}"#,
    )
    .unwrap();
    let options = [&scene[..], "--at", "-1,0,0", "--buses", &layout];
    let [_, right] = render(&[&options[..], &["--seconds", "0.1"]].concat());
    assert!(right.iter().all(|sample| (sample - 0.1).abs() < 1e-6));
    assert!(text(&run(folder.path(), &[&["probe"], &options[..]].concat()).stdout).contains("-20.0"));

    std::fs::write(&layout, r#"{"buses": [{"name": "SFX", "send": "Hall"}]}"#).unwrap();
    let output = run(folder.path(), &[&["render", "-o", "out.wav"], &options[..]].concat());
    assert!(output.status.code() == Some(1) && text(&output.stderr).contains("buses[0].send"), "{output:?}");
}
