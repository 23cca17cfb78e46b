//! Starting, steering and ending one sound.

use approx::assert_abs_diff_eq;
use omi_audio::model::DistanceModel::{Exponential, Inverse, Linear};
use omi_audio::model::{Cone, Distance, Ellipsoids, EmitterKind, Positional};
use omi_audio::{Clip, Engine, Parameter, Play, Pose, SoundState, Warning};
use omi_audio_tests::signal::{HZ, RAMP, constant, ear, engine_with_voices, joined, noise, settled};
use std::f32::consts::FRAC_1_SQRT_2;

const CENTRE: f32 = FRAC_1_SQRT_2;

fn heard(clip: &Clip, how: Play) -> [f32; 2] {
    let mut engine = Engine::offline();
    engine.play(clip, how.looping(true));
    settled(&mut engine)
}

#[test]
fn frame_zero_is_time_zero_and_a_clip_comes_out_untouched() {
    let (mut engine, samples) = (Engine::offline(), noise(1, 1000));
    let sound = engine.play(Clip::mono(samples.clone(), HZ).unwrap(), Play::global());
    let out = engine.render(1200);
    assert_eq!(ear(&out, 0), [samples, vec![0.0; 200]].concat());
    assert_eq!(ear(&out, 1), ear(&out, 0));
    assert_eq!(engine.state(sound), SoundState::Ended);
}

#[test]
fn a_later_sound_begins_on_the_clocks_frame() {
    let mut engine = Engine::offline();
    let before = engine.render(777);
    let start = engine.now() as usize;
    engine.play(constant(0.5, 10), Play::global());
    let out = ear(&joined(&[before, engine.render(500)]), 0);
    assert_eq!(out.iter().position(|&sample| sample == 0.5), Some(start));
}

#[test]
fn a_loop_of_any_length_is_its_clip_over_and_over() {
    for frames in [1, 7, 511, 512, 1500] {
        let (mut engine, samples) = (Engine::offline(), noise(2, frames));
        engine.play(Clip::mono(samples.clone(), HZ).unwrap(), Play::global().looping(true));
        assert_eq!(ear(&engine.render(5000), 0), samples.into_iter().cycle().take(5000).collect::<Vec<_>>());
    }
}

#[test]
fn stereo_is_kept_or_averaged_as_the_route_says() {
    let clip = Clip::stereo([0.8], [0.2], HZ).unwrap();
    let unpanned = Ellipsoids { spatialize: false, ..Ellipsoids::default() };
    for (how, expected) in [
        (Play::global(), [0.8, 0.2]),
        (Play::ears(0.5, 2.0), [0.4, 0.4]),
        (Play::panned(0.0), [0.5 * CENTRE; 2]),
        (Play::panned(-1.0), [0.5, 0.0]),
        (Play::at([2.0, 0.0, 0.0]).gain(3.0), [0.0, 0.75]),
        (Play::emitter(Ellipsoids::default(), [10.0, 0.0, 0.0]), [0.0, 0.05]),
        (Play::emitter(unpanned, [10.0, 0.0, 0.0]), [0.08 * CENTRE, 0.02 * CENTRE]),
    ] {
        assert_abs_diff_eq!(heard(&clip, how)[..], expected, epsilon = 1e-6);
    }
    let mut engine = Engine::offline();
    let sound = engine.play(&clip, Play::at([-1.0, 0.0, 0.0]).looping(true));
    assert_eq!(settled(&mut engine), [0.5, 0.0]);
    engine.set_emitter(sound, EmitterKind::Global);
    assert_eq!(settled(&mut engine), [0.8, 0.2]);
}

#[test]
fn no_sample_of_a_new_sound_exceeds_its_steady_gain() {
    let mut engine = Engine::offline();
    engine.render(1000);
    // Each of these comes after the start, but before the first sample.
    let sound = engine.play(constant(1.0, 5000), Play::at([1.0, 0.0, 0.0]));
    engine.set_listener([-49.0, 0.0, 0.0]);
    engine.set_gain(sound, 0.5);
    engine.set_volume(0.5);
    let right = ear(&engine.render(2000), 1);
    assert_abs_diff_eq!(right[engine.latency()..], vec![0.005; 2000 - engine.latency()], epsilon = 1e-8);
}

#[test]
fn a_reused_voice_renders_as_a_fresh_one() {
    let clip = Clip::mono(noise(3, 3000), HZ).unwrap();
    let [fresh, reused] = [false, true].map(|reuse| {
        let mut engine = engine_with_voices(1);
        let first = reuse.then(|| engine.play(constant(0.9, 100), Play::panned(0.7).looping(true).rate(1.9)));
        engine.render(300);
        first.into_iter().for_each(|sound| engine.stop(sound));
        engine.render(2 * RAMP);
        engine.play(&clip, Play::at([1.0, 2.0, 3.0]).rate(0.8));
        engine.render(4000)
    });
    assert!(fresh.iter().any(|&sample| sample != 0.0));
    assert_eq!(fresh, reused);
}

#[test]
fn a_sound_on_the_listener_is_centred_at_full_level() {
    for model in [Linear, Inverse, Exponential] {
        for cone in [None, Some(Cone { inner_angle: 0.0, outer_angle: 0.1, outer_gain: 0.0 })] {
            let curves = Positional { distance: Distance { model, ..Distance::default() }, cone };
            assert_eq!(heard(&constant(1.0, 1), Play::emitter(curves, [0.0; 3])), [CENTRE; 2]);
        }
    }
}

