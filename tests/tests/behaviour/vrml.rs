//! VRML97 worlds, judged by what is heard. Tests named after NIST's conformance suite follow its expectations.

use approx::assert_abs_diff_eq;
use omi_audio::{Engine, Offline};
use omi_audio_tests::files::{fixture, half_wav, wav};
use omi_audio_tests::signal::{HZ, RAMP, db, largest_difference, noise, settled};
use scene_loader::vrml97::Value;
use scene_loader::{Loader, ResolveError, World};
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Write;

const HALF_LOOP: &str = r#"source DEF C AudioClip { url "half.wav" loop TRUE }"#;
const CENTRED: f32 = 0.5 * FRAC_1_SQRT_2;
const NOISE_FRAMES: usize = 7001;

fn open(body: &str) -> World {
    let loader = Loader::new().epoch(1000.0).resolver(|uri: &str| match uri {
        "half.wav" => Ok(half_wav()),
        "noise.wav" => Ok(wav(&noise(1, NOISE_FRAMES), HZ)),
        "stereo.wav" => Ok(std::fs::read(fixture("clips/tone.wav")).unwrap()),
        "tune.mid" => Ok(b"MThd\0\0\0\x06".to_vec()),
        _ => Err(ResolveError::NotFound),
    });
    loader.load_bytes(format!("#VRML V2.0 utf8\n{body}").as_bytes()).unwrap()
}

struct Listening {
    world: World,
    engine: Offline,
}

impl Listening {
    fn to(body: &str) -> Self {
        let world = open(body);
        assert_eq!(world.warnings(), []);
        Self { world, engine: Engine::offline() }
    }

    fn at(&mut self, listener: [f32; 3]) -> [f32; 2] {
        self.world.update(&mut self.engine, listener);
        settled(&mut self.engine)
    }

    /// The right ear, from 1 m to the left of the origin.
    fn record(&mut self, updates: usize) -> Vec<f32> {
        let mut step = |_| {
            self.world.update(&mut self.engine, [-1.0, 0.0, 0.0]);
            self.engine.render(RAMP).column(1).to_vec()
        };
        (0..updates).flat_map(&mut step).collect()
    }

    fn send(&mut self, node: &str, field: &str, value: Value) {
        self.world.vrml_mut().unwrap().send(node, field, value).unwrap();
    }

    fn is_active(&self) -> bool {
        self.world.vrml().unwrap().value("C", "isActive") == Ok(&Value::Bool(true))
    }
}

