//! Routes, interpolators, sensors and binding.

use crate::{clean, floats, is, load_files, tick};
use approx::assert_abs_diff_eq;
use vrml97::{EventError, Limits, Scene, Value, Viewer};

fn stand(scene: &mut Scene, now: f64, position: [f32; 3], forward: [f32; 3]) {
    scene.tick(now, &Viewer { position, forward, ..Viewer::default() });
}

fn events(scene: &mut Scene) -> String {
    scene
        .take_events()
        .iter()
        .map(|event| format!("{}.{}={:?} ", event.node, event.field, event.value))
        .collect()
}

#[test]
fn each_interpolator_blends_in_its_own_way() {
    let half = 0.5f32.sqrt();
    for (kind, key, values, fraction, expected) in [
        ("Scalar", "0 1 3", "0 10 30", 2.0, &[20.0][..]),
        ("Scalar", "0 1", "4 8", -1.0, &[4.0]),
        ("Scalar", "0 1", "4 8", 9.0, &[8.0]),
        ("Scalar", "0 1 1 2", "0 1 5 7", 1.5, &[6.0]),
        ("Scalar", "0 1 2", "4 8", 2.0, &[8.0]),
        ("Position", "0 1", "0 0 0 4 8 -4", 0.25, &[1.0, 2.0, -1.0]),
        ("Coordinate", "0 1", "0 0 0 1 1 1, 2 0 0 1 1 5", 0.5, &[1.0, 0.0, 0.0, 1.0, 1.0, 3.0]),
        ("Normal", "0 1", "1 0 0 0 1 0", 0.5, &[half, half, 0.0]),
        ("Orientation", "0 1", "0 1 0 0 0 0.5 0 2", 0.25, &[0.0, 1.0, 0.0, 0.5]),
        ("Orientation", "0 1", "0 1 0 0 0 1 0 5.283185", 0.5, &[0.0, -1.0, 0.0, 0.5]),
        ("Color", "0 1", "1 0 0 0 0 1", 0.5, &[1.0, 0.0, 1.0]),
    ] {
        let mut scene = clean(&format!("DEF I {kind}Interpolator {{ key [{key}] keyValue [{values}] }}"));
        scene.send("I", "set_fraction", Value::Float(fraction)).unwrap();
        tick(&mut scene, 0.0);
        assert_abs_diff_eq!(floats(&scene, "I", "value_changed")[..], expected, epsilon = 1e-4);
    }
}

#[test]
fn a_loop_of_routes_is_broken_and_a_later_event_still_passes() {
    let mut scene = clean(
        "DEF A Sound {} DEF Half ScalarInterpolator { key [0 1] keyValue [0 0.5] }
        ROUTE A.intensity TO Half.fraction ROUTE Half.value TO A.intensity",
    );
    scene.watch("A", "intensity").unwrap();
    [1.0, 0.5].into_iter().for_each(|value| scene.send("A", "intensity", Value::Float(value)).unwrap());
    tick(&mut scene, 0.0);
    assert_eq!(
        scene.take_events().into_iter().map(|event| event.value).collect::<Vec<_>>(),
        [1.0, 0.5, 0.5, 0.25].map(Value::Float)
    );
}

#[test]
fn the_host_is_told_what_is_wrong_with_a_request() {
    let mut scene = clean("DEF S Sound {} DEF G Group {}");
    assert_eq!(scene.send("X", "intensity", Value::Float(0.0)), Err(EventError::NoNode("X".into())));
    assert!(matches!(scene.send("S", "spatialize", Value::Bool(false)), Err(EventError::NoField { .. })));
    for value in [Value::Bool(true), Value::Float(f32::NAN)] {
        assert_eq!(scene.send("S", "intensity", value), Err(EventError::WrongType("SFFloat")));
    }
    assert_eq!(scene.trigger("G"), Err(EventError::NoTrigger("G".into())));
}

