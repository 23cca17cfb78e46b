//! glTF meshes as walls.

use omi_audio_tests::meshes::SQUARE;
use omi_audio_tests::worlds::{Animated, Run, half_scene, loader, warnings};
use scene_loader::Limits;
use serde_json::{Value, json};

fn file() -> Animated {
    Animated::new(half_scene())
}

fn assert_is_square(mut file: Animated, mesh: usize) {
    file.top_node(json!({"mesh": mesh}));
    let run = file.with_walls();
    assert_eq!(warnings(&run.world), [""; 0]);
    for [x, y] in [[0.99, 0.0], [-0.99, 0.0], [0.0, 0.99], [0.0, -0.99]] {
        assert!(run.covers(x, y) && !run.covers(1.02 * x, 1.02 * y), "{x} {y}");
    }
}

#[test]
fn triangles_strips_and_fans_cover_their_area() {
    for (mode, order) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        let (mut plain, mut indexed) = (file(), file());
        let points = plain.floats(&Vec::from_iter(order.iter().map(|&at| SQUARE[at as usize])));
        let mesh = plain.primitive(json!({"attributes": {"POSITION": points}, "mode": mode}));
        assert_is_square(plain, mesh);
        let mesh = indexed.mesh(&SQUARE, order);
        indexed.scene["meshes"][mesh]["primitives"][0]["mode"] = mode.into();
        assert_is_square(indexed, mesh);
    }
}

