//! Commands on a chosen frame or beat.

use omi_audio::{Clip, Ending, Engine, Late, Mixer, Parameter, Play, ScheduleError, Sound, SoundState, When};
use omi_audio_tests::files::{streamed, wav};
use omi_audio_tests::signal::{
    HZ, constant, ear, endings, engine_with_voices, halves, largest_difference, noise,
};

/// The next frames as a host's callbacks get them, with no call to the engine, less its latency.
fn pull(engine: &Engine, mixer: &mut Mixer, frames: usize, block: usize) -> Vec<[f32; 2]> {
    let mut out = vec![[0.0; 2]; frames + engine.latency()];
    out.chunks_mut(block).for_each(|block| mixer.render(block));
    out.split_off(engine.latency())
}

fn onsets(samples: &[f32]) -> Vec<usize> {
    (0..samples.len()).filter(|&at| samples[at] != 0.0).collect()
}

#[test]
fn sounds_start_on_their_frame_at_any_callback_size_and_opposites_cancel() {
    let samples = noise(1, 3000);
    let [up, down] =
        [1.0, -1.0].map(|sign| Clip::mono(Vec::from_iter(samples.iter().map(|x| sign * x)), HZ).unwrap());
    for (block, frame) in [(1, 777), (13, 1), (128, 128), (1000, 50_001), (4096, 4095)] {
        let (mut engine, mut mixer) = halves(8);
        let sound = engine.at(frame as u64, Late::Drop, |engine| engine.play(&up, Play::global())).unwrap();
        engine.at(frame as u64, Late::Drop, |engine| engine.play(&down, Play::ears(0.0, 1.0))).unwrap();
        assert_eq!((engine.state(sound), engine.position(sound)), (SoundState::Scheduled, Some(0.0)));
        let out = pull(&engine, &mut mixer, frame + 3000, block);
        assert!(out.iter().map(|frame| frame[0]).eq(std::iter::repeat_n(0.0, frame).chain(samples.clone())));
        assert!(out.iter().all(|frame| frame[1] == 0.0) && !engine.is_playing(sound));
    }
}

type Change = fn(&mut Engine, Sound);

#[test]
fn a_scheduled_change_is_that_change_made_on_its_frame() {
    let changes: [Change; 13] = [
        |engine, sound| engine.set_gain(sound, 0.3),
        |engine, sound| engine.set_rate(sound, 1.5),
        |engine, sound| engine.seek(sound, 0.07),
        |engine, sound| engine.pause(sound),
        |engine, sound| engine.resume(sound),
        |engine, sound| engine.set_pan(sound, 0.5),
        |engine, sound| engine.fade_to(sound, 2.0, 0.03),
        |engine, _| engine.set_master_gain(0.5),
        |engine, sound| engine.set_ears(sound, 0.2, 0.9),
        |engine, _| engine.set_muffle(0.7),
        |engine, sound| engine.seek(sound, 0.0),
        |engine, sound| engine.set_rate(sound, 0.8),
        |engine, sound| engine.stop(sound),
    ];
    let clip = Clip::stereo(noise(1, 9000), noise(2, 9000), HZ).unwrap();
    let (mut engine, mut mixer) = halves(8);
    let (sound, mut expected) = (engine.play(&clip, Play::global().looping(true)), vec![[0.0; 2]; 14 * 1001]);
    for (block, change) in expected.chunks_mut(1001).zip(changes.map(Some).into_iter().chain([None])) {
        mixer.render(block);
        change.into_iter().for_each(|change| change(&mut engine, sound));
    }
    for (block, is_updated) in [(1, false), (4000, false), (300, true)] {
        let ((mut engine, mut mixer), mut out) = (halves(8), vec![[0.0; 2]; expected.len()]);
        let sound = engine.play(&clip, Play::global().looping(true));
        for (step, change) in changes.iter().enumerate().rev() {
            engine.at(1001 * (step as u64 + 1), Late::Drop, |engine| change(engine, sound)).unwrap();
        }
        for block in out.chunks_mut(block) {
            mixer.render(block);
            if is_updated {
                engine.update();
            }
        }
        assert!(largest_difference(out.as_flattened(), expected.as_flattened()) < 1e-6, "blocks of {block}");
        assert_eq!((endings(&mut engine), engine.master_gain()), (vec![(sound, Ending::Stopped)], 0.5));
    }
}

