//! The test kit. A sine of peak 0.5 is −9.03 dBFS RMS, and centring costs 3.01 dB.

use approx::assert_abs_diff_eq;
use omi_audio::model::{Cone, EmitterKind, Positional};
use omi_audio::{Engine, Pose, SampleRate};
use omi_audio_tests::files::fixture;
use omi_audio_tests::signal::{constant, settled, sine_clip};
use omi_audio_tests::worlds::{BESIDE, half_scene, loader};
use scene_loader::{Probe, World};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

fn hum() -> World {
    World::default().with_loop("Hum", sine_clip(200), Positional::default(), [0.0; 3])
}

#[test]
fn a_point_has_the_levels_of_the_formulas() {
    let ahead = Probe::new(&hum()).at([0.0, 0.0, 4.0]).listen(1.0);
    assert_abs_diff_eq!(
        [ahead.left_dbfs(), ahead.right_dbfs(), ahead.rms_dbfs(), ahead.peak_dbfs()][..],
        [-24.08, -24.08, -24.08, -21.07],
        epsilon = 0.01
    );
    let turned = Probe::new(&hum()).facing([1.0, 0.0, 0.0]).at([0.0, 0.0, 4.0]).listen(0.1);
    assert_abs_diff_eq!([turned.left_dbfs(), turned.rms_dbfs()][..], [-21.07, -24.08], epsilon = 0.01);
    assert_eq!((turned.right_dbfs(), turned.samples().dim()), (f32::NEG_INFINITY, (4800, 2)));
}

#[test]
fn a_loop_that_is_joined_part_way_has_its_level_from_the_first_frame() {
    let world = loader()
        .epoch(1000.005)
        .load_bytes(b"#VRML V2.0 utf8\nSound { source AudioClip { url \"half.wav\" loop TRUE } }")
        .unwrap();
    assert_eq!(Probe::new(&world).at(BESIDE).listen(0.002).samples().column(1).to_vec(), [0.5; 96]);
}

#[test]
fn a_short_one_shot_keeps_its_attack_and_is_over_later() {
    let vrml = loader().load_bytes(b"#VRML V2.0 utf8\nSound {}").unwrap();
    let world = vrml.with_one_shot("Tick", constant(0.5, 48), EmitterKind::Global, Pose::default());
    assert!(!Probe::new(&world).play_all().listen(0.1).is_silent());
    assert!(Probe::new(&world).listen(0.1).is_silent());
    assert_abs_diff_eq!(Probe::new(&world).trigger("Tick").listen(0.1).rms_dbfs(), -26.02, epsilon = 0.01);
    assert!(Probe::new(&world).play_all().after(0.001).listen(0.1).is_silent());
}

#[test]
fn a_path_is_followed_as_a_function_or_through_poses() {
    let world = World::default().with_loop("Hum", constant(0.5, 480), Positional::default(), [0.0; 3]);
    let by_function = Probe::new(&world).along(|seconds| [-1.0 - 4.0 * seconds as f32, 0.0, 0.0]);
    let by_poses = Probe::new(&world).through([[-1.0, 0.0, 0.0], [-5.0, 0.0, 0.0], [-9.0, 0.0, 0.0]]);
    for heard in [by_function, by_poses].map(|probe| probe.after(0.25).listen(2.0)) {
        for (seconds, metres) in [(0.26, 2.0f32), (1.76, 8.0)] {
            assert_abs_diff_eq!(
                heard.during(seconds - 0.005..seconds + 0.005).right_dbfs(),
                20.0 * (0.5 / metres).log10(),
                epsilon = 0.15
            );
        }
    }
    let half_turn =
        [[0.0, 0.0, -1.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]].map(|forward| Pose::at(BESIDE).facing(forward));
    let turning = Probe::new(&world).through(half_turn).listen(2.0);
    // At 45°, the ears differ by tan 22.5°.
    let difference = |seconds: f64| {
        turning
            .during(seconds..seconds + 0.02)
            .levels()
            .rms_dbfs()
            .into_iter()
            .reduce(|left, right| right - left)
            .unwrap()
    };
    assert_abs_diff_eq!([0.5, 1.0, 1.5].map(difference)[..], [7.66, 0.0, -7.66], epsilon = 0.3);
}

#[test]
fn the_emitters_shares_add_up_to_what_is_heard() {
    let world = World::open(fixture("airfield.gltf")).unwrap();
    let heard = Probe::new(&world).after(1.5).listen(1.0).during(0.25..0.75);
    let [plane, siren] = ["Plane", "Siren"].map(|name| heard.emitter(name));
    assert!(plane.rms_dbfs() > -40.0 && siren.rms_dbfs() > -40.0);
    assert!((&plane.samples() + &siren.samples() - heard.samples()).iter().all(|error| error.abs() < 1e-6));
}

