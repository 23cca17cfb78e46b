//! The layout file.

use approx::assert_abs_diff_eq;
use omi_audio::graph::{BusLayout, Param};
use omi_audio::{Bus, Engine, Offline, Play};
use omi_audio_tests::files::fixture;
use omi_audio_tests::signal::{HZ, db, ear, fit, joined, sine_clip};

const EXAMPLE: &str = r#"{"version": 1, "buses": [{"name": "Master", "volume_db": -3},
    {"name": "SFX", "send": "Master", "inserts": [{"kind": "low_pass", "cutoff_hz": 500}]}]}"#;

fn playing(layout: &BusLayout) -> Offline {
    let mut engine = Engine::offline();
    engine.set_bus_layout(layout).unwrap();
    engine.play(sine_clip(500), Play::ears(1.0, 0.0).looping(true).to(Bus::SFX));
    engine.play(sine_clip(500), Play::ears(0.0, 1.0).looping(true).to(Bus::MUSIC));
    engine
}

#[test]
fn a_layout_sounds_as_it_says_however_its_file_is_saved() {
    let utf16 =
        Vec::from_iter("\u{feff}".encode_utf16().chain(EXAMPLE.encode_utf16()).flat_map(u16::to_le_bytes));
    let texts = [
        EXAMPLE.into(),
        format!("\u{feff}{}\r\n", EXAMPLE.replace('\n', "\r\n")),
        EXAMPLE.replace(r#""version": 1,"#, "").replace(r#""send": "Master","#, ""),
        EXAMPLE.replace("SFX", "sfx").replace("low_pass", "Low_Pass").replace("Master", "master"),
        EXAMPLE.replace(": 1,", ": 1.0,"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let out = playing(&BusLayout::from_json(bytes).unwrap()).render(9600);
        let levels = [0, 1].map(|side| db(fit(&ear(&out, side)[4800..], 500.0, HZ).amplitude / 0.5));
        assert_abs_diff_eq!(levels[..], [-6.01, -3.0][..], epsilon = 0.01);
    }
}

#[test]
fn a_count_may_be_written_with_a_fraction_of_zero() {
    let read =
        |voices| BusLayout::from_json(format!(r#"{{"buses": [{{"name": "A", "voices": {voices}}}]}}"#));
    assert_eq!(read("64.0").unwrap().buses[0].voices, Some(64));
    assert!(read("64.5").is_err() && read("-1.0").is_err());
}

#[test]
fn version_one_is_read_whole_and_saved_without_the_players_sliders() {
    let (folder, layout) = (tempfile::tempdir().unwrap(), BusLayout::open(fixture("buses.json")).unwrap());
    let (mut engine, path) = (playing(&layout), folder.path().join("saved.json"));
    let expected = engine.render(20_000);
    let saved = engine.bus_layout();
    engine.set_bus_slider(Bus::SFX, 0.3);
    engine.set_volume(0.1);
    engine.bus_layout().save(&path).unwrap();
    assert_eq!(BusLayout::open(&path).unwrap(), saved);
    assert_eq!(playing(&saved).render(20_000), expected);
    let [_, music, sfx, ui, _, hall] = &saved.buses[..] else { panic!("{saved:?}") };
    assert_eq!(
        (&music.inserts[0].sidechain, sfx.voices, &sfx.sends, ui.mute),
        (&Some(Bus::VOICE), Some(64), &layout.buses[2].sends, true)
    );
    assert_eq!(hall.inserts[0].params["decay_seconds"], 2.5);
}

#[test]
fn taking_up_a_layout_keeps_sounds_tails_and_sliders() {
    let mut layout = BusLayout::open(fixture("buses.json")).unwrap();
    let (expected, mut engine) = (playing(&layout).render(20_000), playing(&layout));
    engine.set_bus_slider(Bus::VOICE, 0.3);
    let first = engine.render(10_000);
    layout.buses.retain(|bus| bus.name != Bus::UI);
    engine.set_bus_layout(&layout).unwrap();
    assert_eq!(joined(&[first, engine.render(10_000)]), expected);
    assert_eq!((engine.bus(Bus::UI), engine.bus(Bus::VOICE).unwrap().slider), (None, 0.3));

    // A tree that is turned over.
    for text in
        [r#"{"name": "A", "send": "B"}, {"name": "B"}"#, r#"{"name": "B", "send": "A"}, {"name": "A"}"#]
    {
        engine.set_bus_layout(&BusLayout::from_json(format!(r#"{{"buses": [{text}]}}"#)).unwrap()).unwrap();
    }
    assert_eq!((engine.buses().len(), engine.param(Bus::MASTER, Param::GAIN).is_some()), (3, true));
}

#[test]
fn an_error_names_the_field_and_changes_nothing() {
    let cases = [
        (r#"{"volume_db": 1}"#, "buses[1]: missing field `name`"),
        (r#"{"name": "A", "volume": 1}"#, "buses[1].volume: unknown field"),
        (r#"{"name": "A", "volume_db": "loud"}"#, "buses[1].volume_db: invalid type"),
        (r#"{"name": "A", "volume_db": 500}"#, "buses[1].volume_db: the volume is 500"),
        (r#"{"name": "A", "voices": -1}"#, "buses[1].voices: "),
        (r#"{"name": "first"}"#, "buses[1].name: there is a bus \"first\" already"),
        (r#"{"name": "A", "send": "B"}"#, "buses[1].send: there is no bus \"B\""),
        (r#"{"name": "A", "send": "A"}"#, "buses[1].send: a signal would reach itself"),
        (r#"{"name": "Master", "send": "First"}"#, "buses[1].send: Master cannot"),
        (
            r#"{"name": "Master", "sends": [{"to": "First"}]}"#,
            "buses[1].sends[0].to: a signal would reach itself",
        ),
        (r#"{"name": "A", "inserts": [{}]}"#, "buses[1].inserts[0]: missing field `kind`"),
        (r#"{"name": "A", "inserts": [{"kind": "flanger"}]}"#, "buses[1].inserts[0].kind: there is no kind"),
        (r#"{"name": "A", "inserts": [{"kind": "peak", "q": "x"}]}"#, "buses[1].inserts[0].q: invalid type"),
        (
            r#"{"name": "A", "inserts": [{"kind": "low_pass", "cutoff_hz": -5}]}"#,
            "buses[1].inserts[0].cutoff_hz: ",
        ),
        (
            r#"{"name": "A", "inserts": [{"kind": "gain", "hz": 1}]}"#,
            "buses[1].inserts[0].hz: gain has no parameter",
        ),
        (
            r#"{"name": "A", "inserts": [{"kind": "gain", "sidechain": "First"}]}"#,
            "buses[1].inserts[0].sidechain: ",
        ),
    ];
    let texts =
        cases.map(|(bus, message)| (format!(r#"{{"buses": [{{"name": "First"}}, {bus}]}}"#), message));
    let others = [
        (r#"{"version": 2, "new": 1}"#.into(), "version: is 2"),
        ("{".into(), "not JSON: "),
        ("[]".into(), "a layout is an object"),
    ];
    let mut engine = Engine::offline();
    let before = engine.bus_layout();
    for (text, message) in texts.into_iter().chain(others) {
        let error =
            BusLayout::from_json(&text).and_then(|layout| engine.set_bus_layout(&layout)).unwrap_err();
        assert!(error.to_string().starts_with(message) && engine.bus_layout() == before, "{text}: {error}");
    }
}

#[test]
fn a_parameter_cannot_have_the_name_of_an_inserts_own_field() {
    use omi_audio::graph::{Io, Kind, Param, ParamRate, Processor};
    struct Wire;
    impl Processor for Wire {
        fn process(&mut self, _: Io<'_, '_>) {}
    }
    for name in ["kind", "sidechain", "pre_fader", "mono", "width"] {
        let kind = Kind::new("wire", |_| Wire).param(Param(name), 0.0..=1.0, 0.0, ParamRate::Control);
        assert_eq!(Engine::offline().register(kind).is_ok(), name == "width", "{name}");
    }
}
