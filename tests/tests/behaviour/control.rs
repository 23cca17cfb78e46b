//! Seeking, position, fades, endings, polyphony, random pitch and pausing the game.

use approx::assert_abs_diff_eq;
use omi_audio::{Clip, Ending, Engine, Late, Owner, Play, SoundState, When};
use omi_audio_tests::files::{fixture, streamed, wav};
use omi_audio_tests::signal::{
    HZ, RAMP, click_dbfs, constant, ear, endings, engine_with_voices, frequency, joined, noise, settled,
    sine, sine_clip,
};
use scene_loader::World;

/// Its own onset is no click.
fn soft_sine() -> Vec<f32> {
    sine(200.0, 48_000, HZ)
        .iter()
        .zip(0..)
        .map(|(sample, frame)| sample * (frame as f32 / 480.0).min(1.0))
        .collect()
}

#[test]
fn seeking_or_retriggering_every_50_ms_does_not_click_and_lands_exactly() {
    let samples = soft_sine();
    for clip in [Clip::mono(samples.clone(), HZ).unwrap(), streamed(wav(&samples, HZ))] {
        let (mut engine, mut rng, mut out) = (Engine::offline(), fastrand::Rng::with_seed(1), Vec::new());
        let mut sound = engine.play(&clip, Play::global().polyphony(1));
        out.push(engine.render(2411));
        for round in 0..40 {
            let frame = if round % 4 == 0 { 0 } else { rng.usize(..40_000) };
            match round % 8 {
                0 => sound = engine.play(&clip, Play::global().polyphony(1)),
                _ => engine.seek(sound, frame as f64 / 48_000.0),
            }
            out.push(engine.render(2411));
            let landed = &ear(&out[out.len() - 1], 0)[engine.latency() + RAMP..][..100];
            assert_abs_diff_eq!(landed, &samples[frame + RAMP..][..100], epsilon = 1e-9);
        }
        assert!(click_dbfs(&ear(&joined(&out), 0)) < -60.0);
    }
}

#[test]
fn the_position_is_that_of_the_samples_under_pitch_loops_and_seeks() {
    // Each sample is its own time in seconds, halved.
    let times = Vec::from_iter((0..44_100).map(|frame| frame as f32 / 88_200.0));
    for clip in [Clip::mono(times.clone(), 44_100).unwrap(), streamed(wav(&times, 44_100))] {
        let (mut engine, mut rng, mut checked) = (Engine::offline(), fastrand::Rng::with_seed(2), 0);
        let sound = engine.play(clip, Play::global().loop_between(0.25..0.9));
        for round in 0..60 {
            match round % 3 {
                0 => engine.set_rate(sound, 0.25 + 3.0 * rng.f32()),
                1 => engine.seek(sound, rng.f64()),
                _ => {}
            }
            engine.render(rng.usize(1000..30_000));
            let position = engine.position(sound).unwrap();
            let heard = engine.render(engine.latency() + 1)[[engine.latency(), 0]];
            if [0.0, 0.25, 0.9].iter().all(|edge| (position - edge).abs() > 0.005) {
                assert_abs_diff_eq!(position, 2.0 * f64::from(heard), epsilon = 2e-5);
                checked += 1;
            }
        }
        engine.stop(sound);
        assert!(checked > 50 && engine.position(sound).is_none());
    }
}

#[test]
fn fades_of_any_length_are_straight_lines() {
    for frames in [1, 7, 480, 100_000] {
        let (mut engine, seconds) = (Engine::offline(), frames as f64 / 48_000.0);
        let sound = engine.play(constant(1.0, 1), Play::global().looping(true).gain(0.5).fade_in(seconds));
        engine.at(frames, Late::Drop, |engine| engine.fade_to(sound, 0.75, seconds)).unwrap();
        engine.at(2 * frames, Late::Drop, |engine| engine.fade_out(sound, seconds)).unwrap();
        engine.at(2 * frames, Late::Drop, |engine| engine.set_gain(sound, 1.0)).unwrap();
        assert_eq!(engine.end_frame(sound), Some(3 * frames));
        let out = ear(&engine.render(4 * frames as usize), 0);
        for (part, [from, to]) in
            out.chunks(frames as usize).zip([[0.0, 0.5], [0.5, 0.75], [0.75, 0.0], [0.0, 0.0]])
        {
            for (sample, done) in part.iter().zip(1..) {
                assert_abs_diff_eq!(
                    *sample,
                    from + (to - from) * done as f32 / frames as f32,
                    epsilon = 1e-6
                );
            }
        }
        assert_eq!(endings(&mut engine), [(sound, Ending::Stopped)]);
    }
}