#[test]
fn an_emitter_without_a_voice_has_no_share() {
    let near = (0..256).fold(World::default(), |world, _| {
        world.with_loop("Near", constant(1e-3, 480), Positional::default(), [0.0; 3])
    });
    let heard = Probe::new(&near.with_loop("Far", sine_clip(200), Positional::default(), [9.0, 0.0, 0.0]))
        .listen(0.05);
    assert!(heard.emitter("Far").is_silent() && !heard.emitter(0).is_silent());
    assert!(heard.to_string().contains("and 157 more"));
}

#[test]
fn it_repeats_exactly_and_leaves_the_world_as_it_was() {
    let (mut world, mut engine) = (
        loader()
            .in_background(SampleRate::default())
            .load_bytes(half_scene().to_string().as_bytes())
            .unwrap(),
        Engine::offline(),
    );
    let listen = |world: &World| Probe::new(world).at(BESIDE).listen(0.1).samples().to_owned();
    let first = listen(&world);
    world.update(&mut engine, BESIDE);
    assert_eq!((first[[0, 1]], listen(&world), settled(&mut engine)), (0.5, first, [0.0, 0.5]));
}

#[test]
fn a_mistake_is_a_panic_that_names_it() {
    let mistakes: [(&dyn Fn(Probe), &str); 5] = [
        (&|probe| drop(probe.listen(0.1).emitter("Hun")), "no emitter \"Hun\""),
        (&|probe| drop(probe.trigger("Hun")), "Hun"),
        (&|probe| drop(probe.listen(0.1).during(0.0..0.2)), "no part"),
        (&|probe| drop(probe.listen(f64::NAN)), "cannot listen"),
        (&|probe| drop(probe.at([f32::NAN; 3]).listen(0.1)), "cannot have the pose"),
    ];
    for (mistake, message) in mistakes {
        let panic = catch_unwind(AssertUnwindSafe(|| mistake(Probe::new(&hum())))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(message), "{message}");
    }
}

#[test]
#[should_panic(expected = "assert_abs_diff_eq")]
fn a_wrong_expectation() {
    let beam = Positional {
        cone: Some(Cone { inner_angle: 1.0, outer_angle: 1.0, outer_gain: 0.0 }),
        ..Positional::default()
    };
    let world = hum().with_loop("Beam", sine_clip(300), beam, [0.0; 3]);
    assert_abs_diff_eq!(Probe::new(&world).at([0.0, 0.0, 4.0]).listen(0.1).left_dbfs(), -12.0);
}

#[test]
fn a_failed_assertion_prints_each_emitters_factors() {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["a_wrong_expectation", "--show-output"])
        .env_remove("RUST_TEST_NOCAPTURE")
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    for part in [
        "\"Hum\", 4.00 m away",
        "distance 0.250 × cone 1.000 × pan L 0.707",
        "silent: the listener is outside its cone",
    ] {
        assert!(printed.contains(part), "{printed}");
    }
}

#[test]
fn each_sound_of_the_room_shows_its_curve() {
    let hear = |name: &str, seconds, listener: [f32; 3]| {
        let mut world = omi_audio_demo::world();
        omi_audio_demo::animate(&mut world, seconds);
        Probe::new(&world).play_all().at(listener).listen(1.0).emitter(name)
    };
    let [right, left] = [1.25, 3.75].map(|seconds| hear("Orbit", seconds, [0.0; 3]));
    assert!(right.right_dbfs() > right.left_dbfs() + 40.0 && left.left_dbfs() > left.right_dbfs() + 40.0);
    let nearer = hear("Far", 0.0, [0.0, 0.0, -11.0]).rms_dbfs() - hear("Far", 0.0, [0.0; 3]).rms_dbfs();
    assert_abs_diff_eq!(nearer, 6.02, epsilon = 0.01);
    for (name, within, without) in
        [("Cone", [4.0, 0.0, 0.0], [4.0, 0.0, 5.0]), ("Brook", [-6.5, 0.0, -6.0], [-6.0, 0.0, -12.0])]
    {
        assert!(hear(name, 0.0, within).rms_dbfs() > -26.0 && hear(name, 0.0, without).is_silent(), "{name}");
    }
    assert!(hear("Bell", 0.0, [0.0; 3]).peak_dbfs() > -30.0);
}
