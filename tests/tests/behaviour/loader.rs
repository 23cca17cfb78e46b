//! Opening glTF files.

use approx::assert_abs_diff_eq;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use omi_audio::model::BeyondMax;
use omi_audio_tests::files::{block, fixture, glb, half_wav, scene};
use omi_audio_tests::worlds::{BESIDE, half_scene, hear, load, loader};
use scene_loader::{Cause, Error, Key, Limits, Loader, ResolveError, Resolver, Resource, World};
use serde_json::{Value, json};
use std::io::{Cursor, Read, Seek, SeekFrom};

/// A scene whose audio is in a buffer, after five other bytes.
fn view_scene(mut buffer: Value) -> (Value, Vec<u8>) {
    let binary = [&b"mesh."[..], &half_wav()].concat();
    let mut scene = scene(json!({"bufferView": 1, "mimeType": "audio/mpeg"}));
    buffer["byteLength"] = binary.len().into();
    scene["buffers"] = json!([buffer, {"uri": "missing-geometry.bin", "byteLength": 8}]);
    scene["bufferViews"] = json!([{"buffer": 1, "byteLength": 8}, {"buffer": 0, "byteOffset": 5, "byteLength": binary.len() - 5}]);
    (scene, binary)
}

#[test]
fn audio_arrives_by_every_route() {
    let inline =
        |bytes: &[u8]| format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes));
    let (in_chunk, binary) = view_scene(json!({}));
    let in_file = view_scene(json!({"uri": "a b.bin"})).0;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a b.bin"), &binary).unwrap();
    std::fs::write(folder.path().join("half.wav"), half_wav()).unwrap();
    for bytes in [
        half_scene().to_string().into_bytes(),
        scene(json!({"uri": inline(&half_wav())})).to_string().into_bytes(),
        view_scene(json!({"uri": inline(&binary)})).0.to_string().into_bytes(),
        in_file.to_string().into_bytes(),
        glb(&in_chunk, &binary),
        glb(&half_scene(), &[]),
    ] {
        let path = folder.path().join("scene.any");
        std::fs::write(&path, &bytes).unwrap();
        for world in
            [World::open(&path).unwrap(), Loader::new().root(folder.path()).load_bytes(&bytes).unwrap()]
        {
            assert_eq!(world.warnings(), []);
            assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
        }
    }
    assert_eq!(hear(World::from_bytes(&glb(&in_chunk, &binary)).unwrap(), BESIDE), [0.0, 0.5]);
}

#[test]
fn a_file_as_people_save_it_sounds_the_same() {
    let mut scene = half_scene();
    scene["extensionsRequired"] = json!(["KHR_audio_emitter", "KHR_draco_mesh_compression"]);
    scene["images"] = json!([{"uri": "missing.png"}]);
    scene["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": 99}}]}]);
    scene["scenes"] = json!([{"nodes": [0.0]}]);
    scene["nodes"] =
        json!([{"mesh": -1, "name": null, "extensions": {"KHR_audio_emitter": {"emitter": 0.0}}}]);
    let text = format!("{scene:#}").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), format!("{text}\0\0").into_bytes(), utf16] {
        let world = loader().load_bytes(&bytes).unwrap();
        assert_eq!(world.warnings(), []);
        assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
    }
}

#[test]
fn emitters_and_the_camera_follow_the_hierarchy() {
    let mut scene = half_scene();
    let quarter_turn_left = [0.0, 0.5f64.sqrt(), 0.0, 0.5f64.sqrt()];
    scene["nodes"] = json!([
        {"translation": [1, 0, 0], "rotation": quarter_turn_left, "scale": [2, 2, 2], "children": [1]},
        {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 1], "children": [2], "camera": 0},
        {"name": "Speaker", "translation": [2, 0, 0], "extensions": {"KHR_audio_emitter": {"emitters": [0]}}},
        {"name": "In no scene", "extensions": {"KHR_audio_emitter": {"emitters": [0]}}},
    ]);
    let world = load(&scene);
    let camera = world.camera().unwrap();
    assert_eq!(world.emitters().len(), 1);
    assert_abs_diff_eq!(
        world.emitter("Speaker").unwrap().pose().position()[..],
        [1.0, 6.0, -4.0],
        epsilon = 1e-5
    );
    assert_abs_diff_eq!(camera.forward()[..], [-1.0, 0.0, 0.0], epsilon = 1e-6);
    assert_abs_diff_eq!(hear(world, camera)[..], [0.0, 0.125], epsilon = 1e-6);
}