#[test]
fn a_sound_on_the_right_is_louder_on_the_right() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..300 {
        let mut vector = || [(); 3].map(|()| 2.0 * rng.f32() - 1.0);
        let (at, f, u) = (vector(), vector(), vector());
        let right = [f[1] * u[2] - f[2] * u[1], f[2] * u[0] - f[0] * u[2], f[0] * u[1] - f[1] * u[0]];
        let scale = 0.1 * 1000f32.powf(rng.f32()) / right.iter().map(|x| x * x).sum::<f32>().sqrt();
        let mut wide = Ellipsoids::default();
        (wide.outer.front, wide.outer.back) = (200.0, 200.0);
        let kind: EmitterKind = if round % 2 == 0 { Positional::default().into() } else { wide.into() };

        let mut engine = Engine::offline();
        engine.set_listener(Pose::at(at).oriented(f, u));
        engine.play(
            constant(1.0, 2000),
            Play::emitter(kind, [0, 1, 2].map(|axis| at[axis] + scale * right[axis])),
        );
        let [left, right] = settled(&mut engine);
        assert!(right > 100.0 * left, "{left} and {right}");
    }
}

#[test]
fn values_that_are_not_finite_are_refused_and_change_nothing() {
    use Parameter::{Curves, Gain, Listener, Muffle, Offset, Pan, Priority, Rate, Volume};
    let clip = Clip::mono(noise(5, 999), HZ).unwrap();
    let render = |bad: Option<f32>| {
        let mut engine = Engine::offline();
        let sound = engine.play(&clip, Play::at([1.0, 0.0, -2.0]).looping(true));
        let before = engine.render(500);
        if let Some(bad) = bad {
            let curves =
                Positional { distance: Distance { rolloff: bad, ..Distance::default() }, cone: None };
            type Call<'a> = &'a dyn Fn(&mut Engine);
            let calls: [(Call, Parameter); 19] = [
                (&|engine| engine.set_listener([bad, 0.0, 0.0]), Listener),
                (&|engine| engine.set_listener(Pose::default().facing([bad; 3])), Listener),
                (&|engine| engine.set_listener(Pose::default().oriented([1.0; 3], [bad; 3])), Listener),
                (&|engine| engine.set_listener(Pose::default().facing([0.0; 3])), Listener),
                (&|engine| engine.set_position(sound, [0.0, bad, 0.0]), Parameter::Pose),
                (&|engine| engine.set_pose(sound, [[bad; 4]; 4]), Parameter::Pose),
                (&|engine| engine.set_emitter(sound, curves), Curves),
                (&|engine| engine.set_gain(sound, bad), Gain),
                (&|engine| engine.set_rate(sound, bad), Rate),
                (&|engine| engine.set_pan(sound, bad), Pan),
                (&|engine| engine.set_ears(sound, 1.0, bad), Pan),
                (&|engine| engine.set_master_gain(bad), Gain),
                (&|engine| engine.set_volume(bad), Volume),
                (&|engine| engine.set_muffle(bad), Muffle),
                (&|engine| _ = engine.play(&clip, Play::at([bad; 3])), Parameter::Pose),
                (&|engine| _ = engine.play(&clip, Play::global().gain(bad)), Gain),
                (&|engine| _ = engine.play(&clip, Play::global().rate(bad)), Rate),
                (&|engine| _ = engine.play(&clip, Play::global().priority(bad)), Priority),
                (&|engine| _ = engine.play(&clip, Play::global().offset(bad.into())), Offset),
            ];
            for (call, parameter) in calls {
                call(&mut engine);
                assert_eq!(engine.take_warnings(), [Warning::Refused(parameter)]);
            }
        }
        joined(&[before, engine.render(1500)])
    };
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(render(Some(bad)), render(None));
    }
}

#[test]
fn a_stale_or_foreign_handle_does_nothing() {
    let foreign = Engine::offline().play(constant(0.1, 10), Play::global());
    let mut engine = engine_with_voices(1);
    let stale = engine.play(constant(0.1, 10), Play::global());
    engine.render(100);
    let current = engine.play(constant(0.5, 1), Play::at([1.0, 0.0, 0.0]).looping(true));
    for sound in [stale, foreign, omi_audio::Sound::default()] {
        engine.set_gain(sound, 0.0);
        engine.set_position(sound, [-9.0, 0.0, 0.0]);
        engine.pause(sound);
        engine.stop(sound);
        assert_eq!(engine.state(sound), SoundState::Ended);
    }
    assert_eq!((settled(&mut engine), engine.state(current)), ([0.0, 0.5], SoundState::Mixed));
}

#[test]
fn a_paused_sound_resumes_on_the_frame_where_it_stopped() {
    let (mut engine, samples) = (Engine::offline(), noise(6, 9000));
    let sound = engine.play(Clip::mono(samples.clone(), HZ).unwrap(), Play::global());
    engine.render(1000);
    let paused_at = engine.now() as usize;
    engine.pause(sound);
    engine.render(20_000);
    assert_eq!((settled(&mut engine), engine.state(sound)), ([0.0; 2], SoundState::Paused));
    engine.resume(sound);
    let out = ear(&engine.render(2000), 0);
    assert_eq!(out[engine.latency() + RAMP..][..1000], samples[paused_at + RAMP..][..1000]);
}

#[test]
fn a_sound_ends_when_its_rate_says() {
    let mut engine = Engine::offline();
    let sound = engine.play(constant(0.5, 10_000), Play::global().rate(2.0));
    let latency = engine.latency();
    engine.render(4999 - latency);
    assert!(engine.is_playing(sound));
    engine.render(1);
    assert!(!engine.is_playing(sound));
}