#[test]
fn a_touch_is_a_press_and_a_release_unless_the_sensor_is_disabled() {
    let mut scene = clean(
        "PROTO B [ eventOut SFTime pressed ] { TouchSensor { touchTime IS pressed } } DEF Bell B {} DEF T TouchSensor {} DEF Off TouchSensor { enabled FALSE }",
    );
    for (node, field) in [("T", "isActive"), ("T", "touchTime"), ("Off", "touchTime"), ("Bell", "pressed")] {
        scene.watch(node, field).unwrap();
    }
    ["T", "Off", "Bell"].into_iter().for_each(|name| scene.trigger(name).unwrap());
    tick(&mut scene, 7.0);
    assert_eq!(
        events(&mut scene),
        "T.isActive=Bool(true) T.isActive=Bool(false) T.touchTime=Time(7.0) Bell.pressed=Time(7.0) "
    );
}

#[test]
fn a_trigger_also_leaves_a_sensor_that_acts_only_on_leaving() {
    let mut scene = clean("DEF P ProximitySensor {} DEF T TimeSensor {} ROUTE P.exitTime TO T.startTime");
    scene.trigger("P").unwrap();
    tick(&mut scene, 7.0);
    assert!(is(&scene, "T", "isActive"));
}

#[test]
fn proximity_is_the_union_of_a_sensors_shown_boxes() {
    let mut scene = clean(
        "Transform { translation 10 0 0 scale 2 2 2 rotation 0 1 0 1.5707963 children DEF P ProximitySensor { size 1 1 4 } }
        Transform { translation 16 0 0 children USE P } Switch { choice USE P } DEF Flat ProximitySensor { size 9 0 9 }",
    );
    [("P", "enterTime"), ("P", "exitTime"), ("Flat", "enterTime")]
        .into_iter()
        .for_each(|(node, field)| scene.watch(node, field).unwrap());
    for (now, x) in [(1.0, 0.0), (2.0, 6.5), (3.0, 16.0), (4.0, 17.0), (5.0, 12.0)] {
        stand(&mut scene, now, [x, 0.0, 0.0], [0.0, 0.0, -1.0]);
    }
    assert_eq!(events(&mut scene), "P.enterTime=Time(2.0) P.exitTime=Time(4.0) P.enterTime=Time(5.0) ");
    assert_abs_diff_eq!(floats(&scene, "P", "position_changed")[..], [0.0, 0.0, 1.0], epsilon = 1e-5);
    assert_abs_diff_eq!(
        floats(&scene, "P", "orientation_changed")[..],
        [0.0, -1.0, 0.0, std::f32::consts::FRAC_PI_2],
        epsilon = 1e-3
    );
}

#[test]
fn a_box_is_visible_within_the_field_of_view_and_the_limit() {
    let mut scene = clean(
        "NavigationInfo { visibilityLimit 50 } Viewpoint { fieldOfView 1.5708 } DEF V VisibilitySensor { size 2 2 2 }",
    );
    for (position, forward, is_seen) in [
        ([0.0, 0.0, 10.0], [0.0, 0.0, -1.0], true),
        ([0.0, 0.0, 10.0], [0.0, 0.0, 1.0], false),
        ([0.0, 11.9, 10.0], [0.0, 0.0, -1.0], true),
        ([0.0, 12.1, 10.0], [0.0, 0.0, -1.0], false),
        ([0.0, 0.0, 52.0], [0.0, 0.0, -1.0], false),
        ([0.0; 3], [1.0, 0.0, 0.0], true),
    ] {
        stand(&mut scene, 0.0, position, forward);
        assert_eq!(is(&scene, "V", "isActive"), is_seen, "{position:?}");
    }
}

#[test]
fn viewpoints_are_bound_on_a_stack() {
    let mut scene = clean(
        "DEF A Viewpoint {} Transform { translation 5 0 0 children DEF B Viewpoint { position 0 1 0 } }",
    );
    [("A", "isBound"), ("B", "isBound"), ("B", "bindTime")]
        .into_iter()
        .for_each(|(node, field)| scene.watch(node, field).unwrap());
    let eye = |scene: &Scene| scene.viewpoint().unwrap().matrix[3];
    assert_eq!(eye(&scene), [0.0, 0.0, 10.0, 1.0]);
    scene.trigger("B").unwrap();
    tick(&mut scene, 1.0);
    assert_eq!(eye(&scene), [5.0, 1.0, 0.0, 1.0]);
    assert_eq!(
        events(&mut scene),
        "A.isBound=Bool(true) A.isBound=Bool(false) B.isBound=Bool(true) B.bindTime=Time(1.0) "
    );
    scene.send("B", "set_bind", Value::Bool(false)).unwrap();
    tick(&mut scene, 2.0);
    assert!(is(&scene, "A", "isBound") && eye(&scene)[2] == 10.0);
}

