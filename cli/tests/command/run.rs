//! Running the binary.

use omi_audio_tests::files::{fixture, half_wav};
use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_omi-audio"));
    // A sound server would be preferred to the devices that the tests make up.
    command.current_dir(folder).args(arguments).env("PULSE_SERVER", "unix:/none");
    command
}

pub fn run(folder: &Path, arguments: &[&str]) -> Output {
    command(folder, arguments).output().unwrap()
}

pub fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

pub fn radio() -> String {
    fixture("radio.gltf").display().to_string()
}

/// A folder with `scene.gltf` and `half.wav`.
pub fn folder_with(scene: &Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.gltf"), scene.to_string()).unwrap();
    std::fs::write(folder.path().join("half.wav"), half_wav()).unwrap();
    folder
}

/// The left and right channel of a float render.
pub fn render(arguments: &[&str]) -> [Vec<f32>; 2] {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), &[&["render", "-o", "out.wav"], arguments].concat());
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
    let reader = hound::WavReader::open(folder.path().join("out.wav")).unwrap();
    let samples: Vec<f32> = reader.into_samples().map(Result::unwrap).collect();
    [0, 1].map(|ear| samples.iter().skip(ear).step_by(2).copied().collect())
}
