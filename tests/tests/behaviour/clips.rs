//! Decoding, the cache and synthesis.

use approx::assert_abs_diff_eq;
use omi_audio::{Clip, ClipError, ClipFlaw, Engine, Play, Synth, Warning};
use omi_audio_tests::files::{clip_bytes as bytes, half_wav, wav};
use omi_audio_tests::signal::{HZ, constant, fit, largest_difference, rms, settled, sine};
use std::f64::consts::FRAC_1_SQRT_2;
use std::fs;

fn samples(clip: &Clip, channel: usize) -> &[f32] {
    clip.channels().nth(channel).unwrap()
}

#[test]
fn each_format_decodes_to_its_exact_length_and_in_time() {
    for (name, tolerance) in [("tone.wav", 1e-4), ("tone.flac", 1e-4), ("tone.ogg", 0.03), ("tone.mp3", 0.03)]
    {
        let clip = Clip::decode(bytes(name)).unwrap();
        assert_eq!((clip.frames(), clip.sample_rate(), clip.flaws()), (13_230, 44_100, &[][..]), "{name}");
        for (channel, hz) in [(0, 440.0), (1, 880.0)] {
            // One frame early or late would be off by 0.06 at 880 Hz. A codec smears the two ends.
            let inner = 1200..12_000;
            let error =
                largest_difference(&samples(&clip, channel)[inner.clone()], &sine(hz, 13_230, 44_100)[inner]);
            assert!(error < tolerance, "{name} is off by {error}");
        }
    }
}

#[test]
fn opus_decodes_to_its_exact_length_and_in_time_from_either_container() {
    for name in ["tone.opus", "tone.webm"] {
        let clip = Clip::decode(bytes(name)).unwrap();
        assert_eq!((clip.frames(), clip.sample_rate(), clip.flaws()), (14_400, HZ, &[][..]), "{name}");
        let inner = 1200..13_000;
        let error = largest_difference(&samples(&clip, 1)[inner.clone()], &sine(880.0, 14_400, HZ)[inner]);
        assert!(error < 0.03, "{name} is off by {error}");
    }
}

#[test]
fn the_gain_in_an_opus_header_applies() {
    // WebM has no checksum to mend. The gain is in 256ths of a decibel, 16 bytes into the header.
    let mut file = bytes("tone.webm");
    let head = file.windows(8).position(|window| window == b"OpusHead").unwrap();
    file[head + 16..head + 18].copy_from_slice(&(-20 * 256i16).to_le_bytes());
    assert_abs_diff_eq!(
        fit(samples(&Clip::decode(file).unwrap(), 0), 440.0, HZ).amplitude,
        0.05,
        epsilon = 0.001
    );
}

#[test]
fn a_webm_file_from_a_recorder_is_whole_and_a_cut_one_keeps_its_start() {
    let recorded = Clip::decode(bytes("recorded.webm")).unwrap();
    assert_eq!((recorded.frames(), recorded.flaws()), (14_400, &[][..]));
    let cut = Clip::decode(&bytes("tone.webm")[..5000]).unwrap();
    assert!(cut.frames() > 4800 && cut.flaws() == [ClipFlaw::EndsEarly]);
}

#[test]
fn no_cut_or_changed_byte_of_a_webm_file_panics() {
    let (whole, mut rng) = (bytes("tone.webm"), fastrand::Rng::with_seed(1));
    let decoded = (0..whole.len()).step_by(23).filter(|&at| {
        let mut changed = whole.clone();
        changed[at] = rng.u8(..);
        Clip::decode(&whole[..at]).is_ok() & Clip::decode(changed).is_ok()
    });
    assert!(decoded.count() > 100);
}

#[test]
fn surround_is_mixed_down_by_speaker() {
    let side = 0.2 * FRAC_1_SQRT_2;
    for name in ["surround.wav", "surround.ogg", "surround.opus"] {
        let clip = Clip::decode(bytes(name)).unwrap();
        let levels = |channel| {
            [1, 2, 3, 4, 5, 6].map(|n| fit(samples(&clip, channel), f64::from(200 * n), HZ).amplitude)
        };
        assert_abs_diff_eq!(levels(0)[..], [0.2, 0.0, side, 0.0, side, 0.0], epsilon = 0.01);
        assert_abs_diff_eq!(levels(1)[..], [0.0, 0.2, side, 0.0, 0.0, side], epsilon = 0.01);
    }
}

