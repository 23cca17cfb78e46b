//! Changing the graph while it plays.

use approx::assert_abs_diff_eq;
use omi_audio::graph::{Effect, FadeCurve, GraphError, Node, Param, Waveform};
use omi_audio::{Bus, Clip, Engine, Late, Offline, Play, ScheduleError, Sound};
use omi_audio_tests::graphs::{CURVES, Rewirer};
use omi_audio_tests::signal::{
    HZ, click_dbfs, constant, ear, halves, joined, largest_difference, noise, rms, settled, sine_clip,
};

/// An engine in which a reverb on SFX has been struck.
fn ringing() -> (Offline, Node) {
    let mut engine = Engine::offline();
    let reverb =
        engine.edit(|patch| patch.insert(Bus::SFX, Effect::reverb(0.5).with(Param::MIX, 1.0))).unwrap();
    engine.play(Clip::mono(noise(1, 500), HZ).unwrap(), Play::global().to(Bus::SFX));
    engine.render(1000);
    (engine, reverb)
}

#[test]
fn an_unrelated_edit_leaves_a_reverbs_tail_unchanged() {
    let (expected, (mut engine, _)) = (ringing().0.render(30_000), ringing());
    let parts = Vec::from_iter((0..30).map(|round| {
        let name = Bus::from(format!("Bus {round}"));
        let node = engine.edit(|patch| {
            patch.add_bus(&name, Bus::UI).and_then(|()| patch.insert(&name, Effect::delay(0.1)))
        });
        engine
            .edit(|patch| if round % 2 == 0 { patch.remove(node?) } else { patch.remove_bus(name) })
            .unwrap();
        engine.render(1000)
    }));
    assert!(joined(&parts) == expected && rms(&ear(&expected, 0)) > 1e-3);
}

#[test]
fn a_removed_node_or_bus_rings_out_unfed_and_then_frees_its_place() {
    let expected = ringing().0.render(60_000);
    for removes_the_bus in [false, true] {
        let (mut engine, reverb) = ringing();
        engine
            .edit(|patch| if removes_the_bus { patch.remove_bus(Bus::SFX) } else { patch.remove(reverb) })
            .unwrap();
        assert!(largest_difference(&engine.render(60_000), &expected) < 1e-6);
        engine.play(constant(0.5, 1), Play::global().looping(true).to(Bus::SFX));
        assert_eq!(settled(&mut engine), [0.5; 2]);
    }
    // Many more than there is room for at once.
    let (mut engine, _) = ringing();
    for _ in 0..30 {
        let nodes: Vec<_> =
            engine.edit(|patch| (0..200).map(|_| patch.add(Effect::gain(1.0))).collect()).unwrap();
        engine.edit(|patch| nodes.into_iter().try_for_each(|node| patch.remove(node))).unwrap();
        engine.render(10_000);
    }
}

#[test]
fn a_stale_handle_never_reaches_what_took_its_place() {
    let (mut engine, old) = ringing();
    engine.edit(|patch| patch.remove(old)).unwrap();
    for _ in 0..3 {
        engine.render(48_000);
        engine.update();
    }
    engine.edit(|patch| patch.insert(Bus::MASTER, Effect::delay(1.0).with(Param::MIX, 0.0))).unwrap();
    engine.set_param(old, Param::MIX, 1.0);
    engine.play(constant(0.5, 1), Play::global().looping(true).to(old).send(old, 1.0));
    assert_eq!(
        (settled(&mut engine), engine.param(old, Param::MIX), engine.take_warnings()),
        ([0.5; 2], None, vec![])
    );
    assert_eq!(engine.edit(|patch| patch.remove(old)), Err(GraphError::Stale));
    assert_eq!(Engine::offline().edit(|patch| patch.connect(old, Bus::UI)), Err(GraphError::Stale));
}

#[test]
fn a_revision_lands_whole_on_its_frame_or_changes_nothing() {
    let ((mut engine, mut mixer), mut out) = (halves(4), vec![[0.0; 2]; 2000]);
    engine.play(constant(0.25, 1), Play::global().looping(true).to(Bus::SFX));
    let change = |engine: &mut Engine, level| {
        engine.edit(|patch| {
            patch.fade(0.0, FadeCurve::Linear)?;
            patch.insert(Bus::SFX, Effect::gain(2.0))?;
            patch.send(Bus::SFX, Bus::UI, level)
        })
    };
    assert!(matches!(change(&mut engine, f32::NAN), Err(GraphError::OutOfRange { .. })));
    assert_eq!(
        engine.at(500, Late::Drop, |engine| (change(engine, 0.5), engine.play("none", Play::global()))).err(),
        Some(ScheduleError::NoClip)
    );
    assert_eq!(
        engine.at(500, Late::Drop, |engine| change(engine, f32::NAN)).err(),
        Some(ScheduleError::Graph)
    );
    assert_eq!(engine.at(1001, Late::Drop, |engine| change(engine, 0.5)), Ok(Ok(())));
    assert_eq!(change(&mut engine, 1.0), Err(GraphError::Order(1001)));
    out.chunks_mut(300).for_each(|block| mixer.render(block));
    let (before, after) = out[engine.latency()..].split_at(1001);
    assert!(before.iter().all(|&frame| frame == [0.25; 2]) && after.iter().all(|&frame| frame == [0.75; 2]));
}

