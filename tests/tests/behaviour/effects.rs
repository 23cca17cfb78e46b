//! Each built-in processor against its stated response.

use approx::assert_abs_diff_eq;
use omi_audio::graph::{Effect, Param, Ramp, Waveform};
use omi_audio::{Bus, Clip, Engine, Late, Offline, Play, SampleRate, Settings};
use omi_audio_tests::graphs::effects;
use omi_audio_tests::signal::{
    HZ, constant, db, ear, fit, frequency, largest_difference, noise, rms, sine, sine_clip,
};
use std::f64::consts::{FRAC_1_SQRT_2, TAU};

fn through(effect: Effect, clip: Clip, how: Play) -> Offline {
    let mut engine = Engine::offline();
    engine.edit(|patch| patch.insert(Bus::MASTER, effect)).unwrap();
    engine.play(clip, how);
    engine
}

fn alone(effect: Effect, frames: usize) -> Vec<f32> {
    let mut engine = Engine::offline();
    engine.edit(|patch| patch.add(effect).and_then(|node| patch.connect(node, Bus::MASTER))).unwrap();
    ear(&engine.render(frames), 1)
}

/// The gain in decibels of the Audio EQ Cookbook's analogue prototypes, at a frequency warped as it says.
fn cookbook(kind: &str, hz: f64, corner: f64, q: f64, gain_db: f64) -> f64 {
    let (w, a) =
        ((TAU / 2.0 * hz / 48e3).tan() / (TAU / 2.0 * corner / 48e3).tan(), 10f64.powf(gain_db / 40.0));
    let size = |[two, one, none]: [f64; 3]| (none - two * w * w).hypot(one * w);
    let (shelf, plain) = (a.sqrt() / q, size([1.0, 1.0 / q, 1.0]));
    db(match kind {
        "low_pass" => 1.0 / plain,
        "high_pass" => w * w / plain,
        "band_pass" => w / q / plain,
        "peak" => size([1.0, a / q, 1.0]) / size([1.0, 1.0 / (a * q), 1.0]),
        "low_shelf" => a * size([1.0, shelf, a]) / size([a, shelf, 1.0]),
        _ => a * size([a, shelf, 1.0]) / size([1.0, shelf, a]),
    })
}

#[test]
fn filters_have_the_cookbooks_responses_and_are_butterworth_by_default() {
    for (corner, q) in [(500.0, None), (25.0, None), (6000.0, Some(3.0))] {
        let filters = [
            ("low_pass", Effect::low_pass(corner), 0.0),
            ("high_pass", Effect::high_pass(corner), 0.0),
            ("band_pass", Effect::band_pass(corner), 0.0),
            ("peak", Effect::peak(corner, -12.0), -12.0),
            ("low_shelf", Effect::low_shelf(corner, 9.0), 9.0),
            ("high_shelf", Effect::high_shelf(corner, -6.0), -6.0),
        ];
        for (kind, effect, gain_db) in filters {
            for hz in [0.2, 1.0, 3.0].map(|share| f64::from(corner) * share) {
                let effect = q.into_iter().fold(effect.clone(), |effect, q| effect.with(Param::Q, q));
                let mut engine = through(effect, sine_clip(hz.round() as u32), Play::global().gain(0.1));
                let fit = fit(&ear(&engine.render(40_000), 1)[20_000..], hz.round(), HZ);
                let expected =
                    cookbook(kind, hz.round(), corner.into(), q.map_or(FRAC_1_SQRT_2, f64::from), gain_db);
                assert_abs_diff_eq!(db(fit.amplitude / 0.05), expected, epsilon = 0.01);
                assert!(fit.thd_n_db + expected < -110.0, "{kind} at {hz}: {}", fit.thd_n_db);
            }
        }
    }
}

#[test]
fn a_compressor_follows_its_curve() {
    // Over a 6 dB knee, the reduction is the slope times the square of the way into it, over 12.
    for (level, knee, expected) in
        [(-30.0, 6.0, -30.0), (-20.0, 6.0, -20.5625), (-8.0, 6.0, -17.0), (-19.0, 0.0, -19.75)]
    {
        let effect = Effect::compressor(-20.0, 4.0).with(Param::KNEE_DB, knee).with(Param::GAIN_DB, 2.0);
        let mut engine =
            through(effect, sine_clip(1000), Play::global().gain(2.0 * 10f32.powf(level / 20.0)));
        assert_abs_diff_eq!(
            db(fit(&ear(&engine.render(24_000), 0)[12_000..], 1000.0, HZ).amplitude),
            expected + 2.0,
            epsilon = 0.02
        );
    }
}

