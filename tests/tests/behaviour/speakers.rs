//! Surround and ambisonic output, and the graph that carries them.

use OutputMode::{Ambix, Binaural, Quad, Surround51, Surround71};
use ndarray::{Array2, s};
use omi_audio::graph::{Effect, Io, Kind, Param, Processor};
use omi_audio::{Bus, Clip, Engine, Offline, OutputMode, Parameter, Play, SampleRate, Settings, Warning};
use omi_audio_tests::signal::{
    HZ, click_dbfs, constant, db, ear, joined, largest_difference, noise, rms, sine_clip,
};
use omi_audio_tests::spectrum::directions;

/// The degrees to the right of each channel's speaker, from ITU-R BS.775 and BS.2051.
const SPEAKERS: [(OutputMode, &[Option<f32>]); 3] = [
    (Quad, &[Some(-45.0), Some(45.0), Some(-135.0), Some(135.0)]),
    (Surround51, &[Some(-30.0), Some(30.0), Some(0.0), None, Some(-110.0), Some(110.0)]),
    (
        Surround71,
        &[Some(-30.0), Some(30.0), Some(0.0), None, Some(-150.0), Some(150.0), Some(-90.0), Some(90.0)],
    ),
];

fn engine(mode: OutputMode) -> Offline {
    Engine::offline_with(Settings { output: Some(mode), ..Settings::default() }, SampleRate::default())
}

fn gains(mode: OutputMode, how: Play) -> Vec<f32> {
    let mut engine = engine(mode);
    engine.play(constant(0.5, 100), how);
    (engine.render(50) * 2.0).row(49).to_vec()
}

fn level(degrees: f32) -> [f32; 3] {
    [degrees.to_radians().sin(), 0.0, -degrees.to_radians().cos()]
}

#[test]
fn a_sound_at_a_speaker_is_in_its_channel_alone() {
    for (mode, speakers) in SPEAKERS {
        for (channel, degrees) in
            speakers.iter().enumerate().filter_map(|(at, degrees)| Some((at, (*degrees)?)))
        {
            let expected = Vec::from_iter((0..speakers.len()).map(|other| f32::from(other == channel)));
            assert!(
                largest_difference(&gains(mode, Play::at(level(degrees))), &expected) < 1e-5,
                "{degrees}"
            );
        }
    }
    let halfway = gains(Surround51, Play::at(level(70.0)));
    approx::assert_abs_diff_eq!(
        halfway[..],
        [0.0, 0.5f32.sqrt(), 0.0, 0.0, 0.0, 0.5f32.sqrt()],
        epsilon = 1e-5
    );
}

#[test]
fn power_is_constant_in_every_direction_and_the_lfe_is_silent() {
    for (mode, speakers) in SPEAKERS {
        for (index, place) in directions(60).chain([[0.0, 1.0, 0.0], [0.0; 3]]).enumerate() {
            let gains = gains(mode, Play::at(place).panning_strength([1.0, 0.4][index % 2]));
            approx::assert_abs_diff_eq!(
                gains.iter().map(|gain| gain * gain).sum::<f32>(),
                1.0,
                epsilon = 1e-5
            );
            assert!(gains.iter().zip(speakers).all(|(&gain, speaker)| speaker.is_some() || gain == 0.0));
        }
    }
}

#[test]
fn global_stereo_is_in_the_front_pair_alone() {
    for (mode, _) in SPEAKERS {
        let ([left, right], mut engine) = ([1, 2].map(|seed| noise(seed, 900)), engine(mode));
        engine.play(Clip::stereo(left.clone(), right.clone(), HZ).unwrap(), Play::global());
        let out = engine.render(900);
        assert_eq!((ear(&out, 0), ear(&out, 1)), (left, right));
        assert!(out.slice(s![.., 2..]).iter().all(|&sample| sample == 0.0));
    }
}

/// AmbiX's own definition, by the associated Legendre functions' recurrence.
fn harmonic(acn: i32, [x, y, z]: [f32; 3]) -> f32 {
    let (order, azimuth, sine) = (acn.isqrt(), (-x).atan2(-z), y);
    let degree = acn - order * (order + 1);
    let (m, factorial) = (degree.abs(), |n: i32| (1..=n).product::<i32>() as f32);
    let odd_product = (1..=m).map(|k| (2 * k - 1) as f32).product::<f32>();
    let mut legendre = [0.0, odd_product * (1.0 - sine * sine).sqrt().powi(m)];
    for n in m + 1..=order {
        let next =
            ((2 * n - 1) as f32 * sine * legendre[1] - (n + m - 1) as f32 * legendre[0]) / (n - m) as f32;
        legendre = [legendre[1], next];
    }
    let scale = (if m == 0 { 1.0 } else { 2.0 } * factorial(order - m) / factorial(order + m)).sqrt();
    scale * legendre[1] * if degree < 0 { (m as f32 * azimuth).sin() } else { (m as f32 * azimuth).cos() }
}

