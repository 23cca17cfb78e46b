//! ZzFX effects, against samples from npm's `zzfx`.

use omi_audio::{Preset, Wave, Zzfx, ZzfxError};
use omi_audio_tests::files::fixture;
use omi_audio_tests::signal::{frequency, largest_difference};
use serde_json::Value;

fn samples(effect: &Zzfx) -> Vec<f32> {
    effect.clip().unwrap().channels().next().unwrap().to_vec()
}

#[test]
fn a_pasted_line_gives_the_samples_that_zzfx_does() {
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(fixture("zzfx/reference.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 18);
    for case in cases {
        let (line, step) = (case["line"].as_str().unwrap(), case["step"].as_u64().unwrap() as usize);
        let (ours, theirs) = (
            samples(&line.parse().unwrap()),
            serde_json::from_value::<Vec<f32>>(case["samples"].clone()).unwrap(),
        );
        assert_eq!(ours.len(), case["frames"], "{line}");
        let difference = largest_difference(ours[step - 1..].iter().step_by(step).take(160), &theirs);
        println!("{line}: {difference}");
        assert!(difference < 1e-5, "{line}: {difference}");
    }
}

#[test]
fn every_way_of_writing_a_line_reads_the_same() {
    let expected = Zzfx { frequency: 925.0, attack: 0.04, shape: Wave::Saw, slide: -0.5, ..Zzfx::default() };
    let lines = [
        "zzfx(...[,,925,.04,,,2,,-.5])",
        "\u{feff}  zzfx(...[,,925,.04,,,2,,-.5]); // Pickup 7, a comment\r\n",
        "ZZFX (1, 0.05, 925, 4e-2, undefined, void 0, 2, 1, -0.5)",
        "[ , , 925, .04,\n , , 2, , -.5, ],",
        ",,925,.04,,,2,,-.5",
    ];
    assert!(lines.iter().all(|line| line.parse() == Ok(expected)));
    assert_eq!((expected.to_string(), Zzfx::default().to_string()), (lines[0].into(), "zzfx(...[])".into()));
    assert_eq!(Zzfx { volume: 0.0, randomness: 0.0, ..Zzfx::default() }.to_string(), "zzfx(...[0,0])");
}

#[test]
fn a_bad_line_or_effect_says_what_is_wrong() {
    let read = |line: &str| line.parse::<Zzfx>().and_then(|effect| effect.clip()).unwrap_err();
    assert_eq!([read(""), read("zzfx(...[1,2)"), read("[1")], [const { ZzfxError::NoList }; 3]);
    assert_eq!(read("[1,,NaN]"), ZzfxError::NotANumber { position: 3, text: "NaN".into() });
    assert_eq!(read(&"1,".repeat(22)), ZzfxError::TooManyValues(22));
    assert!(matches!([read("[,,,,1e9]"), read("[,,,,-5]")], [ZzfxError::Length(_), ZzfxError::Length(_)]));
    assert!(Zzfx { slide: f64::INFINITY, ..Zzfx::default() }.clip().is_err());
}

#[test]
fn presets_are_seeded_audible_and_survive_their_lines() {
    for (&preset, seed) in Preset::ALL.iter().flat_map(|preset| (0..12).map(move |seed| (preset, seed))) {
        let effect = Zzfx::preset(preset, seed);
        assert!(effect == Zzfx::preset(preset, seed) && effect != Zzfx::preset(preset, seed + 1));
        assert_eq!(effect.to_string().parse(), Ok(effect));
        let samples = samples(&effect);
        let peak = samples.iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
        assert!((0.1..1.0).contains(&peak) && samples.len() < 66_150, "{effect}: {peak}");
        let (start, end) = (&samples[..samples.len() / 8], &samples[samples.len() * 3 / 4..]);
        match preset {
            Preset::Coin | Preset::Jump | Preset::PowerUp => {
                assert!(frequency(end) > 1.1 * frequency(start), "{effect}")
            }
            Preset::Laser => assert!(frequency(end) < 0.9 * frequency(start), "{effect}"),
            _ => {}
        }
    }
}
