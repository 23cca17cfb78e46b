//! Opening and running VRML97 worlds.

use crate::timing::{Row, best, update};
use omi_audio_tests::files::half_wav;
use scene_loader::{Loader, World};

pub const ROWS: &[Row] = &[
    ("VRML97: open geometry, 10,000 points a shape", || parse(10_000)),
    ("VRML97: open geometry, 8 points a shape", || parse(8)),
    ("VRML97: 100 animated sounds", || run_world(100)),
    ("VRML97: 10,000 animated sounds", || run_world(10_000)),
];

/// Opening about 50 MB of VRML97 that is nearly all geometry, in shapes of this many points.
fn parse(points: usize) -> String {
    let (mut text, mut rng) = (String::from("#VRML V2.0 utf8\n"), fastrand::Rng::with_seed(1));
    while text.len() < 50_000_000 {
        text += "Transform { translation 1 2 3 children Shape {\n  appearance Appearance { material Material { diffuseColor 1 0 0 } }\n";
        text += "  geometry IndexedFaceSet { coord Coordinate { point [\n";
        for _ in 0..points {
            let [x, y, z] = [(); 3].map(|()| 200.0 * rng.f32() - 100.0);
            text += &format!("    {x:.4} {y:.4} {z:.4},\n");
        }
        text += "  ] } coordIndex [\n";
        for _ in 0..2 * points {
            let [a, b, c] = [(); 3].map(|()| rng.usize(..points));
            text += &format!("    {a}, {b}, {c}, -1,\n");
        }
        text += "] } } }\n";
    }
    format!(
        "{:.0} MB/s",
        text.len() as f64 / 1e6 / best(|| drop(World::from_bytes(text.as_bytes()).unwrap()))
    )
}

/// One update of a VRML97 world in which each Sound is moved by a timer and an interpolator of its own.
fn run_world(sounds: usize) -> String {
    let proto = "#VRML V2.0 utf8
        PROTO Bee [] {
            DEF X Transform { children Sound { maxFront 500 maxBack 500 source AudioClip { url \"a.wav\" loop TRUE } } }
            DEF T TimeSensor { loop TRUE cycleInterval 7 }
            DEF P PositionInterpolator { key [ 0 1 ] keyValue [ -9 0 2, 9 0 2 ] }
            ROUTE T.fraction_changed TO P.set_fraction ROUTE P.value_changed TO X.translation
        }";
    let text = format!("{proto}{}", " Bee {}".repeat(sounds));
    update(Loader::new().resolver(|_: &str| Ok(half_wav())).load_bytes(text.as_bytes()).unwrap())
}
