//! What a stranger's scene or layout may hold.

use omi_audio::graph::{BusLayout, BusSpec};
use omi_audio::{Clip, ClipError, Engine, Storage};
use omi_audio_tests::files::{block, half_wav, wav};
use omi_audio_tests::worlds::{BESIDE, half_scene, hear, load, loader, warnings};
use scene_loader::{Error, Limits, World};
use serde_json::{Value, json};
use std::io::Cursor;

/// An escape, the same in one C1 code, a bell, and a turn to right-to-left.
const HOSTILE: &str = "\u{1b}[2J\u{9b}2J\u{7}\u{202e}";

fn assert_printable(messages: &[String]) {
    for message in messages {
        assert!(!message.contains(|c: char| c.is_control() || c == '\u{202e}'), "{message:?}");
    }
}

fn messages(scene: &[u8]) -> Vec<String> {
    loader()
        .occlusion()
        .load_bytes(scene)
        .map_or_else(|error| vec![error.to_string()], |world| warnings(&world))
}

fn refusal(layout: &Value) -> Option<String> {
    let layout = BusLayout::from_json(layout.to_string());
    layout.and_then(|layout| Engine::offline().set_bus_layout(&layout)).err().map(|error| error.to_string())
}

/// Copies of `value`, in each of which one value or one key is hostile.
fn spoiled(value: &Value) -> Vec<Value> {
    let mut copies = vec![json!(HOSTILE)];
    let mut with = |change: &dyn Fn(&mut Value)| change(copies.push_mut(value.clone()));
    for (key, member) in value.as_object().into_iter().flatten() {
        with(&|copy| copy[HOSTILE] = copy[key].take());
        spoiled(member).iter().for_each(|member| with(&|copy| copy[key] = member.clone()));
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        spoiled(item).iter().for_each(|item| with(&|copy| copy[index] = item.clone()));
    }
    copies
}

#[test]
fn no_key_or_value_of_a_gltf_file_or_a_layout_reaches_a_terminal_as_it_is() {
    let scenes = [
        include_str!("../../../fuzz/seeds/environment.gltf"),
        include_str!("../../../fuzz/seeds/dialects.gltf"),
    ];
    for scene in scenes.into_iter().flat_map(|text| spoiled(&serde_json::from_str(text).unwrap())) {
        assert_printable(&messages(scene.to_string().as_bytes()));
    }
    let layout = serde_json::from_str(include_str!("../../../fixtures/buses.json")).unwrap();
    let refusals = Vec::from_iter(spoiled(&layout).iter().filter_map(refusal));
    assert_printable(&refusals);
    assert!(refusals.iter().any(|refusal| refusal.contains("unknown field `\\u{1b}[2J")));
}

#[test]
fn no_word_or_string_of_a_vrml_world_reaches_a_terminal_as_it_is() {
    let words = Vec::from_iter(include_str!("../../../fuzz/seeds/language.wrl").split(' '));
    for (at, hostile) in
        (0..words.len()).flat_map(|at| [(at, "a\u{9b}\u{202e}\u{7f}".into()), (at, format!("\"{HOSTILE}\""))])
    {
        let text = [&words[..at], &[hostile.as_str()], &words[at + 1..]].concat().join(" ");
        assert_printable(&messages(text.as_bytes()));
    }
}

#[test]
fn a_bus_or_a_send_written_as_a_list_is_refused() {
    assert!(refusal(&json!({"buses": [["SFX"]]})).unwrap().starts_with("buses[0]: "));
    let send = json!({"buses": [{"name": "A", "sends": [["Master"]]}]});
    assert!(refusal(&send).unwrap().starts_with("buses[0].sends[0]: "));
}

#[test]
fn a_layout_is_counted_before_its_effects_take_their_memory() {
    let of = |count, kind| json!({"buses": [{"name": "A", "inserts": vec![json!({"kind": kind}); count]}]});
    assert_eq!(refusal(&of(65, "delay")).unwrap(), "buses: there would be more than 64 delays");
    assert_eq!(refusal(&of(2047, "reverb")).unwrap(), "buses: there would be more than 2048 nodes");
}