#[test]
fn a_very_deep_hierarchy_opens() {
    let mut scene = half_scene();
    let mut nodes: Vec<Value> =
        (1..=30_000).map(|child| json!({"translation": [1, 0, 0], "children": [child]})).collect();
    nodes.push(scene["nodes"][0].take());
    scene["nodes"] = nodes.into();
    assert_eq!(load(&scene).emitters()[0].pose().position(), [30_000.0, 0.0, 0.0]);
}

#[test]
fn a_scenes_own_emitters_are_global() {
    for (kind, warnings) in [("global", vec![]), ("positional", vec![Cause::PositionalOnScene])] {
        let mut scene = half_scene();
        block(&mut scene)["emitters"][0]["type"] = kind.into();
        scene["scenes"] = json!([{"nodes": [0]}, {"extensions": {"KHR_audio_emitter": {"emitters": [0]}}}]);
        scene["scene"] = 1.into();
        let world = load(&scene);
        assert_eq!(
            world.warnings().iter().map(|warning| warning.cause.clone()).collect::<Vec<_>>(),
            warnings
        );
        assert_eq!(hear(world, [90.0, 0.0, 0.0]), [0.5; 2]);
    }
}

#[test]
fn any_scene_can_be_chosen() {
    let open = |loader: Loader| loader.open(fixture("airfield.gltf"));
    let day = open(Loader::new()).unwrap();
    assert_eq!((day.scene(), day.emitters().len()), (Some(0), 2));
    assert_eq!(day.scenes(), [Some("Day".into()), Some("Night".into())]);
    for key in [Key::from(1), "Night".into(), "1".into()] {
        let night = open(Loader::new().scene(key)).unwrap();
        assert_eq!((night.scene(), night.emitters().len(), night.warnings()), (Some(1), 1, &[][..]));
    }
    assert!(matches!(open(Loader::new().scene(2)), Err(Error::NoSuchScene { count: 2, .. })));
}

#[test]
fn of_a_large_buffer_only_the_audio_is_read() {
    /// A terabyte of zeros, and then a clip.
    struct Vast(Cursor<Vec<u8>>);
    const GAP: u64 = 1 << 40;
    impl Read for Vast {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(buffer)
        }
    }
    impl Seek for Vast {
        fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
            let to = if let SeekFrom::Start(at) = to {
                SeekFrom::Start(at.checked_sub(GAP).expect("not the gap"))
            } else {
                to
            };
            Ok(GAP + self.0.seek(to)?)
        }
    }
    struct Anywhere;
    impl Resolver for Anywhere {
        fn open(&self, _: &str) -> Result<Box<dyn Resource>, ResolveError> {
            Ok(Box::new(Vast(Cursor::new(half_wav()))))
        }
    }
    let mut scene = view_scene(json!({"uri": "vast.bin"})).0;
    scene["bufferViews"][1]["byteOffset"] = GAP.into();
    let world = Loader::new().resolver(Anywhere).load_bytes(scene.to_string().as_bytes()).unwrap();
    assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
}

#[test]
fn a_load_option_says_what_happens_past_the_maximum() {
    let mut scene = half_scene();
    block(&mut scene)["emitters"][0]["positional"] = json!({"maxDistance": 2});
    assert_eq!(hear(load(&scene), [-4.0, 0.0, 0.0]), [0.0, 0.25]);
    for (rule, expected) in [(BeyondMax::KeepFading, 0.125), (BeyondMax::Silence, 0.0)] {
        let world = loader().beyond_max(rule).load_bytes(scene.to_string().as_bytes()).unwrap();
        assert_eq!(hear(world, [-4.0, 0.0, 0.0]), [0.0, expected]);
    }
}

#[test]
fn bad_audio_costs_only_its_own_sound_and_warns_once() {
    for (audio, message) in [
        (json!({"uri": "gone.wav"}), "\"gone.wav\" was not found"),
        (json!({"uri": "text.wav"}), "\"text.wav\" is not WAV"),
        (json!({"uri": "data:audio/wav;base64,!"}), "base64 is damaged"),
        (json!({"bufferView": 7}), "does not exist"),
        (json!({"bufferView": 0}), "past the end"),
        (json!({"mimeType": "audio/ogg"}), "names no audio data"),
    ] {
        let mut scene = half_scene();
        scene["buffers"] = json!([{"uri": "half.wav", "byteLength": 9}]);
        scene["bufferViews"] = json!([{"buffer": 0, "byteOffset": u64::MAX - 1, "byteLength": 9}]);
        let block = block(&mut scene);
        block["audio"] = json!([block["audio"][0], audio]);
        block["sources"] = json!([block["sources"][0], {"audio": 1, "autoplay": true}, {"audio": 1}]);
        block["emitters"][0]["sources"] = json!([1, 0, 2]);
        let world = load(&scene);
        let [warning] = world.warnings() else { panic!("{:?}", world.warnings()) };
        assert_eq!(warning.location, "/extensions/KHR_audio_emitter/audio/1");
        assert!(warning.to_string().contains(message), "{warning}");
        assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
    }
}