#[test]
fn offline_a_move_and_a_streams_seek_land_on_their_frames_too() {
    let (mut engine, samples) = (Engine::offline(), noise(1, 200_000));
    let sound = engine.play(streamed(wav(&samples, HZ)), Play::at([1.0, 0.0, 0.0]));
    engine.at(1234, Late::Drop, |engine| engine.set_position(sound, [-1.0, 0.0, 0.0])).unwrap();
    engine.at(5001, Late::Drop, |engine| engine.seek(sound, 3.0)).unwrap();
    let left = ear(&engine.render(9000), 0);
    assert_eq!((onsets(&left)[0], &left[5481..]), (1234, &samples[144_480..][..3519]));
}

#[test]
fn a_late_group_plays_late_or_is_dropped_whole() {
    let (mut engine, tick) = (Engine::offline(), constant(0.5, 1));
    let old = engine.play(constant(0.25, 1), Play::ears(0.0, 1.0).looping(true));
    engine.render(1000 - engine.latency());
    let group = |engine: &mut Engine| {
        engine.fade_out(old, 0.0);
        engine.play(&tick, Play::ears(1.0, 0.0));
    };
    assert_eq!(engine.at(999, Late::Drop, group), Err(ScheduleError::Late { frames: 1 }));
    let out = engine.render(1000);
    assert!(onsets(&ear(&out, 0)).is_empty() && out[[999, 1]] == 0.25 && endings(&mut engine).is_empty());
    assert_eq!(engine.at(999, Late::Play, group), Ok(()));
    let out = engine.render(1000);
    assert_eq!(
        (onsets(&ear(&out, 0)), onsets(&ear(&out, 1)).len()),
        (vec![engine.latency()], engine.latency())
    );
}

#[test]
fn a_group_with_one_bad_command_does_nothing() {
    let mut engine = Engine::offline();
    let old = engine.play(constant(0.25, 1), Play::global().looping(true));
    let faults: [(Change, _); 2] = [
        (|engine, sound| engine.set_rate(sound, -1.0), ScheduleError::Refused(Parameter::Rate)),
        (|engine, _| _ = engine.play("none.wav", Play::global()), ScheduleError::NoClip),
    ];
    for (fault, error) in faults {
        let result = engine.at(When::Now, Late::Drop, |engine| {
            engine.stop(old);
            engine.set_master_gain(0.1);
            engine.set_tempo(60.0);
            let new = engine.play(constant(0.5, 100), Play::global());
            fault(engine, new);
        });
        assert_eq!(result, Err(error));
        assert!(engine.render(2000).iter().all(|&sample| sample == 0.25));
        assert_eq!((endings(&mut engine), engine.stats().held, engine.tempo()), (vec![], 0, 120.0));
    }
}

#[test]
fn beats_follow_the_tempo_even_when_it_changes_after_they_were_scheduled() {
    let (mut engine, tick) = (Engine::offline(), constant(0.5, 1));
    engine.at(1000, Late::Drop, |engine| (engine.set_tempo(90.0), engine.set_beat(0.0))).unwrap();
    for beat in [0.0, 0.5, 1.0, 2.0, 3.0, 4.0] {
        engine.at(When::Beat(beat), Late::Drop, |engine| engine.play(&tick, Play::global())).unwrap();
    }
    engine.at(When::Beat(2.0), Late::Drop, |engine| engine.set_tempo(180.0)).unwrap();
    assert_eq!(onsets(&ear(&engine.render(100_000), 0)), [1000, 17_000, 33_000, 65_000, 81_000, 97_000]);
    approx::assert_abs_diff_eq!(
        engine.beat(),
        4.0 + (engine.now() - 97_000) as f64 / 16_000.0,
        epsilon = 1e-9
    );
    assert!(matches!(
        engine.at(When::Beat(4.0), Late::Drop, |_| {}),
        Err(ScheduleError::Late { frames: 3129 })
    ));
}

#[test]
fn a_long_score_takes_voices_only_as_its_notes_come_near() {
    let (mut engine, tick) = (engine_with_voices(8), constant(0.5, 1));
    let frames = Vec::from_iter((0..300).map(|note| 100 + note * 3001));
    for &frame in frames.iter().rev() {
        engine
            .at(frame as u64, Late::Drop, |engine| engine.play(&tick, Play::ears(1.0, 0.0).priority(5.0)))
            .unwrap();
    }
    let drone = engine.play(constant(0.25, 1), Play::ears(0.0, 1.0).looping(true));
    let out = engine.render(1_000_000);
    assert!(onsets(&ear(&out, 0)) == frames && ear(&out, 1).iter().all(|&sample| sample == 0.25));
    assert!(
        endings(&mut engine).iter().all(|(_, ending)| *ending == Ending::Finished)
            && engine.is_playing(drone)
    );
}

