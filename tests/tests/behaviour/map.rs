//! The loudness map.

use approx::assert_abs_diff_eq;
use omi_audio::model::{Cone, Distance, DistanceModel, Ellipsoids, EmitterKind, Positional};
use omi_audio::{Clip, Pose, Synth};
use omi_audio_tests::signal::{HZ, sine, sine_clip};
use scene_loader::{Probe, Slice, World};

fn linear(max: f32) -> Positional {
    Positional { distance: Distance { model: DistanceModel::Linear, max, ..Distance::default() }, cone: None }
}

#[test]
fn a_cell_has_the_level_of_the_formula() {
    let world = World::default().with_loop("Hum", sine_clip(200), linear(20.0), [3.0, 2.0, -7.0]);
    let map = Probe::new(&world).map(21);
    assert_eq!((map.slice, map.dbfs.dim()), (Slice { centre: [3.0, 2.0, -7.0], width: 42.0 }, (21, 21)));
    assert_abs_diff_eq!(map.slice.place(0, 20, 21)[..], [23.0, 2.0, -27.0], epsilon = 1e-5);
    assert_abs_diff_eq!(map.dbfs[[10, 15]], -12.04 + 20.0 * (10.0f32 / 19.0).log10(), epsilon = 0.01);
    assert_eq!(map.dbfs[[0, 0]], f32::NEG_INFINITY);
}

#[test]
fn every_cell_is_what_a_listener_there_hears_whichever_way_it_faces() {
    let stereo = |hz: f64| Clip::stereo(sine(hz, 4800, HZ), sine(hz + 50.0, 4800, HZ), HZ).unwrap();
    let beam = Positional {
        cone: Some(Cone { inner_angle: 1.0, outer_angle: 3.0, outer_gain: 0.1 }),
        ..Positional::default()
    };
    let mut world = World::default()
        .with_loop("Beam", stereo(200.0), beam, Pose::at([2.0, 1.0, 0.0]).facing([1.0, 0.0, 1.0]))
        .with_loop("Egg", stereo(400.0), Ellipsoids::default(), [-4.0, 0.0, 3.0])
        .with_loop(
            "Flat",
            stereo(600.0),
            Ellipsoids { spatialize: false, ..Ellipsoids::default() },
            [5.0, 0.0, 5.0],
        )
        .with_loop("Music", stereo(800.0), EmitterKind::Global, Pose::default())
        .with_one_shot("Waiting", stereo(1000.0), EmitterKind::Global, Pose::default());
    world.emitter_mut("Music").unwrap().set_gain(0.02);
    // More than one batch of the kernel.
    let world = (0..20u8).fold(world, |world, n| {
        world.with_loop(
            "Bee",
            Synth::tone(2000.0 + 100.0 * f64::from(n)).peak(0.05).clip(),
            linear(3.0),
            [n.into(), 0.0, -9.0],
        )
    });
    let map = Probe::new(&world).map(12);
    for ((row, column), &dbfs) in map.dbfs.indexed_iter() {
        let heard = Probe::new(&world)
            .at(map.slice.place(row, column, 12))
            .facing([row as f32, 0.0, -1.0])
            .listen(0.1);
        assert_abs_diff_eq!(dbfs, heard.rms_dbfs(), epsilon = 0.01);
    }
}

#[test]
fn the_frame_holds_every_emitter_and_a_far_reach_does_not_shrink_them() {
    let world = World::default().with_loop("A", sine_clip(200), linear(10_000.0), [0.0; 3]).with_loop(
        "B",
        sine_clip(300),
        linear(2.0),
        [40.0, 0.0, 0.0],
    );
    let Slice { centre: [x, ..], width } = Probe::new(&world).map(1).slice;
    assert!(x - width / 2.0 < 0.0 && x + width / 2.0 > 42.0 && width < 100.0);
    assert!(Probe::new(&World::default()).map(2).dbfs.iter().all(|&dbfs| dbfs == f32::NEG_INFINITY));
}

#[test]
fn neighbours_are_framed_by_their_reach_at_the_height_of_those_that_play() {
    let world = World::default()
        .with_loop("Fountain", sine_clip(200), linear(200.0), [0.0; 3])
        .with_one_shot("Bell", sine_clip(300), linear(200.0), [0.0, 20.0, 0.0])
        .with_one_shot("Bell", sine_clip(300), linear(200.0), [0.2, 20.0, 0.0]);
    let Slice { centre: [_, height, _], width } = Probe::new(&world).map(1).slice;
    assert!(height == 0.0 && width > 400.0);
    assert_eq!(Probe::new(&world).at([0.0, 1.5, 0.0]).map(1).slice.centre[1], 1.5);
    let own = Slice { centre: [0.0; 3], width: 1.0 };
    assert_abs_diff_eq!(Probe::new(&world).map_over(own, 1).dbfs[[0, 0]], -12.04, epsilon = 0.01);
}