#[test]
fn what_starts_a_clip_is_traced_through_timers_and_instances() {
    for (fields, rest, expected) in [
        ("", "", ""),
        ("loop TRUE", "", "itself"),
        (
            "",
            "DEF X TouchSensor {} DEF T TimeSensor {} ROUTE X.touchTime TO T.startTime ROUTE T.cycleTime TO C.startTime",
            "TouchSensor \"X\"",
        ),
        ("", "DEF T TimeSensor { loop TRUE } ROUTE T.cycleTime TO C.startTime", "timer \"T\""),
        ("", "DEF X TouchSensor {} ROUTE X.touchTime TO C.stopTime", ""),
        (
            "",
            "DEF X TouchSensor { enabled FALSE } ROUTE X.touchTime TO C.startTime",
            "TouchSensor \"X\" (disabled)",
        ),
        ("", "DEF S Script { eventOut SFTime go } ROUTE S.go TO C.startTime", "Script \"S\" (not run)"),
        ("", "DEF S Script { field SFNode clip USE C }", "Script \"S\" (not run)"),
        (
            "",
            "PROTO P [ eventOut SFTime in ] { ProximitySensor { enterTime IS in } } DEF Mat P {} ROUTE Mat.in TO C.startTime",
            "ProximitySensor \"Mat\"",
        ),
    ] {
        let scene = clean(&format!("Sound {{ source DEF C AudioClip {{ {fields} }} }} {rest}"));
        let clip = scene.source(scene.sounds().next().unwrap().node).unwrap();
        assert_eq!(scene.starters(clip, 1e9).iter().map(ToString::to_string).collect::<String>(), expected);
    }
}

#[test]
fn an_interpolator_holds_its_first_value_before_any_event() {
    for (kind, values, first) in [
        ("Scalar", "4 8", &[4.0][..]),
        ("Orientation", "0 1 0 5 1 0 0 1", &[0.0, 1.0, 0.0, 5.0]),
        ("Coordinate", "1 2 3 4 5 6, 0 0 0 0 0 0", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
        ("Position", "", &[0.0; 3]),
    ] {
        let scene = clean(&format!("DEF I {kind}Interpolator {{ key [0 1] keyValue [{values}] }}"));
        assert_eq!(floats(&scene, "I", "value_changed"), first);
    }
}

#[test]
fn a_proximity_sensor_says_where_the_viewer_left_and_is_off_with_no_volume() {
    let mut scene = clean("Transform { translation 1 0 0 children DEF P ProximitySensor { size 4 4 4 } }");
    for (now, x) in [(1.0, 0.0), (2.0, 4.0), (3.0, 9.0)] {
        stand(&mut scene, now, [x, 0.0, 0.0], [0.0, 0.0, -1.0]);
    }
    assert_eq!(floats(&scene, "P", "position_changed"), [3.0, 0.0, 0.0]);
    tick(&mut scene, 4.0);
    scene.send("P", "size", Value::Vec3([4.0, 0.0, 4.0])).unwrap();
    tick(&mut scene, 5.0);
    assert_eq!(scene.value("P", "exitTime"), Ok(&Value::Time(2.0)));
}

#[test]
fn what_is_in_an_inline_or_after_a_protos_first_node_is_not_bound_at_load() {
    let world = "PROTO P [] { Group {} DEF Late Fog {} } P {} DEF Own Fog {} Inline { url \"a.wrl\" }";
    let files = [("w.wrl", world), ("a.wrl", "DEF Inlined NavigationInfo {}")];
    let mut scene = load_files(&files, Limits::default()).unwrap();
    tick(&mut scene, 0.0);
    assert_eq!(["Late", "Own", "Inlined"].map(|node| is(&scene, node, "isBound")), [false, true, false]);
}
