//! Headphones: what a head does to sound from each direction.

use ndarray::Array2;
use omi_audio::{Clip, Engine, Hrtf, HrtfError, Offline, OutputMode, Play, Pose, SampleRate, Settings};
use omi_audio_tests::signal::{HZ, click_dbfs, db, ear, joined, largest_difference, noise, sine_clip};
use omi_audio_tests::spectrum::{at, band_power, directions, third_octaves};
use std::f64::consts::TAU;

const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

fn engine(hz: u32) -> Offline {
    let settings = Settings { output: Some(OutputMode::Binaural), ..Settings::default() };
    Engine::offline_with(settings, SampleRate::new(hz).unwrap())
}

/// Of each ear, to a sound 1 m away.
fn responses(engine: &mut Offline, place: [f32; 3]) -> [Vec<f32>; 2] {
    let (hz, latency) = (engine.sample_rate().hz(), engine.latency());
    engine.play(Clip::mono(vec![0.25], hz).unwrap(), Play::at(place));
    let out = engine.render(hz as usize / 200 + latency) * 4.0;
    [0, 1].map(|side| ear(&out, side))
}

/// By how many microseconds the left ear is later, from the phases at 500 Hz.
fn interaural_delay([left, right]: &[Vec<f32>; 2], rate: u32) -> f64 {
    let [left, right] = [left, right].map(|response| at(response, 500.0, rate));
    ((right[1].atan2(right[0]) - left[1].atan2(left[0]) + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0)
        / (TAU * 500.0)
        * 1e6
}

#[test]
fn level_and_interaural_delay_are_a_heads_at_every_rate() {
    for degrees in [30f32, 60.0, 90.0, -90.0, 150.0] {
        let (right, ahead) = degrees.to_radians().sin_cos();
        let measured = [44_100, 48_000, 96_000, 192_000, 22_050].map(|hz| {
            let ears = responses(&mut engine(hz), [right, 0.0, -ahead]);
            let levels = ears.each_ref().map(|ear| db(band_power(ear, 200.0..8000.0, hz).sqrt()));
            (interaural_delay(&ears, hz), levels)
        });
        // Kuhn (JASA 62(1), 1977): in the bass it is 3 a sin θ / c, with a head of radius a = 8.75 cm.
        let expected = 3.0 * 0.0875 * f64::from(right) / 343.0 * 1e6;
        approx::assert_abs_diff_eq!(measured[0].0, expected, epsilon = 50.0);
        for (delay, levels) in measured {
            approx::assert_abs_diff_eq!(delay, measured[0].0, epsilon = 5.0);
            approx::assert_abs_diff_eq!(levels[..], measured[0].1[..], epsilon = 0.1);
        }
    }
}

#[test]
fn over_all_directions_it_is_flat_and_as_loud_as_stereo() {
    for hz in [44_100, 48_000, 96_000] {
        let mut engine = engine(hz);
        let heard = Vec::from_iter(directions(120).flat_map(|place| responses(&mut engine, place)));
        for band in third_octaves(200.0, 12_800.0) {
            // Panning gives the two ears a power of 1 between them.
            let power: f64 = heard.iter().map(|ear| band_power(ear, band.clone(), hz)).sum();
            approx::assert_abs_diff_eq!(db((power / 120.0).sqrt()), 0.0, epsilon = 0.75);
        }
    }
}

#[test]
fn front_back_above_and_below_differ_and_the_nearer_ear_is_louder() {
    let mut engine = engine(HZ);
    let mut bands = |place, side: usize| {
        let response = &responses(&mut engine, place)[side];
        Vec::from_iter(
            third_octaves(1000.0, 12_800.0).map(|band| db(band_power(response, band, HZ).sqrt()) as f32),
        )
    };
    let colours =
        [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [0.0, -0.6, -0.8]].map(|place| bands(place, 0));
    for (index, colour) in colours.iter().enumerate() {
        assert!(colours[..index].iter().all(|other| largest_difference(colour, other) > 3.0));
    }
    for metres in [0.1, 1.0, 100.0] {
        let (left, right) = (bands([metres, 0.0, 0.0], 0), bands([metres, 0.0, 0.0], 1));
        assert!(left.iter().zip(right).all(|(left, right)| right > left + 3.0));
    }
}

#[test]
fn it_is_asked_for_and_leaves_global_stereo_as_it_is() {
    assert_eq!(Engine::offline().output_mode(), OutputMode::Stereo);
    let (left, mut engine) = (noise(1, 4800), engine(HZ));
    engine.play(Clip::stereo(left.clone(), vec![0.0; 4800], HZ).unwrap(), Play::global());
    let out = engine.render(4800);
    assert_eq!((ear(&out, 0), ear(&out, 1)), (left, vec![0.0; 4800]));
}

#[test]
fn fast_fly_bys_do_not_click() {
    for [up, ahead] in [[0.0, 0.5], [0.5, 0.0], [0.0, 0.0]] {
        let mut engine = engine(HZ);
        let sound = engine.play(sine_clip(200), Play::at([-15.0, up, -ahead]).looping(true));
        let steps = Vec::from_iter((0..60u8).map(|step| {
            engine.set_position(sound, [0.5 * f32::from(step) - 15.0, up, -ahead]);
            engine.render(800)
        }));
        let out = joined(&steps);
        assert!(out.iter().any(|&sample| sample > 0.3));
        assert!([0, 1].iter().all(|&side| click_dbfs(&ear(&out, side)[480..]) < -60.0));
    }
}

fn switching(change: impl Fn(&mut Offline, usize)) -> Vec<Array2<f32>> {
    let mut engine = Engine::offline();
    engine
        .edit(|patch| patch.insert(omi_audio::Bus::MASTER, omi_audio::graph::Effect::low_pass(3000.0)))
        .unwrap();
    engine.play(sine_clip(200), Play::at([0.8, 0.0, 0.6]).looping(true));
    let parts = Vec::from_iter((0..12).map(|step| {
        change(&mut engine, step);
        engine.render(2400 + 37 * step)
    }));
    assert!([0, 1].iter().all(|&side| click_dbfs(&ear(&joined(&parts), side)[480..]) < -60.0));
    parts
}

#[test]
fn switching_between_stereo_and_binaural_does_not_click() {
    let parts = switching(|engine, step| {
        engine.set_output_mode([OutputMode::Stereo, OutputMode::Binaural][step % 2])
    });
    for (step, part) in parts.iter().enumerate() {
        // Panning gives the left √0.1 of the sine's 0.5. In the bass a head shadows little.
        let peak = ear(part, 0)[2000..].iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        approx::assert_abs_diff_eq!(peak, [0.158, 0.33][step % 2], epsilon = [0.001, 0.04][step % 2]);
    }
}

#[test]
fn a_sound_on_the_listener_is_centred_and_a_turn_of_the_head_is_followed() {
    let mut engine = engine(HZ);
    let [left, right] = responses(&mut engine, [0.0; 3]);
    assert!(left == right && (left[0] - 0.5f32.sqrt()).abs() < 1e-6);
    let upright = responses(&mut engine, [0.0, 1.0, 0.0]);
    engine.set_listener(Pose::default().oriented([0.0, 0.0, 1.0], [1.0, 0.0, 0.0]));
    engine.update();
    let lying = responses(&mut engine, [1.0, 0.0, 0.0]);
    assert!(largest_difference(upright.iter().flatten(), lying.iter().flatten()) < 1e-6);
}

#[test]
fn what_is_no_sofa_file_is_refused_with_a_reason() {
    assert!(matches!(Hrtf::open("no such file.sofa"), Err(HrtfError::Io(_))));
    for bytes in [&b""[..], b"RIFF", b"\x89HDF\r\n\x1a\n\0\0\0"] {
        assert!(matches!(Hrtf::from_sofa(bytes), Err(HrtfError::Unreadable(_))));
    }
}

#[test]
#[ignore = "needs the KEMAR set of Debian's libmysofa1"]
fn a_sofa_file_takes_over_without_a_click_and_a_cut_one_is_refused() {
    let (hrtf, bytes) = (Hrtf::open(KEMAR).unwrap(), std::fs::read(KEMAR).unwrap());
    switching(|engine, step| match step {
        0 => engine.set_output_mode(OutputMode::Binaural),
        _ => engine.set_hrtf(hrtf.clone()),
    });
    assert!([100, 5000, 40_000, bytes.len() / 2].iter().all(|&end| Hrtf::from_sofa(&bytes[..end]).is_err()));
}

/// Prints the table of docs/output.md.
#[test]
#[ignore = "needs the KEMAR set of Debian's libmysofa1"]
fn it_is_near_to_direct_convolution_with_the_source_set() {
    const RATE: u32 = 44_100;
    let file =
        sofar::reader::OpenOptions::new().sample_rate(RATE as f32).normalized(false).open(KEMAR).unwrap();
    let direct = |[x, y, z]: [f32; 3]| {
        let mut filter = sofar::reader::Filter::new(file.filter_len());
        file.filter_nointerp(-1.4 * z, -1.4 * x, 1.4 * y, &mut filter);
        [filter.left.to_vec(), filter.right.to_vec()]
    };
    let bands = Vec::from_iter(third_octaves(200.0, 12_800.0));
    let powers =
        |ear: &Vec<f32>| Vec::from_iter(bands.iter().map(|band| band_power(ear, band.clone(), RATE)));
    let (places, mut engine) = (Vec::from_iter(directions(300)), engine(RATE));
    let source = Vec::from_iter(places.iter().map(|&place| direct(place).each_ref().map(powers)));
    let mean = |band: usize| source.iter().flatten().map(|ear| ear[band]).sum::<f64>() / places.len() as f64;
    let means = Vec::from_iter((0..bands.len()).map(mean));

    // For each region: the errors of each band in decibels, and those of the interaural delay.
    let mut errors = std::collections::BTreeMap::<_, (Vec<Vec<f64>>, Vec<f64>)>::new();
    for (&place @ [x, y, z], source) in places.iter().zip(&source).filter(|(place, _)| place[1] > -0.64) {
        let ours = responses(&mut engine, place);
        for side in 0..2 {
            let region = match () {
                () if y > 0.7 => "Above",
                () if y < -0.35 => "Below",
                () if z.abs() > x.abs() => ["Front", "Back"][usize::from(z > 0.0)],
                () => ["Side, far ear", "Side, near ear"][usize::from((x > 0.0) == (side == 1))],
            };
            let (levels, delays) = errors.entry(region).or_default();
            let pairs = powers(&ours[side]).into_iter().zip(&source[side]).zip(&means);
            levels.push(pairs.map(|((ours, theirs), mean)| db((ours * mean / theirs).sqrt())).collect());
            delays.push(interaural_delay(&ours, RATE) - interaural_delay(&direct(place), RATE));
        }
    }
    let rms = |values: Vec<f64>| {
        (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt()
    };
    for (region, (levels, delays)) in errors {
        let octave =
            |first: usize| rms(levels.iter().flat_map(|ear| ear[3 * first..][..3].to_vec()).collect());
        let (octaves, delay) = ([0, 1, 2, 3, 4, 5].map(octave), rms(delays));
        println!("| {region} | {} | {delay:.0} |", octaves.map(|error| format!("{error:.1}")).join(" | "));
        assert!(octaves[..2].iter().all(|&error| error < 1.0) && octaves.iter().all(|&error| error < 5.0));
        assert!(delay < 50.0);
    }
}
