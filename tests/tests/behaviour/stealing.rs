//! Who holds the voices, and how the others keep time.

use approx::assert_abs_diff_eq;
use omi_audio::SoundState::{Ended, Inaudible, Mixed, Waiting};
use omi_audio::{Clip, Engine, Offline, Play, Sound};
use omi_audio_tests::signal::{
    HZ, RAMP, constant, ear, engine_with_voices, largest_difference, noise, settled,
};

#[test]
fn the_lowest_priority_goes_then_the_quietest_then_the_oldest() {
    let (mut engine, clip) = (engine_with_voices(4), constant(0.01, 100_000));
    let claims = [(1.0, 0.5, -0.3), (1.0, 0.5, 0.9), (1.0, 0.2, 0.0), (0.0, 9.0, 0.0)];
    let sounds = claims
        .map(|(priority, gain, pan)| engine.play(&clip, Play::panned(pan).priority(priority).gain(gain)));
    for next in [3, 2, 0, 1] {
        assert_eq!(engine.state(sounds[next]), Mixed);
        engine.play(&clip, Play::global().priority(1.0));
        assert_eq!(engine.state(sounds[next]), Ended);
    }
}

#[test]
fn a_higher_priority_is_never_taken_and_a_refused_one_shot_has_ended() {
    let mut engine = engine_with_voices(1);
    let music = engine.play(constant(1.0, 100_000), Play::global().gain(0.001).priority(0.5));
    let shot = engine.play(constant(1.0, 100_000), Play::global().priority(0.4));
    assert_eq!([engine.state(music), engine.state(shot)], [Mixed, Ended]);
    assert_eq!(settled(&mut engine), [0.001; 2]);
    engine.stop(music);
    assert_eq!(settled(&mut engine), [0.0; 2]);
}

#[test]
fn a_group_is_judged_by_the_same_rules() {
    let (mut engine, clip) = (engine_with_voices(2), constant(0.01, 100_000));
    let sounds = engine.together(|engine| {
        [1.0, 1.0, 1.0, 0.99, 1.0].map(|gain| engine.play(&clip, Play::global().gain(gain)))
    });
    assert_eq!(sounds.map(|sound| engine.state(sound)), [Ended, Ended, Mixed, Ended, Mixed]);
}

#[test]
fn a_freed_voice_goes_to_a_waiting_loop_before_a_lesser_newcomer() {
    let (mut engine, clip) = (engine_with_voices(1), constant(0.1, 100_000));
    let [waiting, holder] =
        [5.0, 9.0].map(|priority| engine.play(&clip, Play::global().looping(true).priority(priority)));
    engine.stop(holder);
    let shot = engine.play(&clip, Play::global());
    assert_eq!([engine.state(waiting), engine.state(shot)], [Mixed, Ended]);
    engine.set_priority(waiting, -1.0);
    let shot = engine.play(&clip, Play::global());
    assert_eq!([engine.state(waiting), engine.state(shot)], [Waiting, Mixed]);
}

#[test]
fn a_sound_whose_owner_has_already_gone_takes_no_voice() {
    let (mut engine, clip) = (engine_with_voices(1), constant(0.1, 100_000));
    let orphan = Play::global().looping(true).priority(1.0).owned_by(&omi_audio::Owner::new());
    engine.play(&clip, orphan);
    engine.play(&clip, Play::global());
    assert_eq!(settled(&mut engine), [0.1; 2]);
}

#[test]
fn a_newcomer_starts_on_time_while_the_displaced_fades() {
    let mut engine = engine_with_voices(1);
    engine.play(constant(1.0, 9000), Play::ears(0.5, 0.0));
    engine.render(1000);
    engine.play(constant(1.0, 9000), Play::ears(0.0, 0.6));
    let (out, start) = (engine.render(1000), engine.latency());
    assert_eq!([out[[start - 1, 1]], out[[start, 1]]], [0.0, 0.6]);
    assert_abs_diff_eq!(out[[start + RAMP / 2 - 1, 0]], 0.25, epsilon = 1e-6);
    assert_eq!(out[[start + RAMP - 1, 0]], 0.0);
}

#[test]
fn the_nearest_of_many_loops_are_the_ones_mixed() {
    let (mut engine, clip) = (engine_with_voices(3), constant(0.1, 100));
    let sounds: Vec<Sound> =
        (0..500).map(|at| engine.play(&clip, Play::at([2.0 * at as f32, 0.0, 0.0]).looping(true))).collect();
    for middle in [100, 407, 1] {
        engine.set_listener([2.0 * middle as f32, 0.0, 0.0]);
        engine.render(RAMP);
        let mixed: Vec<usize> = (0..500).filter(|&at| engine.state(sounds[at]) == Mixed).collect();
        assert_eq!(mixed, [middle - 1, middle, middle + 1]);
    }
}

/// After `interrupt`, the sound must be exactly where one that was always mixed is.
fn assert_returns_in_phase(looping: bool, interrupt: impl Fn(&mut Offline, Sound)) {
    let clip = Clip::mono(noise(1, if looping { 1237 } else { 40_000 }), HZ).unwrap();
    for rate in [1.0, 1.37] {
        let [mut steady, mut interrupted] = [Engine::offline(), engine_with_voices(1)];
        let [_, sound] = [&mut steady, &mut interrupted].map(|engine| {
            let sound = engine.play(&clip, Play::at([1.0, 0.0, 0.0]).looping(looping).rate(0.9));
            engine.render(700);
            engine.set_rate(sound, rate);
            engine.render(100);
            sound
        });
        interrupt(&mut interrupted, sound);
        interrupted.render(3 * RAMP);
        steady.render((interrupted.now() - steady.now()) as usize);
        let [expected, heard] = [&mut steady, &mut interrupted].map(|engine| ear(&engine.render(3000), 1));
        assert!(expected.iter().any(|&sample| sample > 0.05));
        assert_eq!(largest_difference(&expected, &heard), 0.0);
    }
}

#[test]
fn a_displaced_loop_returns_in_phase_by_itself() {
    assert_returns_in_phase(true, |engine, sound| {
        engine.play(constant(0.1, 5001), Play::global().priority(1.0));
        engine.render(5000);
        assert_eq!(engine.state(sound), Waiting);
    });
}

#[test]
fn an_inaudible_sound_returns_in_phase() {
    for looping in [false, true] {
        assert_returns_in_phase(looping, |engine, sound| {
            engine.set_listener([1e6, 0.0, 0.0]);
            engine.render(7777);
            assert_eq!(engine.state(sound), Inaudible);
            engine.set_listener([0.0; 3]);
        });
    }
}

#[test]
fn sounds_keep_time_while_the_player_has_sound_off() {
    assert_returns_in_phase(false, |engine, _| {
        engine.set_enabled(false);
        assert_eq!(settled(engine), [0.0; 2]);
        engine.set_enabled(true);
    });
}

#[test]
fn an_inaudible_one_shot_takes_no_voice_and_still_finishes() {
    let mut engine = engine_with_voices(1);
    let near = engine.play(constant(0.1, 9000), Play::global());
    let far = engine.play(constant(0.1, 1000), Play::at([1e7, 0.0, 0.0]).priority(9.0));
    assert_eq!([engine.state(near), engine.state(far)], [Mixed, Inaudible]);
    engine.render(1000);
    assert_eq!([engine.state(near), engine.state(far)], [Mixed, Ended]);
}