#[test]
fn a_compressor_attacks_and_releases_with_its_time_constants_on_its_sidechain() {
    let mut engine = Engine::offline();
    let effect =
        Effect::compressor(-20.0, 2.0).with(Param::ATTACK_SECONDS, 0.005).with(Param::RELEASE_SECONDS, 0.5);
    engine
        .edit(|patch| {
            patch.insert(Bus::MUSIC, effect).and_then(|node| patch.connect(Bus::VOICE, node.sidechain()))
        })
        .unwrap();
    engine.play(constant(0.5, 1), Play::ears(1.0, 0.0).looping(true).to(Bus::MUSIC));
    engine
        .at(1000, Late::Drop, |engine| engine.play(constant(1.0, 9000), Play::ears(0.0, 1.0).to(Bus::VOICE)))
        .unwrap();
    let out = ear(&engine.render(40_000), 0);
    let reduction = |frame: usize| -db(f64::from(out[frame]) / 0.5);
    let kept = (-1f64).exp();
    // The attack smooths the release too, which delays that by its own time constant.
    for (frame, expected) in [(999, 0.0), (1239, 10.0 * (1.0 - kept)), (9999, 10.0), (34_239, 10.0 * kept)] {
        assert_abs_diff_eq!(reduction(frame), expected, epsilon = 0.01);
    }
}

/// The seconds to fall by 60 dB, from the fall between −5 and −35 dB of the energy that is still to come (ISO 3382).
fn decay_time(response: &[f32], rate: u32) -> f64 {
    let total: f64 = response.iter().map(|&sample| f64::from(sample).powi(2)).sum();
    let frame_at = |level: f64| {
        let mut left = total;
        response
            .iter()
            .take_while(|&&sample| (left -= f64::from(sample).powi(2), left / total > level).1)
            .count()
    };
    2.0 * (frame_at(10f64.powf(-3.5)) - frame_at(10f64.powf(-0.5))) as f64 / f64::from(rate)
}

#[test]
fn a_reverb_decays_in_its_stated_time_with_the_energy_of_its_input() {
    for (hz, seconds) in [(48_000, 0.5), (48_000, 2.0), (48_000, 6.0), (22_050, 1.0), (96_000, 1.0)] {
        let mut engine = Engine::offline_with(Settings::default(), SampleRate::new(hz).unwrap());
        let effect = Effect::reverb(seconds).with(Param::MIX, 1.0).with(Param::DAMPING, 0.0);
        engine.edit(|patch| patch.insert(Bus::MASTER, effect)).unwrap();
        engine.play(Clip::mono([1.0], hz).unwrap(), Play::global());
        let out = engine.render((1.5 * seconds * hz as f32) as usize);
        let [left, right] = [0, 1].map(|side| ear(&out, side));
        let (measured, energy) = (decay_time(&left, hz), db(rms(&left) * (left.len() as f64).sqrt()));
        let alike = left.iter().zip(&right).map(|(left, right)| f64::from(left * right)).sum::<f64>();
        println!("{seconds} s at {hz} Hz: {measured:.3} s, {energy:.2} dB, correlation {alike:.3}");
        assert!(
            (measured / f64::from(seconds) - 1.0).abs() < 0.03 && energy.abs() < 1.0 && alike.abs() < 0.1
        );
    }
}

#[test]
fn by_default_a_reverbs_treble_dies_sooner_and_its_middle_on_time() {
    let [middle, treble] = [500.0, 8000.0].map(|hz| {
        let mut engine = through(Effect::reverb(1.5).with(Param::MIX, 1.0), constant(1.0, 1), Play::global());
        engine
            .edit(|patch| (0..4).try_for_each(|_| patch.insert(Bus::MASTER, Effect::band_pass(hz)).map(drop)))
            .unwrap();
        decay_time(&ear(&engine.render(100_000), 0), HZ)
    });
    assert!((middle / 1.5 - 1.0).abs() < 0.05 && treble < 1.3, "{middle} and {treble} s");
}

