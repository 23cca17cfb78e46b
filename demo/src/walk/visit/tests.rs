use super::*;
use approx::assert_abs_diff_eq;
use omi_audio::{Levels, Offline};
use std::path::{Path, PathBuf};

struct Trial {
    visit: Visit,
    engine: Offline,
}

impl Trial {
    fn new(file: Option<PathBuf>) -> Self {
        let world = file.as_ref().map_or_else(room::world, |file| World::open(file).unwrap());
        let opener = Arc::new(|file: &Path| World::open(file).map_err(|error| error.to_string()));
        let engine = Engine::offline();
        Self { visit: Visit::new(world, &engine, Watch::new(file, opener), Walker::default()), engine }
    }

    /// Frames of 50 ms. Returns the last one's levels.
    fn run(&mut self, frames: usize, intent: Intent) -> [f32; 2] {
        let frame = |_| {
            self.visit.step(&mut self.engine, intent, 0.05);
            Levels::of(self.engine.render(2400).view()).rms
        };
        Vec::from_iter((0..frames).map(frame))[frames - 1]
    }

    fn rest(&mut self, frames: usize) -> [f32; 2] {
        self.run(frames, Intent::default())
    }

    /// Runs until a change has been noticed, and what it opens has come.
    fn settle(&mut self) {
        self.rest(12);
        while self.visit.watch.is_loading() {
            self.rest(1);
        }
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)
}

#[test]
fn walking_and_turning_change_what_is_heard() {
    let mut trial = Trial::new(None);
    trial.visit.toggle_solo(1);
    let far = trial.rest(20);
    trial.run(60, Intent { walk: [0.0, 0.0, 1.0], ..Intent::default() });
    let (near, metres) = (trial.rest(20), 22.0 + trial.visit.walker.pose().position()[2]);
    assert!(metres < 16.0);
    assert_abs_diff_eq!(near[0] / far[0], 22.0 / metres, epsilon = 0.01);
    trial.run(1, Intent { look: [std::f32::consts::FRAC_PI_2, 0.0], ..Intent::default() });
    assert!(matches!(trial.rest(2), [left, right] if left > 1000.0 * right));
}

#[test]
fn mute_wins_over_solo_and_the_one_shot_heeds_neither() {
    let mut trial = Trial::new(None);
    trial.visit.toggle_solo(0);
    trial.visit.toggle_mute(0);
    assert_eq!(trial.rest(2), [0.0; 2]);
    trial.visit.fire(&mut trial.engine);
    let [left, right] = trial.rest(1);
    assert!(left > 0.01 && (left - right).abs() < 1e-6, "{left} and {right}");
    assert_eq!(trial.rest(10), [0.0; 2]);
    trial.visit.toggle_solo(0);
    assert_eq!(
        Vec::from_iter(trial.visit.world.emitters().iter().map(|emitter| emitter.is_muted())),
        [true, false, false, false, false]
    );
}

#[test]
fn the_muffle_fades_in_and_out() {
    let mut trial = Trial::new(None);
    for _ in 0..2 {
        let from = trial.engine.muffle();
        trial.visit.toggle_muffle();
        trial.rest(6);
        assert_abs_diff_eq!(trial.engine.muffle(), 0.5, epsilon = 1e-5);
        trial.rest(8);
        assert_eq!(trial.engine.muffle(), 1.0 - from);
    }
}

#[test]
fn a_click_plays_a_source_or_fires_its_sensor() {
    for (file, name) in [(None, "Bell"), (Some(fixture("gallery.wrl")), "Bell")] {
        let mut trial = Trial::new(file);
        let is_playing = |trial: &Trial| trial.visit.world.emitter(name).unwrap().is_playing(&trial.engine);
        trial
            .visit
            .world
            .vrml_mut()
            .into_iter()
            .for_each(|scene| scene.watch("Button", "touchTime").unwrap());
        trial.rest(1);
        assert!(!is_playing(&trial));
        trial.visit.world.start(name);
        trial.rest(1);
        assert!(is_playing(&trial));
        assert!(trial.visit.world.vrml_mut().is_none_or(|scene| scene.take_events().len() == 1));
    }
}

