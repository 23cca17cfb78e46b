//! Changes that leave the gain as it was must leave the signal as it was, however they are combined.

use fastrand::Rng;
use omi_audio::graph::{BusLayout, Effect, FadeCurve, GraphError, Node, Param, Patch};
use omi_audio::{Bus, Clip, Engine, Late, Offline, Play};
use omi_audio_tests::signal::{HZ, constant, ear, halves, joined, largest_difference, noise, rms};

fn unity() -> Effect {
    Effect::gain(1.0)
}

fn steady() -> Play {
    Play::global().looping(true)
}

#[track_caller]
fn assert_steady<'a>(samples: impl IntoIterator<Item = &'a f32>, case: impl std::fmt::Debug) {
    let error = samples.into_iter().map(|sample| (sample - 0.25).abs()).fold(0.0, f32::max);
    assert!(error < 1e-4, "{case:?} is off by {error}");
}

#[test]
fn a_sound_is_carried_through_the_replacement_of_its_node() {
    for seconds in [None, Some(2.0)] {
        let mut engine = Engine::offline();
        let mut node = engine.edit(add_on_master).unwrap();
        engine.play(constant(0.25, 1), steady().to(node));
        engine.render(1000);
        // The second comes while a slow first is under way.
        for seconds in [seconds, None] {
            let replace = |patch: &mut Patch<'_>| {
                seconds.map(|seconds| patch.fade(seconds, FadeCurve::Linear)).transpose()?;
                patch.replace(node, unity())
            };
            node = engine.edit(replace).unwrap();
            assert_steady(&engine.render(48_000), seconds);
        }
    }
}

fn add_on_master(patch: &mut Patch<'_>) -> Result<Node, GraphError> {
    let node = patch.add(unity())?;
    patch.connect(node, Bus::MASTER).map(|()| node)
}

#[test]
fn any_changes_to_a_chain_in_one_edit_sum_to_one() {
    for seed in 0..200 {
        let (mut engine, mut rng) = (Engine::offline(), Rng::with_seed(seed));
        let mut nodes: Vec<_> =
            engine.edit(|patch| (0..3).map(|_| patch.insert(Bus::SFX, unity())).collect()).unwrap();
        engine.play(constant(0.25, 1), steady().to(Bus::SFX));
        engine.render(1000);
        let change = |patch: &mut Patch<'_>| {
            rng.bool().then(|| patch.fade(0.008, FadeCurve::Linear)).transpose()?;
            for _ in 0..rng.usize(1..6) {
                let node = rng.choice(0..nodes.len()).filter(|_| rng.u8(..3) > 0).map(|at| nodes.remove(at));
                match node {
                    Some(node) if rng.bool() => patch.remove(node)?,
                    Some(node) => nodes.push(patch.replace(node, unity())?),
                    None => nodes.push(patch.insert(Bus::SFX, unity())?),
                }
            }
            Ok(())
        };
        engine.edit(change).unwrap();
        assert_steady(&engine.render(3000), seed);
    }
}