#[test]
fn thousands_of_changes_to_one_sound_each_land_on_their_frame() {
    let mut engine = Engine::offline();
    let sound = engine.play(constant(1.0, 1), Play::global().looping(true));
    let gain = |step: u64| (step % 7) as f32 / 8.0;
    for step in 0..3000 {
        engine.at(10 * step, Late::Drop, |engine| engine.fade_to(sound, gain(step), 0.0)).unwrap();
    }
    assert!(ear(&engine.render(30_000), 0).into_iter().eq((0..30_000).map(|frame| gain(frame / 10))));
}

#[test]
fn a_sound_that_is_stopped_before_its_frame_never_starts() {
    let (mut engine, mut mixer) = halves(1);
    let sound = engine.at(500, Late::Drop, |engine| engine.play(constant(0.5, 100), Play::global())).unwrap();
    mixer.render(&mut [[0.0; 2]; 100]);
    engine.stop(sound);
    assert!(pull(&engine, &mut mixer, 1000, 64).iter().all(|&frame| frame == [0.0; 2]));
    assert_eq!(endings(&mut engine), [(sound, Ending::Stopped)]);
}

#[test]
fn a_beat_is_the_next_of_that_number_when_the_count_starts_again() {
    let (mut engine, tick) = (Engine::offline(), constant(0.5, 1));
    engine.at(When::Beat(4.0), Late::Drop, |engine| engine.set_beat(0.0)).unwrap();
    engine.render(30_000);
    for beat in [3.0, 1.0, 5.0] {
        engine.at(When::Beat(beat), Late::Drop, |engine| engine.play(&tick, Play::global())).unwrap();
    }
    assert_eq!(
        onsets(&ear(&engine.render(200_000), 0)),
        [72_000, 120_000, 216_000].map(|frame| frame - 30_000)
    );
}

#[test]
fn a_pause_holds_all_of_a_group_and_all_that_is_on_a_beat() {
    let (mut engine, tick) = (Engine::offline(), constant(0.5, 1));
    let (menu, game) = (|| Play::ears(0.0, 1.0).ignoring_pause(), Play::ears(1.0, 0.0));
    engine.at(10_000, Late::Drop, |engine| (engine.set_master_gain(0.5), engine.play(&tick, game))).unwrap();
    engine.at(When::Beat(1.0), Late::Drop, |engine| engine.play(&tick, menu())).unwrap();
    engine.at(30_000, Late::Drop, |engine| engine.play(&tick, menu())).unwrap();
    engine.set_paused(true);
    let paused = engine.render(50_000 - engine.latency());
    assert_eq!((onsets(&ear(&paused, 1)), engine.master_gain()), (vec![30_000], 1.0));
    engine.set_paused(false);
    let out = engine.render(50_000);
    assert_eq!([0, 1].map(|side| onsets(&ear(&out, side))), [[10_129], [24_129]]);
    assert_eq!(out[[10_129, 0]], 0.25);
}

#[test]
fn in_a_full_pool_a_sound_follows_another_without_taking_its_voice() {
    let (mut engine, mut mixer) = halves(1);
    let first = engine.play(constant(0.25, 5000), Play::global());
    let second =
        engine.at(5000, Late::Drop, |engine| engine.play(constant(0.25, 5000), Play::global())).unwrap();
    assert!(pull(&engine, &mut mixer, 10_000, 480).iter().all(|&frame| frame == [0.25; 2]));
    assert_eq!(endings(&mut engine), [(first, Ending::Finished), (second, Ending::Finished)]);
}

#[test]
fn a_group_inside_another_stands_or_falls_with_it() {
    for (name, expected) in [("none.wav", vec![]), ("tick", vec![1000, 2000])] {
        let mut engine = Engine::offline();
        engine.clips().put("tick", constant(0.5, 1));
        let result = engine.at(1000, Late::Drop, |engine| {
            engine.at(2000, Late::Drop, |engine| engine.play("tick", Play::global())).unwrap();
            engine.play(name, Play::global());
        });
        assert_eq!((result.is_err(), onsets(&ear(&engine.render(3000), 0))), (expected.is_empty(), expected));
    }
}

#[test]
fn a_silent_sound_that_is_given_ears_is_heard_on_the_frame() {
    let (mut engine, mut mixer) = halves(1);
    let sound = engine.play(constant(0.25, 5000), Play::ears(0.0, 0.0));
    engine.at(1000, Late::Drop, |engine| engine.set_ears(sound, 1.0, 1.0)).unwrap();
    assert_eq!(pull(&engine, &mut mixer, 2000, 64).iter().position(|frame| frame[0] > 0.0), Some(1000));
}
