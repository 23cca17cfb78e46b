//! What holds for all values, tried on seeded ones.

use fastrand::Rng;
use omi_audio::curves::{cone_gain, distance_gain, ellipsoid_gain, equal_power_pan, occlusion_gain};
use omi_audio::graph::BusLayout;
use omi_audio::model::{
    Audio, AudioData, BeyondMax, Cone, Distance, DistanceModel, Document, Ellipsoid, Ellipsoids, Emitter,
    EmitterKind, Positional, Source,
};
use omi_audio::{Clip, Engine, Play, Settings, khr};
use serde_json::json;
use std::f32::consts::{PI, TAU};

/// Half are of an everyday size, and the rest of nearly any.
fn positive(rng: &mut Rng) -> f32 {
    let decades = if rng.bool() { 2.0 } else { 37.0 };
    10f32.powf(decades * (2.0 * rng.f32() - 1.0))
}

fn rising<const N: usize>(mut number: impl FnMut() -> f32) -> [f32; N] {
    let mut numbers = [(); N].map(|()| number());
    numbers.sort_by(f32::total_cmp);
    numbers
}

fn falls_within_range(gains: &[f32]) -> bool {
    gains.iter().all(|gain| (0.0..=1.0).contains(gain)) && gains.is_sorted_by(|near, far| near + 1e-5 >= *far)
}

fn ellipsoids(rng: &mut Rng) -> Ellipsoids {
    let [front, back] = [(); 2].map(|()| rising::<2>(|| positive(rng)));
    let [inner, outer] = [0, 1].map(|at| Ellipsoid { front: front[at], back: back[at] });
    Ellipsoids { inner, outer, spatialize: rng.bool() }
}

fn cone(rng: &mut Rng) -> Cone {
    let [inner_angle, outer_angle] = rising(|| TAU * rng.f32());
    Cone { inner_angle, outer_angle, outer_gain: rng.f32() }
}

#[test]
fn no_curve_leaves_its_range_or_rises_with_distance_or_angle() {
    use DistanceModel::{Exponential, Inverse, InverseSquare, Linear, Logarithmic};
    let rng = &mut Rng::with_seed(1);
    for _ in 0..3000 {
        let (mut metres, [reference, max]) = (rising::<12>(|| positive(rng)), rising(|| positive(rng)));
        (metres[0], metres[11]) = (0.0, f32::MAX);
        let distance = Distance {
            model: rng.choice([Linear, Inverse, Exponential, InverseSquare, Logarithmic]).unwrap(),
            beyond_max: rng.choice([BeyondMax::Hold, BeyondMax::KeepFading, BeyondMax::Silence]).unwrap(),
            rolloff: if rng.u8(..8) == 0 { 0.0 } else { positive(rng) },
            reference,
            max,
        };
        let gains = metres.map(|metres| distance_gain(&distance, metres));
        assert!(falls_within_range(&gains), "{distance:?} at {metres:?}: {gains:?}");

        let (ellipsoids, cone, angles) = (ellipsoids(rng), cone(rng), rising::<8>(|| PI * rng.f32()));
        let gains = metres.map(|metres| ellipsoid_gain(&ellipsoids, metres, angles[3]));
        assert!(falls_within_range(&gains), "{ellipsoids:?} at {metres:?}: {gains:?}");
        assert!(falls_within_range(&angles.map(|angle| cone_gain(&cone, angle))), "{cone:?}");
        assert!(falls_within_range(&angles.map(|angle| equal_power_pan((angle - PI / 2.0) * 0.99)[0])));
        assert!(falls_within_range(&angles.map(|angle| occlusion_gain(angle / PI))));
    }
}

fn name(rng: &mut Rng) -> Option<String> {
    rng.bool().then(|| (0..rng.u8(..6)).map(|_| rng.char('\0'..'\u{200}')).collect())
}