#[test]
fn positions_may_be_quantised_strided_and_sparse() {
    let mut file = file();
    let view = file.view(
        &[[-127, -127, 0, 99], [127, -127, 0, 99], [0; 4], [-127, 127, 0, 99_i8]]
            .concat()
            .iter()
            .map(|&n| n as u8)
            .collect::<Vec<_>>(),
    );
    file.scene["bufferViews"][view]["byteStride"] = 4.into();
    let (places, values) = (file.view(&[2]), file.view(&[127, 127, 0]));
    let points = file.accessor(json!({
        "bufferView": view, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 4,
        "sparse": {"count": 1, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": values}},
    }));
    let mesh = file.primitive(json!({"attributes": {"POSITION": points}, "mode": 6}));
    assert_is_square(file, mesh);
}

#[test]
fn points_and_lines_are_passed_over() {
    let mut file = file();
    let points = file.floats(&SQUARE);
    for mode in 0..4 {
        let mesh = file.primitive(json!({"attributes": {"POSITION": points}, "mode": mode}));
        file.top_node(json!({"mesh": mesh}));
    }
    let run = file.with_walls();
    assert!(!run.covers(0.5, -0.5) && run.world.warnings().is_empty());
}

#[test]
fn geometry_is_not_read_unless_it_is_asked_for() {
    let mut file = file();
    let mesh = file.square();
    file.top_node(json!({"mesh": mesh}));
    file.top_node(json!({"mesh": 99}));
    let mut run = file.run();
    run.world.set_occlusion(true);
    run.until(0.0);
    assert!(!run.covers(0.0, 0.0) && run.world.warnings().is_empty());
}

/// Node 0 slides 100 m along X in 10 s, and carries a square 3 m above it.
fn sliding_door() -> Animated {
    let mut file = file();
    let mesh = file.square();
    file.scene["nodes"] = json!([{"children": [1]}, {"mesh": mesh, "translation": [0, 3, 0]}]);
    file.top_node(json!({"mesh": mesh, "translation": [0, -3, 0]}));
    file.keys("translation", "LINEAR", &[0.0, 10.0], &[[0.0; 3], [100.0, 0.0, 0.0]]);
    file
}

#[test]
fn a_mesh_follows_its_animated_parent_and_returns_when_that_stops() {
    let mut run = sliding_door().with_walls();
    for seconds in [0.0, 0.05, 0.5, 2.0] {
        run.until(seconds);
        let x = 10.0 * seconds as f32;
        assert!(
            run.covers(x + 0.95, 3.0) && !run.covers(x - 1.05, 3.0) && run.covers(0.0, -3.0),
            "{seconds}"
        );
    }
    run.world.stop_animations();
    run.until(2.1);
    assert!(run.covers(0.0, 3.0) && !run.covers(20.0, 3.0));
}

#[test]
fn a_mesh_that_moved_while_occlusion_was_off_is_found_where_it_is() {
    let mut run = sliding_door().with_walls();
    run.world.set_occlusion(false);
    run.until(1.0);
    run.world.animation_mut(0).unwrap().pause();
    run.until(1.1);
    run.world.set_occlusion(true);
    run.until(1.2);
    assert!(run.covers(10.0, 3.0) && !run.covers(0.0, 3.0));
}

#[test]
fn a_copy_of_a_world_moves_its_own_meshes() {
    let first = sliding_door().with_walls();
    let mut copy = Run::new(first.world.clone());
    copy.until(1.0);
    assert!(copy.covers(10.0, 3.0) && !copy.covers(0.0, 3.0));
    assert!(first.covers(0.0, 3.0) && !first.covers(10.0, 3.0));
}

#[test]
fn a_mesh_that_grows_from_nothing_begins_to_hide() {
    let mut file = file();
    file.scene["nodes"][0] = json!({"mesh": file.square(), "scale": [0, 0, 0]});
    file.keys("scale", "LINEAR", &[0.0, 2.0], &[[0.0; 3], [4.0; 3]]);
    let mut run = file.with_walls();
    assert!(!run.covers(0.0, 0.0));
    run.until(1.0);
    assert!(run.covers(1.9, 0.0) && !run.covers(2.1, 0.0));
}

#[test]
fn the_object_that_carries_an_emitter_does_not_hide_it_but_its_room_does() {
    let emitter = half_scene()["nodes"][0]["extensions"].clone();
    let cube = |side: f32, z: f32| json!({"mesh": 0, "scale": [side, side, side], "translation": [0, 0, z]});
    let with = |mut node: Value, key: &str, value: Value| {
        node[key] = value;
        node
    };
    let (sound, group) = (json!({"extensions": emitter}), json!({"children": [1, 2]}));
    let car = json!({"mesh": 0, "scale": [2, 2, 5]});
    let cases = [
        ("its own mesh", json!([with(cube(9.0, 0.0), "extensions", emitter)]), false),
        ("its child", json!([with(sound.clone(), "children", json!([1])), cube(9.0, 0.0)]), false),
        ("a car", json!([with(car.clone(), "children", json!([1])), sound]), false),
        ("a car beside its engine", json!([group, car, sound]), false),
        ("a room that holds it", json!([with(cube(4.0, 0.0), "children", json!([1])), sound]), true),
        ("a radio round it", json!([group, sound, cube(2.0, 0.0)]), false),
        ("a radio just by it", json!([group, cube(1.0, 0.55), sound]), false),
        ("a crate before it", json!([group, sound, cube(1.0, 0.7)]), true),
        ("a room round it", json!([group, sound, cube(4.0, 0.0)]), true),
        ("a radio elsewhere in the tree", json!([group, {"children": [3]}, cube(1.0, 0.0), sound]), false),
        ("another object just by it", json!([group, {"children": [3]}, cube(1.0, 0.55), sound]), true),
    ];
    for (name, nodes, hides) in cases {
        let mut file = file();
        file.cube(1);
        file.scene["nodes"] = nodes;
        let run = file.with_walls();
        assert_eq!(run.hides_emitter([0.0, 0.0, 20.0]), hides, "{name}");
        assert!(run.covers(0.0, 0.0), "{name} hides other sounds");
    }
}

#[test]
fn what_cannot_be_read_is_told_once_and_costs_only_itself() {
    type Spoil = fn(&mut Value, usize);
    let cases: [(&str, Spoil); 10] = [
        ("skinned", |scene, at| scene["nodes"][at + 1]["skin"] = 0.into()),
        ("EXT_mesh_gpu_instancing", |scene, at| {
            scene["nodes"][at + 1]["extensions"] = json!({"EXT_mesh_gpu_instancing": {}})
        }),
        ("does not exist", |scene, at| scene["nodes"][at + 1]["mesh"] = (1000 + at).into()),
        ("too large", |scene, at| scene["nodes"][at + 1]["scale"] = json!([1e20, 1e20, 1])),
        ("KHR_draco_mesh_compression", |scene, at| {
            scene["meshes"][at]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": {}});
            scene["accessors"][2 * at + 1]["bufferView"].take();
        }),
        ("EXT_meshopt_compression", |scene, at| {
            scene["bufferViews"][2 * at] =
                json!({"buffer": 1, "byteLength": 24, "extensions": {"EXT_meshopt_compression": {}}});
        }),
        ("buffer 1", |scene, at| scene["bufferViews"][2 * at]["buffer"] = 1.into()),
        ("past the end of its positions", |scene, at| scene["accessors"][2 * at + 1]["count"] = 3.into()),
        ("limit of 20000000 triangles", |scene, at| scene["accessors"][2 * at]["count"] = u64::MAX.into()),
        ("bytes in no buffer view", |scene, at| {
            scene["accessors"][2 * at + 1] =
                json!({"componentType": 5126, "type": "VEC3", "count": 100_000_000});
        }),
    ];
    for (reason, spoil) in cases {
        let mut file = file();
        for at in 0..=30 {
            let mesh = file.square();
            file.top_node(json!({"mesh": mesh, "translation": [5 * at, 0, 0]}));
        }
        (0..30).for_each(|at| spoil(&mut file.scene, at));
        let run = file.with_walls();
        let told = warnings(&run.world);
        assert!(told.len() == 1 && told[0].contains(reason) && told[0].contains("29 more"), "{told:?}");
        assert!(!run.covers(0.0, 0.0) && run.covers(150.0, 0.0), "{reason}");
    }
}

#[test]
fn a_mesh_with_impossible_coordinates_is_left_out_with_a_warning() {
    for (number, reason) in [(f32::NAN, "not finite"), (3e38, "too large")] {
        let mut file = file();
        let mesh = file.mesh(&[SQUARE[0], SQUARE[1], [0.0, number, 0.0]], &[0, 1, 2]);
        file.top_node(json!({"mesh": mesh}));
        let run = file.with_walls();
        assert!(warnings(&run.world)[0].contains(reason) && !run.covers(0.0, 0.0));
    }
}

#[test]
fn a_shared_mesh_counts_once_against_the_limit_and_each_of_its_places_counts() {
    let mut file = file();
    let (first, second) = (file.square(), file.square());
    for (at, mesh) in [first, second, first, first].into_iter().enumerate() {
        file.top_node(json!({"mesh": mesh, "translation": [5 * at, 0, 0]}));
    }
    let mut limits = Limits::default();
    (limits.triangles, limits.placed_shapes) = (3, 3);
    let run = Run::begun(loader().occlusion().limits(limits).load_bytes(&file.glb()).unwrap());
    assert_eq!([0.0, 5.0, 10.0, 15.0].map(|x| run.covers(x, 0.0)), [true, false, true, false]);
    assert_eq!(
        warnings(&run.world),
        [
            "/meshes/1/primitives/0: it passes the limit of 3 triangles; left out of occlusion",
            "/nodes/4: it passes the limit of 3 placed shapes; left out of occlusion",
        ]
    );
}
