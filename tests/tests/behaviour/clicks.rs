//! No change may click.

use omi_audio::{Clip, Engine, Offline, Owner, Play, Pose, Sound};
use omi_audio_tests::signal::{HZ, RAMP, click_dbfs, ear, engine_with_voices, joined, sine, sine_clip};

/// Applies `change` a hundred times to a 200 Hz sine, at random phases.
fn assert_no_click(mut engine: Offline, how: Play, mut change: impl FnMut(&mut Engine, &mut Sound, usize)) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sound = engine.play(Clip::mono(sine(200.0, 144_000, HZ), HZ).unwrap(), how.looping(true));
    let mut parts = Vec::new();
    for round in 0..100 {
        parts.push(engine.render(rng.usize(RAMP + 100..3 * RAMP)));
        change(&mut engine, &mut sound, round);
    }
    let out = joined(&parts);
    assert!(out.iter().any(|&sample| sample > 0.3));
    for channel in [0, 1] {
        let click = click_dbfs(&ear(&out, channel));
        assert!(click < -60.0, "{click:.1} dBFS");
    }
}

#[test]
fn the_instrument_hears_a_cut() {
    assert!(click_dbfs(&[sine(200.0, 1020, HZ), vec![0.0; 1000]].concat()) > -20.0);
}

#[test]
fn pausing_and_resuming() {
    assert_no_click(Engine::offline(), Play::global(), |engine, &mut sound, round| {
        if round % 2 == 0 { engine.pause(sound) } else { engine.resume(sound) }
    });
}

#[test]
fn stopping_and_joining_part_way() {
    let clip = sine_clip(200);
    assert_no_click(Engine::offline(), Play::global(), |engine, sound, round| {
        engine.stop(*sound);
        if round % 2 == 1 {
            *sound = engine.play(&clip, Play::global().offset(0.001_37 * round as f64));
        }
    });
}

#[test]
fn dropping_an_owner() {
    let (clip, mut owner) = (sine_clip(200), Some(Owner::new()));
    assert_no_click(Engine::offline(), Play::global().owned_by(owner.as_ref().unwrap()), |engine, _, _| {
        if owner.take().is_none() {
            engine.play(&clip, Play::global().offset(0.001).owned_by(owner.insert(Owner::new())));
        }
    });
}

#[test]
fn losing_a_voice_and_getting_it_back() {
    let silence = Clip::mono(vec![0.0; 10], HZ).unwrap();
    let mut thief = Sound::default();
    assert_no_click(engine_with_voices(1), Play::global(), |engine, _, round| {
        if round % 2 == 0 {
            thief = engine.play(&silence, Play::global().looping(true).priority(1.0));
        } else {
            engine.stop(thief);
            engine.update();
        }
    });
}

#[test]
fn gain_pan_rate_volume_and_muffle() {
    let changes: [fn(&mut Engine, Sound, f32); 6] = [
        |engine, sound, on| engine.set_gain(sound, on),
        |engine, sound, on| engine.set_pan(sound, 2.0 * on - 1.0),
        |engine, sound, on| engine.set_rate(sound, 1.0 + 2.0 * on),
        |engine, _, on| engine.set_master_gain(on),
        |engine, _, on| engine.set_enabled(on > 0.0),
        |engine, _, on| engine.set_muffle(on),
    ];
    for change in changes {
        assert_no_click(Engine::offline(), Play::global(), |engine, sound, round| {
            change(engine, *sound, (round % 2) as f32)
        });
    }
}

#[test]
fn a_leap_of_rate_changes_the_treble_gradually() {
    // At a quarter of the sample rate, two neighbours give the amplitude.
    let mut engine = Engine::offline();
    let sound = engine.play(sine_clip(12_000), Play::global());
    engine.render(1000);
    engine.set_rate(sound, 2.0);
    let out = ear(&engine.render(1000), 0);
    let first = &out[engine.latency()..][..4];
    assert!(first.windows(2).all(|pair| (pair[0].hypot(pair[1]) - 0.5).abs() < 0.01), "{first:?}");
}

#[test]
fn looping_and_ceasing_to() {
    assert_no_click(Engine::offline(), Play::global(), |engine, &mut sound, round| {
        engine.set_looping(sound, round % 2 == 1)
    });
}

#[test]
fn turning_the_volume_to_nothing_and_back() {
    assert_no_click(Engine::offline(), Play::global(), |engine, _, round| {
        engine.set_volume((round % 2) as f32)
    });
}

#[test]
fn a_listener_that_spins_twice_a_second_with_jittery_updates() {
    let (mut engine, mut rng) = (Engine::offline(), fastrand::Rng::with_seed(2));
    engine.play(sine_clip(200), Play::at([1.0, 0.0, 0.0]).looping(true));
    let turn = |_| {
        let angle = (720.0 * engine.seconds() as f32).to_radians();
        engine.set_listener(Pose::default().facing([angle.sin(), 0.0, -angle.cos()]));
        engine.update();
        engine.render(HZ as usize / rng.usize(30..=144))
    };
    let out = joined(&(0..150).map(turn).collect::<Vec<_>>());
    for channel in [0, 1] {
        assert!(click_dbfs(&ear(&out, channel)) < -60.0);
    }
}