#[test]
fn a_fade_goes_on_while_the_sound_moves_or_has_no_voice_and_frees_the_voice_at_silence() {
    let mut engine = Engine::offline();
    let sound = engine.play(constant(1.0, 1), Play::at([1.0, 0.0, 0.0]).looping(true));
    engine.fade_to(sound, 0.0, 1.0);
    engine.set_position(sound, [1e9, 0.0, 0.0]);
    engine.render(12_000);
    engine.set_position(sound, [2.0, 0.0, 0.0]);
    assert_abs_diff_eq!(engine.render(12_000)[[11_999, 1]], 0.25, epsilon = 1e-6);
    engine.render(24_000);
    assert_eq!(engine.state(sound), SoundState::Inaudible);
}

#[test]
fn each_sound_ends_with_one_event_that_says_why() {
    let (mut engine, clip, owner) = (engine_with_voices(4), constant(0.1, 1000), Owner::new());
    let stolen = engine.play(&clip, Play::global().priority(-1.0));
    let [finished, stopped] = [(); 2].map(|()| engine.play(&clip, Play::global()));
    let disowned = engine.play(&clip, Play::global().looping(true).owned_by(&owner));
    let refused = engine.play(&clip, Play::global().priority(-2.0));
    let passed = engine.play(&clip, Play::global());
    let unheard = engine.play(&clip, Play::global().gain(0.0));
    let failed = [engine.play("none.wav", Play::global()), engine.play(&clip, Play::global().rate(f32::NAN))];
    engine.stop(stopped);
    engine.stop(stopped);
    engine.seek(passed, 9.0);
    drop(owner);
    engine.render(2000);
    engine.stop(finished);
    let expected = [
        (refused, Ending::Stolen),
        (stolen, Ending::Stolen),
        (failed[0], Ending::Failed),
        (failed[1], Ending::Failed),
        (stopped, Ending::Stopped),
        (passed, Ending::Finished),
        (disowned, Ending::Stopped),
        (finished, Ending::Finished),
        (unheard, Ending::Finished),
    ];
    assert_eq!([endings(&mut engine), endings(&mut engine)], [expected.to_vec(), Vec::new()]);
    assert_ne!(failed[0], failed[1]);
}

#[test]
fn over_a_limit_of_polyphony_the_least_important_fades_and_protected_music_never_does() {
    let (mut engine, shot, mut out) =
        (engine_with_voices(4), Clip::mono(soft_sine(), HZ).unwrap(), Vec::new());
    let music = engine.play(sine_clip(300), Play::global().gain(0.2).looping(true).priority(9.0));
    let how = || Play::global().gain(0.3).polyphony(2);
    let important = engine.play(&shot, how().priority(1.0));
    let mut last = engine.play(&shot, how());
    for _ in 0..20 {
        out.push(engine.render(1111));
        let older = std::mem::replace(&mut last, engine.play(&shot, how()));
        let weak = engine.play(&shot, how().gain(0.1));
        assert_eq!(endings(&mut engine), [(older, Ending::Stolen), (weak, Ending::Stolen)]);
    }
    assert!(click_dbfs(&ear(&joined(&out), 0)) < -60.0);
    (0..9).for_each(|_| _ = engine.play(&shot, Play::global()));
    assert_eq!([music, important].map(|sound| engine.state(sound)), [SoundState::Mixed; 2]);
}

