//! The pure functions against the specifications' formulas, worked in double precision.

use approx::assert_abs_diff_eq;
use omi_audio::Pose;
use omi_audio::curves::{Factors, azimuth, cone_gain, distance_gain, ellipsoid_gain, equal_power_pan};
use omi_audio::model::DistanceModel::{Exponential, Inverse, Linear};
use omi_audio::model::{BeyondMax, Cone, Distance, Ellipsoid, Ellipsoids, Positional};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, PI};

const ORIGIN: [f32; 3] = [0.0; 3];
const BEAM: Cone = Cone { inner_angle: 1.0, outer_angle: 2.0, outer_gain: 0.2 };
const EGG: Ellipsoids = Ellipsoids {
    inner: Ellipsoid { front: 1.0, back: 1.0 },
    outer: Ellipsoid { front: 10.0, back: 2.0 },
    spatialize: true,
};

#[test]
fn the_distance_models_follow_their_formulas() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let (reference, rolloff, metres) =
            (0.01 + 5.0 * rng.f32(), rng.f32(), 10f32.powf(5.0 * rng.f32() - 2.0));
        let (r, k, d) = (f64::from(reference), f64::from(rolloff), f64::from(metres.max(reference)));
        let expected = [
            (Linear, 1.0 - k * (d - r) / (1000.0 - r)),
            (Inverse, r / (r + k * (d - r))),
            (Exponential, (d / r).powf(-k)),
        ];
        for (model, expected) in expected {
            let distance = Distance { model, reference, rolloff, max: 1000.0, ..Distance::default() };
            assert_abs_diff_eq!(f64::from(distance_gain(&distance, metres)), expected, epsilon = 1e-6);
        }
    }
}

#[test]
fn past_the_maximum_the_gain_holds_unless_told_otherwise() {
    for (model, at_max, further) in [(Inverse, 0.4, 0.25), (Exponential, 0.5, 0.377_964), (Linear, 0.5, 0.0)]
    {
        let distance = Distance { model, max: 4.0, rolloff: 0.5, ..Distance::default() };
        let with = |beyond_max| distance_gain(&Distance { beyond_max, ..distance }, 7.0);
        assert_abs_diff_eq!(distance_gain(&distance, 7.0), at_max, epsilon = 1e-6);
        assert_abs_diff_eq!(with(BeyondMax::KeepFading), further, epsilon = 1e-6);
        assert_eq!(with(BeyondMax::Silence), 0.0);
    }
    assert_abs_diff_eq!(
        distance_gain(&Distance { model: Linear, ..Distance::default() }, 5000.5),
        0.5,
        epsilon = 1e-6
    );
}

#[test]
fn a_cone_is_linear_in_angle_between_its_half_widths() {
    for step in 0..=314 {
        let angle = step as f32 / 100.0;
        let expected = 1.0 - 0.8 * ((angle - 0.5) / 0.5).clamp(0.0, 1.0);
        let listener = [0.6 * angle.sin(), 0.8 * angle.sin(), -angle.cos()];
        let placed = Factors::new(Positional { cone: Some(BEAM), ..Positional::default() }, ORIGIN, listener);
        assert_abs_diff_eq!(cone_gain(&BEAM, angle), expected, epsilon = 1e-6);
        assert_abs_diff_eq!(placed.cone, expected, epsilon = 2e-6);
    }
    let sharp = Cone { inner_angle: 1.0, outer_angle: 1.0, outer_gain: 0.0 };
    assert_eq!([0.49, 0.5, 0.51].map(|angle| cone_gain(&sharp, angle)), [1.0, 1.0, 0.0]);
}

