//! Volume, the muffle and the limiter.

use approx::assert_abs_diff_eq;
use omi_audio::{Clip, Engine, GAINS, Play, Settings};
use omi_audio_tests::signal::{HZ, constant, db, ear, fit, noise, settled, sine_clip};
use std::f64::consts::PI;

fn muffled_gain(hz: u32, amount: f32) -> f64 {
    let mut engine = Engine::offline();
    engine.set_muffle(amount);
    engine.play(sine_clip(hz), Play::global());
    fit(&ear(&engine.render(5000), 0)[200..], hz.into(), HZ).amplitude / 0.5
}

#[test]
fn the_authors_gain_and_the_players_volume_multiply() {
    let mut engine = Engine::offline();
    engine.play(constant(1.0, 1), Play::global().looping(true));
    engine.set_master_gain(0.5);
    engine.set_volume(0.25);
    assert_eq!(settled(&mut engine), [0.125; 2]);
    engine.set_master_gain(2.0);
    assert_eq!((settled(&mut engine), engine.settings().volume), ([0.5; 2], 0.25));
}

#[test]
fn settings_are_saved_and_missing_fields_take_defaults() {
    let settings: Settings = serde_json::from_str(r#"{"volume": 0.5}"#).unwrap();
    assert_eq!(serde_json::to_string(&settings).unwrap(), r#"{"enabled":true,"volume":0.5,"voices":256}"#);
}

#[test]
fn the_muffle_keeps_the_bass_and_loses_the_top() {
    let response = [100, 450, 1000].map(|hz| db(muffled_gain(hz, 1.0)));
    assert_abs_diff_eq!(response[..], [-0.1, -3.0, -17.5], epsilon = 0.5);
    for hz in (1200..20_000).step_by(170) {
        assert!(db(muffled_gain(hz, 1.0)) < -26.0, "{hz} Hz");
    }
}

#[test]
fn a_partial_muffle_is_a_plain_blend_with_no_notch() {
    for hz in (100..6000).step_by(130) {
        let turn = PI * f64::from(hz) / f64::from(HZ);
        let two_averages = ((34.0 * turn).sin() / (34.0 * turn.sin())).powi(2);
        assert_abs_diff_eq!(muffled_gain(hz, 0.5), 0.5 + 0.5 * two_averages, epsilon = 1e-5);
    }
}

#[test]
fn sixty_four_full_scale_voices_are_scaled_and_not_clipped() {
    let (mut engine, clip) = (Engine::offline(), sine_clip(100));
    for _ in 0..64 {
        engine.play(&clip, Play::global().gain(2.0));
    }
    let out = ear(&engine.render(24_000), 0);
    assert!(out.iter().all(|sample| sample.abs() <= 1.0));
    let steady = fit(&out[4800..], 100.0, HZ);
    assert!(
        steady.amplitude > 0.99 && steady.thd_n_db < -80.0,
        "{} at {}",
        steady.thd_n_db,
        steady.amplitude
    );
}

#[test]
fn the_limiter_foresees_every_peak_and_keeps_the_image() {
    // Were a peak clipped and not foreseen, the quiet ear would lose its proportion.
    let mut rng = fastrand::Rng::with_seed(1);
    let spike = |sample: f32| if rng.u32(..900) == 0 { sample * 400.0 * rng.f32() } else { sample };
    let samples: Vec<f32> = noise(1, 200_000).into_iter().map(spike).collect();
    let mut engine = Engine::offline();
    engine.play(Clip::mono(samples, HZ).unwrap(), Play::ears(1.0, 0.01));
    let out = engine.render(200_000);
    assert!(out.iter().any(|sample| sample.abs() > 0.99));
    for frame in out.rows() {
        assert!(frame[0].abs() <= 1.0);
        assert_abs_diff_eq!(frame[0], 100.0 * frame[1], epsilon = 1e-5);
    }
}

#[test]
fn up_to_full_scale_the_limiter_changes_nothing_even_after_it_has_worked() {
    let loud: Vec<f32> = noise(1, 4798).iter().map(|sample| 9.0 * sample).chain([1.0, -1.0]).collect();
    let mut engine = Engine::offline();
    engine.play(constant(1.0, 100), Play::global().gain(4.0));
    engine.render(24_000);
    engine.play(Clip::mono(loud.clone(), HZ).unwrap(), Play::global());
    assert_eq!(ear(&engine.render(6000), 0)[engine.latency()..][..4800], loud);
}

#[test]
fn the_largest_values_allowed_stay_finite() {
    let (mut engine, most) = (Engine::offline(), *GAINS.end());
    engine.set_master_gain(most);
    engine.set_volume(most);
    engine.set_muffle(0.5);
    for _ in 0..256 {
        engine.play(constant(1e5, 1000), Play::ears(most, most).gain(most));
    }
    assert!(engine.render(3000).iter().all(|sample| sample.abs() <= 1.0));
}