#[test]
fn cycles_and_bad_indices_are_warned_of_and_the_rest_plays() {
    let mut scene = half_scene();
    scene["nodes"][0]["children"] = json!([0, 5]);
    scene["nodes"][0]["camera"] = json!(-1);
    scene["nodes"][0]["extensions"]["KHR_audio_emitter"]["emitters"] = json!([3, 0]);
    let world = load(&scene);
    let locations: Vec<_> = world.warnings().iter().map(|warning| warning.location.as_str()).collect();
    assert_eq!(
        locations,
        ["/nodes/0/camera", "/nodes/0", "/nodes/5", "/nodes/0/extensions/KHR_audio_emitter/emitters/0"]
    );
    assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
}

#[test]
fn what_is_no_index_costs_only_itself_and_is_reported_where_it_stands() {
    for bad in [json!(-1), json!(0.5), json!("0"), json!(null)] {
        let mut scene = half_scene();
        scene["scenes"][0]["nodes"] = json!([bad, 1]);
        scene["nodes"] = json!([scene["nodes"][0], {"children": [bad, 0]}]);
        let world = load(&scene);
        let locations = Vec::from_iter(world.warnings().iter().map(|warning| warning.location.as_str()));
        assert_eq!((locations, world.emitters().len()), (vec!["/scenes/0/nodes", "/nodes/1/children"], 1));
    }
}

#[test]
fn a_silent_file_says_why() {
    let mut unplaced = half_scene();
    unplaced["nodes"] = json!([{}]);
    let other = json!({"asset": {"version": "2.0"}, "extensionsUsed": ["MPEG_audio_spatial"]});
    assert_eq!(load(&unplaced).warnings()[0].cause, Cause::NothingPlaced);
    assert_eq!(load(&other).warnings()[0].cause, Cause::UnsupportedExtension("MPEG_audio_spatial"));
}

#[test]
fn what_is_no_scene_is_an_error_that_names_the_cause() {
    let whole = glb(&half_scene(), &[]);
    for (bytes, message) in [
        (&b""[..], "empty"),
        (b"// A room.\n{}", "comment"),
        (b"RIFF....WAVE", "neither"),
        (b"{\"name\": \"a package\"}", "no asset"),
        (b"{\"asset\": {\n\"version\": ", "line 2"),
        (b"{\"asset\": {\"version\": \"1.0\"}, \"nodes\": {}}", "version \"1.0\""),
        (&whole[..40], "cut short"),
    ] {
        let error = World::from_bytes(bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_cut_or_changed_byte_of_a_glb_panics() {
    let (scene, binary) = view_scene(json!({}));
    let (whole, mut rng, mut opened) = (glb(&scene, &binary), fastrand::Rng::with_seed(1), 0);
    for at in 0..whole.len() - 1800 {
        let mut changed = whole.clone();
        changed[at] = rng.u8(..);
        for world in [&whole[..at], &changed].into_iter().flat_map(World::from_bytes) {
            assert!(hear(world, BESIDE).iter().all(|sample| sample.abs() <= 1.0));
            opened += 1;
        }
    }
    assert!(opened > 100);
}

#[test]
fn each_limit_is_enforced_and_named() {
    let with = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        loader().limits(limits).load_bytes(half_scene().to_string().as_bytes())
    };
    assert!(matches!(with(|limits| limits.scene_bytes = 99), Err(Error::TooLarge { most: 99, .. })));
    assert!(matches!(with(|limits| limits.placed_sources = 0), Err(Error::TooLarge { most: 0, .. })));
    for world in [with(|limits| limits.clip_bytes = 99), with(|limits| limits.decoded_bytes = 99)] {
        assert!(world.unwrap().warnings()[0].to_string().contains("limit of 99 bytes"));
    }
}
