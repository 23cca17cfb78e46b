//! What is too much.

use crate::{HEADER, clean, load, load_files, tick};
use flate2::{Compression, write::GzEncoder};
use std::io::Write;
use vrml97::{Error, Limits, Problem, Scene, Value};

fn refusal(files: &[(&str, &str)]) -> &'static str {
    let mut limits = Limits::default();
    (limits.instances, limits.path_steps) = (100_000, 100_000);
    match load_files(files, limits) {
        Err(Error::TooLarge { what, .. }) => what,
        other => panic!("{:?}", other.map(|scene| scene.sounds().len())),
    }
}

fn levels(count: usize, level: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|n| level(n, n - 1)).collect()
}

#[test]
fn nesting_is_limited_however_it_is_made() {
    let nested =
        |depth: usize| format!("{}Sound {{}}{}", "Group { children ".repeat(depth), "}".repeat(depth));
    assert_eq!(clean(&nested(999)).sounds().len(), 1);
    let uses = format!(
        "Script {{ field MFNode all [ DEF N0 Sound {{}} {} ] }} USE N2000",
        levels(2000, |n, m| format!("DEF N{n} Group {{ children USE N{m} }} "))
    );
    let protos = format!(
        "PROTO P0 [] {{ Sound {{}} }} {} P2000 {{}}",
        levels(2000, |n, m| format!("PROTO P{n} [] {{ P{m} {{}} }} "))
    );
    for text in [nested(100_000), "PROTO P [] { ".repeat(100_000), uses, protos] {
        assert_eq!(refusal(&[("w.wrl", &text)]), "levels of nesting");
    }
}

#[test]
fn doubling_is_limited_where_it_costs_something() {
    let uses = |leaf: &str| {
        format!(
            "DEF N0 {leaf} {{}} {}",
            levels(60, |n, m| format!("DEF N{n} Group {{ children [ USE N{m} USE N{m} ] }} "))
        )
    };
    assert!(refusal(&[("w.wrl", &uses("Sound"))]).contains("paths"));
    assert_eq!(clean(&uses("Shape")).roots().len(), 61);

    let protos = format!(
        "PROTO P0 [] {{ Shape {{}} }} {} P60 {{}}",
        levels(60, |n, m| format!("PROTO P{n} [] {{ Group {{ children [ P{m} {{}} P{m} {{}} ] }} }} "))
    );
    assert_eq!(refusal(&[("w.wrl", &protos)]), "instances after expansion");
    let inlines: Vec<_> =
        (0..60).map(|n| (n.to_string(), format!("Inline {{ url \"{}\" }} ", n + 1).repeat(2))).collect();
    assert_eq!(
        refusal(&inlines.iter().map(|(name, body)| (&name[..], &body[..])).collect::<Vec<_>>()),
        "instances after expansion"
    );
}

#[test]
fn inflating_stops_at_the_limit_and_a_cut_keeps_the_start() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(format!("{HEADER}Sound {{}}{}", " ".repeat(1 << 20)).as_bytes()).unwrap();
    let (bytes, mut limits) = (gzip.finish().unwrap(), Limits::default());
    let cut = Scene::load(&bytes[..bytes.len() / 2], "w", &mut |_| unreachable!(), limits).unwrap();
    assert_eq!((cut.sounds().len(), &cut.warnings()[0].problem), (1, &Problem::CutShort));
    limits.text_bytes = 1000;
    assert!(matches!(
        Scene::load(&bytes, "w", &mut |_| unreachable!(), limits),
        Err(Error::TooLarge { most: 1000, .. })
    ));
}

#[test]
fn warnings_are_capped() {
    let scene = load(&"USE nobody ".repeat(10_000));
    assert_eq!((scene.warnings().len(), &scene.warnings()[100].problem), (101, &Problem::TooMany));
}

#[test]
fn a_long_ring_of_routes_carries_one_event_all_the_way_round() {
    let ring =
        levels(20_000, |n, m| format!("DEF N{n} TimeSensor {{}} ROUTE N{m}.startTime TO N{n}.startTime "));
    let mut scene = clean(&format!("DEF N0 TimeSensor {{}} {ring} ROUTE N20000.startTime TO N0.startTime"));
    scene.watch("N0", "startTime").unwrap();
    scene.send("N0", "startTime", Value::Time(50.0)).unwrap();
    tick(&mut scene, 1.0);
    assert_eq!(scene.take_events().len(), 2);
}

#[test]
fn what_takes_memory_is_counted_as_it_is_read_even_if_it_is_never_used() {
    for statement in ["ROUTE a.b TO c.d ", "USE a ", "PROTO Q [] {} "] {
        let text = format!("PROTO P [] {{ {} }}", statement.repeat(100_001));
        assert_eq!(refusal(&[("w.wrl", &text)]), "instances after expansion");
    }
    assert_eq!(refusal(&[("w.wrl", &"Vendor { a 1 } ".repeat(40_000))]), "instances after expansion");
}

#[test]
fn a_doubling_proto_is_refused_before_any_of_it_is_made_and_costs_nothing_unused() {
    let doubled =
        levels(60, |n, m| format!("PROTO P{n} [] {{ Group {{ children [ P{m} {{}} P{m} {{}} ] }} }} "));
    let protos = format!("{HEADER}PROTO P0 [] {{ Inline {{ url \"a.wrl\" }} }} {doubled}");
    let load = |text: &str| Scene::load(text.as_bytes(), "w", &mut |_| unreachable!(), Limits::default());
    assert!(load(&protos).is_ok() && matches!(load(&(protos + "P60 {}")), Err(Error::TooLarge { .. })));
}

#[test]
fn every_member_of_a_gzip_file_is_read_and_padding_is_no_fault() {
    let member = |text: &str| {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        gzip.finish().unwrap()
    };
    let scene =
        crate::load_bytes(&[member(HEADER), member("Sou"), member("nd {}"), vec![0; 99]].concat()).unwrap();
    assert_eq!((scene.sounds().len(), scene.warnings()), (1, &[][..]));
}

#[test]
fn a_place_is_right_however_long_the_lines_before_it() {
    for (lines, indent) in (0..140).flat_map(|lines| [0, 47, 48, 63, 64, 200].map(|indent| (lines, indent))) {
        let scene = load(&format!("{}{}USE nobody", "\n".repeat(lines), " ".repeat(indent)));
        let location = &scene.warnings()[0].location;
        assert_eq!((location.line, location.column), (lines + 2, indent + 1));
    }
}

#[test]
fn each_instance_of_an_interpolator_is_counted_with_the_mesh_that_it_sends() {
    let morph = format!("CoordinateInterpolator {{ key 0 keyValue [ {} ] }}", "0 0 0 ".repeat(6400));
    let text = format!("PROTO P [] {{ {morph} }} {}", "P {} ".repeat(400));
    assert_eq!(refusal(&[("w.wrl", &text)]), "instances after expansion");
}