#[test]
fn nist_default_audioclip_and_startgtstoplooptrue_past() {
    let mut silent = Listening::to(r#"Sound { source DEF C AudioClip { url "half.wav" } }"#);
    silent.world.vrml_mut().unwrap().watch("C", "isActive").unwrap();
    assert_eq!(
        (silent.record(10), silent.world.vrml_mut().unwrap().take_events()),
        (vec![0.0; 4800], vec![])
    );

    let mut endless =
        Listening::to(r#"Sound { source AudioClip { url "half.wav" loop TRUE startTime 4 stopTime 2 } }"#);
    assert_eq!(endless.record(100)[RAMP..], vec![0.5; 99 * RAMP]);
}

#[test]
fn nist_intensity() {
    for intensity in [1.0, 0.25, 0.0] {
        let mut listening = Listening::to(&format!("Sound {{ intensity {intensity} {HALF_LOOP} }}"));
        assert_eq!(listening.at([0.0; 3]), [CENTRED * intensity; 2]);
        assert!(listening.is_active());
    }
}

#[test]
fn nist_switch_sounds_and_the_clip_comes_back_in_phase() {
    let world = r#"DEF S Switch { whichChoice 0 choice Sound { source DEF C AudioClip { url "noise.wav" loop TRUE } } }"#;
    let (mut switched, expected) = (Listening::to(world), Listening::to(world).record(20));
    switched.record(3);
    switched.send("S", "whichChoice", Value::Int32(-1));
    assert_eq!(switched.record(7)[2 * RAMP..], vec![0.0; 5 * RAMP]);
    assert!(switched.is_active());
    switched.send("S", "whichChoice", Value::Int32(0));
    assert_eq!(switched.record(10)[2 * RAMP..], expected[12 * RAMP..]);
}

#[test]
fn nist_hierarchy() {
    let mut listening = Listening::to(&format!(
        "Transform {{ translation 0 0 -10 rotation 0 1 0 1.57 scale 0.4 0.4 1.75 children Sound {{ {HALF_LOOP} }} }}"
    ));
    let mut level = |at| {
        let [left, right] = listening.at(at);
        db(f64::from(left.hypot(right)) / 0.5)
    };
    let heard =
        [[1.75, 0.0, -10.0], [9.625, 0.0, -10.0], [0.0, 2.2, -10.0], [0.0, 0.0, -12.2], [0.0, 0.0, -8.0]]
            .map(&mut level);
    assert_abs_diff_eq!(heard[..], [0.0, -10.0, -10.0, -10.0, -8.89], epsilon = 0.01);
    assert_eq!([[17.6, 0.0, -10.0], [0.0, 4.1, -10.0]].map(level), [f64::NEG_INFINITY; 2]);
}

#[test]
fn ellipsoids_have_their_focus_at_the_location_and_point_along_the_direction() {
    let shape = "location 1 0 0 minFront 2 minBack 0.5 maxFront 10 maxBack 2 spatialize FALSE";
    let mut beam = Listening::to(&format!("Sound {{ {shape} direction 0 3 0 {HALF_LOOP} }}"));
    // Sideways the reaches are 0.8 and 3.33.
    for (at, gain) in [
        ([1.0, 6.0, 0.0], 0.316_23),
        ([1.0, -1.25, 0.0], 0.316_23),
        ([1.0, 0.0, 2.066_67], 0.316_23),
        ([1.0, -2.1, 0.0], 0.0),
    ] {
        assert_abs_diff_eq!(beam.at(at)[..], [CENTRED * gain; 2], epsilon = 1e-5);
    }
    let mut all_round = Listening::to(&format!("Sound {{ {shape} direction 0 0 0 {HALF_LOOP} }}"));
    assert_abs_diff_eq!(all_round.at([1.0, 0.0, 6.0])[0], CENTRED * 0.316_23, epsilon = 1e-5);
}

#[test]
fn an_unspatialized_stereo_clip_keeps_its_channels() {
    let mut listening =
        Listening::to(r#"Sound { spatialize FALSE source AudioClip { url "stereo.wav" loop TRUE } }"#);
    let right = listening.record(11);
    let level = |hz| omi_audio_tests::signal::fit(&right[RAMP..], hz, HZ).amplitude;
    assert_abs_diff_eq!([level(440.0), level(880.0)][..], [0.0, f64::from(CENTRED)], epsilon = 1e-3);
}

#[test]
fn a_running_loop_is_joined_in_phase_on_every_emitter_that_shares_it() {
    let mut listening = Listening::to(
        r#"Sound { source DEF C AudioClip { url "noise.wav" loop TRUE startTime 1 } } Sound { source USE C }"#,
    );
    let phase = 999 * HZ as usize % NOISE_FRAMES;
    let expected: Vec<f32> = noise(1, NOISE_FRAMES)
        .iter()
        .cycle()
        .skip(phase)
        .take(20 * RAMP)
        .map(|sample| 2.0 * sample)
        .collect();
    assert_eq!(listening.record(20)[RAMP..], expected[RAMP..]);
}

#[test]
fn a_touched_one_shot_plays_whole_once_and_a_second_touch_does_not_restart_it() {
    let mut listening = Listening::to(
        r#"DEF B TouchSensor {} Sound { source DEF C AudioClip { url "noise.wav" } } ROUTE B.touchTime TO C.startTime"#,
    );
    let mut heard = Vec::new();
    for updates in [5, 15] {
        listening.world.trigger("B").unwrap();
        heard.extend(listening.record(updates));
    }
    assert_eq!(heard, [noise(1, NOISE_FRAMES), vec![0.0; 20 * RAMP - NOISE_FRAMES]].concat());
    assert!(!listening.is_active());
}

#[test]
fn pitch_shortens_a_clip_and_a_future_start_and_stop_bound_it() {
    let span = |fields: &str| {
        let heard = Listening::to(&format!("Sound {{ source AudioClip {{ url \"noise.wav\" {fields} }} }}"))
            .record(60);
        let sounding = |sample: &f32| sample.abs() > 1e-3;
        [heard.iter().position(sounding), heard.iter().rposition(sounding)]
            .map(|frame| frame.unwrap() as f64 / 48e3)
    };
    assert_abs_diff_eq!(span("startTime 1000.1 pitch 0.5")[..], [0.1, 0.1 + 0.2917], epsilon = 0.005);
    assert_abs_diff_eq!(
        span("startTime 1000.1 stopTime 1000.5 loop TRUE")[..],
        [0.105, 0.51],
        epsilon = 0.005
    );
}

#[test]
fn ceasing_to_loop_plays_the_cycle_to_its_last_sample() {
    let mut listening =
        Listening::to(r#"Sound { source DEF C AudioClip { url "noise.wav" loop TRUE startTime 1000 } }"#);
    let mut heard = listening.record(20);
    listening.send("C", "loop", Value::Bool(false));
    heard.extend(listening.record(20));
    let expected = [noise(1, NOISE_FRAMES).repeat(2), vec![0.0; 40 * RAMP - 2 * NOISE_FRAMES]].concat();
    assert!(largest_difference(&heard, &expected) < 1e-6);
}

#[test]
fn routes_move_a_sound_and_set_its_intensity() {
    let mut listening = Listening::to(&format!(
        "DEF X Transform {{ children DEF S Sound {{ {HALF_LOOP} }} }} DEF T TimeSensor {{ startTime 1000 cycleInterval 0.1 }}
        DEF P PositionInterpolator {{ key [0 1] keyValue [-1 0 0, 1 0 0] }} DEF I ScalarInterpolator {{ key [0 1] keyValue [1 0.5] }}
        ROUTE T.fraction TO P.fraction ROUTE T.fraction TO I.fraction ROUTE P.value TO X.translation ROUTE I.value TO S.intensity"
    ));
    let heard: Vec<_> = (0..10).map(|_| listening.at([0.0; 3])).collect();
    assert_eq!([heard[0], heard[9]], [[0.5, 0.0], [0.0, 0.25]]);
}

#[test]
fn priority_decides_who_is_heard() {
    let mut world = open(&format!(
        "Sound {{ location -1 0 0 priority 0.2 intensity 0.5 {HALF_LOOP} }} DEF S Sound {{ location 1 0 0 source USE C }}"
    ));
    let mut engine = omi_audio_tests::signal::engine_with_voices(1);
    for (priority, expected) in [(0.1, [0.25, 0.0]), (0.3, [0.0, 0.5])] {
        world.vrml_mut().unwrap().send("S", "priority", Value::Float(priority)).unwrap();
        world.update(&mut engine, [0.0; 3]);
        assert_eq!(settled(&mut engine), expected);
    }
}

#[test]
fn a_world_keeps_its_time_on_another_engine() {
    let world = r#"Sound { source AudioClip { url "noise.wav" loop TRUE startTime 1000 } }"#;
    let mut listening = Listening::to(world);
    listening.record(5);
    let last_update = 4 * RAMP + listening.engine.latency();
    listening.engine = Engine::offline();
    assert_eq!(listening.record(3)[RAMP..], noise(1, NOISE_FRAMES)[last_update + RAMP..][..2 * RAMP]);
}

#[test]
fn faults_are_clamped_or_named_and_the_rest_is_heard() {
    let mut world = open(
        r#"Sound { intensity 3 minFront 20 minBack -1 priority 2 source AudioClip { url ["gone.wav" "half.wav"] loop TRUE pitch 0 } }
        Sound { source AudioClip { url ["gone.wav" "tune.mid"] } } Sound { source MovieTexture { url "film.mpg" } }"#,
    );
    let warnings: Vec<_> = world.warnings().iter().map(ToString::to_string).collect();
    let expected = [
        "2:1: minFront 20.0",
        "minBack -1.0",
        "intensity 3.0",
        "priority 2.0",
        "2:62: pitch 0.0",
        "movie",
        "MIDI",
    ];
    assert!(
        warnings.len() == expected.len()
            && warnings.iter().zip(expected).all(|(text, part)| text.contains(part)),
        "{warnings:#?}"
    );
    let mut engine = Engine::offline();
    world.update(&mut engine, [0.0; 3]);
    assert_eq!(settled(&mut engine), [CENTRED; 2]);
}

#[test]
fn references_on_disk_forgive_spelling_and_need_a_root_to_leave_the_folder() {
    let site = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(site.path().join("town/Parts")).unwrap();
    let sound = |url: &str| format!("Sound {{ source AudioClip {{ url \"{url}\" }} }}");
    let mut part = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(part, "#VRML V2.0 utf8\n{}", ["..\\\\NEAR.WAV", "../../far.wav", "/far.wav"].map(sound).concat())
        .unwrap();
    for (name, bytes) in [
        ("town/index.wrz", b"#VRML V2.0 utf8\nInline { url \"parts\\bell.WRL\" }".to_vec()),
        ("town/Parts/bell.wrl", part.finish().unwrap()),
        ("town/near.wav", half_wav()),
        ("far.wav", half_wav()),
    ] {
        std::fs::write(site.path().join(name), bytes).unwrap();
    }
    let confined = World::open(site.path().join("town/index.wrz")).unwrap();
    assert_eq!([0, 1, 2].map(|source| confined.bridge().clip_of(source).is_some()), [true, false, false]);
    assert!(
        confined.warnings().len() == 2
            && confined.warnings().iter().all(|warning| warning.to_string().contains("--root"))
    );
    assert_eq!(
        Loader::new().root(site.path()).open(site.path().join("town/index.wrz")).unwrap().warnings(),
        []
    );
}
