//! The engine's counts.

use omi_audio::{Engine, Generator, Late, Play, SampleRate, Stats};
use omi_audio_tests::signal::{constant, halves};

#[test]
fn a_forced_overload_moves_every_count() {
    let ((mut engine, mut mixer), clip, mut out) = (halves(4), constant(0.5, 48_000), [[0.0; 2]; 4800]);
    let mut quiet = Stats::default();
    quiet.voices = 4;
    assert_eq!(engine.stats(), quiet);

    let mut generator = Generator::mono(SampleRate::default(), 100);
    generator.push(&[0.1; 10]);
    engine.play_generator(&generator, Play::global().priority(9.0));
    (0..5).for_each(|_| _ = engine.play(&clip, Play::global()));
    engine.play(&clip, Play::global().priority(-1.0));
    engine.play(&clip, Play::global().priority(-1.0).looping(true));
    engine.play(&clip, Play::global().gain(0.0));
    engine.at(99_999, Late::Drop, |engine| engine.play(&clip, Play::global())).unwrap();
    mixer.render(&mut out);

    let stats = engine.stats();
    assert_eq!([stats.mixed, stats.virtual_sounds, stats.held, stats.streams], [4, 2, 1, 1]);
    assert_eq!([stats.steals, stats.refusals, stats.underruns], [2, 1, 1]);
    assert!(stats.limited_frames > 4700 && stats.load > 0.0 && stats.peak_load >= stats.load);
    // Three halves, brought down to one.
    approx::assert_abs_diff_eq!(stats.limiting_db, 3.52, epsilon = 0.6);
    assert!(stats.to_string().starts_with("4 mixed, 2 virtual, load "));
    assert!(stats.to_string().contains("%, steals 2, refusals 1, underruns 1"));
}

#[test]
fn a_callback_that_takes_longer_than_its_sound_is_a_dropout() {
    let ((mut engine, mut mixer), clip) = (halves(20_000), constant(0.5, 100));
    engine.together(|engine| (0..20_000).for_each(|_| _ = engine.play(&clip, Play::global().rate(15.0))));
    // No machine starts and mixes these in 21 microseconds.
    mixer.render(&mut [[0.0; 2]]);
    assert!(engine.stats().dropouts == 1 && engine.stats().load > 1.0);
}

#[test]
fn endings_that_nobody_takes_do_not_pile_up() {
    let (mut engine, clip) = (Engine::offline(), constant(0.5, 1));
    for _ in 0..70_000 {
        let sound = engine.play(&clip, Play::global().gain(0.0));
        engine.stop(sound);
    }
    assert_eq!(engine.take_events().len(), 65_537);
}
