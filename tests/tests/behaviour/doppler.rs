//! The shift of pitch with motion, against `f × (c + listener) / (c + source)`.

use omi_audio::{Doppler, Engine, Play};
use omi_audio_tests::signal::{cents, ear, frequency, halves, sine_clip};

const C: f64 = 343.0;
/// A sixtieth of a second.
const STEP: usize = 800;

/// The frequency over each step of a 1 kHz loop, with the source and the listener where `path` says on the X axis.
fn pitches(steps: usize, how: fn(Play) -> Play, path: impl Fn(f64) -> [f64; 2]) -> Vec<f64> {
    let mut engine = Engine::offline();
    engine.set_doppler(Some(Doppler::default()));
    let sound =
        engine.play(sine_clip(1000), how(Play::at([9.0, 0.0, 0.0]).looping(true).panning_strength(0.0)));
    let step = |_| {
        let [source, listener] = path(engine.seconds()).map(|x| [x as f32, 0.0, 0.0]);
        engine.set_position(sound, source);
        engine.set_listener(listener);
        engine.update();
        frequency(&ear(&engine.render(STEP), 0)[130..])
    };
    (0..steps).map(step).collect()
}

#[test]
fn the_motion_of_either_shifts_by_the_formula_and_moving_together_does_not() {
    for [source, listener] in
        [[30.0, 0.0], [-30.0, 0.0], [0.0, 30.0], [0.0, -60.0], [-100.0, 20.0], [50.0, 50.0], [0.3, 0.0]]
    {
        let heard = pitches(20, |how| how, |t| [100.0 + source * t, listener * t]);
        let error = cents(heard[19], 1000.0 * (C + listener) / (C + source));
        println!("{source} and {listener} m/s: {error:.3} cents");
        assert!(error.abs() < 0.5);
    }
}

#[test]
fn from_rest_to_mach_two_the_pitch_is_continuous_and_clamped() {
    for (sign, bound) in [(-1.0, 2000.0), (1.0, 500.0)] {
        let heard = pitches(240, |how| how.gain(1000.0), |t| [3000.0 + sign * C / 4.0 * t * t, 0.0]);
        assert!(
            heard.windows(2).skip(4).all(|pair| (-1.0..60.0).contains(&(-sign * cents(pair[1], pair[0]))))
        );
        assert!(cents(heard[239], bound).abs() < 0.5);
    }
}

#[test]
fn a_teleport_of_any_length_shifts_nothing() {
    for (leap, speed, mover) in
        [(0.5, 0.0, 0), (5.0, 0.0, 1), (900.0, 0.0, 0), (-20.0, 10.0, 0), (20.0, 10.0, 1)]
    {
        let heard = pitches(
            40,
            |how| how,
            |t| {
                let mut places = [100.0 + speed * t, 0.0];
                places[mover] += if t > 0.3 { leap } else { 0.0 };
                places
            },
        );
        assert!(
            heard[6..].iter().all(|&hz| cents(hz, 1000.0 * C / (C + speed)).abs() < 2.0),
            "{leap} m: {heard:?}"
        );
    }
}

#[test]
fn a_given_velocity_shifts_from_the_first_frame_and_a_sound_can_opt_out() {
    let given = pitches(1, |how| how.velocity([-40.0, 0.0, 0.0]), |_| [9.0, 0.0]);
    assert!(cents(given[0], 1000.0 * C / (C - 40.0)).abs() < 0.5);
    assert!(cents(pitches(20, |how| how.doppler(0.0), |t| [9.0 + 50.0 * t, 0.0])[19], 1000.0).abs() < 0.5);
}

#[test]
fn a_fly_by_on_a_hosts_callbacks_follows_the_formula_and_is_off_by_default() {
    let ((mut engine, mut mixer), mut out) = (halves(4), [[0.0; 2]; STEP]);
    let sound = engine.play(sine_clip(1000), Play::at([0.0; 3]).looping(true));
    for step in 0..360 {
        engine.set_doppler((step >= 30).then(Doppler::default));
        let x = 20.0 * engine.seconds() - 60.0;
        engine.set_position(sound, [x as f32, 0.0, -30.0]);
        engine.update();
        mixer.render(&mut out);
        let shift = if step < 30 { 1.0 } else { C / (C + 20.0 * x / x.hypot(30.0)) };
        let error = cents(frequency(&out.map(|frame| frame[0])[130..]), 1000.0 * shift);
        assert!((30..45).contains(&step) || error.abs() < 5.0, "step {step}: {error}");
    }
}
