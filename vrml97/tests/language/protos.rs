//! PROTO and IS.

use crate::{clean, floats, is, load, sound_positions, tick, warnings};
use vrml97::{Problem, Value};

#[test]
fn each_instance_has_its_own_nodes_values_and_defaults() {
    let scene = clean(
        "PROTO Stand [ field SFVec3f at 1 0 0  exposedField MFNode holds [ Sound {} ] ] {
            PROTO Lift [ field MFNode load [] ] { Transform { translation 0 5 0 children IS load } }
            Transform { translation IS at children Lift { load IS holds } }
        }
        Stand {} Stand {} Stand { at 2 0 0 holds [ Sound {} Stand {} ] }",
    );
    assert_eq!(
        sound_positions(&scene),
        [[1.0, 5.0, 0.0], [1.0, 5.0, 0.0], [2.0, 5.0, 0.0], [3.0, 10.0, 0.0]]
    );
    let nodes: std::collections::HashSet<_> = scene.sounds().map(|place| place.node).collect();
    assert_eq!(nodes.len(), 4);
}

#[test]
fn names_and_protos_stay_in_their_scope() {
    let scene = load(
        "DEF Out Sound {} PROTO P [] { PROTO In [] { Group {} } Group { children [ USE Out P {} ] } } P {} In {}",
    );
    let problems: Vec<_> = scene.warnings().iter().map(|warning| warning.problem.clone()).collect();
    assert_eq!(
        problems,
        [
            Problem::Undefined("Out".into()),
            Problem::UnknownNode("P".into()),
            Problem::UnknownNode("In".into())
        ]
    );
}

#[test]
fn events_cross_an_instances_boundary_both_ways() {
    let mut scene = clean(
        "PROTO Timer [ eventIn SFTime go  eventOut SFFloat done  exposedField SFBool on TRUE ] {
            TimeSensor { cycleInterval 4 set_startTime IS go fraction_changed IS done enabled IS on isActive IS on }
        }
        DEF A Timer {} DEF B Timer {} DEF S Sound {} ROUTE A.done TO S.intensity",
    );
    scene.send("A", "go", Value::Time(100.0)).unwrap();
    tick(&mut scene, 100.0);
    tick(&mut scene, 101.0);
    assert_eq!([floats(&scene, "S", "intensity"), floats(&scene, "B", "done")], [[0.25], [0.0]]);
    tick(&mut scene, 105.0);
    assert_eq!([is(&scene, "A", "on_changed"), is(&scene, "B", "on")], [false, true]);
}

#[test]
fn a_source_may_be_an_instance() {
    let scene = clean(
        r#"PROTO Clip [ field MFString url [] ] { AudioClip { url IS url } } Sound { source Clip { url "a.wav" } }"#,
    );
    let clip = scene.source(scene.sounds().next().unwrap().node).unwrap();
    assert_eq!(scene.references(clip), ["a.wav"]);
}

#[test]
fn a_sound_outside_the_hierarchy_is_left_out_with_one_warning() {
    let scene = load(
        "PROTO P [] { Group { children DEF Kept Sound {} } USE Kept\nSound {} } P {} P {}\nCollision { proxy Sound {} }\nPROTO Q [] { Group {} ProximitySensor {} } Q {}",
    );
    let found: Vec<_> =
        scene.warnings().iter().map(|warning| (warning.location.line, warning.problem.clone())).collect();
    assert_eq!(
        found,
        [
            (3, Problem::SoundAfterFirstNode),
            (4, Problem::SoundOutsideScene),
            (5, Problem::SensorOutsideScene)
        ]
    );
    assert_eq!(scene.sounds().len(), 2);
}

#[test]
fn a_bad_connection_says_why() {
    for (text, message) in [
        (
            "PROTO P [ field SFBool a TRUE ] { Sound { intensity IS a } } P {}",
            "an SFBool cannot feed an SFFloat",
        ),
        ("PROTO P [] { Sound { intensity IS a } } P {}", "\"P\" has no field \"a\""),
        (
            "PROTO P [ eventIn SFBool a ] { Sound { spatialize IS a } } P {}",
            "cannot tie a field to an eventIn",
        ),
        ("Sound { intensity IS a }", "outside any PROTO"),
        ("DEF S Sound {} ROUTE S.intensity TO S.spatialize", "no eventIn \"spatialize\""),
        ("DEF S Sound {} ROUTE S.set_intensity TO S.priority", "no eventOut \"set_intensity\""),
    ] {
        assert!(matches!(&warnings(&load(text))[..], [only] if only.contains(message)), "{text}");
    }
}

#[test]
fn a_field_may_have_the_name_of_one_of_x3ds_statements() {
    let scene = clean(
        "PROTO P [ field SFVec3f UNIT 0 0 0 ] { Transform { translation IS UNIT children Sound {} } } P { UNIT 1 2 3 }",
    );
    assert_eq!(sound_positions(&scene), [[1.0, 2.0, 3.0]]);
}
