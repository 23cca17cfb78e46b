//! Time-dependent nodes (4.6.9).

use crate::{clean, floats, is, tick};
use vrml97::{NodeId, Scene, Value};

const LOAD: f64 = 1_000_000_001.0;

/// A clip of 4 s named C, after the first tick.
fn clip(fields: &str, rest: &str) -> (Scene, NodeId) {
    let mut scene = clean(&format!("Sound {{ source DEF C AudioClip {{ {fields} }} }} {rest}"));
    let clip = scene.source(scene.sounds().next().unwrap().node).unwrap();
    scene.set_duration(clip, 4.0);
    scene.watch("C", "isActive").unwrap();
    tick(&mut scene, LOAD);
    (scene, clip)
}

fn send(scene: &mut Scene, field: &str, value: Value, after: f64) {
    scene.send("C", field, value).unwrap();
    tick(scene, LOAD + after);
}

#[test]
fn the_fields_say_whether_a_clip_is_active_at_load_and_where() {
    for (fields, position) in [
        ("", None),
        ("startTime 1", None),
        ("loop TRUE", Some(1.0)),
        ("loop TRUE pitch 2", Some(2.0)),
        ("loop TRUE startTime 4 stopTime 2", Some(1.0)),
        ("loop TRUE stopTime 1", None),
        ("loop TRUE startTime -1", None),
        ("startTime 999999998", Some(3.0)),
        ("loop TRUE startTime 2e9", None),
    ] {
        let (mut scene, clip) = clip(fields, "");
        assert_eq!(scene.playback(clip).position, position, "{fields}");
        assert_eq!(scene.take_events().len(), usize::from(position.is_some()), "{fields}");
        assert_eq!(scene.value("C", "duration_changed"), Ok(&Value::Time(4.0)));
    }
}

#[test]
fn an_active_clip_ignores_a_new_start_pitch_and_early_stop() {
    let (mut scene, clip) = clip("pitch 2", "");
    send(&mut scene, "startTime", Value::Time(LOAD), 0.0);
    for (field, value) in
        [("startTime", Value::Time(LOAD + 1.0)), ("pitch", Value::Float(1.0)), ("stopTime", Value::Time(5.0))]
    {
        let before = scene.value("C", field).unwrap().clone();
        send(&mut scene, field, value, 1.0);
        assert_eq!(scene.value("C", field), Ok(&before));
    }
    tick(&mut scene, LOAD + 1.99);
    assert!(is(&scene, "C", "isActive"));
    tick(&mut scene, LOAD + 2.0);
    let playback = scene.playback(clip);
    assert_eq!((playback.starts, playback.position, playback.was_stopped), (1, None, false));
}

#[test]
fn a_stop_is_at_once_and_ceasing_to_loop_lets_the_cycle_finish() {
    let (mut stopped, clip_id) = clip("loop TRUE", "");
    send(&mut stopped, "stopTime", Value::Time(LOAD), 0.5);
    assert!(stopped.playback(clip_id).was_stopped && !is(&stopped, "C", "isActive"));

    let (mut scene, _) = clip("loop TRUE", "");
    send(&mut scene, "loop", Value::Bool(false), 2.9);
    assert!(is(&scene, "C", "isActive"));
    tick(&mut scene, LOAD + 3.0);
    assert!(!is(&scene, "C", "isActive"));
    send(&mut scene, "loop", Value::Bool(true), 4.0);
    assert_eq!(scene.playback(clip_id).position, Some(1.0));
}

#[test]
fn both_times_in_one_cascade_restart_a_clip() {
    let (mut scene, clip) = clip(
        "loop TRUE",
        "DEF B TouchSensor {} ROUTE B.touchTime TO C.startTime ROUTE B.touchTime TO C.stopTime",
    );
    scene.trigger("B").unwrap();
    tick(&mut scene, LOAD + 1.0);
    assert_eq!((scene.playback(clip).starts, scene.playback(clip).position), (2, Some(0.0)));
}

#[test]
fn a_timer_sends_fractions_cycle_times_and_a_last_one() {
    let mut scene = clean(
        "DEF T TimeSensor { startTime 100 cycleInterval 2 loop TRUE stopTime 104.5 } DEF Blink TimeSensor { startTime 100.1 cycleInterval 0.01 }",
    );
    scene.watch("T", "cycleTime").unwrap();
    scene.watch("Blink", "fraction").unwrap();
    let fractions = [99.0, 100.0, 101.5, 102.0, 104.25, 107.0].map(|now| {
        tick(&mut scene, now);
        floats(&scene, "T", "fraction_changed")[0]
    });
    assert_eq!(fractions, [0.0, 0.0, 0.75, 1.0, 0.125, 0.25]);
    let (cycles, blinks): (Vec<_>, Vec<_>) =
        scene.take_events().into_iter().partition(|event| &*event.node == "T");
    assert_eq!(
        cycles.into_iter().map(|event| event.value).collect::<Vec<_>>(),
        [100.0, 102.0, 104.0].map(Value::Time)
    );
    assert_eq!(blinks.last().map(|event| &event.value), Some(&Value::Float(1.0)));
    assert!(!is(&scene, "T", "isActive") && !is(&scene, "Blink", "isActive"));
}

#[test]
fn a_timer_starts_a_clip_on_each_cycle_even_back_to_back() {
    let (mut scene, clip) = clip(
        "",
        "DEF T TimeSensor { loop TRUE cycleInterval 4 startTime 1000000001.5 } ROUTE T.cycleTime TO C.startTime",
    );
    (1..=100).for_each(|step| tick(&mut scene, LOAD + 0.13 * f64::from(step)));
    assert_eq!(scene.playback(clip).starts, 4);
}

#[test]
fn a_disabled_timer_stops_and_goes_on_in_phase() {
    let mut scene = clean("DEF C TimeSensor { loop TRUE cycleInterval 4 }");
    let states = [(false, 1.0), (true, 2.0)].map(|(enabled, after)| {
        send(&mut scene, "enabled", Value::Bool(enabled), after);
        (is(&scene, "C", "isActive"), floats(&scene, "C", "fraction_changed")[0])
    });
    assert_eq!(states, [(false, 0.5), (true, 0.75)]);
}

#[test]
fn a_timers_last_time_is_its_end_and_a_stop_that_is_sent_late_counts_as_of_now() {
    let last = |scene: &Scene| (scene.value("C", "time").cloned(), floats(scene, "C", "fraction_changed")[0]);
    for (fields, end, fraction) in [("", 104.0, 1.0), ("loop TRUE stopTime 105", 105.0, 0.25)] {
        let mut scene = clean(&format!("DEF C TimeSensor {{ startTime 100 cycleInterval 4 {fields} }}"));
        [101.0, 110.0].into_iter().for_each(|now| tick(&mut scene, now));
        assert_eq!(last(&scene), (Ok(Value::Time(end)), fraction));
    }
    let mut scene = clean("DEF C TimeSensor { loop TRUE cycleInterval 4 }");
    send(&mut scene, "stopTime", Value::Time(LOAD), 2.0);
    assert_eq!(last(&scene), (Ok(Value::Time(LOAD + 2.0)), 0.75));
}

#[test]
fn a_timer_that_is_joined_part_way_starts_a_clip_in_step_with_its_cycle() {
    let (scene, clip) =
        clip("", "DEF T TimeSensor { loop TRUE cycleInterval 10 } ROUTE T.cycleTime TO C.startTime");
    assert_eq!(scene.value("T", "cycleTime"), Ok(&Value::Time(LOAD - 1.0)));
    assert_eq!(scene.playback(clip).position, Some(1.0));
}
