//! Node animation, against the formulas of glTF 2.0's appendix C.

use approx::assert_abs_diff_eq;
use omi_audio::{Engine, Pose};
use omi_audio_tests::files::{block, wav};
use omi_audio_tests::signal::{HZ, click_dbfs, ear, joined, sine};
use omi_audio_tests::worlds::{Animated, Run, half_scene, loader, warnings};
use scene_loader::{ChoiceError, Limits};
use serde_json::json;
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_8};

/// The emitter stands one metre along X from node 0, which stands under a still node 10 m up.
fn arm() -> Animated {
    let mut scene = half_scene();
    let mut tip = scene["nodes"][0].take();
    tip["translation"] = json!([1, 0, 0]);
    scene["nodes"] = json!([{"children": [3, 1]}, tip, {"translation": [0, 10, 0], "children": [0]}, {}]);
    scene["scenes"][0]["nodes"] = json!([2]);
    Animated::new(scene)
}

fn slide(file: &mut Animated, seconds: f32, to: f32) -> usize {
    file.keys("translation", "LINEAR", &[0.0, seconds], &[[0.0; 3], [to, 0.0, 0.0]])
}

#[track_caller]
fn assert_at(run: &mut Run, seconds: f64, [x, z]: [f32; 2]) {
    run.until(seconds);
    assert_abs_diff_eq!(run.world.emitters()[0].pose().position()[..], [x, 10.0, z], epsilon = 2e-4);
}

#[test]
fn each_interpolation_holds_before_its_first_key_and_loops_after_its_last() {
    let keys = [[2.0, 0.0, 0.0], [6.0, 0.0, 0.0]];
    let spline = [[9.0; 3], keys[0], [3.0, 0.0, 0.0], [-1.0, 0.0, 0.0], keys[1], [9.0; 3]];
    // At t = 1/4 of two seconds, the four Hermite weights are 27/32, 9/64, 5/32 and −3/64.
    let hermite = 27.0 / 32.0 * 2.0 + 2.0 * 9.0 / 64.0 * 3.0 + 5.0 / 32.0 * 6.0 + 2.0 * 3.0 / 64.0;
    for (interpolation, values, between) in
        [("STEP", &keys[..], 2.0), ("LINEAR", &keys, 3.0), ("CUBICSPLINE", &spline, hermite)]
    {
        let mut file = arm();
        file.keys("translation", interpolation, &[1.0, 3.0], values);
        let mut run = file.run();
        for (seconds, x) in [(0.5, 2.0), (1.5, between), (3.5, 2.0), (4.5, between)] {
            assert_at(&mut run, seconds, [x + 1.0, 0.0]);
        }
    }
}

#[test]
fn rotation_takes_the_short_way_at_an_even_pace_and_scale_stretches_children() {
    for sign in [1.0, -1.0] {
        let mut file = arm();
        let quarter_turn = [0.0, sign * FRAC_1_SQRT_2, 0.0, sign * FRAC_1_SQRT_2];
        file.keys("rotation", "LINEAR", &[0.0, 4.0], &[[0.0, 0.0, 0.0, 1.0], quarter_turn]);
        file.keys("/nodes/0/scale", "LINEAR", &[0.0, 2.0], &[[1.0; 3], [5.0; 3]]);
        assert_at(&mut file.run(), 1.0, [3.0 * FRAC_PI_8.cos(), -3.0 * FRAC_PI_8.sin()]);
    }
}

#[test]
fn a_spline_of_rotations_is_normalised() {
    let mut file = arm();
    let values = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.0, 1.0, 0.0, 0.0], [0.0; 4]];
    file.keys("rotation", "CUBICSPLINE", &[0.0, 2.0], &values);
    assert_at(&mut file.run(), 1.0, [0.0, -1.0]);
}

