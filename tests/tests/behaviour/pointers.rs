//! The writable pointers of `KHR_audio_emitter`, from an animation and from the application.

use approx::assert_abs_diff_eq;
use omi_audio::model::{PropertyError, Setting};
use omi_audio_tests::files::block;
use omi_audio_tests::worlds::{Animated, Run, half_scene, load, warnings};
use serde_json::{Value, json};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

const BLOCK: &str = "/extensions/KHR_audio_emitter";

/// Four metres from the listener, which is at a right angle to a cone. The gain is 1/4 × 3/4.
fn scene() -> Value {
    let mut scene = half_scene();
    scene["nodes"][0]["translation"] = json!([3, 0, 0]);
    let cone = json!({"shapeType": "cone", "coneInnerAngle": 0, "coneOuterAngle": TAU, "coneOuterGain": 0.5});
    block(&mut scene)["emitters"][0]["positional"] = cone;
    scene
}

/// The value changes after half a second: once by an animation, and once by the application.
fn both_ways(scene: &Value, rest: &str, value: Setting) -> [Run; 2] {
    let (pointer, mut by_host) = (format!("{BLOCK}/{rest}"), Run::new(load(scene)));
    let number = |setting| match setting {
        Setting::Number(number) => number,
        Setting::Flag(flag) => f32::from(flag),
    };
    let (before, mut file) = (number(by_host.world.get(&pointer).unwrap()), Animated::new(scene.clone()));
    file.keys(&pointer, "STEP", &[0.0, 0.5, 9.0], &[[before], [number(value)], [number(value)]]);
    by_host.until(0.5);
    by_host.world.set(&pointer, value).unwrap();
    [file.run(), by_host]
}

#[test]
fn each_number_changes_the_level_as_its_formula_says() {
    for (rest, value, gain) in [
        ("emitters/0/gain", 2.0, 2.0 * 0.25 * 0.75),
        ("sources/0/gain", 0.5, 0.5 * 0.25 * 0.75),
        ("emitters/0/positional/coneInnerAngle", PI + 0.1, 0.25),
        ("emitters/0/positional/coneOuterAngle", FRAC_PI_2, 0.25 * 0.5),
        ("emitters/0/positional/coneOuterGain", 0.0, 0.25 * 0.5),
        ("emitters/0/positional/maxDistance", 2.0, 0.5 * 0.75),
        ("emitters/0/positional/refDistance", 3.0, 0.75 * 0.75),
        ("emitters/0/positional/rolloffFactor", 3.0, 0.1 * 0.75),
    ] {
        for mut run in both_ways(&scene(), rest, value.into()) {
            assert_abs_diff_eq!(run.until(0.6), 0.5 * gain, epsilon = 1e-5);
            assert_eq!(run.world.get(&format!("{BLOCK}/{rest}")), Ok(value.into()));
        }
    }
}

#[test]
fn the_playback_rate_changes_how_fast_the_clip_goes() {
    let mut scene = half_scene();
    block(&mut scene)["audio"][0]["uri"] = "ramp.wav".into();
    for rest in ["sources/0/playbackRate", "sources/0/pitchSpeed"] {
        for mut run in both_ways(&scene, rest, 2.0.into()) {
            assert_abs_diff_eq!(run.until(1.5), 0.1 * (0.5 + 2.0), epsilon = 0.002);
        }
    }
}

#[test]
fn each_flag_starts_or_ends_the_sound() {
    let mut waiting = half_scene();
    block(&mut waiting)["sources"][0]["autoplay"] = false.into();
    for (scene, rest, value, heard) in [
        (half_scene(), "sources/0/loop", false, 0.0),
        (waiting.clone(), "sources/0/autoplay", true, 0.5),
        (waiting.clone(), "sources/0/autoPlay", true, 0.5),
        (half_scene(), "sources/0/autoplay", false, 0.5),
        (waiting, "sources/0/playing", true, 0.5),
        (half_scene(), "sources/0/playing", false, 0.0),
    ] {
        for mut run in both_ways(&scene, rest, value.into()) {
            assert_eq!(run.until(0.6), heard, "{rest}");
        }
    }
}

#[test]
fn autoplay_that_is_turned_off_before_the_start_never_starts() {
    let mut run = Run::new(load(&half_scene()));
    run.world.set(&format!("{BLOCK}/sources/0/autoplay"), false).unwrap();
    assert_eq!(run.until(0.1), 0.0);
}

