//! `--output`, `--hrtf` and `--occlusion`, and the room's wall, hall and pool.

use crate::run::{radio, render, run, text};
use omi_audio_tests::signal::{largest_difference, rms};
use serde_json::Value;
use std::process::Command;

fn rendered(folder: &std::path::Path, mode: &str, format: &str) -> Vec<u8> {
    let arguments =
        ["render", &radio(), "-o", "out.wav", "--seconds", "0.1", "--output", mode, "--format", format];
    assert!(run(folder, &arguments).status.success());
    std::fs::read(folder.join("out.wav")).unwrap()
}

#[test]
fn each_output_has_its_channels_and_microsofts_mask() {
    let folder = tempfile::tempdir().unwrap();
    for (mode, channels, mask) in
        [("quad", 4, 0x33u32), ("5.1", 6, 0x3f), ("7.1", 8, 0x63f), ("AmbiX", 16, 0)]
    {
        for format in ["f32", "s16"] {
            let bytes = rendered(folder.path(), mode, format);
            let reader = hound::WavReader::new(&bytes[..]).unwrap();
            assert_eq!((reader.spec().channels, reader.duration()), (channels, 4800));
            assert_eq!((&bytes[20..22], &bytes[40..44]), (&[0xfe, 0xff][..], &mask.to_le_bytes()[..]));
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_finds_the_radio_at_the_side_of_a_7_1_file() {
    let folder = tempfile::tempdir().unwrap();
    rendered(folder.path(), "7.1", "f32");
    for (speaker, is_heard) in [("SR", true), ("BR", false), ("FR", false)] {
        let arguments = format!("-i out.wav -af pan=mono|c0={speaker} -f s16le -");
        let output = Command::new("ffmpeg").current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        assert_eq!((output.stdout.len(), output.stdout.iter().any(|&byte| byte != 0)), (9600, is_heard));
    }
}

#[test]
fn binaural_reaches_the_far_ear_and_a_bad_head_is_named() {
    let [left, right] = render(&[&radio(), "--seconds", "0.2", "--output", "binaural"]).map(|ear| rms(&ear));
    assert!(left > 0.3 * right && left < right);
    let output = run(".".as_ref(), &["probe", "--hrtf", &radio()]);
    assert!(
        output.status.code() == Some(1) && text(&output.stderr).contains("cannot be read as a SOFA file")
    );
}

#[test]
#[ignore = "needs the KEMAR set of Debian's libmysofa1"]
fn a_sofa_file_turns_binaural_on() {
    let [own, built_in] =
        [["--hrtf", "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa"], ["--output", "binaural"]]
            .map(|options| render(&[&["--seconds", "0.2"], &options[..]].concat()));
    assert!(largest_difference(&own[0], &built_in[0]) < 1e-3);
}

fn probe(options: &[&str]) -> Value {
    serde_json::from_slice(&run(".".as_ref(), &[&["probe", "--json"], options].concat()).stdout).unwrap()
}

#[test]
fn the_rooms_wall_hides_the_tune_only_when_asked_and_its_zones_ring_and_muffle() {
    let (open, hidden) = (probe(&["--at", "10,0,-9.02"]), probe(&["--at", "10,0,-9.02", "--occlusion"]));
    let tune = |report: &Value, key: &str| report["emitters"][0][key].clone();
    assert_eq!(
        [tune(&open, "occlusion"), tune(&hidden, "occlusion")].map(|amount| amount.as_f64()),
        [Some(0.0), Some(1.0)]
    );
    let [open, hidden] = [open, hidden].map(|report| tune(&report, "rms_dbfs")[0].as_f64().unwrap());
    assert!(hidden < open - 8.0);
    assert_eq!(probe(&["--at", "10,0,-14"])["environment"]["reverb"]["decay_seconds"], 3.92);
    assert_eq!(probe(&["--at", "-8,0,-16"])["environment"]["muffle"].as_f64(), Some(1.0));
}
