//! `play` through a real cpal stream, on devices that ALSA's plugins make up.

use crate::run::{command, folder_with, text};
use omi_audio_tests::files::{scene, wav};
use omi_audio_tests::signal::{HZ, largest_difference, noise};
use serde_json::json;
use std::process::Output;
use std::time::Instant;

const RECORDER: &str = r#"pcm.recorder { type file; slave.pcm { type null }; file "out.raw"; format "raw" }"#;

/// Plays a loop of noise 2 m to the right, and returns what was recorded.
fn play(alsa_config: &str, seconds: &str) -> (Output, Vec<f32>) {
    let folder = folder_with(&scene(json!({"uri": "noise.wav"})));
    std::fs::write(folder.path().join("noise.wav"), wav(&noise(1, 1000), HZ)).unwrap();
    std::fs::write(folder.path().join("alsa.conf"), format!("{RECORDER}\n{alsa_config}\n")).unwrap();
    let mut command = command(folder.path(), &["play", "scene.gltf", "--at", "-2,0,0", "--seconds", seconds]);
    let output = command.env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf")).output().unwrap();
    assert!(output.status.success());
    let recorded = std::fs::read(folder.path().join("out.raw")).unwrap_or_default();
    (output, recorded.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

fn assert_carries_the_scene(alsa_config: &str, tolerance: f32) {
    let (output, recorded) = play(alsa_config, "0.5");
    assert!(text(&output.stdout).contains("Playing on") && output.stderr.is_empty(), "{output:?}");
    let expected: Vec<f32> =
        noise(1, 1000).repeat(20).iter().flat_map(|sample| [0.0, 0.5 * sample]).collect();
    let start = recorded.iter().position(|&sample| sample != 0.0).unwrap() - 1;
    assert_eq!(recorded.last(), Some(&0.0), "the sound has faded before the device closes");
    assert!(start.is_multiple_of(2), "the sound is on the right");
    assert!(largest_difference(&recorded[start..][..expected.len()], &expected) <= tolerance);
}

#[test]
fn a_float_device_gets_exactly_the_scenes_samples() {
    assert_carries_the_scene(r#"pcm.!default "recorder""#, 0.0);
}

#[test]
fn a_device_that_takes_only_integers_gets_them_too() {
    assert_carries_the_scene(
        r#"pcm.!default { type lfloat; slave { pcm "recorder"; format FLOAT_LE } }"#,
        1e-4,
    );
}

#[test]
fn with_no_device_there_is_one_warning_and_real_time() {
    let began = Instant::now();
    let (output, recorded) = play("", "0.5");
    let warnings: Vec<_> = text(&output.stderr).lines().collect();
    assert!(matches!(warnings[..], [only] if only.starts_with("warning: no sound device")), "{warnings:?}");
    // It ends by the engine's clock, which has therefore run, and no faster than the wall's.
    assert!(recorded.is_empty() && began.elapsed().as_secs_f64() > 0.45);
}

#[test]
fn it_reports_the_buffer_and_the_counts_and_names_an_unknown_device() {
    let (output, _) = play(r#"pcm.!default "recorder""#, "0.1");
    assert!(
        ["buffers of 512 frames", "underruns 0", "latency"]
            .iter()
            .all(|part| text(&output.stdout).contains(part))
    );
    let mut command = command(std::path::Path::new("."), &["play", "--device", "Gramophone"]);
    let output = command.env("ALSA_CONFIG_PATH", "/dev/null").output().unwrap();
    assert!(
        output.status.code() == Some(1) && text(&output.stderr).contains("`omi-audio devices` lists them")
    );
}