fn kind(rng: &mut Rng) -> EmitterKind {
    let [reference, max] = rising(|| 0.01 + 900.0 * rng.f32());
    let model =
        rng.choice([DistanceModel::Linear, DistanceModel::Inverse, DistanceModel::Exponential]).unwrap();
    let distance = Distance { model, reference, max, rolloff: rng.f32(), ..Distance::default() };
    match rng.u8(..4) {
        0 => EmitterKind::Global,
        1 => ellipsoids(rng).into(),
        _ => Positional { distance, cone: rng.bool().then(|| cone(rng)) }.into(),
    }
}

#[test]
fn a_written_block_reads_back_as_it_was() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..300 {
        let audio = Vec::from_iter((0..3).map(|_| {
            Audio {
                name: name(rng),
                data: Some(
                    name(rng)
                        .map_or(AudioData::BufferView(rng.usize(..99)), |name| AudioData::Uri(name + ".mp3")),
                ),
                mime_type: Some("audio/mpeg".into()),
                ..Audio::default()
            }
        }));
        let sources = Vec::from_iter((0..3).map(|_| Source {
            name: name(rng),
            audio: rng.choice([None, Some(0), Some(2)]).unwrap(),
            opus: rng.bool().then_some(1),
            vorbis: rng.bool().then_some(2),
            gain: positive(rng).min(1e6),
            playback_rate: 0.01 + 15.0 * rng.f32(),
            looping: rng.bool(),
            autoplay: rng.bool(),
            priority: positive(rng) - positive(rng),
            repeat_interval: positive(rng),
            repeat_variance: positive(rng),
            ..Source::default()
        }));
        let emitters = Vec::from_iter((0..3).map(|_| Emitter {
            name: name(rng),
            kind: kind(rng),
            gain: 4.0 * rng.f32(),
            sources: (0..3).filter(|_| rng.bool()).collect(),
            ..Emitter::default()
        }));
        let document = Document { audio, sources, emitters, ..Document::default() };
        let text = khr::write(&document).to_string();
        assert_eq!(khr::read(&serde_json::from_str(&text).unwrap()), (document, Vec::new()));
    }
}

#[test]
fn a_written_layout_reads_back_as_it_was() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let buses = Vec::from_iter((0..rng.u8(..4)).map(|_| {
            json!({
                "name": name(rng).unwrap_or_default(), "send": name(rng), "volume_db": -positive(rng),
                "mute": rng.bool(), "solo": rng.bool(), "voices": rng.bool().then(|| rng.usize(..)),
                "inserts": [{"kind": "peak", "q": positive(rng), "sidechain": name(rng), "mono": rng.bool()}],
                "sends": [{"to": "A", "level_db": -positive(rng), "pre_fader": rng.bool(), "inverted": rng.bool()}],
            })
        }));
        let layout = BusLayout::from_json(json!({"buses": buses}).to_string()).unwrap();
        assert_eq!(BusLayout::from_json(layout.to_json()).unwrap(), layout);
    }
}

#[test]
fn conversion_between_the_furthest_rates_keeps_a_tone_in_level_and_in_time() {
    let tone = |frame: usize, hz: u32| 0.5 * (TAU * 100.0 * frame as f32 / hz as f32).sin();
    for (from, to) in [(1000, 192_000), (1001, 192_000), (768_000, 8000), (767_999, 8000)] {
        let samples = Vec::from_iter((0..from as usize / 2).map(|frame| tone(frame, from)));
        let clip = Clip::mono(samples, from).unwrap();
        let mut engine = Engine::offline_with(Settings::default(), to.to_string().parse().unwrap());
        engine.skip_fade_ins();
        let start = engine.now() as usize;
        engine.play(clip, Play::ears(1.0, 0.0));
        let out = engine.render(to as usize * 3 / 10);
        for frame in to as usize / 5..out.nrows() {
            assert!(
                (out[[frame, 0]] - tone(frame - start, to)).abs() < 2e-3,
                "{from} to {to} Hz, at {frame}"
            );
        }
    }
}