#[test]
fn a_tail_rings_on_through_whatever_is_removed_after_it() {
    const ROOM: Bus = Bus::named("Room");
    let struck = || {
        let mut engine = Engine::offline();
        let nodes = engine.edit(|patch| {
            patch.add_bus(ROOM, Bus::SFX)?;
            Ok([patch.insert(ROOM, Effect::reverb(2.0).with(Param::MIX, 1.0))?, patch.insert(ROOM, unity())?])
        });
        engine.play(Clip::mono(noise(1, 500), HZ).unwrap(), Play::global().to(ROOM));
        engine.render(4000);
        (engine, nodes.unwrap())
    };
    let expected = struck().0.render(48_000);
    assert!(rms(&ear(&expected, 0)[40_000..]) > 1e-4);
    type Step = fn(&mut Patch<'_>, [Node; 2]) -> Result<(), GraphError>;
    let (reverb, gain): (Step, Step) =
        (|patch, [node, _]| patch.remove(node), |patch, [_, node]| patch.remove(node));
    let (child, parent): (Step, Step) =
        (|patch, _| patch.remove_bus(ROOM), |patch, _| patch.remove_bus(Bus::SFX));
    let heir: Step = |patch, [_, node]| patch.replace(node, unity()).map(drop);
    let cases =
        [[reverb, gain], [gain, reverb], [reverb, heir], [heir, reverb], [child, parent], [parent, child]];
    for (case, steps) in cases.into_iter().enumerate() {
        for is_one_edit in [true, false] {
            let (mut engine, nodes) = struck();
            for steps in steps.chunks(if is_one_edit { 2 } else { 1 }) {
                engine.edit(|patch| steps.iter().try_for_each(|step| step(patch, nodes))).unwrap();
            }
            let heard = joined(&Vec::from_iter((0..48).map(|_| engine.render(1000))));
            assert!(largest_difference(&heard, &expected) < 1e-5, "{case} {is_one_edit}");
        }
    }
}

#[test]
fn a_new_feedback_fades_in_what_comes_round() {
    let mut engine = playing_on_sfx();
    engine.edit(|patch| patch.feed_back(Bus::SFX, Bus::SFX, 0.5, 4800)).unwrap();
    let left = ear(&engine.render(9000), 0);
    assert!(largest_difference(&left[1..], &left[..8999]) < 0.001 && left[8999] == 0.375);
}

fn playing_on_sfx() -> Offline {
    let mut engine = Engine::offline();
    engine.play(constant(0.25, 1), steady().to(Bus::SFX));
    engine.render(1000);
    engine
}

#[test]
fn a_scheduled_layouts_mute_waits_for_its_frame_whatever_is_switched_meanwhile() {
    let mut engine = playing_on_sfx();
    let layout = BusLayout::from_json(r#"{"buses": [{"name": "SFX", "mute": true}]}"#).unwrap();
    engine.at(10_000, Late::Drop, |engine| engine.set_bus_layout(&layout).unwrap()).unwrap();
    engine.set_bus_slider(Bus::MUSIC, 0.5);
    assert!(!engine.bus(Bus::SFX).unwrap().is_muted);
    let left = ear(&engine.render(12_000), 0);
    assert_steady(&left[..9000], "before");
    assert!(left[9480..].iter().all(|&sample| sample == 0.0) && engine.bus(Bus::SFX).unwrap().is_muted);
}

#[test]
fn what_waits_to_be_removed_still_obeys() {
    let mut engine = playing_on_sfx();
    let node = engine.edit(|patch| patch.insert(Bus::SFX, unity())).unwrap();
    engine
        .at(480_000, Late::Drop, |engine| engine.edit(|patch| patch.remove_bus(Bus::SFX)).unwrap())
        .unwrap();
    engine.set_param(node, Param::GAIN, 0.5);
    engine.set_bus_slider(Bus::SFX, 0.5);
    assert_eq!(engine.render(2000).last(), Some(&(0.25 * 0.5 * 0.25)));
    assert_eq!(engine.param(node, Param::GAIN), Some(0.5));
}

#[test]
fn a_sound_finds_the_bus_that_is_made_on_its_first_frame_with_no_further_call() {
    let (mut engine, mut mixer) = halves(8);
    let cave = Bus::named("Cave");
    let commands = |engine: &mut Engine| {
        engine
            .edit(|patch| {
                patch.add_bus(&cave, Bus::MASTER).and_then(|()| patch.insert(&cave, Effect::gain(0.5)))
            })
            .unwrap();
        engine.play(constant(0.25, 1), steady().to(&cave));
    };
    engine.at(1000, Late::Drop, commands).unwrap();
    let mut samples = vec![[0.0; 2]; 4000];
    mixer.render(&mut samples);
    assert!(samples.iter().all(|frame| frame[0] <= 0.125) && samples[3999] == [0.125; 2]);
}

#[test]
fn a_sounds_own_send_follows_its_buss_slider_and_mute_once() {
    let mut engine = Engine::offline();
    engine.edit(|patch| patch.add_bus(Bus::named("Inner"), Bus::SFX)).unwrap();
    engine.play(constant(0.25, 1), steady().to(Bus::SFX).send(Bus::UI, 0.5).send(Bus::named("Inner"), 0.5));
    engine.set_bus_slider(Bus::SFX, 0.5);
    assert_eq!(engine.render(2000).last(), Some(&(0.5 * 0.25)));
    engine.set_bus_muted(Bus::SFX, true);
    assert_eq!(engine.render(2000).last(), Some(&0.0));
}

#[test]
fn a_solo_goes_with_its_bus() {
    let mut engine = playing_on_sfx();
    engine.set_bus_soloed(Bus::UI, true);
    engine.edit(|patch| patch.remove_bus(Bus::UI)).unwrap();
    engine.edit(|patch| patch.add_bus(Bus::UI, Bus::MASTER)).unwrap();
    assert_eq!(engine.render(2000).last(), Some(&0.25));
}

#[test]
fn a_reloaded_delay_has_room_for_its_new_time() {
    let mut engine = Engine::offline();
    for seconds in [0.25, 3.0] {
        let insert = format!(r#"{{"kind": "delay", "time_seconds": {seconds}, "mix": 1, "feedback": 0}}"#);
        let layout =
            BusLayout::from_json(format!(r#"{{"buses": [{{"name": "SFX", "inserts": [{insert}]}}]}}"#));
        engine.set_bus_layout(&layout.unwrap()).unwrap();
    }
    engine.play(constant(0.25, 1), Play::global().to(Bus::SFX));
    assert_eq!(ear(&engine.render(150_000), 0).iter().position(|&sample| sample > 0.1), Some(144_000));
}

#[test]
fn a_saved_layout_keeps_route_levels_polarity_channels_and_the_tap_of_a_sidechain() {
    let mut first = Engine::offline();
    let built = first.edit(|patch| {
        patch.send(Bus::SFX, Bus::MASTER, 0.1)?;
        patch.send(Bus::SFX, Bus::UI, -1.0)?;
        let ducker = patch.insert(Bus::UI, Effect::compressor(-30.0, 4.0).mono())?;
        patch.connect(Bus::SFX.pre_fader(), ducker.sidechain())
    });
    built.unwrap();
    first.set_bus_volume_db(Bus::SFX, -6.0);
    let mut second = Engine::offline();
    second.set_bus_layout(&BusLayout::from_json(first.bus_layout().to_json()).unwrap()).unwrap();
    let [first, second] = [first, second].map(|mut engine| {
        engine.play(constant(0.25, 1), Play::ears(1.0, 0.0).looping(true).to(Bus::SFX));
        engine.render(5000)
    });
    assert!(largest_difference(&first, &second) < 1e-6 && first[[4999, 1]] < -1e-3);
}
