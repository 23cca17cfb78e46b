//! Environments, the zones that hold them, and `KHR_audio_environment`.

use approx::assert_abs_diff_eq;
use omi_audio::model::{Distance, Environment, Positional, Reverb, Surroundings, Zone, ZoneShape};
use omi_audio::{Bus, Clip, Doppler, Engine, Offline, OutputMode, Parameter, Play, Pose, Warning};
use omi_audio_tests::files::block;
use omi_audio_tests::signal::{HZ, click_dbfs, db, ear, fit, joined, noise, rms, sine_clip};
use omi_audio_tests::worlds::{Animated, half_scene, hear, load, warnings};
use scene_loader::World;
use serde_json::{Value, json};

const PLAIN: Reverb = Reverb { decay_seconds: 1.0, treble_ratio: 1.0, level: 0.5 };

/// The RMS of each tenth of a second, from a burst in the first.
fn echoes(how: Play, prepare: impl FnOnce(&mut Offline)) -> Vec<f64> {
    let mut engine = Engine::offline();
    engine.set_environment(PLAIN, None);
    engine.play(Clip::mono(noise(1, 4000), HZ).unwrap(), how);
    prepare(&mut engine);
    ear(&engine.render(48_000), 0).chunks(4800).map(rms).collect()
}

fn near() -> Play {
    Play::at([0.0, 0.0, -1.0]).to(Bus::SFX)
}

#[test]
fn a_placed_sound_rings_for_the_stated_time_and_a_global_one_not_at_all() {
    let placed = echoes(near(), |_| {});
    assert_abs_diff_eq!(db(placed[3] / placed[8]), 30.0, epsilon = 1.5);
    assert!(echoes(Play::global(), |_| {})[1..].iter().all(|&level| level == 0.0));
    assert!(echoes(Play::global().reverb(1.0), |_| {})[3] > placed[3]);
}

#[test]
fn the_reverb_follows_a_sounds_own_level_and_all_that_turns_its_bus_down() {
    let whole = echoes(near(), |_| {})[3];
    type Prepare = fn(&mut Offline);
    let cases: [(Play, Prepare, f64); 6] = [
        (near().reverb(0.25), |_| {}, 0.25),
        (near().direct(0.0), |_| {}, 1.0),
        (near(), |engine| engine.set_bus_slider(Bus::SFX, 0.5), 0.25),
        (near(), |engine| engine.set_bus_volume_db(Bus::SFX, -20.0), 0.1),
        (near(), |engine| engine.set_bus_muted(Bus::SFX, true), 0.0),
        (near(), |engine| engine.set_bus_soloed(Bus::MUSIC, true), 0.0),
    ];
    for (how, prepare, share) in cases {
        assert_abs_diff_eq!(echoes(how, prepare)[3] / whole, share, epsilon = 1e-3);
    }
}

fn muffled(muffle: f32) -> Environment {
    Environment { muffle, ..Environment::default() }
}

#[test]
fn a_muffle_dulls_what_is_placed_and_leaves_music_alone() {
    for (how, hz, expected) in [(near(), 450, 0.25), (Play::global(), 4000, 0.5)] {
        let mut engine = Engine::offline();
        engine.play(sine_clip(hz), how);
        engine.set_environment(muffled(1.0), None);
        assert_abs_diff_eq!(
            fit(&ear(&engine.render(9600), 0)[4800..], hz.into(), HZ).amplitude,
            expected,
            epsilon = 1e-3
        );
    }
    let mut engine = Engine::offline();
    engine.set_environment(muffled(f32::NAN), None);
    assert_eq!(engine.take_warnings(), [Warning::Refused(Parameter::Environment)]);
}

#[test]
fn priority_then_size_picks_the_zone_and_it_blends_with_what_is_round_it() {
    let sphere = |radius, muffle| Zone::new(ZoneShape::Sphere(radius), [0.0; 3], muffled(muffle));
    let mut world = Surroundings { zones: vec![sphere(2.0, 0.8), sphere(9.0, 0.4)], outside: muffled(0.1) };
    world.zones[0].blend = 1.0;
    let heard = |world: &Surroundings| [0.5, 1.5, 3.0, 10.0].map(|x| world.at([x, 0.0, 0.0]).muffle);
    assert_abs_diff_eq!(heard(&world)[..], [0.8, 0.6, 0.4, 0.1]);
    world.zones[1].priority = 1;
    assert_abs_diff_eq!(heard(&world)[..], [0.4, 0.4, 0.4, 0.1]);
}

