//! The ranges of clause 6.

use crate::{clean, load, warnings};

#[test]
fn a_value_at_the_edge_of_its_range_passes_and_one_beyond_is_reported_once() {
    for (node, field, edge, beyond) in [
        ("Background", "groundAngle", "[ 0 1.571 ]", "1.6"),
        ("Background", "skyAngle", "[ 0 3.142 ]", "[ 2 1 ]"),
        ("Box", "size", "1e-9 1 1", "1 1 0"),
        ("Color", "color", "[ 0 0 0, 1 1 1 ]", "[ 0 0 0, 255 0 0 ]"),
        ("Cone", "bottomRadius", "1e-9", "0"),
        ("CylinderSensor", "diskAngle", "1.57", "1.58"),
        ("CylinderSensor", "minAngle", "-6.284", "-7"),
        ("ElevationGrid", "xDimension", "0", "-1"),
        ("Extrusion", "orientation", "[ 0 1 0 9, -1 0 0 -9 ]", "[ 0 1 0 0, 0 90 0 1 ]"),
        ("Group", "bboxSize", "0 0 0", "-1 2 2"),
        ("IndexedFaceSet", "coordIndex", "[ 0 1 2 -1 ]", "[ 0 1 2 -2 ]"),
        ("IndexedFaceSet", "creaseAngle", "0", "-0.1"),
        ("LOD", "range", "[ 3 9 ]", "[ 9 3 ]"),
        ("Material", "shininess", "1", "30"),
        ("NavigationInfo", "visibilityLimit", "0", "-1"),
        ("PixelTexture", "image", "2 1 4 0xFFFFFFFF 0", "2 2 1 0xFF"),
        ("PointLight", "radius", "0", "-1"),
        ("ProximitySensor", "size", "0 0 0", "1 -1 1"),
        ("ScalarInterpolator", "key", "[ -5 2 2 ]", "[ 1 0 ]"),
        ("SpotLight", "cutOffAngle", "1.5708", "0"),
        ("Switch", "whichChoice", "-1", "-2"),
        ("TimeSensor", "cycleInterval", "1e-9", "0"),
        ("Transform", "scale", "1e-9 1 1", "1 0 1"),
        ("Viewpoint", "fieldOfView", "3.14", "45"),
    ] {
        clean(&format!("{node} {{ {field} {edge} }}"));
        let told = warnings(&load(&format!("{node} {{ {field} {beyond} }} ").repeat(2)));
        let start = format!("w.wrl:2:1: {field} should be");
        assert!(matches!(&told[..], [only] if only.starts_with(&start)), "{node}: {told:?}");
    }
}

#[test]
fn every_default_is_in_its_range() {
    let types = include_str!("../../src/standard.txt").lines().filter(|line| line.ends_with('{'));
    assert_eq!(clean(&types.map(|line| format!("{line}}} ")).collect::<String>()).roots().len(), 54);
}

#[test]
fn a_value_that_comes_by_is_has_the_range_of_each_field_that_takes_it() {
    let told = warnings(&load(&format!(
        "PROTO P [ field MFFloat list [] ] {{ LOD {{ range IS list level ScalarInterpolator {{ key IS list }} }} }}
        P {{ list [ {} ] }}",
        "-1 ".repeat(100)
    )));
    assert!(matches!(&told[..], [only] if only.contains("range should be")), "{told:?}");
}

#[test]
fn one_fault_of_a_node_does_not_hide_another() {
    let told =
        warnings(&load("Inline { bboxSize -2 0 0 url \"gone.wrl\" } Cone { height 0 bottomRadius 0 }"));
    assert!(told.len() == 4 && told[1].contains("gone.wrl"), "{told:?}");
}
