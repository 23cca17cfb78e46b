//! VRML97 shapes as walls.

use omi_audio_tests::worlds::{Run, resolve, warnings};
use scene_loader::vrml97::Value;
use scene_loader::{Limits, Loader};

const BOX: &str = "Shape { geometry Box {} }";
const SOUND: &str = "Sound { source AudioClip { url \"half.wav\" loop TRUE } }";

fn open_with(limits: Limits, text: &str) -> Run {
    let files = |uri: &str| {
        if uri == "box.wrl" { Ok(format!("#VRML V2.0 utf8\n{BOX}").into()) } else { resolve(uri) }
    };
    let loader = Loader::new().resolver(files).limits(limits).occlusion();
    Run::begun(loader.load_bytes(format!("#VRML V2.0 utf8\n{text}").as_bytes()).unwrap())
}

fn open(text: &str) -> Run {
    open_with(Limits::default(), text)
}

fn shape(geometry: &str) -> Run {
    open(&format!("Shape {{ geometry {geometry} }}"))
}

#[test]
fn each_geometry_has_its_own_outline() {
    type Points = &'static [[f32; 2]];
    let cases: [(&str, Points, Points); 9] = [
        ("Box { size 4 2 1 }", &[[1.99, 0.99]], &[[2.01, 0.0], [0.0, 1.01]]),
        ("Box { size 4 2 0 }", &[[1.99, 0.99]], &[[2.01, 0.0]]),
        ("Sphere { radius 2 }", &[[1.38, 1.38], [0.0, -1.97]], &[[1.43, 1.43]]),
        ("Cone { bottomRadius 2 height 4 }", &[[0.95, 0.0], [1.9, -1.95]], &[[1.05, 0.0], [0.0, 2.05]]),
        ("Cylinder { radius 2 height 6 }", &[[1.95, 2.95]], &[[2.05, 0.0], [0.0, 3.05]]),
        // A U, which a fan from its first corner would fill.
        (
            "IndexedFaceSet { convex FALSE coordIndex [ 0 1 2 3 4 5 6 7 ]
                coord Coordinate { point [ 0 0 0, 3 0 0, 3 3 0, 2 3 0, 2 1 0, 1 1 0, 1 3 0, 0 3 0 ] } }",
            &[[0.5, 2.5], [2.5, 2.5], [1.5, 0.5]],
            &[[1.5, 1.6], [1.5, 2.5]],
        ),
        (
            "ElevationGrid { xDimension 3 zDimension 2 xSpacing 2 height [ 0 0 0, 0 2 0 ] }",
            &[[2.0, 1.9], [3.0, 0.9]],
            &[[3.0, 1.1], [2.0, -0.1]],
        ),
        (
            "Extrusion { spine [ 0 0 0, 0 4 0 ] scale [ 2 2, 1 1 ] }",
            &[[1.45, 2.0]],
            &[[1.55, 2.0], [0.0, 4.05]],
        ),
        // A square tube that goes up and then right.
        (
            "Extrusion { spine [ 0 0 0, 0 9 0, 0 10 0, 1 10 0, 10 10 0 ] }",
            &[[-0.9, 1.0], [9.0, 10.9], [9.0, 9.1]],
            &[[5.0, 5.0], [9.0, 11.1], [10.1, 10.0]],
        ),
    ];
    for (geometry, inside, outside) in cases {
        let run = shape(geometry);
        // The flat box is outside the standard's range, and still a wall.
        assert_eq!(warnings(&run.world).len(), usize::from(geometry.ends_with("2 0 }")), "{geometry}");
        assert!(inside.iter().all(|&[x, y]| run.covers(x, y)), "{geometry}");
        assert!(outside.iter().all(|&[x, y]| !run.covers(x, y)), "{geometry}");
    }
}

#[test]
fn a_side_or_a_cap_that_is_switched_off_is_open() {
    let tube = |flag| format!("Extrusion {{ spine [ 0 -1 0, 0 1 0 ] {flag} FALSE }}");
    let cases = [
        ("Cylinder {}", [true; 3]),
        ("Cylinder { side FALSE }", [false, true, true]),
        ("Cylinder { bottom FALSE }", [true, false, true]),
        ("Cylinder { top FALSE }", [true, true, false]),
        ("Cone { side FALSE }", [false, true, false]),
        ("Cone { bottom FALSE }", [true, false, true]),
        (&tube("beginCap"), [true, false, true]),
        (&tube("endCap"), [true, true, false]),
    ];
    for (geometry, closed) in cases {
        let (run, ways) = (shape(geometry), [[5.0, 0.0, 0.0], [0.0, -5.0, 0.0], [0.0, 5.0, 0.0]]);
        assert_eq!(ways.map(|to| run.blocks([0.0; 3], to)), closed, "{geometry}");
    }
}

