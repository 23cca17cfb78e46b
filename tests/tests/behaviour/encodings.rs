//! A source's several encodings, and decoders.

use approx::assert_abs_diff_eq;
use omi_audio::{Clip, ClipError, Engine, Format, khr};
use omi_audio_tests::files::{block, fixture};
use omi_audio_tests::signal::{HZ, ear, fit, sine};
use omi_audio_tests::worlds::{Animated, BESIDE, half_scene, hear, load, loader, warnings};
use scene_loader::Loader;
use serde_json::{Value, json};

/// The decoder goes by content, so constants can stand in for the codecs.
fn with_encodings(opus: &str, vorbis: &str, fallback: &str) -> Value {
    let mut scene = half_scene();
    block(&mut scene)["audio"] = json!([{"uri": fallback}, {"uri": vorbis}, {"uri": opus}]);
    block(&mut scene)["sources"][0]["extensions"] =
        json!({"OMI_audio_ogg_vorbis": {"audio": 1}, "OMI_audio_opus": {"audio": 2}});
    scene
}

#[test]
fn the_best_encoding_that_decodes_is_played_and_no_other_is_read() {
    for (opus, vorbis, fallback, failures) in [
        ("quarter.wav", "gone", "half.wav", 0),
        ("gone", "quarter.wav", "half.wav", 1),
        ("text.wav", "gone", "quarter.wav", 2),
    ] {
        let world = load(&with_encodings(opus, vorbis, fallback));
        assert_eq!((world.warnings().len(), world.bridge().audio_of(0)), (failures, Some(2 - failures)));
        assert_eq!((0..3).filter_map(|audio| world.bridge().clip(audio)).count(), 1);
        assert_eq!(hear(world, BESIDE), [0.0, 0.25]);
    }
}

#[test]
fn the_first_drafts_list_of_encodings_is_tried_in_order() {
    let mut scene = half_scene();
    let files = ["gone", "quarter.wav", "half.wav"].map(|uri| json!({"uri": uri}));
    let emitter = json!({"type": "global", "clip": 0, "loop": true, "autoPlay": true});
    scene["extensions"] =
        json!({"OMI_audio_emitter": {"audioClips": [{"sources": files}], "audioEmitters": [emitter]}});
    scene["nodes"][0]["extensions"] = json!({"OMI_audio_emitter": {"audioEmitter": 0}});
    assert_eq!(hear(load(&scene), BESIDE), [0.25; 2]);
}

#[test]
fn both_codec_extensions_survive_a_write() {
    let extensions =
        json!({"OMI_audio_opus": {"audio": 1, "extras": 7}, "OMI_audio_ogg_vorbis": {"audio": 0}, "X": {}});
    let block =
        json!({"audio": [{"uri": "a.ogg"}, {"uri": "a.opus"}], "sources": [{"extensions": extensions}]});
    let (document, problems) = khr::read(&block);
    assert_eq!((Vec::from_iter(document.sources[0].encodings()), problems), (vec![1, 0], vec![]));
    assert_eq!(khr::write(&document), block);
}

#[test]
fn the_siren_has_its_cone_fall_rates_and_codecs() {
    let mut world = Loader::new().scene("Night").open(fixture("airfield.gltf")).unwrap();
    assert_eq!(warnings(&world), [""; 0]);
    assert_eq!([1, 2].map(|source| world.bridge().audio_of(source)), [Some(1), Some(3)]);
    world.stop_animations();
    // Half way along the fall, and half way between the cones. Each tone is on one of two channels.
    let (listener, mut engine) = ([6.0 * 0.75f32.sin(), 0.0, 6.0 - 6.0 * 0.75f32.cos()], Engine::offline());
    world.update(&mut engine, listener);
    let out = engine.render(9600);
    for (hz, gain) in [(440.0, 0.5), (880.0, 0.5), (660.0, 0.25), (1320.0, 0.25)] {
        let [left, right] = [0, 1].map(|side| fit(&ear(&out, side), hz, HZ).amplitude);
        assert_abs_diff_eq!(left.hypot(right) / (0.25 * gain * 0.5 * 0.5 * 0.55), 1.0, epsilon = 0.03);
    }
}

#[test]
fn every_format_plays_from_a_binary_chunk() {
    let names =
        ["tone.mp3", "tone.wav", "tone.ogg", "tone.opus", "tone.webm", "tone.flac", "old.aiff", "old-16.au"];
    assert_eq!(names.len(), Format::ALL.len());
    for (name, &format) in names.into_iter().zip(Format::ALL) {
        let (bytes, mut file) =
            (std::fs::read(fixture(&format!("clips/{name}"))).unwrap(), Animated::new(half_scene()));
        assert_eq!(
            (Format::of(&bytes), Format::from_media_type(format.media_type())),
            (Some(format), Some(format))
        );
        block(&mut file.scene)["audio"][0] =
            json!({"bufferView": file.view(&bytes), "mimeType": format.media_type()});
        let mut run = file.run();
        run.world.update(&mut run.engine, BESIDE);
        let expected = if name.starts_with("old") { 0.5 } else { 0.25 };
        assert_abs_diff_eq!(
            fit(&ear(&run.engine.render(4800), 1)[1200..], 440.0, HZ).amplitude,
            expected,
            epsilon = 0.015
        );
    }
}

#[test]
fn samples_with_no_header_are_named_and_not_played_as_noise() {
    let samples: Vec<u8> =
        sine(3.0, 48_000, HZ).iter().flat_map(|sample| ((sample * 99.0) as i16).to_le_bytes()).collect();
    let mut file = Animated::new(half_scene());
    block(&mut file.scene)["audio"][0] = json!({"bufferView": file.view(&samples), "mimeType": "audio/wav"});
    assert!(warnings(&file.run().world)[0].contains("no WAV header"));
}

#[test]
fn the_applications_decoder_is_asked_first_and_may_decline_or_fail() {
    let decoder = |bytes: &[u8], media_type: Option<&str>| match media_type {
        Some("audio/x-text") => Some(Clip::mono([bytes.len() as f32 / 90.0], HZ)),
        Some("audio/x-broken") => Some(Err(ClipError::Empty)),
        Some("audio/x-buggy") => panic!("on purpose"),
        _ => None,
    };
    for (audio, heard, faults) in [
        (json!({"uri": "text.wav", "mimeType": "audio/x-text"}), 0.1, 0),
        (json!({"uri": "half.wav"}), 0.5, 0),
        (json!({"uri": "half.wav", "mimeType": "audio/x-broken"}), 0.0, 1),
        (json!({"uri": "half.wav", "mimeType": "audio/x-buggy"}), 0.0, 1),
    ] {
        let mut scene = half_scene();
        block(&mut scene)["audio"][0] = audio;
        let world = loader().decoder(decoder).load_bytes(scene.to_string().as_bytes()).unwrap();
        assert_eq!(world.warnings().len(), faults);
        assert_eq!(hear(world, BESIDE), [0.0, heard]);
    }
}
