//! Listening and mapping.

use crate::timing::{Row, best, milliseconds};
use omi_audio::Clip;
use omi_audio::model::{Cone, Positional};
use omi_audio_tests::signal::{HZ, noise};
use scene_loader::{Probe, World};

pub const ROWS: &[Row] = &[
    ("Probe: listen to 5 emitters for 1 s", || check(5, |probe| drop(probe.listen(1.0)))),
    ("Probe: the same, and one emitter's share", || check(5, |probe| drop(probe.listen(1.0).emitter(0)))),
    ("Probe: listen to 100 emitters for 1 s", || check(100, |probe| drop(probe.listen(1.0)))),
    ("Probe: map 100 emitters at 512 × 512", || check(100, |probe| drop(probe.map(512)))),
    ("Probe: map 1000 emitters at 512 × 512", || check(1000, |probe| drop(probe.map(512)))),
];

/// A world of emitters with cones, spread over 60 m.
fn crowd(count: usize) -> World {
    let beam = Positional {
        cone: Some(Cone { inner_angle: 1.0, outer_angle: 3.0, outer_gain: 0.1 }),
        ..Positional::default()
    };
    let (clip, mut rng) = (Clip::mono(noise(1, 48_000), HZ).unwrap(), fastrand::Rng::with_seed(1));
    (0..count).fold(World::default(), |world, _| {
        world.with_loop("Bee", clip.clone(), beam, [60.0 * rng.f32(), 0.0, 60.0 * rng.f32()])
    })
}

fn check(emitters: usize, measure: fn(Probe)) -> String {
    let world = crowd(emitters);
    milliseconds(best(|| measure(Probe::new(&world))))
}
