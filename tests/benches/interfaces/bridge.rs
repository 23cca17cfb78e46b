//! Updating the bridge.

use crate::timing::{Row, best};
use omi_audio::model::{Audio, Cone, Distance, DistanceModel, Document, Emitter, Positional, Source};
use omi_audio::{Clip, Engine, SampleRate, Settings};
use omi_audio_tests::signal::{HZ, noise};
use omi_audio_tests::worlds::place;
use scene_bridge::Bridge;

pub const ROWS: &[Row] = &[
    ("Bridge: 256 moving emitters", || bridge(256, Positional::default(), true)),
    ("Bridge: 100,000 moving emitters", || bridge(100_000, Positional::default(), true)),
    ("Bridge: 100,000 still emitters, moving listener", || bridge(100_000, Positional::default(), false)),
    ("Bridge: the same, with cones and exponential fall", || bridge(100_000, beam(), false)),
];

fn beam() -> Positional {
    Positional {
        distance: Distance { model: DistanceModel::Exponential, ..Distance::default() },
        cone: Some(Cone { inner_angle: 1.0, outer_angle: 3.0, outer_gain: 0.1 }),
    }
}

/// One update of the bridge, with 256 of its emitters mixed.
fn bridge(count: usize, curves: Positional, emitters_move: bool) -> String {
    let document = Document {
        audio: vec![Audio::default()],
        sources: vec![Source { audio: Some(0), looping: true, autoplay: true, ..Source::default() }],
        emitters: vec![Emitter { kind: curves.into(), sources: vec![0], ..Emitter::default() }],
        ..Document::default()
    };
    let mut bridge = Bridge::new(document, [Clip::mono(noise(1, 4800), HZ).ok()]);
    (0..count).for_each(|index| _ = bridge.place(0, place(index, 0)));
    let (mut engine, mut mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
    let mut tick = 0;
    let seconds = best(|| {
        tick += 1;
        for index in 0..if emitters_move { count } else { 0 } {
            bridge.emitter_mut(index).unwrap().set_pose(place(index, tick));
        }
        bridge.update(&mut engine, place(150, 2 * tick));
        mixer.render(&mut []);
    });
    format!("{:.1} ns per emitter per update", seconds * 1e9 / count as f64)
}