#[test]
fn random_pitch_is_seeded_even_within_its_range_and_kept() {
    let pitches = |seed| {
        let (mut engine, clip) = (Engine::offline(), sine_clip(1000));
        engine.set_seed(seed);
        Vec::from_iter((0..60).map(|_| {
            let sound = engine.play(&clip, Play::global().random_pitch(0.2));
            let pitch = frequency(&ear(&engine.render(3000), 0)[1000..]);
            engine.set_rate(sound, 2.0);
            assert_abs_diff_eq!(frequency(&ear(&engine.render(3000), 0)[1000..]), 2.0 * pitch, epsilon = 0.1);
            engine.stop(sound);
            pitch
        }))
    };
    let first = pitches(1);
    assert!(first == pitches(1) && first != pitches(2));
    let count = |from: f64| first.iter().filter(|pitch| (from..from + 100.0).contains(pitch)).count();
    let quarters = [800.0, 900.0, 1000.0, 1100.0].map(count);
    assert!(quarters.iter().sum::<usize>() == 60 && quarters.iter().all(|&count| count > 5));
}

#[test]
fn a_pause_holds_the_game_with_its_fades_plans_and_beat_while_the_menu_goes_on() {
    let (mut engine, samples) = (Engine::offline(), noise(1, 48_000));
    let game = engine.play(Clip::mono(samples.clone(), HZ).unwrap(), Play::ears(1.0, 0.0));
    let held = engine.play(constant(0.5, 1), Play::ears(1.0, 0.0).looping(true));
    engine.pause(held);
    engine.fade_to(game, 0.0, 1.0);
    engine
        .at(When::Beat(1.0), Late::Drop, |engine| engine.play(constant(0.5, 1), Play::ears(0.0, 1.0)))
        .unwrap();
    engine.render(12_000 - engine.latency());
    engine.set_paused(true);
    engine.play(constant(0.25, 1), Play::ears(0.0, 1.0).looping(true).ignoring_pause());
    let later = engine.play(constant(0.5, 1), Play::global().gain(0.0));
    engine.render(100_000);
    assert_eq!(settled(&mut engine), [0.0, 0.25]);
    assert_eq!([game, later].map(|sound| engine.state(sound)), [SoundState::Paused; 2]);
    assert_eq!((engine.position(game), engine.beat(), engine.game_seconds()), (Some(0.25), 0.5, 0.25));

    engine.set_paused(false);
    let out = engine.render(engine.latency() + 12_002);
    assert_eq!(ear(&out, 1)[engine.latency() + 11_999..], [0.25, 0.75, 0.25]);
    assert_abs_diff_eq!(out[[engine.latency() + 11_999, 0]], 0.5 * samples[23_999], epsilon = 1e-6);
    assert_eq!(engine.state(held), SoundState::Paused);
}

#[test]
fn a_paused_world_stands_still() {
    for name in ["airfield.gltf", "gallery.wrl"] {
        let [straight, interrupted] = [0, 150].map(|paused_steps| {
            let (mut engine, mut world) = (Engine::offline(), World::open(fixture(name)).unwrap());
            let mut out = Vec::new();
            for step in 0..200 + paused_steps {
                engine.set_paused((50..50 + paused_steps).contains(&step));
                world.update(&mut engine, [0.0, 1.0, 0.0]);
                out = ear(&engine.render(RAMP), 0);
            }
            out
        });
        assert!(straight.iter().any(|&sample| sample > 1e-3));
        assert_abs_diff_eq!(straight[..], interrupted[..], epsilon = 1e-5);
    }
}

#[test]
fn a_handle_outlives_its_engine_harmlessly() {
    let sound = Engine::offline().play(constant(0.5, 1), Play::global().looping(true));
    let mut engine = Engine::offline();
    engine.play(constant(0.25, 1), Play::global().looping(true));
    engine.seek(sound, 1.0);
    engine.fade_out(sound, 0.0);
    assert_eq!(
        (engine.state(sound), engine.position(sound), engine.end_frame(sound)),
        (SoundState::Ended, None, None)
    );
    assert_eq!((settled(&mut engine), endings(&mut engine)), ([0.25; 2], vec![]));
}
