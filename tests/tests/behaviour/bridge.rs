//! A host with its own scene graph.

use omi_audio::model::{Audio, Document, Emitter, EmitterKind, Source};
use omi_audio::{Engine, Offline, Parameter, Pose, Warning};
use omi_audio_tests::signal::{RAMP, constant, engine_with_voices, settled};
use scene_bridge::{Bridge, Silence};

/// One emitter named "it", whose clip is 0.5 for 0.1 s, 1 m to the right.
fn bridge(source: Source) -> Bridge {
    let document = Document {
        audio: vec![Audio::default()],
        sources: vec![Source { audio: Some(0), ..source }],
        emitters: vec![Emitter { name: Some("it".into()), sources: vec![0], ..Emitter::default() }],
        ..Document::default()
    };
    let mut bridge = Bridge::new(document, [Some(constant(0.5, 4800))]);
    bridge.place(0, [1.0, 0.0, 0.0]).unwrap();
    bridge
}

fn looping() -> Source {
    Source { autoplay: true, looping: true, ..Source::default() }
}

fn step(bridge: &mut Bridge, engine: &mut Offline) -> [f32; 2] {
    bridge.update(engine, Pose::default());
    settled(engine)
}

/// The seconds of silence before each start but the first, over `seconds`.
fn gaps(mut bridge: Bridge, seconds: usize) -> Vec<f64> {
    let (mut engine, mut right) = (Engine::offline(), Vec::<f32>::new());
    for _ in 0..100 * seconds {
        bridge.update(&mut engine, Pose::default());
        right.extend(engine.render(RAMP).column(1));
    }
    assert_eq!(right[0], 0.5);
    let end = right.iter().rposition(|&sample| sample != 0.0).unwrap();
    let silences = right[..end].split(|&sample| sample != 0.0).filter(|run| !run.is_empty());
    silences.map(|run| run.len() as f64 / 48_000.0).collect()
}

#[test]
fn a_finished_one_shot_stays_finished() {
    assert_eq!(gaps(bridge(Source { autoplay: true, ..Source::default() }), 3), [0.0; 0]);
}

#[test]
fn repeats_wait_their_interval_and_vary_by_seed() {
    let repeating = |repeat_variance, seed| {
        let mut bridge =
            bridge(Source { autoplay: true, repeat_interval: 0.3, repeat_variance, ..Source::default() });
        bridge.set_seed(seed);
        gaps(bridge, 12)
    };
    // An end is noticed, and a start is made, at the next 10 ms update.
    let within = |gaps: &[f64], least, most: f64| {
        gaps.len() > 10 && gaps.iter().all(|gap| (least..=most + 0.02).contains(gap))
    };
    assert!(within(&repeating(0.0, 0), 0.3, 0.3));
    let varied = repeating(0.2, 1);
    assert!(
        within(&varied, 0.1, 0.5)
            && varied.iter().any(|&gap| gap < 0.2)
            && varied.iter().any(|&gap| gap > 0.4)
    );
    assert!(varied == repeating(0.2, 1) && varied != repeating(0.2, 2));
    assert!(within(&repeating(0.9, 1), 0.0, 1.2));
}

#[test]
fn an_emitter_is_started_adjusted_paused_and_stopped_by_name() {
    let (mut bridge, mut engine) =
        (bridge(Source { looping: true, gain: 0.5, ..Source::default() }), Engine::offline());
    type Change = fn(&mut scene_bridge::PlacedEmitter);
    let changes: [(Change, _, _); 8] = [
        (|_| {}, [0.0, 0.0], Some(Silence::NotStarted)),
        (|it| it.play(), [0.0, 0.25], None),
        (|it| it.set_gain(2.0), [0.0, 0.5], None),
        (|it| it.set_pose([-4.0, 0.0, 0.0]), [0.125, 0.0], None),
        (|it| it.set_paused(true), [0.0, 0.0], Some(Silence::Paused)),
        (|it| it.set_paused(false), [0.125, 0.0], None),
        (|it| it.set_kind(EmitterKind::Global), [0.5, 0.5], None),
        (|it| it.stop(), [0.0, 0.0], Some(Silence::Stopped)),
    ];
    for (change, expected, silence) in changes {
        change(bridge.emitter_mut("it").unwrap());
        assert_eq!(step(&mut bridge, &mut engine), expected);
        let report = bridge.report(0, &mut engine, 0.1).unwrap();
        assert_eq!((report.levels.rms, report.silence), (expected, silence));
        assert_eq!(bridge.emitters()[0].is_playing(&engine), silence.is_none());
    }
    assert!(
        bridge.emitter_mut("another").is_none()
            && bridge.emitter(1).is_none()
            && bridge.place(1, [0.0; 3]).is_none()
    );
}

#[test]
fn a_pause_holds_the_wait_between_repeats() {
    let (mut bridge, mut engine) =
        (bridge(Source { autoplay: true, repeat_interval: 1.0, ..Source::default() }), Engine::offline());
    for (paused, steps) in [(false, 30), (true, 100), (false, 20)] {
        bridge.emitter_mut(0).unwrap().set_paused(paused);
        let heard: Vec<_> = (0..steps).map(|_| step(&mut bridge, &mut engine)).collect();
        assert!(heard[5 * usize::from(steps == 30)..].iter().all(|&ears| ears == [0.0; 2]));
    }
    assert!((0..10).any(|_| step(&mut bridge, &mut engine) == [0.0, 0.5]));
}

#[test]
fn a_bad_value_leaves_an_emitter_as_it_was_even_before_it_starts() {
    let (mut bridge, mut engine) = (bridge(looping()), Engine::offline());
    let it = bridge.emitter_mut(0).unwrap();
    it.set_pose([f32::NAN; 3]);
    it.set_gain(f32::INFINITY);
    assert_eq!(step(&mut bridge, &mut engine), [0.0, 0.5]);
    assert_eq!(engine.take_warnings(), [Parameter::Pose, Parameter::Gain].map(Warning::Refused));
}

#[test]
fn dropping_it_silences_it_with_no_further_call_and_frees_its_voices() {
    let (mut first, mut engine) = (bridge(Source { priority: 9.0, ..looping() }), engine_with_voices(1));
    assert_eq!(step(&mut first, &mut engine), [0.0, 0.5]);
    drop(first);
    assert_eq!(settled(&mut engine), [0.0; 2]);
    assert_eq!(step(&mut bridge(looping()), &mut engine), [0.0, 0.5]);
}

#[test]
fn it_moves_to_another_engine() {
    let (mut bridge, mut old, mut new) = (bridge(looping()), Engine::offline(), Engine::offline());
    step(&mut bridge, &mut old);
    assert_eq!([step(&mut bridge, &mut new), settled(&mut old)], [[0.0, 0.5], [0.0; 2]]);
}
