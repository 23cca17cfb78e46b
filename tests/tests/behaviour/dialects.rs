//! One emitter as each dialect writes it, against the formulas of that dialect's text.

use approx::assert_abs_diff_eq;
use omi_audio::dialects::Translator;
use omi_audio::model::Reverb;
use omi_audio_tests::worlds::{BESIDE, hear, load, warnings};
use serde_json::{Value, json};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

fn file(name: &str, root: Value, node: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "extensions": {name: root},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"extensions": {name: node}}],
    })
}

fn merged(mut object: Value, more: &Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// Each revision of the emitter family, with a gain of 0.8 and these spatial fields.
fn family(spatial: &Value) -> [(&'static str, Value); 8] {
    let (files, on_node) = (json!([{"uri": "half.wav"}]), json!({"emitter": 0}));
    let omi = |array: &str, items: &Value, emitter| {
        let emitter = merged(merged(json!({"type": "positional", "loop": true}), &emitter), spatial);
        file(
            "OMI_audio_emitter",
            json!({array: items, "audioEmitters": [emitter]}),
            json!({"audioEmitter": 0}),
        )
    };
    let emitter = |more| merged(json!({"type": "positional", "gain": 0.8, "positional": spatial}), &more);
    let khr = |name, flag: &str, node: &Value| {
        let (source, emitter) =
            (json!({"audio": 0, "loop": true, flag: true}), emitter(json!({"sources": [0]})));
        file(name, json!({"audio": files, "sources": [source], "emitters": [emitter]}), node.clone())
    };
    let first_khr =
        json!({"sources": files, "emitters": [emitter(json!({"source": 0, "loop": true, "playing": true}))]});
    [
        (
            "O1",
            omi(
                "audioClips",
                &json!([{"sources": files}]),
                json!({"clip": 0, "volume": 0.8, "autoPlay": true}),
            ),
        ),
        ("O2", omi("audioSources", &files, json!({"source": 0, "gain": 0.8, "autoPlay": true}))),
        ("O3", omi("audioSources", &files, json!({"source": 0, "gain": 0.8, "playing": true}))),
        ("K1", file("KHR_audio", first_khr, on_node.clone())),
        ("K2", khr("KHR_audio", "autoPlay", &on_node)),
        ("E1", khr("KHR_audio_emitter", "autoPlay", &on_node)),
        ("E2", khr("KHR_audio_emitter", "autoplay", &on_node)),
        ("E3", khr("KHR_audio_emitter", "autoplay", &json!({"emitters": [0]}))),
    ]
}

fn msft(fields: Value) -> Value {
    let emitter = merged(json!({"clips": [{"clip": 0}], "loop": true}), &fields);
    file(
        "MSFT_audio_emitter",
        json!({"clips": [{"uri": "half.wav"}], "emitters": [emitter]}),
        json!({"emitters": [0]}),
    )
}

fn hubs(mut components: Value) -> Value {
    let audio = components.get("audio").cloned().unwrap_or(json!({}));
    components["audio"] = merged(json!({"src": "half.wav", "autoPlay": true, "loop": true}), &audio);
    file("MOZ_hubs_components", json!({"version": 4}), components)
}

/// The gain before panning, which keeps the power.
fn gain(scene: &Value, listener: [f32; 3]) -> f32 {
    let mut world = load(scene);
    if scene["extensions"].get("MSFT_audio_emitter").is_some() {
        world.play_all();
    }
    let [left, right] = hear(world, listener);
    left.hypot(right) / 0.5
}

fn off_axis(radians: f32, axis_z: f32) -> [f32; 3] {
    [radians.sin(), 0.0, axis_z * radians.cos()]
}

#[test]
fn the_editions_of_one_scene_give_the_same_levels() {
    for (model, expected) in [("inverse", 2.0 / 3.0), ("exponential", 0.5f32.sqrt()), ("linear", 0.875)] {
        let fields =
            json!({"distanceModel": model, "refDistance": 2, "maxDistance": 10, "rolloffFactor": 0.5});
        let with_volume = merged(json!({"volume": 0.8}), &fields);
        let others = [
            ("MSFT", msft(with_volume.clone())),
            ("old Hubs", hubs(json!({"audio": with_volume}))),
            ("Hubs", hubs(json!({"audio-params": merged(json!({"gain": 0.8}), &fields)}))),
        ];
        for (code, scene) in family(&fields).into_iter().chain(others) {
            assert_eq!(warnings(&load(&scene)), [""; 0], "{code}");
            let heard = gain(&scene, [-4.0, 0.0, 0.0]);
            assert!((heard - 0.8 * expected).abs() < 1e-5, "{code}, {model}: {heard}");
        }
    }
}

#[test]
fn only_the_current_name_stops_an_inverse_fall_at_its_maximum() {
    for (code, scene) in family(&json!({"maxDistance": 2})) {
        let expected = if code.starts_with('E') { 0.4 } else { 0.1 };
        assert!((gain(&scene, [8.0, 0.0, 0.0]) - expected).abs() < 1e-5, "{code}");
    }
}

#[test]
fn an_absent_linear_maximum_is_10000_and_a_fault_only_now() {
    for (code, scene) in family(&json!({"distanceModel": "linear"})) {
        assert_eq!(load(&scene).warnings().len(), usize::from(code.starts_with('E')), "{code}");
        assert!((gain(&scene, [5000.5, 0.0, 0.0]) - 0.4).abs() < 1e-5, "{code}");
    }
}

#[test]
fn each_revision_has_its_cone_axis_in_radians_or_degrees() {
    for [inner, outer] in [[FRAC_PI_2, PI], [90.0, 180.0]] {
        for (code, scene) in
            family(&json!({"coneInnerAngle": inner, "coneOuterAngle": outer, "coneOuterGain": 0.5}))
        {
            let axis = if code.starts_with('O') || code == "K1" { 1.0 } else { -1.0 };
            for (angle, cone) in [(0.7, 1.0), (1.5 * FRAC_PI_4, 0.75), (PI, 0.5)] {
                assert!((gain(&scene, off_axis(angle, axis)) - 0.8 * cone).abs() < 1e-4, "{code} at {angle}");
            }
            let is_told =
                warnings(&load(&scene)).iter().any(|warning| warning.contains("which way a cone faces"));
            assert_eq!(is_told, code.starts_with('K'));
        }
    }
}

#[test]
fn a_cone_along_plus_z_stays_so_when_the_host_moves_its_node() {
    let [_, _, (_, scene), ..] = family(&json!({"coneInnerAngle": 1, "coneOuterAngle": 1}));
    let mut world = load(&scene);
    world.emitter_mut(0).unwrap().set_pose([0.0, 0.0, 5.0]);
    assert_eq!(world.emitters()[0].aim().forward(), [0.0, 0.0, 1.0]);
    assert_abs_diff_eq!(hear(world, [0.0, 0.0, 6.0])[0], 0.4 * 0.5f32.sqrt(), epsilon = 1e-6);
}

#[test]
fn emitters_that_share_a_file_keep_their_own_flags() {
    let emitters = json!([
        {"type": "global", "source": 0, "loop": true, "playing": true, "gain": 0.5},
        {"type": "global", "source": 0, "loop": true},
        {"type": "global", "source": 0, "playing": true},
        {"type": "global", "source": 0, "loop": true, "playing": true, "muted": true},
    ]);
    let root = json!({"audioSources": [{"uri": "half.wav"}], "audioEmitters": emitters});
    let mut scene = file("OMI_audio_emitter", root, json!({}));
    scene["scenes"][0]["extensions"] = json!({"OMI_audio_emitter": {"audioEmitters": [0, 1, 2, 3]}});
    assert_eq!(hear(load(&scene), BESIDE), [0.25; 2]);
}

#[test]
fn msft_has_its_own_defaults_and_half_angles() {
    assert_abs_diff_eq!(
        gain(&msft(json!({"rolloffFactor": 2})), [4.0, 0.0, 0.0]),
        1.0 / 16.0,
        epsilon = 1e-6
    );
    assert_abs_diff_eq!(gain(&msft(json!({})), [1000.0, 0.0, 0.0]), 0.001, epsilon = 1e-6);
    let linear = msft(json!({"distanceModel": "linear", "rolloffFactor": 0.5}));
    assert_abs_diff_eq!(gain(&linear, [128.5, 0.0, 0.0]), 0.75, epsilon = 1e-5);
    assert_eq!(gain(&linear, [257.0, 0.0, 0.0]), 0.0);
    let beam = msft(json!({"innerAngle": 0.5, "outerAngle": 1.0}));
    assert_abs_diff_eq!(
        [0.45, 0.75, 1.05].map(|angle| gain(&beam, off_axis(angle, 1.0)))[..],
        [1.0, 0.5, 0.0],
        epsilon = 1e-4
    );
}

#[test]
fn msft_values_outside_its_schema_are_named_and_weights_keep_their_odds() {
    let clips = json!([{"clip": 0, "weight": 4}, {"clip": 0}]);
    let scene = msft(json!({"clips": clips, "volume": 2, "innerAngle": 2, "outerAngle": 1}));
    let mut translator = Translator::new(&scene["extensions"]);
    let untimed = json!({"MSFT_audio_emitter": {"events": [{"action": "play", "emitter": 0}]}});
    assert_eq!(translator.events(0, &untimed), []);
    let read = translator.finish();
    let named = Vec::from_iter(read.problems.iter().filter_map(|problem| problem.pointer.rsplit('/').next()));
    assert_eq!(named, ["weight", "innerAngle", "volume", "time"]);
    assert_eq!(Vec::from_iter(read.document.sources.iter().map(|source| source.weight)), [1.0, 0.25]);
    assert_eq!(read.document.emitters[0].gain, 1.0);
}

#[test]
fn an_impulse_response_heeds_only_its_mix_and_a_zone_needs_an_environment() {
    let block = |members| json!({"KHR_audio_environment": members});
    let reverb = json!({"type": "impulseResponse", "mix": 0.25, "reverbGain": 0, "decayTime": 9});
    let mut translator = Translator::new(&block(json!({"environments": [{"reverb": reverb}]})));
    translator.scene(0, &block(json!({"environment": 0})));
    translator.node(0, &block(json!({"shape": {"type": "sphere", "radius": 1}})));
    let read = translator.finish();
    assert_eq!(read.surroundings.outside.reverb, Some(Reverb { level: 0.25, ..Reverb::default() }));
    assert_eq!(read.problems[1].pointer, "/nodes/0/extensions/KHR_audio_environment/environment");
}

#[test]
fn an_msft_emitter_is_global_on_a_scene_and_waits_to_be_started() {
    let mut scene = msft(json!({}));
    scene["scenes"][0]["extensions"] = json!({"MSFT_audio_emitter": {"emitters": [0]}});
    assert_eq!(hear(load(&scene), BESIDE), [0.0; 2]);
    let mut world = load(&scene);
    world.play_all();
    assert_eq!(world.warnings(), []);
    assert_eq!(hear(world, [-2.0, 0.0, 0.0]), [0.5, 0.75]);
}

#[test]
fn hubs_takes_each_value_from_the_node_then_the_scene_then_the_client() {
    let far = [10.0, 0.0, 0.0];
    assert_abs_diff_eq!(gain(&hubs(json!({})), far), 0.5 * 5.0 / 30.0, epsilon = 1e-6);
    let mut scene = hubs(
        json!({"audio": {"volume": 0.1, "refDistance": 2}, "audio-params": {"gain": 0.8, "refDistance": null}}),
    );
    // Spoke puts the scene's settings on a node, which may come later.
    let settings =
        json!({"audio-settings": {"mediaVolume": 0.3, "mediaRefDistance": 7, "mediaRolloffFactor": 1}});
    scene["nodes"].as_array_mut().unwrap().push(json!({"extensions": {"MOZ_hubs_components": settings}}));
    scene["scenes"][0]["nodes"] = json!([0, 1]);
    assert_abs_diff_eq!(gain(&scene, far), 0.8 * 2.0 / 10.0, epsilon = 1e-6);
    assert_eq!(hear(load(&hubs(json!({"audio-params": {"audioType": "stereo"}}))), far), [0.25; 2]);
}

#[test]
fn a_hubs_cone_is_in_degrees_along_plus_z() {
    let beam = hubs(json!({"audio-params": {"gain": 1, "coneInnerAngle": 90}}));
    assert_abs_diff_eq!(
        [0.7, 0.9].map(|angle| gain(&beam, off_axis(angle, 1.0)))[..],
        [1.0, 0.9],
        epsilon = 1e-5
    );
    let all_round = hubs(
        json!({"audio-params": {"gain": 1, "coneInnerAngle": 360, "coneOuterAngle": 0, "coneOuterGain": 0}}),
    );
    assert_abs_diff_eq!(gain(&all_round, [0.0, 0.0, -1.0]), 1.0, epsilon = 1e-6);
}

#[test]
fn dialects_share_a_file_but_not_a_node() {
    let [_, _, (_, old), .., (_, mut scene)] = family(&json!({}));
    scene["extensions"] = merged(scene["extensions"].take(), &old["extensions"]);
    let both = merged(scene["nodes"][0]["extensions"].take(), &old["nodes"][0]["extensions"]);
    scene["nodes"] = json!([{"extensions": both}, old["nodes"][0]]);
    scene["scenes"][0]["nodes"] = json!([0, 1]);
    let world = load(&scene);
    let told = "/nodes/0/extensions/OMI_audio_emitter: KHR_audio_emitter also has sound here, and only that is played";
    assert_eq!(warnings(&world), [told]);
    assert_eq!(hear(world, BESIDE), [0.0, 0.8]);
}

#[test]
fn what_is_not_played_is_named() {
    let needle = json!({"builtin_components": [{"name": "AudioSource"}]});
    let remote = hubs(json!({"audio": {"src": "https://example.org/a.mp3"}}));
    let folder = tempfile::tempdir().unwrap();
    for (scene, name) in [
        (file("MPEG_audio_spatial", json!({}), json!({"sources": [{"id": 0}]})), "MPEG_audio_spatial"),
        (file("KHR_audio_graph", json!({}), json!({})), "KHR_audio_graph"),
        (file("NEEDLE_components", json!({}), needle), "AudioSource"),
        (file("MOZ_hubs_components", json!({}), json!({"video": {"src": "a.mp4"}})), "video"),
        (remote, "\"https://example.org/a.mp3\" is refused"),
    ] {
        let world =
            scene_loader::Loader::new().root(folder.path()).load_bytes(scene.to_string().as_bytes()).unwrap();
        assert!(matches!(&warnings(&world)[..], [only] if only.contains(name)), "{:?}", world.warnings());
    }
}

#[test]
fn no_value_in_any_member_panics_or_gives_a_bad_sample() {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let children: Vec<(String, &Value)> = match value {
            Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), member)).collect(),
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
            }
            _ => Vec::new(),
        };
        children
            .into_iter()
            .flat_map(|(key, child)| pointers(child, format!("{at}/{key}")))
            .chain([at.clone()])
            .collect()
    }
    let fields = json!({"coneOuterAngle": 1, "refDistance": 1, "innerAngle": 1});
    let [(_, o1), _, _, (_, k1), .., (_, e3)] = family(&fields);
    for scene in [o1, k1, e3, msft(fields.clone()), hubs(json!({"audio-params": fields}))] {
        for pointer in
            pointers(&scene, String::new()).into_iter().filter(|pointer| pointer.contains("extensions"))
        {
            for value in [json!(null), json!(-1), json!(1e300), json!("x"), json!([[]]), json!({})] {
                let mut changed = scene.clone();
                *changed.pointer_mut(&pointer).unwrap() = value;
                assert!(gain(&changed, BESIDE) <= 3.0, "{changed}");
            }
        }
    }
}
