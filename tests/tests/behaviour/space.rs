//! The loss of treble with distance, the strength of panning, the further curves, and 2D sounds.

use approx::assert_abs_diff_eq;
use omi_audio::model::{Curve, Distance, DistanceModel, Planar, Positional};
use omi_audio::{Engine, Play};
use omi_audio_tests::signal::{HZ, RAMP, click_dbfs, constant, db, ear, fit, settled, sine_clip};

fn gains(how: Play) -> [f32; 2] {
    let mut engine = Engine::offline();
    engine.play(constant(1.0, 1), how.looping(true));
    settled(&mut engine)
}

#[test]
fn the_low_pass_is_three_decibels_down_at_a_cutoff_that_halves_with_distance() {
    let loss = |hz: u32, metres: f32| {
        let mut engine = Engine::offline();
        let flat = Positional { distance: Distance { rolloff: 0.0, ..Distance::default() }, cone: None };
        engine.play(sine_clip(hz), Play::emitter(flat, [metres, 0.0, 0.0]).low_pass(1000.0, 50.0));
        db(fit(&ear(&engine.render(9600), 1)[4800..], hz.into(), HZ).amplitude / 0.5)
    };
    for (hz, metres) in [(1000, 50.0), (500, 100.0), (2000, 25.0)] {
        assert_abs_diff_eq!(loss(hz, metres), -3.01, epsilon = 0.03);
    }
    assert_abs_diff_eq!(loss(4000, 400.0) - loss(2000, 400.0), -11.9, epsilon = 0.2);
    assert!(loss(10_000, 0.5) > -0.1);
}

#[test]
fn a_filtered_sound_can_leap_about_with_no_click() {
    let (mut engine, mut out) = (Engine::offline(), Vec::new());
    let sound = engine.play(sine_clip(200), Play::at([0.0; 3]).looping(true).low_pass(300.0, 0.5));
    for step in 0..50 {
        out.extend(ear(&engine.render(RAMP + 37), 1));
        engine.set_position(sound, [[0.9, 0.001, 0.4, 0.1][step % 4], 0.0, 0.0]);
    }
    assert!(click_dbfs(&out) < -60.0, "{}", click_dbfs(&out));
}

#[test]
fn panning_strength_draws_a_sound_to_the_centre_at_the_same_power() {
    for (strength, place, side) in
        [(0.0, [1.0, 0.0, 0.0], 0.0), (0.5, [-1.0, 0.0, 0.0], -0.5), (0.25, [0.6, 0.0, 0.8], 0.15f32)]
    {
        let expected = [(0.5 - side / 2.0).sqrt(), (0.5 + side / 2.0).sqrt()];
        assert_abs_diff_eq!(
            gains(Play::at(place).panning_strength(strength))[..],
            expected[..],
            epsilon = 1e-6
        );
    }
}

#[test]
fn the_further_distance_models_follow_their_formulas() {
    let custom = DistanceModel::Custom(Curve::new(&[[1.0, 0.8], [5.0, 0.4], [25.0, 0.1]]).unwrap());
    let cases = [
        (DistanceModel::InverseSquare, 0.0, [(1.0, 1.0), (4.0, 0.25), (20.0, 0.01)]),
        (DistanceModel::Logarithmic, 0.0, [(1.0, 1.0), (20.0, 0.5), (300.0, 0.0)]),
        (DistanceModel::Logarithmic, 32.0, [(4.0, 0.75), (16.0, 0.25), (32.0, 0.0)]),
        (custom, 0.0, [(0.5, 0.8), (2.0, 0.7), (99.0, 0.1)]),
        (custom, 15.0, [(5.0, 0.4), (15.0, 0.25), (99.0, 0.25)]),
    ];
    for (model, max, points) in cases {
        let curves = Positional {
            distance: Distance { model, max, reference: 2.0, ..Distance::default() },
            cone: None,
        };
        for (metres, gain) in points {
            assert_abs_diff_eq!(gains(Play::emitter(curves, [metres, 0.0, 0.0]))[1], gain, epsilon = 1e-5);
        }
    }
    for points in [&[][..], &[[1.0, 2.0]], &[[f32::NAN, 0.5]], &[[2.0, 1.0], [2.0, 0.0]]] {
        assert_eq!(Curve::new(points), None);
    }
}

#[test]
fn a_2d_sound_falls_and_pans_about_a_listener_of_its_own() {
    let (mut engine, curves) =
        (Engine::offline(), Planar { max_distance: 1000.0, attenuation: 2.0, pan_distance: 600.0 });
    let sound = engine.play(constant(1.0, 1), Play::at_2d(curves, [0.0, 0.0]).looping(true));
    engine.set_listener_2d([100.0, 50.0]);
    engine.set_listener([7.0, 8.0, 9.0]);
    for (offset, gain, side) in [
        ([0.0, 0.0], 1.0, 0.0),
        ([300.0, -400.0], 0.25, 0.5),
        ([-800.0, 0.0], 0.04, -1.0),
        ([0.0, 1001.0], 0.0, 0f32),
    ] {
        engine.set_position_2d(sound, [100.0 + offset[0], 50.0 + offset[1]]);
        let expected = [gain * (0.5 - side / 2.0).sqrt(), gain * (0.5 + side / 2.0).sqrt()];
        assert_abs_diff_eq!(settled(&mut engine)[..], expected[..], epsilon = 1e-5);
    }
}