#[test]
fn a_fader_at_minus_infinity_is_saved_as_silence() {
    let mut bus = BusSpec::named(omi_audio::Bus::SFX);
    bus.volume_db = f32::NEG_INFINITY;
    assert_eq!(
        BusLayout::from_json(BusLayout { buses: vec![bus] }.to_json()).unwrap().buses[0].volume_db,
        -200.0
    );
}

#[test]
fn a_rotation_that_is_not_of_length_one_and_a_fractional_scene_are_reported() {
    let mut scene = half_scene();
    (scene["nodes"][0]["rotation"], scene["scene"]) = (json!([0, 3, 0, 4]), json!(0.5));
    let told = warnings(&load(&scene));
    assert!(told.len() == 2 && told[0].starts_with("/scene: "), "{told:?}");
    assert!(told[1].starts_with("/nodes/0/rotation: ") && told[1].contains("has 5.0"), "{told:?}");
    (scene["nodes"][0]["rotation"], scene["scene"]) = (json!([0, 0.71, 0, 0.71]), json!(0));
    assert_eq!(load(&scene).warnings(), []);
}

#[test]
fn extensions_are_counted_before_they_are_read_and_a_full_world_says_what_is_full() {
    let (mut scene, mut limits) = (half_scene(), Limits::default());
    (limits.extension_values, limits.decoded_bytes) = (100, 99);
    let open = |scene: &Value| loader().limits(limits).load_bytes(scene.to_string().as_bytes());
    assert!(warnings(&open(&scene).unwrap())[0].ends_with("99 bytes that is left for all clips in memory"));
    block(&mut scene)["extras"] = json!(vec![0; 100]);
    assert!(matches!(open(&scene), Err(Error::TooLarge { what: "values in its extensions", most: 100 })));
}

#[test]
fn a_clip_that_does_not_fit_is_refused_before_it_is_decoded() {
    for storage in [Storage::Automatic, Storage::Memory] {
        let file = Cursor::new(wav(&vec![0.5; 1 << 20], 48_000));
        let taken = allocation_counter::measure(|| {
            let refusal = Clip::from_reader(file, storage, 3 << 20).unwrap_err();
            assert_eq!(refusal, ClipError::TooLarge { max_bytes: 3 << 20 });
        });
        assert!(taken.bytes_max < 1 << 20, "{taken:?}");
    }
}

#[test]
fn a_url_in_latin_1_finds_its_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Tür.wav"), half_wav()).unwrap();
    for url in [&b"T\xfcr.wav"[..], b"T%FCr.wav", "Tür.wav".as_bytes()] {
        let start = b"#VRML V2.0 utf8\n# 5\" \xe9\n\xff Sound { source AudioClip { loop TRUE url \"";
        std::fs::write(folder.path().join("w.wrl"), [start, url, b"\" } }"].concat()).unwrap();
        assert_eq!(World::open(folder.path().join("w.wrl")).unwrap().warnings(), []);
    }
}

#[test]
fn a_decoder_that_panics_costs_one_clip() {
    let mut scene = half_scene();
    let audio = block(&mut scene);
    audio["audio"] = json!([{"uri": "half.wav"}, {"uri": "text.wav"}]);
    audio["sources"].as_array_mut().unwrap().push(json!({"audio": 1, "autoplay": true}));
    audio["emitters"][0]["sources"] = json!([0, 1]);
    let loader = loader().decoder(|bytes, _| (!bytes.starts_with(b"RIFF")).then(|| panic!("on purpose")));
    let world = loader.load_bytes(scene.to_string().as_bytes()).unwrap();
    assert!(
        matches!(&warnings(&world)[..], [only] if only.contains("text.wav") && only.contains("panicked"))
    );
    approx::assert_abs_diff_eq!(hear(world, BESIDE)[1], 0.5, epsilon = 1e-6);
}