#[test]
fn normalised_integers_are_fractions_of_their_full_scale() {
    let shorts = |values: [i32; 2]| values.map(|value| (value as u16).to_le_bytes()).concat();
    for (component, bytes, gain) in [
        (5120, vec![127, 127 - 100], 27.0 / 127.0),
        (5121, vec![255, 51], 0.2),
        (5122, shorts([-32_768, 16_384]), 16_384.0 / 32_767.0),
        (5123, shorts([0, 49_151]), 0.75),
    ] {
        let mut file = Animated::new(half_scene());
        let view = file.view(&bytes);
        let output = file.accessor(json!({"bufferView": view, "componentType": component, "normalized": true, "type": "SCALAR", "count": 2}));
        file.animate("/extensions/KHR_audio_emitter/emitters/0/gain", "STEP", &[0.0, 0.1], output);
        let mut run = file.run();
        run.world.animation_mut(0).unwrap().set_looping(false);
        assert_abs_diff_eq!(run.until(0.2), 0.5 * gain, epsilon = 1e-5);
    }
}

#[test]
fn a_sparse_accessor_replaces_zeros_or_its_base() {
    for (has_base, before) in [(false, 0.0), (true, 7.0)] {
        let mut file = arm();
        // The base is interleaved with a fourth number.
        let (base, values) = (file.floats(&[[7.0, 0.0, 0.0, 9.0]; 3]), file.floats(&[[4.0, 0.0, 0.0]]));
        file.scene["bufferViews"][base]["byteStride"] = 16.into();
        let indices = json!({"bufferView": file.view(&[1, 0]), "componentType": 5123});
        let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": values}});
        let output = file.accessor(json!({"bufferView": has_base.then_some(base), "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}));
        file.animate("translation", "STEP", &[0.0, 1.0, 2.0], output);
        let mut run = file.run();
        assert_at(&mut run, 0.5, [before + 1.0, 0.0]);
        assert_at(&mut run, 1.5, [5.0, 0.0]);
    }
}

#[test]
fn a_camera_that_rides_with_an_emitter_does_not_lag_it() {
    let mut file = arm();
    file.scene["nodes"][3]["camera"] = 0.into();
    slide(&mut file, 1.0, 100.0);
    let Run { mut world, mut engine } = file.run();
    for _ in 0..20 {
        world.update_from_camera(&mut engine, |camera| camera);
        assert_abs_diff_eq!(engine.render(480)[[479, 1]], 0.5, epsilon = 1e-4);
    }
    assert!(world.camera().unwrap().position()[0] > 19.0);
}

#[test]
fn of_animations_that_conflict_the_first_plays_until_the_host_says_otherwise() {
    let mut file = arm();
    file.keys("translation", "STEP", &[0.0], &[[-9.0, 0.0, 0.0]]);
    slide(&mut file, 10.0, 10.0);
    let quick = slide(&mut file, 10.0, 20.0);
    file.scene["animations"][quick]["name"] = "Quick".into();
    file.keys("/nodes/3/scale", "STEP", &[0.0, 1.0], &[[1.0; 3]; 2]);
    let mut run = file.run();
    let playing =
        |run: &Run| Vec::from_iter(run.world.animations().iter().map(|animation| animation.is_playing()));
    assert_eq!(playing(&run), [false, true, false, true]);
    assert_at(&mut run, 1.0, [2.0, 0.0]);

    run.world.animation_mut("Quick").unwrap().play();
    assert_at(&mut run, 2.0, [3.0, 0.0]);
    assert_eq!(playing(&run), [false, false, true, true]);
    assert_eq!(run.world.choose_animations([1, 2]), Err(ChoiceError::Conflict(1, 2)));
    assert_eq!(run.world.choose_animations(["Slow"]), Err(ChoiceError::NoSuchAnimation("Slow".into())));
    run.world.choose_animations([0]).unwrap();
    assert_at(&mut run, 3.0, [-8.0, 0.0]);
    assert_eq!(playing(&run), [true, false, false, false]);
    run.world.stop_animations();
    assert_at(&mut run, 4.0, [1.0, 0.0]);
}

#[test]
fn the_host_can_pause_seek_and_play_once() {
    let mut file = arm();
    slide(&mut file, 4.0, 4.0);
    let mut run = file.run();
    run.until(1.0);
    run.world.animation_mut(0).unwrap().pause();
    assert_at(&mut run, 2.0, [2.0, 0.0]);
    run.world.animation_mut(0).unwrap().seek(6.5);
    assert_at(&mut run, 3.0, [3.5, 0.0]);
    run.world.animation_mut(0).unwrap().play();
    assert_at(&mut run, 4.0, [4.5, 0.0]);
    run.world.animation_mut(0).unwrap().set_looping(false);
    assert_at(&mut run, 5.0, [5.0, 0.0]);
    assert!(!run.world.animations()[0].is_playing());
    run.world.animation_mut(0).unwrap().play();
    assert_at(&mut run, 5.5, [1.5, 0.0]);
    run.engine = Engine::offline();
    assert_at(&mut run, 0.5, [2.0, 0.0]);
}

#[test]
fn a_fly_by_at_20_metres_a_second_is_smooth() {
    let mut file = Animated::new(half_scene());
    block(&mut file.scene)["audio"][0] = json!({"bufferView": file.view(&wav(&sine(200.0, 4800, HZ), HZ))});
    file.keys("translation", "LINEAR", &[0.0, 1.0], &[[-10.0, 0.0, -0.5], [10.0, 0.0, -0.5]]);
    let Run { mut world, mut engine } = file.run();
    let blocks = [(); 95].map(|()| {
        world.update(&mut engine, Pose::default());
        engine.render(480)
    });
    let out = joined(&blocks);
    assert!(
        out[[22_140, 0]].abs() > 0.3
            && click_dbfs(&ear(&out, 0)) < -60.0
            && click_dbfs(&ear(&out, 1)) < -60.0
    );
}

#[test]
fn a_bad_channel_is_named_and_costs_only_itself() {
    let faults = [
        ("/animations/0/channels/0/sampler", json!(4), "sampler does not exist"),
        ("/animations/0/channels/0/target/node", json!(9), "no node 9"),
        ("/animations/0/samplers/0/interpolation", json!("SMOOTH"), "interpolation"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "asks for 6"),
        ("/animations/0/samplers/0/output", json!(99), "does not exist"),
        ("/animations/0/samplers", json!("x"), "invalid type"),
        ("/accessors/0/count", json!(0), "one or more"),
        ("/accessors/0/count", json!(3), "past the end"),
        ("/accessors/0/count", json!(u64::MAX), "limit of"),
        ("/accessors/0/type", json!("VEC2"), "of 3 numbers"),
        ("/accessors/0/componentType", json!(1), "unknown"),
        ("/bufferViews/0/buffer", json!(1), "buffer 1"),
        (
            "/bufferViews/0",
            json!({"buffer": 1, "byteLength": 24, "extensions": {"EXT_meshopt_compression": {}}}),
            "meshopt",
        ),
    ];
    for (pointer, value, reason) in faults {
        let mut file = arm();
        slide(&mut file, 1.0, 9.0);
        file.keys("scale", "STEP", &[0.0], &[[2.0; 3]]);
        *file.scene.pointer_mut(pointer).unwrap() = value;
        let mut run = file.run();
        assert!(
            matches!(&warnings(&run.world)[..], [only] if only.contains(reason)),
            "{:?}",
            run.world.warnings()
        );
        assert_at(&mut run, 0.1, [2.0, 0.0]);
    }
    for (times, x, reason) in [([1.0, 0.0], 1.0, "backwards"), ([0.0, 1.0], f32::NAN, "not finite")] {
        let mut file = arm();
        file.keys("translation", "LINEAR", &times, &[[x; 3]; 2]);
        assert!(warnings(&file.run().world)[0].contains(reason));
    }
}

#[test]
fn keyframes_that_sound_does_not_need_are_not_read() {
    let mut file = arm();
    file.keys("/nodes/3/translation", "LINEAR", &[0.0, 7.0], &[[0.0; 3]; 2]);
    let mut limits = Limits::default();
    limits.animation_bytes = 0;
    let world = loader().limits(limits).load_bytes(&file.glb()).unwrap();
    assert_eq!((world.warnings(), world.animations()[0].seconds()), (&[][..], 7.0));
    assert!(!world.animations()[0].affects_sound());
}