#[test]
fn vorbis_of_any_width_is_close_to_its_source_sample_by_sample() {
    let [source, coded] = ["surround.wav", "surround.ogg"].map(|name| Clip::decode(bytes(name)).unwrap());
    for channel in [0, 1] {
        assert!(largest_difference(samples(&source, channel), samples(&coded, channel)) < 0.03);
    }
}

#[test]
fn an_mp3_whose_length_is_unstated_or_wrong_plays_to_its_end() {
    // Its loud start makes a guess from the first frames' bit rate far too short.
    assert!(Clip::decode(bytes("untagged.mp3")).unwrap().frames() >= 88_200);
    assert!(Clip::decode(bytes("tone.mp3").repeat(2)).unwrap().frames() >= 2 * 13_230);
}

#[test]
fn the_formats_of_old_worlds_decode() {
    let source = sine(440.0, 1113, 11_127);
    for (name, tolerance) in [
        ("old-8.wav", 0.01),
        ("old.aiff", 1e-4),
        ("old-8.aiff", 0.01),
        ("old-16.au", 1e-4),
        ("old-8.au", 0.01),
        ("old-mulaw.au", 0.02),
        ("old-alaw.au", 0.02),
        ("old-float.au", 1e-4),
    ] {
        let clip = Clip::decode(bytes(name)).unwrap();
        assert_eq!((clip.sample_rate(), clip.flaws()), (11_127, &[][..]), "{name}");
        assert!(largest_difference(samples(&clip, 0), &source) < tolerance, "{name}");
    }
    for name in ["tone.mp2", "tone-mp3.wav"] {
        let level =
            fit(&samples(&Clip::decode(bytes(name)).unwrap(), 1)[3000..12_000], 880.0, 44_100).amplitude;
        assert!((0.46..0.51).contains(&level), "{name}: {level}");
    }
}

#[test]
fn an_aiff_with_wrong_sizes_keeps_its_samples() {
    let whole = bytes("old.aiff");
    for size in [0, 100, whole.len() as u32] {
        let clip = Clip::decode([&whole[..4], &size.to_be_bytes(), &whole[8..]].concat()).unwrap();
        assert_eq!((clip.frames(), clip.flaws()), (1113, &[][..]));
    }
    let cut = Clip::decode(&whole[..whole.len() - 226]).unwrap();
    assert_eq!((cut.frames(), cut.flaws()), (1000, &[ClipFlaw::EndsEarly][..]));
}

#[test]
fn a_wav_with_missing_padding_or_a_wrong_block_size_is_whole() {
    let whole = bytes("old-8.wav");
    let unpadded_data = [&whole[..44 + 1113], b"LIST\x04\0\0\0INFO"].concat();
    let unpadded_note = [&whole[..36], b"note\x03\0\0\0abc", &whole[36..]].concat();
    let wrong_block = [&whole[..32], &[4, 0], &whole[34..]].concat();
    for file in [whole[..44 + 1113].to_vec(), unpadded_data, unpadded_note, wrong_block] {
        let clip = Clip::decode(file).unwrap();
        assert!(
            clip.flaws().is_empty()
                && largest_difference(samples(&clip, 0), &sine(440.0, 1113, 11_127)) < 0.01
        );
    }
}

#[test]
fn a_damaged_file_keeps_what_it_can_and_says_so() {
    let cut = Clip::decode(&bytes("tone.wav")[..40_044]).unwrap();
    assert_eq!((cut.frames(), cut.flaws()), (10_000, &[ClipFlaw::EndsEarly][..]));
    let poisoned = Clip::decode(wav(&[0.25, f32::NAN, f32::INFINITY, 1e-40], HZ)).unwrap();
    assert_eq!(samples(&poisoned, 0), [0.25, 0.0, 0.0, 0.0]);
    assert_eq!(poisoned.flaws(), [ClipFlaw::BadSamples { count: 2 }]);
}

#[test]
fn a_cut_mp3_says_so_if_its_encoder_stated_its_length() {
    let flaws = |name| Clip::decode(&bytes(name)[..bytes(name).len() / 2]).unwrap().flaws().to_vec();
    assert_eq!(["tone.mp3", "untagged.mp3"].map(flaws), [vec![ClipFlaw::EndsEarly], vec![]]);
}

