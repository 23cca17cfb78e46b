//! What conversion and pitching do to sines.

use omi_audio::{Clip, Engine, Pitching, Play, SampleRate, Settings};
use omi_audio_tests::signal::{HZ, db, ear, fit, largest_difference, noise, rms, sine};

fn render(samples: Vec<f32>, clip_hz: u32, how: Play, frames: usize) -> Vec<f32> {
    let mut engine = Engine::offline();
    engine.play(Clip::mono(samples, clip_hz).unwrap(), how);
    ear(&engine.render(frames), 0)
}

#[test]
fn conversion_on_load_is_clean_and_in_time() {
    for clip_hz in [8000, 11_025, 11_127, 22_050, 44_100, 44_101, 96_000, 192_000] {
        for hz in [440.0, 0.4 * f64::from(clip_hz.min(HZ))] {
            let out = render(sine(hz, clip_hz as usize / 2, clip_hz), clip_hz, Play::global(), 20_000);
            let thd_n = fit(&out[4000..], hz, HZ).thd_n_db;
            println!("{hz} Hz from {clip_hz}: {thd_n:.1} dB");
            assert!(thd_n < -90.0);
            assert!(
                largest_difference(&out[4000..], &sine(hz, 20_000, HZ)[4000..]) < 0.01,
                "{hz} Hz from {clip_hz}"
            );
        }
    }
}

#[test]
fn a_converted_loop_has_no_seam() {
    for (clip_hz, frames) in
        [(44_100, 4410), (44_100, 4001), (44_100, 100), (11_025, 777), (22_254, 3000), (96_000, 9001)]
    {
        let converted = (frames as f64 * f64::from(HZ) / f64::from(clip_hz)).round();
        for cycles in [3, frames * 38 / 100 * clip_hz.min(HZ) as usize / clip_hz as usize] {
            let samples = sine(cycles as f64 * f64::from(clip_hz) / frames as f64, frames, clip_hz);
            let out = render(samples, clip_hz, Play::global().looping(true), 24_000);
            let hz = cycles as f64 * f64::from(HZ) / converted;
            // The start rings as a one-shot's does, and the stretch begins after that.
            let thd_n = fit(&out[2000..], hz, HZ).thd_n_db;
            println!("{cycles} cycles in {frames} at {clip_hz}: {thd_n:.1} dB");
            assert!(thd_n < -90.0);
            let true_hz = cycles as f64 * f64::from(clip_hz) / frames as f64;
            let error = largest_difference(&out[200..280], &sine(true_hz, 280, HZ)[200..]);
            // A twentieth of a frame, at the highest of these tones.
            assert!(error < 0.06, "{cycles} cycles in {frames} at {clip_hz} are out of phase by {error}");
        }
    }
}

#[test]
fn pitching_is_clean_and_loses_little_up_to_twelve_kilohertz() {
    let (mut worst_thd_n, mut worst_loss) = (f64::MIN, 0f64);
    for step in 0..=96 {
        // Each eighth of an octave, which is where filters change, and just past it.
        let rate =
            0.5 * (f64::from(step / 2) / 24.0).exp2() as f32 * if step % 2 == 0 { 1.0 } else { 1.0003 };
        for share in [0.08, 0.5, 1.0] {
            let hz = share * 12_000.0 / f64::from(rate.max(1.0));
            let out = render(sine(hz, 10_000, HZ), HZ, Play::global().rate(rate), 4000);
            let fit = fit(&out[100..], hz * f64::from(rate), HZ);
            (worst_thd_n, worst_loss) =
                (worst_thd_n.max(fit.thd_n_db), worst_loss.max(db(fit.amplitude / 0.5).abs()));
            assert!(
                worst_thd_n < -70.0 && worst_loss < 0.5,
                "{hz} Hz × {rate}: {worst_thd_n:.1} dB, loss {worst_loss:.2}"
            );
        }
    }
    println!("worst THD+N {worst_thd_n:.1} dB, worst loss {worst_loss:.3} dB");
}

#[test]
fn linear_pitching_joins_the_frames_with_straight_lines() {
    let (samples, settings) =
        (noise(1, 9000), Settings { pitching: Pitching::Linear, ..Settings::default() });
    for rate in [0.3, 0.999, 1.37, 2.5] {
        let mut engine = Engine::offline_with(settings, SampleRate::default());
        engine.play(Clip::mono(samples.clone(), HZ).unwrap(), Play::global().gain(0.5).rate(rate));
        let expected = Vec::from_iter((0..3000).map(|frame| {
            let place = f64::from(frame) * f64::from(rate);
            let [before, after] = [samples[place as usize], samples[place as usize + 1]];
            0.5 * (before + (after - before) * place.fract() as f32)
        }));
        assert!(largest_difference(&ear(&engine.render(3000), 0), &expected) < 1e-6, "{rate}");
    }
}

#[test]
fn what_is_pitched_past_hearing_does_not_alias() {
    for (hz, rate) in [(19_000.0, 1.75), (19_000.0, 2.0), (12_000.0, 3.0), (6000.0, 7.0), (2500.0, 16.0)] {
        let out = render(sine(hz, 70_000, HZ), HZ, Play::global().rate(rate), 4000);
        let alias = db(rms(&out[100..]) / rms(&sine(hz, 4800, HZ)));
        println!("{hz} Hz × {rate}: {alias:.1} dB");
        assert!(alias < -60.0, "{hz} Hz × {rate}: {alias:.1} dB");
    }
}

#[test]
fn a_pitched_loop_has_no_seam_at_any_rate() {
    for (frames, rate) in [(48, 0.01), (48, 0.77), (480, 1.3), (4800, 3.1), (96, 9.5)] {
        let out = render(sine(1000.0, frames, HZ), HZ, Play::global().looping(true).rate(rate), 12_000);
        // Its start rings for eight frames of the clip.
        let fit = fit(&out[800..], 1000.0 * f64::from(rate), HZ);
        assert!(
            fit.thd_n_db < -70.0 && db(fit.amplitude / 0.5) > -0.5,
            "{frames} × {rate}: {}",
            fit.thd_n_db
        );
    }
}

#[test]
fn pitch_and_length_hold_at_any_engine_rate() {
    for engine_hz in [8000, 44_100, 192_000] {
        let mut engine = Engine::offline_with(Settings::default(), SampleRate::new(engine_hz).unwrap());
        engine.play(Clip::mono(sine(1000.0, 24_000, HZ), HZ).unwrap(), Play::global());
        let (out, half) = (ear(&engine.render(engine_hz as usize), 0), engine_hz as usize / 2);
        assert!(fit(&out[half / 4..3 * half / 4], 1000.0, engine_hz).thd_n_db < -90.0);
        assert!(out[half - 1] != 0.0 && rms(&out[half..]) == 0.0);
        assert!(engine.latency() as f64 <= 0.003 * f64::from(engine_hz));
    }
}
