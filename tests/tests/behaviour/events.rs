//! `MSFT_audio_emitter`'s random clips and animation events.

use approx::assert_abs_diff_eq;
use omi_audio_tests::worlds::{Animated, Run, half_scene, loader};
use scene_loader::vrml97::Starter;
use serde_json::{Value, json};

/// One emitter, and an animation of three seconds.
fn file(emitter: Value, events: Value) -> Animated {
    let mut scene = half_scene();
    let clips = ["ramp.wav", "half.wav", "quarter.wav", "gone.wav"].map(|uri| json!({"uri": uri}));
    scene["extensionsUsed"] = json!(["MSFT_audio_emitter"]);
    scene["extensions"] = json!({"MSFT_audio_emitter": {"clips": clips, "emitters": [emitter]}});
    scene["nodes"][0]["extensions"] = json!({"MSFT_audio_emitter": {"emitters": [0]}});
    let mut file = Animated::new(scene);
    file.keys("scale", "STEP", &[0.0, 3.0], &[[1.0; 3]; 2]);
    file.scene["animations"][0]["extensions"] = json!({"MSFT_audio_emitter": {"events": events}});
    file
}

/// The clip's value is a tenth of its position.
fn ramp() -> Run {
    let event = |time: f32, action| json!({"time": time, "action": action, "emitter": 0, "startOffset": 1});
    let events = json!([event(2.5, "stop"), event(0.5, "play"), event(1.0, "pause"), event(1.5, "play")]);
    file(json!({"clips": [{"clip": 0}]}), events).run()
}

#[track_caller]
fn assert_position(run: &mut Run, seconds: f64, position: f32) {
    assert_abs_diff_eq!(run.until(seconds) * 10.0, position, epsilon = 0.015);
}

#[test]
fn events_play_pause_and_stop_on_every_turn() {
    let mut run = ramp();
    assert_eq!((run.world.warnings(), run.world.starters(0)), (&[][..], vec![Starter::Timer("0".into())]));
    for turn in [0.0, 3.0] {
        for (seconds, position) in [(0.4, 0.0), (0.9, 1.4), (1.4, 0.0), (2.0, 2.0), (2.9, 0.0)] {
            assert_position(&mut run, turn + seconds, position);
        }
    }
}

#[test]
fn the_sound_follows_the_animation_when_it_is_sought_paused_or_stopped() {
    let mut run = ramp();
    run.world.animation_mut(0).unwrap().seek(1.75);
    assert_position(&mut run, 0.1, 1.85);
    run.world.animation_mut(0).unwrap().pause();
    assert_position(&mut run, 1.0, 0.0);
    run.world.animation_mut(0).unwrap().play();
    assert_position(&mut run, 1.1, 1.95);
    run.world.animation_mut(0).unwrap().stop();
    assert_position(&mut run, 1.2, 0.0);
}

#[test]
fn an_animation_that_ends_takes_its_sound_with_it() {
    let mut run =
        file(json!({"clips": [{"clip": 0}]}), json!([{"time": 0, "action": "play", "emitter": 0}])).run();
    run.world.animation_mut(0).unwrap().set_looping(false);
    assert_position(&mut run, 2.9, 2.9);
    assert_position(&mut run, 3.1, 0.0);
}

#[test]
fn one_clip_plays_at_a_time_by_its_weight_and_the_seed() {
    let clips =
        json!([{"clip": 1, "weight": 3}, {"clip": 2}, {"clip": 0, "weight": 0}, {"clip": 3, "weight": 50}]);
    let bytes = file(json!({"clips": clips, "loop": true}), json!([])).glb();
    let picks = |seed| {
        let mut run = Run::new(loader().seed(seed).load_bytes(&bytes).unwrap());
        Vec::from_iter((1..=400).map(|turn| {
            run.world.emitter_mut(0).unwrap().play();
            run.until(0.03 * f64::from(turn))
        }))
    };
    let first = picks(0);
    let count = |level| first.iter().filter(|&&heard| heard == level).count();
    // Three standard deviations of a binomial distribution are 26.
    assert!(count(0.5).abs_diff(300) < 26 && count(0.5) + count(0.25) == 400, "{first:?}");
    assert!(first == picks(0) && first != picks(1));
}

#[test]
fn an_event_reaches_an_emitter_on_the_scene() {
    let mut file = file(
        json!({"clips": [{"clip": 2}], "loop": true}),
        json!([{"time": 0.5, "action": "play", "emitter": 0}]),
    );
    file.scene["scenes"][0]["extensions"] = json!({"MSFT_audio_emitter": {"emitters": [0]}});
    let mut run = file.run();
    assert_eq!([run.until(0.4), run.until(0.6)], [0.0, 0.5]);
}

#[test]
fn a_pause_of_what_is_not_playing_holds_nothing_back() {
    let event = |time: f32, action, offset: f32| json!({"time": time, "action": action, "emitter": 0, "startOffset": offset});
    let [pause, play] = [event(1.0, "pause", 0.0), event(1.5, "play", 0.0)];
    for earlier in
        [vec![], vec![event(0.0, "play", 0.0), event(0.5, "stop", 0.0)], vec![event(0.0, "play", 3.9)]]
    {
        let events = [earlier, vec![pause.clone(), play.clone()]].concat();
        assert_position(&mut file(json!({"clips": [{"clip": 0}]}), events.into()).run(), 2.0, 0.5);
    }
}