#[test]
fn shapes_are_found_through_use_proto_and_inline_but_not_in_a_proxy() {
    let run = open(&format!(
        "PROTO Slab [ field SFVec3f size 1 1 1 ] {{ Box {{ size IS size }} }}
        PROTO Wall [ field SFVec3f at 0 0 0 ] {{
            Transform {{ translation IS at children Shape {{ geometry Slab {{ size 4 4 4 }} }} }} }}
        Transform {{ translation 10 0 0 children DEF B {BOX} }}
        Transform {{ translation 20 0 0 children USE B }}
        Wall {{ at 31.5 0 0 }}
        Transform {{ translation 40 0 0 children Inline {{ url \"box.wrl\" }} }}
        Collision {{ proxy USE B }}"
    ));
    assert_eq!([0.0, 10.0, 20.0, 30.0, 40.0].map(|x| run.covers(x, 0.0)), [false, true, true, true, true]);
}

#[test]
fn a_shape_follows_the_transform_that_a_route_moves_in_each_of_its_places() {
    let mut run = open(&format!(
        "DEF Door Transform {{ children Group {{ children {BOX} }} }}
        Transform {{ translation 0 5 0 children USE Door }}
        DEF T TimeSensor {{ loop TRUE cycleInterval 10 }}
        DEF P PositionInterpolator {{ key [ 0 1 ] keyValue [ 0 0 0, 100 0 0 ] }}
        ROUTE T.fraction_changed TO P.set_fraction ROUTE P.value_changed TO Door.translation"
    ));
    for seconds in [0.02, 0.1, 1.0] {
        run.until(seconds);
        let x = 10.0 * seconds as f32;
        assert!([0.0, 5.0].iter().all(|&y| run.covers(x + 0.95, y) && !run.covers(x - 1.05, y)), "{seconds}");
    }
}

#[test]
fn only_the_chosen_branch_of_a_switch_hides() {
    let mut run = open(&format!(
        "DEF S Switch {{ choice [ {BOX} Transform {{ translation 5 0 0 children {BOX} }} ] }}"
    ));
    assert!(!run.covers(0.0, 0.0) && !run.covers(5.0, 0.0));
    for choice in [0, 1, -1] {
        run.world.vrml_mut().unwrap().send("S", "whichChoice", Value::Int32(choice)).unwrap();
        run.until(0.0);
        assert_eq!([run.covers(0.0, 0.0), run.covers(5.0, 0.0)], [choice == 0, choice == 1]);
    }
}

#[test]
fn levels_of_detail_and_billboards_follow_the_listener() {
    let mut run = open(&format!(
        "Transform {{ translation 0 5 0 children LOD {{ range 20 level [ {BOX} Group {{}} ] }} }}
        Billboard {{ children Shape {{ geometry Box {{ size 4 2 0.1 }} }} }}"
    ));
    assert!(run.covers(0.0, 5.0) && !run.covers(1.5, 0.0));
    run.world.update(&mut run.engine, [0.0, 0.0, 30.0]);
    assert!(!run.covers(0.0, 5.0) && run.covers(1.5, 0.0));
}

#[test]
fn the_shape_that_a_sound_is_grouped_with_does_not_hide_it_but_its_room_does() {
    let room = "Shape { geometry Box { size 4 4 4 } }";
    let cases = [
        (format!("Group {{ children [ {BOX} {SOUND} ] }}"), false),
        (
            format!(
                "Group {{ children [ Transform {{ children {SOUND} }} Transform {{ children {BOX} }} ] }}"
            ),
            false,
        ),
        (format!("Transform {{ translation 9 0 0 children {BOX} }} {BOX} {SOUND}"), false),
        (format!("PROTO Hum [] {{ {SOUND} }} Group {{ children [ {BOX} Hum {{}} ] }}"), false),
        (format!("Group {{ children [ {room} {SOUND} ] }}"), true),
        (format!("Group {{ children [ Transform {{ translation 0 0 2 children {BOX} }} {SOUND} ] }}"), true),
        (format!("Group {{ children {BOX} }} {SOUND}"), false),
        (format!("Transform {{ scale 1 0.8 2.2 children [ {BOX} {SOUND} ] }}"), false),
    ];
    for (text, hides) in cases {
        assert_eq!(open(&text).hides_emitter([0.0, 0.0, 20.0]), hides, "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_told_once_and_lines_are_passed_over() {
    let cases = [
        ("Text { string \"a\" }", "\"Text\""),
        ("IndexedFaceSet { coordIndex [ 0 1 2 ] }", "past the end"),
        ("ElevationGrid { xDimension 2000000000 zDimension 2000000000 }", "fewer heights"),
        ("Sphere { radius 1e30 }", "too large"),
    ];
    for (geometry, reason) in cases {
        let spoilt = format!("Shape {{ geometry {geometry} }}\n").repeat(30);
        let run = open(&format!("{spoilt} Shape {{ geometry IndexedLineSet {{}} }} {BOX}"));
        let told = warnings(&run.world);
        assert!(told.len() == 1 && told[0].starts_with("(bytes):2:") && told[0].contains(reason), "{told:?}");
        assert!(run.covers(0.0, 0.0));
    }
}

#[test]
fn the_instances_of_a_proto_count_once_against_the_limit_on_triangles() {
    let face = "IndexedFaceSet { coordIndex [ 0 1 2 ] coord Coordinate { point [ 0 0 0, 1 0 0, 0 1 0 ] } }";
    let mut limits = Limits::default();
    limits.triangles = 5;
    let text = format!("PROTO F [] {{ Shape {{ geometry {face} }} }} {}", "F {} ".repeat(50));
    assert_eq!(warnings(&open_with(limits, &text).world), [""; 0]);
    let run = open_with(limits, &format!("{text} {BOX}"));
    assert!(warnings(&run.world)[0].contains("limit of 5 triangles"));
    assert!(run.covers(0.2, 0.2) && !run.covers(-0.5, 0.0));
}

#[test]
fn a_use_that_doubles_without_end_costs_the_geometry_and_not_the_sound() {
    let double = |level| format!("DEF G{} Group {{ children [ USE G{level} USE G{level} ] }}\n", level + 1);
    let levels = String::from_iter((0..80).map(double));
    let mut run = open(&format!("{SOUND} Switch {{ choice [ DEF G0 {BOX} {levels} ] }}"));
    assert!(warnings(&run.world)[0].contains("limit of 1000000 placed shapes"));
    assert!(run.until(0.1) > 0.1);
}