#[test]
fn ellipsoids_fall_by_twenty_decibels_and_then_stop() {
    let gains =
        [0.0, 1.0, 5.5, 10.0, 10.01].map(|metres| ellipsoid_gain(&Ellipsoids::default(), metres, 1.0));
    assert_abs_diff_eq!(gains[..], [1.0, 1.0, 0.316_228, 0.1, 0.0], epsilon = 1e-5);
    // Sideways the reach is 2 × 10 × 2 / 12.
    for (angle, reach) in [(0.0, 10.0), (FRAC_PI_2, 10.0 / 3.0), (PI, 2.0)] {
        assert_abs_diff_eq!(ellipsoid_gain(&EGG, reach - 1e-4, angle), 0.1, epsilon = 1e-4);
        assert_eq!(ellipsoid_gain(&EGG, reach + 1e-3, angle), 0.0);
    }
    let no_ramp = Ellipsoids { outer: EGG.inner, ..EGG };
    assert_eq!([0.99, 1.01].map(|metres| ellipsoid_gain(&no_ramp, metres, 0.3)), [1.0, 0.0]);
}

#[test]
fn scale_stretches_ellipsoids_but_not_gltf_ranges() {
    let stretched = [[0.4, 0.0, 0.0, 0.0], [0.0, 0.4, 0.0, 0.0], [0.0, 0.0, 1.75, 0.0], [0.0, 0.0, 0.0, 1.0]];
    for listener in [[0.0, 0.0, -9.625], [0.0, 2.2, 0.0]] {
        assert_abs_diff_eq!(
            Factors::new(Ellipsoids::default(), stretched, listener).distance,
            0.316_228,
            epsilon = 1e-5
        );
    }
    assert_eq!(Factors::new(Positional::default(), stretched, [0.0, 0.0, -4.0]).distance, 0.25);
    let collapsed = [[0.0; 4], [0.0; 4], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    assert_eq!(Factors::new(Ellipsoids::default(), collapsed, [0.5, 0.0, 0.0]).distance, 0.0);
}

#[test]
fn the_pan_is_web_audios_and_folds_the_rear_forward() {
    for step in -90..=90 {
        let bearing = (step as f32).to_radians();
        let (right, left) = (bearing / 2.0 + FRAC_PI_4).sin_cos();
        assert_abs_diff_eq!(equal_power_pan(bearing)[..], [left, right], epsilon = 1e-6);
        assert_abs_diff_eq!(equal_power_pan(PI - bearing)[..], [left, right], epsilon = 1e-6);
        assert_abs_diff_eq!(azimuth(ORIGIN, [bearing.sin(), 3.0, -bearing.cos()]), bearing, epsilon = 1e-6);
    }
}

#[test]
fn degenerate_geometry_gives_sensible_gains() {
    let beam = Positional { cone: Some(BEAM), ..Positional::default() };
    let tilted = Pose::at(ORIGIN).oriented([0.3, 0.4, -0.5], [0.1, 1.0, 0.2]);
    assert_eq!(Factors::new(beam, tilted.up(), tilted).pan, [FRAC_1_SQRT_2; 2]);
    assert_eq!([azimuth(tilted, tilted.up()), azimuth(ORIGIN, ORIGIN)], [0.0; 2]);

    let aimless = Pose::at(ORIGIN).facing([0.0; 3]);
    assert_eq!(Factors::new(beam, aimless, [0.0, 0.0, 5.0]).cone, 1.0);
    assert_abs_diff_eq!(Factors::new(EGG, aimless, [0.0, 0.0, 5.5]).distance, 0.316_228, epsilon = 1e-5);
    assert_eq!(Factors::new(EGG, ORIGIN, ORIGIN).ears(), [FRAC_1_SQRT_2; 2]);

    for down in [-1.0, 1.0] {
        let [left, right] =
            Factors::new(beam, [1.0, 0.0, 0.0], Pose::at(ORIGIN).facing([0.0, down, 0.0])).pan;
        assert_eq!([left, right], [0.0, 1.0]);
    }
    for model in [Linear, Inverse, Exponential] {
        let curves = Positional { distance: Distance { model, ..Distance::default() }, ..beam };
        let far = Factors::new(curves, [f32::MAX; 3], [f32::MIN; 3]).ears();
        assert!(far.iter().all(|gain| (0.0..1e-5).contains(gain)), "{model:?}: {far:?}");
    }
}