#[test]
fn a_wav_with_a_wrong_size_in_its_header_is_whole() {
    for (at, size) in [(4, 0), (4, 36), (4, u32::MAX), (40, 0), (40, u32::MAX)] {
        let mut file = bytes("tone.wav");
        file[at..at + 4].copy_from_slice(&u32::to_le_bytes(size));
        assert_eq!(Clip::decode(file).map(|clip| clip.frames()), Ok(13_230), "{size} at {at}");
    }
}

#[test]
fn what_cannot_be_a_clip_gets_its_own_error() {
    assert_eq!(Clip::decode(&b"<html>404</html>"[..]).unwrap_err(), ClipError::UnknownFormat);

    for (start, format) in
        [(&b"MThd\0\0\0\x06"[..], "MIDI"), (b"\0\0\x01\xba!", "MPEG movie"), (b"RIFF....AVI LIST", "AVI")]
    {
        assert!(Clip::decode(start).unwrap_err().to_string().contains(format));
    }
    assert_eq!(Clip::decode(wav(&[], HZ)).unwrap_err(), ClipError::Empty);
    assert_eq!(Clip::decode(wav(&[0.0], 1)).unwrap_err(), ClipError::SampleRate(1));
    assert_eq!(
        Clip::decode_within(bytes("tone.flac"), 1000).unwrap_err(),
        ClipError::TooLarge { max_bytes: 1000 }
    );
}

#[test]
fn a_name_is_decoded_once_and_a_failure_is_warned_of_once() {
    let folder = tempfile::tempdir().unwrap();
    let (good, missing) = (folder.path().join("really-a-wav.mp3"), folder.path().join("missing.ogg"));
    fs::write(&good, half_wav()).unwrap();
    let mut engine = Engine::offline();
    for _ in 0..3 {
        let sound = engine.play([&missing, &good], Play::global().looping(true));
        assert_eq!(settled(&mut engine), [0.5; 2]);
        engine.stop(sound);
        fs::write(&good, "no longer audio").unwrap();
    }
    assert!(matches!(&engine.take_warnings()[..], [Warning::NoClip { name, .. }] if *name == missing));
    let nothing = engine.play(&missing, Play::global());
    assert!(!engine.is_playing(nothing));
    assert_eq!(engine.take_warnings(), []);
}

#[test]
fn a_clip_put_under_a_name_plays_by_it() {
    let mut engine = Engine::offline();
    engine.clips().put("first", constant(0.25, 2000));
    engine.clips().put("second", constant(0.5, 2000));
    engine.play(["first", "second"], Play::global());
    assert_eq!(settled(&mut engine), [0.25; 2]);
}

#[test]
fn a_tone_has_its_harmonics_and_none_that_would_alias() {
    let clip = Synth::tone(9000.0).harmonics(5).peak(0.9).seconds(0.1).clip();
    let levels = [9000.0, 18_000.0, 21_000.0].map(|hz| fit(samples(&clip, 0), hz, HZ).amplitude);
    assert_abs_diff_eq!(levels[..], [0.6, 0.3, 0.0], epsilon = 1e-5);
}

#[test]
fn a_chirp_makes_the_cycles_of_its_mean_frequency() {
    let clip = Synth::chirp(100.0, 300.0).clip();
    let rises = |part: &[f32]| part.windows(2).filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count();
    let (first, second) = samples(&clip, 0).split_at(23_990);
    assert_eq!([rises(first), rises(second)], [75, 125]);
}

#[test]
fn synthesis_repeats_for_a_seed_and_differs_between_seeds() {
    for synth in [
        Synth::noise(),
        Synth::impact(),
        Synth::tone(200.0).harmonics(3),
        Synth::chirp(1.0, 9.0).harmonics(2),
    ] {
        let [a, b, c] = [1, 1, 2].map(|seed| samples(&synth.seconds(0.2).seed(seed).clip(), 0).to_vec());
        assert!(a == b && a != c, "{synth:?}");
        assert!(a.iter().all(|sample| sample.abs() <= 0.5));
    }
    assert_abs_diff_eq!(rms(samples(&Synth::noise().clip(), 0)), 0.5 / 3f64.sqrt(), epsilon = 0.005);
    let impact = Synth::impact().clip();
    assert!(rms(&samples(&impact, 0)[..4800]) > 1000.0 * rms(&samples(&impact, 0)[43_200..]));
}
