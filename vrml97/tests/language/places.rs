//! What grouping nodes do to a Sound.

use crate::{clean, sound_positions, tick};
use vrml97::{Scene, Value, Viewer};

fn shown(scene: &Scene) -> Vec<bool> {
    scene.sounds().map(|place| place.is_shown).collect()
}

fn stand(scene: &mut Scene, position: [f32; 3]) {
    scene.tick(0.0, &Viewer { position, ..Viewer::default() });
}

#[test]
fn a_transform_applies_its_parts_in_the_standards_order() {
    // From the centre the point is (1, 1, 0), along the scale's own x: tripled to (3, 3, 0), turned to (−3, 3, 0).
    let scene = clean(
        "Anchor { children Collision { children Transform {
            translation 0 0 7 center 1 0 0 rotation 0 0 1 1.5707963 scale 3 1 1 scaleOrientation 0 0 1 0.7853982
            children Transform { translation 2 1 0 children Sound {} } } } }",
    );
    assert_eq!(sound_positions(&scene), [[-2.0, 3.0, 7.0]]);
}

#[test]
fn a_switch_shows_its_choice_alone() {
    let mut scene = clean("DEF S Switch { choice [ DEF A Sound {} Shape {} Sound {} USE A ] }");
    assert_eq!(shown(&scene), [false; 3]);
    for (choice, expected) in [(2, [false, true, false]), (3, [false, false, true]), (9, [false; 3])] {
        scene.send("S", "whichChoice", Value::Int32(choice)).unwrap();
        tick(&mut scene, 0.0);
        assert_eq!(shown(&scene), expected);
    }
}

#[test]
fn an_lod_picks_its_level_by_local_distance_from_its_centre() {
    let mut scene = clean(
        "Transform { scale 2 2 2 children LOD { center 1 0 0 range [ 5 10 20 ] level [ Sound {} Sound {} Sound {} ] } }",
    );
    for (x, expected) in
        [(11.9, [true, false, false]), (12.1, [false, true, false]), (900.0, [false, false, true])]
    {
        stand(&mut scene, [x, 0.0, 0.0]);
        assert_eq!(shown(&scene), expected);
    }
}

#[test]
fn a_billboard_turns_its_z_to_the_viewer() {
    let child = "children Transform { translation 0 0 5 children Sound {} }";
    let mut scene = clean(&format!("Billboard {{ {child} }} Billboard {{ axisOfRotation 0 0 0 {child} }}"));
    stand(&mut scene, [30.0, 40.0, 0.0]);
    assert_eq!(sound_positions(&scene), [[5.0, 0.0, 0.0], [3.0, 4.0, 0.0]]);
}

#[test]
fn a_child_can_be_removed_and_added_again() {
    let mut scene = clean("DEF G Group { children [ Sound {} Sound {} ] }");
    let first = Value::Nodes([scene.sounds().next().unwrap().node].into());
    for (event, expected) in [("removeChildren", [false, true]), ("addChildren", [true, true])] {
        scene.send("G", event, first.clone()).unwrap();
        tick(&mut scene, 0.0);
        assert_eq!(shown(&scene), expected);
    }
}