#[test]
fn replacing_connecting_and_disconnecting_follow_each_of_seven_curves() {
    // What comes and what goes, a quarter and three quarters of the way.
    let expected = [
        [[0.25, 0.75], [0.75, 0.25]],
        [[0.15625, 0.84375], [0.84375, 0.15625]],
        [[0.38268, 0.92388], [0.92388, 0.38268]],
        [[0.00463, 0.17701], [0.17701, 0.00463]],
        [[0.01563, 0.98438], [0.42188, 0.57813]],
        [[0.57813, 0.42188], [0.98438, 0.01563]],
        [[0.0, 0.5], [0.5, 0.0]],
    ];
    for (curve, expected) in CURVES.into_iter().zip(expected) {
        let mut engine = Engine::offline();
        let insert = engine.edit(|patch| patch.insert(Bus::SFX, Effect::gain(0.25))).unwrap();
        engine.play(constant(1.0, 1), Play::ears(1.0, 0.0).looping(true).to(Bus::SFX));
        engine.play(constant(1.0, 1), Play::ears(0.0, 1.0).looping(true).to(Bus::UI));
        engine.render(1000);
        let edit =
            |engine: &mut Offline,
             change: &dyn Fn(&mut omi_audio::graph::Patch<'_>) -> Result<(), GraphError>| {
                engine.edit(|patch| patch.fade(0.1, curve).and_then(|()| change(patch))).unwrap();
                let out = engine.render(6000);
                [1200, 3600].map(|frame| [0, 1].map(|side| out[[engine.latency() + frame, side]]))
            };
        let replaced = edit(&mut engine, &|patch| patch.replace(insert, Effect::gain(0.5)).map(drop));
        let gone = edit(&mut engine, &|patch| patch.disconnect(Bus::UI, Bus::MASTER));
        let come = edit(&mut engine, &|patch| patch.connect(Bus::UI, Bus::MASTER));
        for (at, [coming, going]) in expected.into_iter().enumerate() {
            let heard = [replaced[at][0], gone[at][1], come[at][1]];
            assert_abs_diff_eq!(heard[..], [0.5 * coming + 0.25 * going, going, coming][..], epsilon = 2e-5);
        }
    }
}

#[test]
fn no_change_clicks_with_the_defaults() {
    let mut engine = Engine::offline();
    let sound = engine.play(sine_clip(200), Play::global().looping(true).to(Bus::SFX));
    let (mut out, room) = (vec![engine.render(1234)], Bus::named("Room"));
    let mut then = |change: &mut dyn FnMut(&mut Engine)| {
        change(&mut engine);
        out.push(engine.render(1234));
    };
    let mut node = None;
    for _ in 0..5 {
        then(&mut |engine| {
            node = Some(engine.edit(|patch| patch.insert(Bus::SFX, Effect::high_pass(300.0))).unwrap())
        });
        then(&mut |engine| engine.set_param(node.unwrap(), Param::CUTOFF_HZ, 150.0));
        then(&mut |engine| {
            node = Some(engine.edit(|patch| patch.replace(node.unwrap(), Effect::low_pass(200.0))).unwrap())
        });
        then(&mut |engine| engine.edit(|patch| patch.remove(node.unwrap())).unwrap());
        then(&mut |engine| {
            engine
                .edit(|patch| patch.add_bus(&room, Bus::MASTER).and_then(|()| patch.route(Bus::SFX, &room)))
                .unwrap()
        });
        then(&mut |engine| engine.set_bus_muted(&room, true));
        then(&mut |engine| engine.set_destination(sound, Bus::UI));
        then(&mut |engine| engine.set_bus_muted(&room, false));
        then(&mut |engine| engine.set_destination(sound, &room));
        then(&mut |engine| engine.edit(|patch| patch.remove_bus(&room)).unwrap());
        then(&mut |engine| engine.set_destination(sound, Bus::SFX));
        then(&mut |engine| {
            let hum = Effect::oscillator(Waveform::Sine, 200.0).with(Param::GAIN, 0.01);
            node = Some(
                engine
                    .edit(|patch| patch.add(hum).and_then(|hum| patch.connect(hum, Bus::UI).map(|()| hum)))
                    .unwrap(),
            );
        });
        then(&mut |engine| engine.edit(|patch| patch.remove(node.unwrap())).unwrap());
    }
    let clicks = Vec::from_iter(out.iter().skip(1).map(|part| click_dbfs(&ear(part, 0)).round()));
    assert!(click_dbfs(&ear(&joined(&out), 0)[100..]) < -60.0, "{clicks:?}");
}

#[test]
fn random_edits_in_playback_never_allocate_on_the_audio_thread_or_give_a_bad_sample() {
    for seed in 0..4 {
        let ((mut engine, mut mixer), mut rewirer, mut rng) =
            (halves(16), Rewirer::new(seed), fastrand::Rng::with_seed(seed));
        let (clip, mut out, mut sound, mut heard) =
            (Clip::mono(noise(1, 5000), HZ).unwrap(), [[0.0; 2]; 700], Sound::default(), 0);
        rewirer.is_wild = true;
        for round in 0..1000 {
            if round % 5 == 0 {
                sound = engine.play(&clip, Play::global().to(rewirer.place()).send(rewirer.place(), 0.5));
            }
            rewirer.act(&mut engine, sound);
            let _ = engine.at(engine.now() + rng.u64(..300), Late::Play, |engine| rewirer.act(engine, sound));
            let out = &mut out[..rng.usize(..=700)];
            let heap = allocation_counter::measure(|| mixer.render(out));
            assert_eq!((heap.count_total, heap.count_current), (0, 0));
            assert!(out.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
            heard += usize::from(out.as_flattened().iter().any(|&sample| sample != 0.0));
        }
        assert!(
            rewirer.edits > 100 && heard > 200 && !engine.stats().has_faulted,
            "{} edits, {heard} heard",
            rewirer.edits
        );
        assert!(!engine.take_warnings().contains(&omi_audio::Warning::ProcessorFault));
    }
}