#[test]
fn playing_does_not_restart_what_plays() {
    let mut scene = half_scene();
    block(&mut scene)["audio"][0]["uri"] = "ramp.wav".into();
    let [_, mut run] = both_ways(&scene, "sources/0/playing", true.into());
    assert_abs_diff_eq!(run.until(1.0), 0.1, epsilon = 0.001);
}

#[test]
fn a_value_reaches_every_place_and_a_spline_that_overshoots_is_held_in_range() {
    let mut scene = half_scene();
    scene["nodes"] = json!([scene["nodes"][0], scene["nodes"][0]]);
    scene["scenes"][0]["nodes"] = json!([0, 1]);
    let mut file = Animated::new(scene);
    file.keys(
        &format!("{BLOCK}/emitters/0/gain"),
        "CUBICSPLINE",
        &[0.0, 1.0],
        &[[0.0], [0.0], [-5.0], [0.0], [0.25], [0.0]],
    );
    let mut run = file.run();
    run.world.animation_mut(0).unwrap().set_looping(false);
    assert_eq!([run.until(0.3), run.until(1.1)], [0.0, 0.25]);
    assert_eq!(run.engine.take_warnings(), []);
    run.world.stop_animations();
    assert_eq!(run.until(1.2), 1.0);
}

#[test]
fn what_cannot_be_set_says_why() {
    let mut world = load(&half_scene());
    let mut set = |rest: &str, value: Setting| world.set(&format!("{BLOCK}/{rest}"), value).unwrap_err();
    assert_eq!(set("emitters/0/name", 1.0.into()), PropertyError::UnknownPointer);
    assert_eq!(set("emitters/1/gain", 1.0.into()), PropertyError::NoSuchItem);
    assert_eq!(set("emitters/0/positional/coneOuterGain", 1.0.into()), PropertyError::NotApplicable);
    assert_eq!(set("sources/0/loop", 1.0.into()), PropertyError::ExpectedFlag);
    for value in [true.into(), f32::NAN.into(), (-1.0).into()] {
        assert!(matches!(set("sources/0/gain", value), PropertyError::ExpectedNumber(_)));
    }
    for rest in ["emitters/7/gain", "emitters/0/positional/coneOuterGain", "emitters/0/type"] {
        let mut file = Animated::new(half_scene());
        file.keys(&format!("{BLOCK}/{rest}"), "STEP", &[0.0], &[[0.0]]);
        assert!(warnings(&file.run().world)[0].starts_with("/animations/0/channels/0: "), "{rest}");
    }
}

#[test]
fn what_is_set_after_an_animation_is_stopped_holds() {
    let (mut file, gain) = (Animated::new(half_scene()), format!("{BLOCK}/emitters/0/gain"));
    file.keys(&gain, "STEP", &[0.0], &[[0.0]]);
    file.keys("translation", "STEP", &[0.0], &[[9.0; 3]]);
    let mut run = file.run();
    run.until(0.1);
    run.world.stop_animations();
    run.world.set(&gain, 0.5).unwrap();
    run.world.emitter_mut(0).unwrap().set_pose([1.0, 0.0, 0.0]);
    assert_eq!(run.until(0.2), 0.125);
}

#[test]
fn a_last_key_starts_a_source_and_counts_as_its_starter() {
    let mut file = Animated::new(half_scene());
    block(&mut file.scene)["sources"][0]["autoplay"] = false.into();
    file.keys(&format!("{BLOCK}/sources/0/autoplay"), "STEP", &[0.0, 1.0], &[[0.0], [1.0]]);
    let mut run = file.run();
    assert_eq!(run.world.starters(0).len(), 1);
    assert_eq!([run.until(0.9), run.until(1.1)], [0.0, 0.5]);
}

#[test]
fn a_source_keeps_its_pointer_when_its_emitter_holds_its_flags() {
    let mut scene = half_scene();
    block(&mut scene)["sources"][0] = json!({"audio": 0});
    block(&mut scene)["emitters"][0] = json!({"type": "global", "source": 0, "loop": true, "playing": true});
    for mut run in both_ways(&scene, "sources/0/gain", 0.5.into()) {
        assert_eq!(run.until(0.6), 0.25);
    }
}
