//! Published files, against ffmpeg's decoder and the specification's formulas.

use crate::run::render;
use omi_audio_tests::files::corpus;
use omi_audio_tests::signal::{db, largest_difference, rms};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::process::Command;

#[test]
#[ignore = "needs ffmpeg and the corpus"]
fn the_boom_box_plays_at_the_predicted_level() {
    let music = corpus("gltf/boom-box-2026/kevin_macleod_bassa_island_loop.mp3");
    let decoded =
        Command::new("ffmpeg").arg("-i").arg(music).args(["-f", "f32le", "-"]).output().unwrap().stdout;
    let samples: Vec<f32> = decoded.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    // Long enough to go once round the loop.
    let mono: Vec<f32> =
        samples.chunks(2).map(|frame| 0.5 * (frame[0] + frame[1])).cycle().take(35 * 48_000).collect();

    for edition in ["2024", "2025", "2026"] {
        let scene = corpus(&format!("gltf/boom-box-{edition}/boom_box.gltf")).display().to_string();
        for [x, y, z] in
            [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [-1.0, 0.0, 2.0], [3.0, 1.0, -1.0], [10.0, -20.0, 40.0_f64]]
        {
            let gain = 0.3 / (x * x + y * y + z * z).sqrt().max(1.0);
            let azimuth = (-x).atan2(z.abs()).clamp(-FRAC_PI_2, FRAC_PI_2);
            let (right, left) = (azimuth / 2.0 + FRAC_PI_4).sin_cos();
            for (heard, pan) in render(&[&scene, "--seconds", "35", "--at", &format!("{x},{y},{z}")])
                .iter()
                .zip([left, right])
            {
                let error = db(rms(heard) / (rms(&mono) * gain * pan));
                println!("{edition} from {x},{y},{z}: {error:+.6} dB");
                assert!(error.abs() < 0.05);
                let expected: Vec<f32> = mono.iter().map(|sample| sample * (gain * pan) as f32).collect();
                assert!(largest_difference(heard, &expected) < 1e-4);
            }
        }
    }
}
