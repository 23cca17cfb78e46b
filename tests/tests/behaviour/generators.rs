//! Samples that the application pushes.

use omi_audio::{Ending, Engine, Generator, Late, Play, SampleRate};
use omi_audio_tests::signal::{HZ, ear, endings, fit, halves, largest_difference, noise, sine};

#[test]
fn every_pushed_frame_is_played_once_and_a_gap_is_counted() {
    let (mut engine, mut generator) = (Engine::offline(), Generator::stereo(SampleRate::default(), 1000));
    let sound = engine.play_generator(&generator, Play::global());
    assert!(engine.render(500).iter().all(|&sample| sample == 0.0) && engine.stats().underruns == 0);
    let (samples, mut pushed, mut heard) = (noise(1, 2 * 30_000), 0, Vec::new());
    while pushed < 30_000 {
        pushed += generator.push(&samples[2 * pushed..]);
        assert!(generator.room() == 0 || pushed == 30_000);
        heard.extend(engine.render(1300).into_iter().filter(|&sample| sample != 0.0));
    }
    assert_eq!((heard, engine.stats().underruns, generator.queued()), (samples, 30, 0));
    assert_eq!((engine.position(sound), endings(&mut engine)), (Some(0.625), vec![]));

    generator.push(&[0.5, f32::NAN]);
    drop(generator);
    assert_eq!(engine.render(1000).into_iter().filter(|&sample| sample != 0.0).collect::<Vec<_>>(), [0.5]);
    assert_eq!(endings(&mut engine), [(sound, Ending::Finished)]);
}

#[test]
fn a_generator_at_another_rate_keeps_its_pitch() {
    let (mut engine, mut generator) =
        (Engine::offline(), Generator::mono(SampleRate::new(22_050).unwrap(), 22_050));
    generator.push(&sine(1000.0, 22_050, 22_050));
    engine.play_generator(&generator, Play::global());
    let fit = fit(&ear(&engine.render(40_000), 0)[100..], 1000.0, HZ);
    assert!(fit.thd_n_db < -70.0 && (fit.amplitude - 0.5).abs() < 0.001);
}

#[test]
fn its_queue_waits_through_a_pause_and_drains_while_it_is_inaudible() {
    let (mut engine, mut generator) = (Engine::offline(), Generator::mono(SampleRate::default(), 48_000));
    generator.push(&noise(1, 48_000));
    let first = engine.play_generator(&generator, Play::global());
    engine.render(4800 - engine.latency());
    engine.pause(first);
    engine.render(4800);
    assert_eq!(generator.queued(), 43_200);
    let second = engine.play_generator(&generator, Play::global().gain(0.0));
    engine.render(4800);
    assert_eq!((generator.queued(), endings(&mut engine)), (38_400, vec![(first, Ending::Stopped)]));
    engine.set_gain(second, 1.0);
    assert_eq!(engine.render(1129)[[1128, 0]], noise(1, 48_000)[9600 + 999]);
}

#[test]
fn a_scheduled_sound_takes_over_the_queue_where_it_has_got_to() {
    let (mut engine, mut generator, samples) =
        (Engine::offline(), Generator::mono(SampleRate::default(), 9000), noise(1, 9000));
    generator.push(&samples);
    engine.play_generator(&generator, Play::global());
    for frame in [2000, 4000] {
        engine.at(frame, Late::Drop, |engine| engine.play_generator(&generator, Play::global())).unwrap();
    }
    assert!(largest_difference(&ear(&engine.render(9000), 0), &samples) < 1e-6);
}

#[test]
fn one_that_has_waited_is_playing_until_its_last_sample() {
    let ((mut engine, mut mixer), mut generator) = (halves(1), Generator::mono(SampleRate::default(), 1000));
    let sound = engine.play_generator(&generator, Play::global());
    mixer.render(&mut [[0.0; 2]; 800]);
    generator.push(&[0.1; 700]);
    drop(generator);
    assert_eq!(engine.end_frame(sound), Some(1500));
}
