//! The grammar, and recovery from what breaks it.

use crate::{HEADER, clean, floats, load, load_bytes, sound_positions, tick, warnings};
use flate2::{Compression, write::GzEncoder};
use std::io::Write;
use vrml97::{Error, Problem, Value};

#[test]
fn every_field_type_is_read() {
    let scene = clean(
        r#"DEF S Script {
        field SFBool a TRUE  field SFColor b 1 .5 0  field MFColor c [1 0 0, 0 1 0,]  field SFFloat d -1.5e2
        field MFFloat e 7  field SFImage f 1 2 4 0xFF0000FF 16  field SFInt32 g -0x1F  field MFInt32 h [0,1.0,-1]
        field SFNode i DEF G Group {}  field MFNode j [USE G NULL USE G]  field SFRotation k 0 1 0 +3.
        field MFRotation l [ ]  field SFString m "say \"hi\" # \\ C:\x"  field MFString n ["a" "b
c"]     field SFTime o 1000000000.25  field MFTime p [1 2]  field SFVec2f q 1 2  field MFVec2f r [1 2 3 4]
        field SFVec3f s 1-2,3  field MFVec3f t 1 2 3  eventIn SFTime u  eventOut SFBool v  url "javascript: {[" }"#,
    );
    let group = scene.value("S", "i").unwrap().nodes()[0];
    let list = |values: &[f32]| Value::Floats(values.into());
    let expected = [
        Value::Bool(true),
        Value::Vec3([1.0, 0.5, 0.0]),
        list(&[1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
        Value::Float(-150.0),
        list(&[7.0]),
        Value::Int32s([1, 2, 4, 0xFF00_00FF_u32 as i32, 16].into()),
        Value::Int32(-31),
        Value::Int32s([0, 1, -1].into()),
        Value::Node(Some(group)),
        Value::Nodes([group, group].into()),
        Value::Rotation([0.0, 1.0, 0.0, 3.0]),
        list(&[]),
        Value::String(r#"say "hi" # \ C:\x"#.into()),
        Value::Strings(["a".into(), "b\nc".into()].into()),
        Value::Time(1_000_000_000.25),
        Value::Times([1.0, 2.0].into()),
        Value::Vec2([1.0, 2.0]),
        list(&[1.0, 2.0, 3.0, 4.0]),
        Value::Vec3([1.0, -2.0, 3.0]),
        list(&[1.0, 2.0, 3.0]),
    ];
    for (name, expected) in ('a'..).zip(expected) {
        assert_eq!(scene.value("S", &name.to_string()), Ok(&expected));
    }
    assert_eq!(scene.node(group).type_name(), "Group");
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let body = "PROFILE Immersive COMPONENT Sound:1\nMETA \"a\" \"b\"\n# caf@\nDEF 3D.box Transform { # note\n\
        translation 1 2 3 @ children Sound {} }\nWorldInfo { title \"@\" }\nEXPORT 3D.box AS box";
    let text = format!("{HEADER}{body}");
    let latin1 =
        |text: &str| text.bytes().map(|byte| if byte == b'@' { 0xa0 } else { byte }).collect::<Vec<u8>>();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&latin1(&text)).unwrap();
    for bytes in [
        latin1(&text),
        latin1(&text.replace('\n', "\r")),
        latin1(&format!("\u{feff}{}\u{1a}", text.replace('\n', "\r\n"))),
        latin1(&format!("\n# mine\n#vrml v2.0 UTF8 Cosmo\n{body}")),
        latin1(&format!("#X3D V3.3 utf8\n{body}")),
        format!("\u{feff}{}", text.replace('@', "")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [gzip.finish().unwrap(), vec![0; 9]].concat(),
    ] {
        assert!(vrml97::is_vrml(&bytes));
        let scene = load_bytes(&bytes).unwrap();
        assert_eq!((sound_positions(&scene), warnings(&scene)), (vec![[1.0, 2.0, 3.0]], vec![]));
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    assert_eq!(load_bytes(b"#VRML V1.0 ascii\nSeparator {}").unwrap_err(), Error::OtherFormat("VRML 1.0"));
    assert_eq!(load_bytes(b"<?xml version='1.0'?>\n<X3D/>").unwrap_err(), Error::OtherFormat("X3D in XML"));
    assert_eq!(load_bytes(b"Group {}").unwrap_err(), Error::NoHeader);
    assert!(matches!(load_bytes(b"\x1f\x8bjunk"), Err(Error::Gzip(_))));
}

#[test]
fn a_warning_gives_the_file_line_column_and_text() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("{HEADER}Group {{}}\n\tTransform {{ scale 1 2 }} # \u{1b}[0m\nGroup {{}}")
            .replace('\n', end);
        let expected =
            "w.wrl:3:20: this is not a well-formed SFVec3f, in `Transform { scale 1 2 } # \\u{1b}[0m`";
        assert_eq!(warnings(&load_bytes(text.as_bytes()).unwrap()), [expected]);
    }
}

#[test]
fn one_fault_gives_one_warning_and_costs_no_sound() {
    for (fault, message) in [
        ("Shape { geometry Box {} } }, ) ; Group { children [ ] ", "expected"),
        ("Shape { geometry Box { size 1 1 1 } ", "expected"),
        ("Group { children [ Shape {} }", "expected \"]\""),
        ("Group { children [ Shape {} bboxSize 1 1 1 }", "expected \"]\""),
        ("Shape { Box {} }", "expected a field"),
        ("Shape { geometry }", "expected a node"),
        ("Coordinate { point [ 1 2 3, nan 0 0 ] }", "expected \"]\""),
        ("Coordinate { point [ 1 2 3 4 ] }", "MFVec3f"),
        ("Coordinate { point [ 1 2 1e99 ] }", "MFVec3f"),
        ("Switch { whichChoice \"one\" }", "SFInt32"),
        ("Material { glow [ 1 2 ] shininess 1 }", "no field \"glow\""),
        ("DEF my box Group {}", "expected a node type"),
        ("USE nobody", "no node is named \"nobody\""),
        ("stray words 1 2 \"and more\"", "found \"stray\""),
        ("WorldInfo { title \"unclosed\n}", "SFString"),
        ("WorldInfo { title \"My world }\n", "SFString"),
        ("WorldInfo { title \"\u{fffd}\\\" }\n", "SFString"),
        ("Script { url \"javascript:\n go(\"a.wrl#x\", \"\");\n\" }", "MFString"),
        ("Coordinate { point [ 1 -1.#IND 1.#QNAN0 ] }", "MFVec3f"),
        ("ROUTE a b", "ROUTE node.eventOut"),
    ] {
        let scene = load(&format!(
            "Transform {{ translation 1 0 0 children [ {fault} Sound {{ source AudioClip {{ url \"a.wav\" }} }} ] }} Sound {{}}"
        ));
        let warnings = warnings(&scene);
        assert!(warnings[0].contains(message), "{fault}: {warnings:?}");
        assert_eq!(scene.sounds().len(), 2, "{fault}");
        // A brace too many or too few shifts what follows, and shows a second time.
        if fault.matches('{').count() == fault.matches('}').count() && !fault.contains(')') {
            assert_eq!(
                (warnings.len(), sound_positions(&scene)),
                (1, vec![[1.0, 0.0, 0.0], [0.0; 3]]),
                "{warnings:?}"
            );
        }
    }
}

#[test]
fn a_proto_that_lacks_its_brace_ends_by_its_indentation() {
    let scene = load(
        "PROTO Lamp [] {\n  Group { children Sound {} }\n  DEF T TimeSensor {}\nROUTE T.time TO T.stopTime\nLamp {} Lamp {}\nSound {}",
    );
    assert_eq!(scene.sounds().len(), 3);
    assert!(
        matches!(&warnings(&scene)[..], [only] if only.starts_with("w.wrl:6:1: expected \"}\" to close the PROTO"))
    );
}

#[test]
fn a_well_formed_script_is_taken_at_its_word() {
    let scene = clean(
        "DEF S Script { url [ \"javascript: f(\\\"a\\\")\n\", \"b.js\" ] } DEF T Script { url \"vrmlscript:\"# note\n eventIn SFBool go }
        Anchor { url \"javascript:open(1)\" description \"d\" children Sound { source AudioClip { url \"a\" } } }",
    );
    assert_eq!(scene.sounds().len(), 1);
    assert_eq!(
        scene.value("S", "url"),
        Ok(&Value::Strings(["javascript: f(\"a\")\n".into(), "b.js".into()].into()))
    );
}

#[test]
fn unknown_nodes_are_parsed_past_and_keep_their_children() {
    let scene = load(
        r#"HUD { mode "x" flags [TRUE FALSE] size 1 2 children [ Sound {} ] layer Transform { translation 0 1 0 children Sound {} } }
        DEF H HUD { Sound {} } DEF T TimeSensor {} ROUTE T.time TO H.tick"#,
    );
    assert_eq!(sound_positions(&scene), [[0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]]);
    assert!(matches!(scene.warnings(), [only] if only.problem == Problem::UnknownNode("HUD".into())));
}

#[test]
fn a_name_means_the_nearest_def_before_it() {
    let mut scene = clean(
        "ROUTE Clock.fraction TO Late . set_intensity
        DEF A Transform { translation 1 0 0 children Sound {} } USE A
        DEF A Transform { translation 2 0 0 children DEF Late Sound {} } USE A
        DEF Clock TimeSensor { loop TRUE }",
    );
    assert_eq!(sound_positions(&scene).iter().map(|at| at[0]).collect::<Vec<_>>(), [1.0, 1.0, 2.0, 2.0]);
    tick(&mut scene, 5.25);
    assert_eq!(floats(&scene, "Late", "intensity"), [0.25]);
}

#[test]
fn no_cut_or_changed_token_panics_or_hangs() {
    let world = include_str!("../../../fixtures/gallery.wrl");
    let (tokens, mut rng): (Vec<&str>, _) =
        (world.split_inclusive([' ', '\n']).collect(), fastrand::Rng::with_seed(1));
    let mut sounds = 0;
    for cut in 3..tokens.len() {
        let mut changed = tokens.clone();
        for _ in 0..3 {
            changed[rng.usize(3..tokens.len())] =
                rng.choice([tokens[cut], tokens[cut / 2], "é", "\"", "1e38 ", "", "\\"]).unwrap();
        }
        for text in [tokens[..cut].concat(), changed.concat()] {
            let mut scene = load_bytes(text.as_bytes()).unwrap();
            _ = scene.trigger("Button");
            [1e9, 1e9 + 0.5, 2e9].into_iter().for_each(|now| tick(&mut scene, now));
            assert!(scene.sounds().all(|place| place.matrix.as_flattened().iter().all(|x| x.is_finite())));
            sounds += scene.sounds().len();
        }
    }
    assert!(sounds > tokens.len());
}