#[test]
fn a_delay_echoes_on_its_frames() {
    let effect = Effect::delay(0.01).with(Param::FEEDBACK, 0.5).with(Param::MIX, 0.25);
    let out = ear(&through(effect, constant(1.0, 1), Play::global()).render(1500), 0);
    let echoes = Vec::from_iter(out.into_iter().enumerate().filter(|(_, sample)| *sample != 0.0));
    assert_eq!(echoes, [(0, 0.75), (480, 0.25), (960, 0.125), (1440, 0.0625)]);
}

#[test]
fn oscillators_have_their_pitch_and_their_fourier_series() {
    let wave = |waveform| alone(Effect::oscillator(waveform, 100.0).with(Param::GAIN, 0.5), 4800);
    assert!(largest_difference(&wave(Waveform::Sine), &sine(100.0, 4800, HZ)) < 1e-5);
    let (pi, squared) = (TAU / 2.0, (TAU / 2.0).powi(2));
    let series = [
        (Waveform::Triangle, [8.0 / squared, 0.0, 8.0 / squared / 9.0]),
        (Waveform::Saw, [2.0 / pi, 1.0 / pi, 2.0 / pi / 3.0]),
        (Waveform::Square, [4.0 / pi, 0.0, 4.0 / pi / 3.0]),
    ];
    for (waveform, amplitudes) in series {
        let out = wave(waveform);
        assert!(out[0].abs() < 1e-6 && out[100] > 0.2 && (frequency(&out) - 100.0).abs() < 0.01);
        for (amplitude, harmonic) in amplitudes.into_iter().zip([100.0, 200.0, 300.0]) {
            assert_abs_diff_eq!(2.0 * fit(&out, harmonic, HZ).amplitude, amplitude, epsilon = 1e-3);
        }
    }
}

#[test]
fn an_envelope_follows_its_gate() {
    let mut engine = Engine::offline();
    let node = engine.edit(|patch| patch.add(Effect::envelope(0.01, 0.02, 0.5, 0.04))).unwrap();
    engine.edit(|patch| patch.connect(node, Bus::MASTER)).unwrap();
    for (frame, gate) in [(1001, 1.0), (5001, 0.0)] {
        engine.at(frame, Late::Drop, |engine| engine.set_param(node, Param::GATE, gate)).unwrap();
    }
    let out = ear(&engine.render(8000), 0);
    for (frame, level) in
        [(1000, 0.0), (1240, 0.5), (1480, 1.0), (1960, 0.75), (5000, 0.5), (5960, 0.25), (6920, 0.0)]
    {
        assert_abs_diff_eq!(out[frame], level, epsilon = 1e-6);
    }
}

#[test]
fn every_processor_and_a_feedback_loop_give_the_same_samples_in_any_blocks() {
    for (effect, is_moving) in
        effects().into_iter().flat_map(|effect| [(effect.clone(), false), (effect, true)])
    {
        let [whole, rest @ ..] = [12_000, 1, 13, 128, 1000].map(|block| {
            let mut engine = Engine::offline();
            let node = engine.edit(|patch| patch.add(effect.clone())).unwrap();
            engine.edit(|patch| patch.connect(node, Bus::SFX)).unwrap();
            engine.play(Clip::stereo(noise(1, 6000), noise(2, 6000), HZ).unwrap(), Play::global().to(node));
            if is_moving {
                engine.edit(|patch| patch.feed_back(Bus::SFX, node, 0.2, 131)).ok();
                let wobble = engine.edit(|patch| patch.add(Effect::oscillator(Waveform::Sine, 7.0))).unwrap();
                for (param, to) in [
                    (Param::CUTOFF_HZ, 900.0),
                    (Param::FREQUENCY_HZ, 90.0),
                    (Param::MIX, 0.9),
                    (Param::RATIO, 2.0),
                ] {
                    engine
                        .at(1001, Late::Drop, |engine| {
                            engine.ramp_param(node, param, to, Ramp::Exponential(0.05))
                        })
                        .ok();
                    engine.edit(|patch| patch.send(wobble, node.param(param), 0.1 * to)).ok();
                }
            }
            let mut out = vec![[0.0; 2]; 12_000];
            out.chunks_mut(block).for_each(|block| engine.render_into(block));
            out
        });
        assert!(whole.as_flattened().iter().any(|&sample| sample > 0.003), "{effect:?}");
        assert!(rest.iter().all(|out| *out == whole), "{effect:?}, {is_moving}");
    }
}