#[test]
fn ambix_has_the_harmonics_in_acn_order_at_sn3d_levels() {
    for place in directions(40) {
        let expected = Vec::from_iter((0..16).map(|acn| harmonic(acn, place)));
        assert!(largest_difference(&gains(Ambix, Play::at(place)), &expected) < 1e-5);
    }
    let expected = Vec::from_iter((0..16).map(|acn| harmonic(acn, level(-30.0)) * 0.5f32.sqrt()));
    assert!(largest_difference(&gains(Ambix, Play::ears(1.0, 0.0)), &expected) < 1e-5);
}

#[test]
fn a_fast_circle_over_the_head_does_not_click_and_a_loud_one_is_held_to_full_scale() {
    for mode in [Quad, Surround71, Ambix] {
        for gain in [1.0, 30.0] {
            let mut engine = engine(mode);
            let sound = engine.play(sine_clip(200), Play::at([0.0, 0.0, -1.0]).gain(gain));
            let out = joined(&Vec::from_iter((0..40u8).map(|step| {
                let (sin, cos) = (0.2 * f32::from(step)).sin_cos();
                engine.set_position(sound, [sin * cos, sin * sin, -cos]);
                engine.render(800)
            })));
            let peak = out.fold(0.0, |peak, sample| sample.abs().max(peak));
            approx::assert_abs_diff_eq!(peak, (0.5 * gain).min(1.0), epsilon = 0.1);
            assert!(peak <= 1.0);
            assert!(
                gain > 1.0 || (0..out.ncols()).all(|channel| click_dbfs(&ear(&out, channel)[480..]) < -60.0)
            );
        }
    }
}

struct Halve;

impl Processor for Halve {
    fn process(&mut self, io: Io<'_, '_>) {
        let [left, right] = io.main else { panic!("a processor is given one or two channels") };
        left.iter_mut().chain(right.iter_mut()).for_each(|sample| *sample *= 0.5);
    }
}

fn through(mode: OutputMode, effect: Effect, how: Play) -> Array2<f32> {
    let mut engine = engine(mode);
    engine.register(Kind::new("halve", |_| Halve)).unwrap();
    engine.edit(|patch| patch.insert(Bus::SFX, effect)).unwrap();
    engine.play(Clip::mono(noise(1, 48_000), HZ).unwrap(), how.to(Bus::SFX));
    engine.render(48_000)
}

#[test]
fn an_effect_does_to_a_back_speaker_what_it_does_to_the_left() {
    let compressor = Effect::compressor(-40.0, 4.0);
    for effect in
        [Effect::low_pass(900.0), Effect::delay(0.01), Effect::gain(0.3), Effect::new("halve"), compressor]
    {
        let stereo = through(OutputMode::Stereo, effect.clone(), Play::ears(1.0, 0.0));
        let wide = through(Surround71, effect, Play::at(level(-90.0)));
        assert!(largest_difference(stereo.column(0), wide.column(6)) < 1e-6);
    }
}

#[test]
fn a_reverb_comes_from_all_round_as_loud_as_in_stereo() {
    let hall = || Effect::reverb(0.5).with(Param::MIX, 1.0);
    let powers = |mode| {
        let out = through(mode, hall(), Play::at(level(0.0)));
        Vec::from_iter((0..out.ncols()).map(|channel| rms(&ear(&out, channel)[24_000..]).powi(2)))
    };
    let whole: f64 = powers(OutputMode::Stereo).iter().sum();
    let (speakers, harmonics) = (powers(Surround51), powers(Ambix));
    let shares = [0, 1, 2, 4, 5].map(|channel| speakers[channel] * 5.0);
    let orders = [(0, 1.0), (2, 3.0), (7, 5.0), (15, 7.0)].map(|(acn, count)| harmonics[acn] * count);
    for power in shares.into_iter().chain(orders).chain([powers(Binaural).iter().sum()]) {
        approx::assert_abs_diff_eq!(db((power / whole).sqrt()), 0.0, epsilon = 1.5);
    }
    assert_eq!(speakers[3], 0.0);
}

#[test]
fn where_only_stereo_will_do_it_is_folded_down_and_the_width_stays() {
    let (mut engine, mut out) = (engine(Surround51), [[0.0; 2]; 50]);
    engine.play(constant(0.5, 1000), Play::at(level(110.0)).to(Bus::SFX));
    engine.play(constant(0.2, 1000), Play::at(level(0.0)));
    engine.render_into(&mut out);
    approx::assert_abs_diff_eq!(out[49][..], [0.1414, 0.6414], epsilon = 1e-4);
    approx::assert_abs_diff_eq!(engine.bus(Bus::SFX).unwrap().levels.peak[..], [0.0, 0.5], epsilon = 1e-2);
    engine.set_output_mode(Binaural);
    assert_eq!(
        (engine.output_mode(), engine.take_warnings()),
        (Surround51, vec![Warning::Refused(Parameter::Output)])
    );
}

#[test]
fn the_mode_is_saved_with_the_settings_and_older_settings_have_none() {
    let settings = Settings { output: Some(Surround51), ..Settings::default() };
    assert_eq!(serde_json::to_value(settings).unwrap()["output"], "5.1");
    let older: Settings = serde_json::from_str(r#"{"enabled": true, "volume": 0.5, "voices": 64}"#).unwrap();
    assert_eq!(older, Settings { volume: 0.5, voices: 64, ..Settings::default() });
}