#[test]
fn scale_stretches_a_box_but_not_its_blend() {
    // Its own X lies along the world's Z, five times as long.
    let matrix = [[0.0, 0.0, 5.0, 0.0], [0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [3.0, 0.0, 0.0, 1.0]];
    let zones = vec![Zone { blend: 1.0, ..Zone::new(ZoneShape::Box([2.0, 4.0, 4.0]), matrix, muffled(1.0)) }];
    let world = Surroundings { zones, ..Surroundings::default() };
    let heard =
        [[3.0, 0.0, 3.9], [3.0, 0.0, 4.5], [4.75, 0.0, 0.0], [3.0, 0.0, 5.1]].map(|at| world.at(at).muffle);
    assert_abs_diff_eq!(heard[..], [1.0, 0.5, 0.25, 0.0], epsilon = 1e-6);
}

#[test]
fn crossing_a_hard_boundary_does_not_click_and_a_dropped_world_takes_its_environment_away() {
    let pool = Environment { muffle: 1.0, ..Reverb::UNDERWATER.into() };
    let mut world = World::default()
        .with_loop("Hum", sine_clip(200), Positional::default(), [0.0, 0.0, -1.0])
        .with_zone(Zone::new(ZoneShape::Sphere(0.05), [0.0; 3], Reverb::CAVE))
        .with_zone(Zone::new(ZoneShape::Sphere(0.05), [0.1, 0.0, 0.0], pool));
    let mut engine = Engine::offline();
    let parts = [0.3, 0.0, 0.1, 0.3, 0.1, 0.0, 0.3, 0.1].map(|x| {
        world.update(&mut engine, [x, 0.0, 0.0]);
        engine.render(5000)
    });
    assert!(click_dbfs(&ear(&joined(&parts), 0)[4000..]) < -60.0);
    assert_eq!(engine.environment(), pool);
    drop(world);
    engine.update();
    assert_eq!(engine.environment(), Environment::default());
}

#[test]
fn the_air_takes_the_treble_evenly_in_octaves_up_to_the_maximum_distance() {
    let distance = Distance { max: 21.0, rolloff: 0.0, ..Distance::default() };
    for (metres, hz) in [(21.0, 1250), (40.0, 1250), (11.0, 5000)] {
        let (mut engine, curves) = (Engine::offline(), Positional { distance, cone: None });
        engine.play(sine_clip(hz), Play::emitter(curves, [-metres, 0.0, 0.0]).air_absorption(1250.0));
        assert_abs_diff_eq!(
            db(fit(&ear(&engine.render(4800), 0)[480..], hz.into(), HZ).amplitude / 0.5),
            -3.01,
            epsilon = 0.02
        );
    }
}

/// A courtyard with doppler, a tunnel from z = −5 to −35, and a listener for headphones on a node at z = 3.
fn tunnel() -> Value {
    let mut scene = half_scene();
    scene["extensions"]["KHR_audio_environment"] = json!({
        "listeners": [{}, {"spatializationModel": "HRTF"}],
        "environments": [
            {"reverb": {"mix": 0.25}, "doppler": {"enabled": true, "speedOfSound": 100}},
            {"reverb": {"preset": "corridor", "decayTime": 2.5}},
        ],
    });
    let zone = json!({"environment": 1, "shape": {"type": "box", "size": [4, 3, 30]}, "blendDistance": 1});
    scene["nodes"].as_array_mut().unwrap().extend([
        json!({"translation": [0, 0, -20], "extensions": {"KHR_audio_environment": zone}}),
        json!({"translation": [0, 0, 3], "extensions": {"KHR_audio_environment": {"listener": 1}}}),
    ]);
    scene["scenes"][0] =
        json!({"nodes": [0, 1, 2], "extensions": {"KHR_audio_environment": {"environment": 0}}});
    scene
}

#[test]
fn a_file_gives_its_zones_its_doppler_and_its_listener_but_the_player_chooses_the_output() {
    let (mut world, mut engine) = (load(&tunnel()), Engine::offline());
    assert_eq!((warnings(&world), world.camera().unwrap().position()), (vec![], [0.0, 0.0, 3.0]));
    world.update(&mut engine, Pose::default());
    let outside = engine.environment();
    assert_eq!(outside.reverb, Some(Reverb { decay_seconds: 1.5, treble_ratio: 0.83, level: 0.25 }));
    assert_eq!(outside.doppler, Some(Doppler { speed_of_sound: 100.0, scale: 1.0 }));
    assert_eq!(engine.output_mode(), OutputMode::Binaural);

    engine.set_output_mode(OutputMode::Stereo);
    world.update(&mut engine, [0.0, 0.0, -34.0]);
    let inside = engine.environment();
    assert_eq!(inside.reverb, Some(Reverb { decay_seconds: 2.5, treble_ratio: 0.59, level: 0.5 }));
    assert_eq!((inside.doppler, engine.output_mode()), (None, OutputMode::Stereo));
}

#[test]
fn an_environments_doppler_shifts_pitch() {
    let mut engine = Engine::offline();
    let doppler = Some(Doppler { speed_of_sound: 100.0, scale: 1.0 });
    engine.set_environment(Environment { doppler, ..Environment::default() }, None);
    engine.play(sine_clip(1000), Play::at([0.0, 0.0, -9.0]).velocity([0.0, 0.0, 20.0]));
    assert_abs_diff_eq!(
        omi_audio_tests::signal::frequency(&ear(&engine.render(9600), 0)[4800..]),
        1250.0,
        epsilon = 0.1
    );
}

#[test]
fn a_zone_moves_with_its_node() {
    let mut animated = Animated::new(tunnel());
    animated.keys("/nodes/1/translation", "STEP", &[0.0, 9.0], &[[50.0, 0.0, 0.0]; 2]);
    let (mut world, mut engine) = (World::from_bytes(&animated.glb()).unwrap(), Engine::offline());
    world.update(&mut engine, [50.0, 0.0, 0.0]);
    assert_eq!(engine.environment().reverb.unwrap().decay_seconds, 2.5);
}

#[test]
fn the_levels_of_a_listener_and_an_emitter_count_and_what_is_not_played_is_named() {
    let mut scene = tunnel();
    scene["extensions"]["KHR_audio_environment"]["listeners"][1] = json!({"gain": 0.5});
    scene["nodes"][1]["extensions"]["KHR_audio_environment"]["shape"] = json!({"type": "mesh"});
    let emitter = &mut block(&mut scene)["emitters"][0];
    emitter["extensions"] = json!({"KHR_audio_environment": {"directLevel": 0.5, "reverbLevel": 0}});
    emitter["positional"] = json!({"extensions": {"KHR_audio_environment": {"coneOuterCutoff": 900}}});
    let (world, plain) = (load(&scene), hear(load(&half_scene()), [0.0; 3]));
    let told = warnings(&world).join("\n");
    assert!(
        told.contains("coneOuterCutoff: a cone's low-pass is not supported") && told.contains("/nodes/1/"),
        "{told}"
    );
    assert_abs_diff_eq!(hear(world, [0.0; 3])[..], plain.map(|gain| gain / 4.0)[..], epsilon = 1e-6);
    assert!(plain[0] + plain[1] > 0.1);
}

#[test]
fn two_worlds_on_one_engine_each_keep_their_zones() {
    let muffling = |muffle, size, x| {
        let environment = Environment { muffle, ..Environment::default() };
        World::default().with_zone(Zone::new(ZoneShape::Sphere(size), [x, 0.0, 0.0], environment))
    };
    for order in [[0, 1], [1, 0]] {
        let (mut engine, mut worlds) =
            (Engine::offline(), [muffling(0.25, 50.0, 0.0), muffling(1.0, 5.0, 20.0)]);
        for (x, expected) in [(0.0, 0.25), (20.0, 1.0), (30.0, 0.25), (60.0, 0.0), (0.0, 0.25)] {
            // The first round is that of the change. After it neither world takes the environment from the other.
            for (round, world) in [order; 3].as_flattened().iter().enumerate() {
                worlds[*world].update(&mut engine, [x, 0.0, 0.0]);
                assert!(round < 3 || engine.environment().muffle == expected, "{order:?} at {x}");
            }
        }
    }
}
