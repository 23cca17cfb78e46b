//! Inline and EXTERNPROTO.

use crate::{load_files, sound_positions, warnings};
use vrml97::{Limits, Problem, Scene};

fn load(files: &[(&str, &str)]) -> Scene {
    load_files(files, Limits::default()).unwrap()
}

fn clip_references(scene: &Scene) -> Vec<Vec<String>> {
    scene.sounds().map(|place| scene.references(scene.source(place.node).unwrap())).collect()
}

#[test]
fn an_inline_has_its_own_base_and_takes_its_first_url_that_loads() {
    let scene = load(&[
        ("w.wrl", r#"Transform { translation 1 0 0 children Inline { url ["gone.wrl" ".\a\b.wrl#View"] } }"#),
        ("a/b.wrl", r#"Inline { url "../c/./d.wrl" }"#),
        (
            "c/d.wrl",
            r#"Sound { source AudioClip { url ["x.wav" "../../y.wav" "/z.wav" "http://h/../w.wav"] } }"#,
        ),
    ]);
    assert_eq!((sound_positions(&scene), warnings(&scene)), (vec![[1.0, 0.0, 0.0]], vec![]));
    assert_eq!(clip_references(&scene), [["c/x.wav", "../y.wav", "/z.wav", "http://h/../w.wav"]]);
}

#[test]
fn an_externproto_takes_its_defaults_from_its_file_and_its_base_from_its_user() {
    let scene = load(&[
        (
            "w.wrl",
            r#"EXTERNPROTO Mine [ field SFVec3f at ] ["urn:vendor:node" "lib/p.wrl#Bell"] Mine { at 0 2 0 } Mine {}
            EXTERNPROTO First [] "lib/p.wrl" First {} EXTERNPROTO Unused [] "gone.wrl""#,
        ),
        (
            "lib/p.wrl",
            r#"PROTO Dull [] { Group {} } PROTO Bell [ field SFBool unlisted TRUE field SFVec3f at 0 1 0 ] {
                Transform { translation IS at children Sound { source AudioClip { url "x.wav" } } } } Bell {}"#,
        ),
    ]);
    assert_eq!((sound_positions(&scene), warnings(&scene)), (vec![[0.0, 2.0, 0.0], [0.0, 1.0, 0.0]], vec![]));
    assert_eq!(clip_references(&scene)[0], ["x.wav", "lib/x.wav"]);
}

#[test]
fn what_cannot_be_loaded_is_named_once_and_keeps_its_children() {
    let scene = load(&[(
        "w.wrl",
        r#"EXTERNPROTO Door [ field MFNode parts ] "door.wrl" Door { parts Sound {} } Door {}"#,
    )]);
    assert_eq!(
        (scene.sounds().len(), warnings(&scene)),
        (1, vec!["w.wrl:2:1: \"door.wrl\" was not found".into()])
    );
}

#[test]
fn a_url_is_also_tried_from_each_enclosing_protos_file() {
    let scene = load(&[
        ("w.wrl", r#"EXTERNPROTO A [] "file:a/a.wrl" A {}"#),
        ("a/a.wrl", r#"EXTERNPROTO B [ field MFString u ] "../b/b.wrl" PROTO A [] { B { u "x.wav" } }"#),
        ("b/b.wrl", "PROTO B [ field MFString u [] ] { Sound { source AudioClip { url IS u } } }"),
    ]);
    assert_eq!(clip_references(&scene), [["x.wav", "b/x.wav", "a/x.wav"]]);
}

#[test]
fn every_failed_url_and_a_mismatched_field_are_explained() {
    let scene = load(&[
        ("w.wrl", r#"Inline { url ["a" "../b"] } EXTERNPROTO P [ field SFBool x ] "p.wrl" P { x TRUE }"#),
        ("p.wrl", "PROTO P [ field SFFloat x 0 ] { Group {} }"),
    ]);
    let expected = [
        r#"w.wrl:2:1: "a" was not found; "../b" was not found"#,
        r#"w.wrl:2:70: the PROTO has no SFBool "x"; not connected"#,
    ];
    assert_eq!(warnings(&scene), expected);
}

#[test]
fn cycles_are_cut_with_a_warning() {
    for files in [
        &[("w.wrl", r#"Sound {} Inline { url "a/b.wrl" }"#), ("a/b.wrl", r#"Inline { url "../w.wrl" }"#)][..],
        &[(
            "w.wrl",
            r#"EXTERNPROTO E [] "w.wrl#P" PROTO P [] { Group { children [ Sound {} E {} ] } } P {}"#,
        )],
        &[("w.wrl", "DEF G Group { children [ Sound {} USE G ] }")],
        &["w.wrl", "W.WRL"].map(|name| (name, r#"Sound {} Inline { url "W.WRL" }"#)),
    ] {
        let scene = load(files);
        assert!(matches!(scene.warnings(), [only] if only.problem == Problem::Cycle), "{files:?}");
        assert_eq!(scene.sounds().len(), 1);
    }
    assert_eq!(
        load(&[(
            "w.wrl",
            "DEF G Group { children DEF S Script { field SFNode up USE G field SFNode me USE S } }"
        )])
        .warnings(),
        []
    );
}
