//! What glTF 2.0 allows or forbids, and exporters seldom write.

use omi_audio_tests::files::{block, half_wav, scene};
use omi_audio_tests::worlds::{Animated, BESIDE, half_scene, hear, load, loader, warnings};
use scene_loader::{Cause, Error, Limits, Loader};
use serde_json::json;

#[test]
fn of_a_key_that_comes_twice_the_last_counts() {
    let text = half_scene().to_string().replace("\"nodes\":[{", "\"nodes\":[{\"extensions\":{},");
    let text = text.replacen('{', r#"{"scene": 7, "nodes": [], "extensions": {},"#, 1);
    let world = loader().load_bytes(text.as_bytes()).unwrap();
    assert_eq!(world.warnings(), []);
    assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
}

#[test]
fn extras_may_be_of_any_type_anywhere() {
    let mut file = Animated::new(half_scene());
    file.keys("translation", "STEP", &[0.0], &[[3.0, 0.0, 0.0]]);
    for owner in ["/nodes/0", "/animations/0/samplers/0", "/accessors/0", "/bufferViews/0"] {
        file.scene.pointer_mut(owner).unwrap()["extras"] = "a note".into();
    }
    let mut run = file.run();
    run.until(0.02);
    assert_eq!((run.world.warnings(), run.world.emitters()[0].pose().position()), (&[][..], [3.0, 0.0, 0.0]));
}

#[test]
fn space_around_a_uri_and_line_ends_in_it_mean_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a b.wav"), half_wav()).unwrap();
    let scene = scene(json!({"uri": " a b.\r\n\twav "})).to_string();
    let world = Loader::new().root(folder.path()).load_bytes(scene.as_bytes()).unwrap();
    assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
}

#[test]
fn a_later_minor_version_is_read_and_reported_only_if_the_file_needs_it() {
    for (least, expected) in [("2.0", vec![]), ("2.1", vec![Cause::LaterVersion("2.1".into())])] {
        let mut scene = half_scene();
        scene["asset"] = json!({"version": "2.1", "minVersion": least});
        let world = load(&scene);
        assert_eq!(Vec::from_iter(world.warnings().iter().map(|warning| warning.cause.clone())), expected);
        assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
    }
}

#[test]
fn a_matrix_that_is_written_by_rows_is_reported() {
    let mut scene = half_scene();
    let child = scene["nodes"][0].take();
    scene["nodes"] = json!([
        {"translation": [0, 2, 0], "children": [1]},
        {"matrix": [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "children": [2]},
        child,
    ]);
    scene["nodes"][2]["translation"] = json!([1, 0, 0]);
    let world = load(&scene);
    let [only] = world.warnings() else { panic!("{:?}", world.warnings()) };
    assert_eq!((only.location.as_str(), &only.cause), ("/nodes/1/matrix", &Cause::Projective));
    assert_eq!(world.emitters()[0].pose().position(), [1.0, 2.0, 0.0]);
}

#[test]
fn extensions_that_cannot_be_read_are_reported_and_the_nodes_children_play() {
    let mut scene = half_scene();
    scene["nodes"] = json!([{"children": [1], "extensions": {"VENDOR": "huge"}}, scene["nodes"][0]]);
    let world = loader().load_bytes(scene.to_string().replace("\"huge\"", "1e999").as_bytes()).unwrap();
    assert!(matches!(&warnings(&world)[..], [only] if only.starts_with("/nodes/0/extensions: ")));
    assert_eq!(hear(world, BESIDE), [0.0, 0.5]);
}

#[test]
fn an_emitter_with_no_source_counts_against_the_limit_too() {
    let (mut scene, mut limits) = (half_scene(), Limits::default());
    (block(&mut scene)["emitters"][0]["sources"], limits.placed_sources) = (json!([]), 0);
    let opened = loader().limits(limits).load_bytes(scene.to_string().as_bytes());
    assert!(matches!(opened, Err(Error::TooLarge { what: "placed sources", .. })));
}

#[test]
fn json_that_nests_too_deeply_names_the_limit() {
    let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
    for member in ["extensions", "asset"] {
        let text = format!(r#"{{"scenes": [{{}}], "{member}": {{"extras": {deep}}}}}"#);
        let error = scene_loader::World::from_bytes(text.as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), "it has more than the limit of 128 levels of nesting");
    }
}

#[test]
fn no_part_of_the_json_is_parsed_past_its_limit_of_values() {
    let many = format!("[{}0]", "0,".repeat(4_000_000));
    let open = |members: String| scene_loader::World::from_bytes(format!("{{{members}}}").as_bytes());
    for (member, limit) in
        [("nodes", 4_000_000), ("asset", 2_000_000), ("extensionsUsed", 2_000_000), ("scene", 2_000_000)]
    {
        let error = open(format!(r#""{member}": {many}"#)).unwrap_err().to_string();
        assert!(error.contains(&format!("limit of {limit} ")), "{error}");
    }
    let world =
        open(format!(r#""scenes": [{{"nodes": [0]}}], "nodes": [{{"extensions": {{"a": {many}}}}}]"#))
            .unwrap();
    assert!(matches!(world.warnings(), [only] if only.to_string().contains("limit of 4000000 values")));
}

#[test]
fn animations_have_a_limit() {
    let text = format!(r#"{{"scenes": [{{}}], "animations": [{}0]}}"#, "0,".repeat(500_000));
    let error = scene_loader::World::from_bytes(text.as_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "it has more than the limit of 500000 animations");
}