#[test]
fn a_changed_file_reloads_in_place_and_a_broken_one_keeps_the_last() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.wrl");
    let write = |text: &str| std::fs::write(&file, text).unwrap();
    write("#VRML V2.0 utf8\nSound { location 1 0 0 }");
    let mut trial = Trial::new(Some(file.clone()));
    trial.run(5, Intent { walk: [1.0, 0.0, 0.0], ..Intent::default() });
    trial.visit.toggle_mute(0);
    let state = |Trial { visit, .. }: &Trial| {
        let emitter = &visit.world.emitters()[0];
        (
            emitter.pose().position()[0],
            emitter.is_muted(),
            visit.walker.pose(),
            visit.failure.is_some(),
            visit.edition,
        )
    };
    let place = trial.visit.walker.pose();
    write("half a file");
    trial.settle();
    assert_eq!(state(&trial), (1.0, true, place, true, 0));
    write("#VRML V2.0 utf8\nSound { location 25 0 0 }");
    trial.settle();
    trial.settle();
    assert_eq!(state(&trial), (25.0, true, place, false, 1));
}

#[test]
fn a_dropped_file_opens_at_its_camera_unless_it_is_no_scene() {
    let mut trial = Trial::new(None);
    trial.run(5, Intent { walk: [1.0, 0.0, 0.0], ..Intent::default() });
    trial.visit.watch.open(fixture("README.md"));
    trial.settle();
    assert!(trial.visit.failure.is_some() && trial.visit.watch.file.is_none());
    trial.visit.watch.open(fixture("radio.gltf"));
    trial.settle();
    assert_eq!(trial.visit.world.emitters()[0].name(), Some("Radio"));
    assert_eq!(trial.visit.walker.pose().position(), trial.visit.world.camera().unwrap().position());
}

#[test]
fn the_view_from_above_grows_to_hold_a_fly_by() {
    let mut trial = Trial::new(Some(fixture("airfield.gltf")));
    trial.rest(100);
    let Slice { centre: [x, ..], width } = trial.visit.slice;
    assert!(x - width / 2.0 < -40.0 && x + width / 2.0 > 39.0 && width < 100.0, "{x} and {width}");
}

fn trial_of(vrml: &str) -> Trial {
    let mut trial = Trial::new(None);
    let loader = scene_loader::Loader::new().root(fixture("clips"));
    trial.visit.take(
        News::Opened(loader.load_bytes(format!("#VRML V2.0 utf8\n{vrml}").as_bytes()).unwrap()),
        &trial.engine,
    );
    trial.rest(1);
    trial
}

#[test]
fn a_click_or_a_sensors_button_reaches_only_its_own_instance() {
    let mut trial = trial_of(
        "PROTO Bell [] { Group { children [ DEF T TouchSensor {} Sound { source DEF C AudioClip { url \"tone.wav\" } } ] }
            ROUTE T.touchTime TO C.startTime }
        Bell {} Bell {} Bell {} DEF Idle TouchSensor {}",
    );
    assert_eq!(trial.visit.sensors.len(), 3);
    trial.visit.world.start(2);
    trial.visit.fire_sensor(trial.visit.sensors[0].0);
    trial.rest(1);
    let playing = trial.visit.world.emitters().iter().map(|emitter| emitter.is_playing(&trial.engine));
    assert_eq!(Vec::from_iter(playing), [true, false, true]);
}

#[test]
fn a_distant_emitter_does_not_hurry_the_walker_past_a_near_one() {
    let mut trial =
        trial_of("Viewpoint { position 0 0 0 } Sound { location 0 0 -4 } Sound { location 5000 0 0 }");
    trial.run(10, Intent { walk: [0.0, 0.0, 1.0], ..Intent::default() });
    assert_abs_diff_eq!(trial.visit.walker.pose().position()[2], -1.5, epsilon = 1e-4);
}
