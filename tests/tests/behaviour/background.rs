//! Clips that load while the world runs.

use omi_audio::{Engine, Mixer, SampleRate, Settings};

use omi_audio_tests::files::block;
use omi_audio_tests::worlds::{BESIDE, half_scene, hear, resolve, sources, warnings};
use scene_bridge::Silence;
use scene_loader::{Loader, World};
use serde_json::json;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// A world on an engine that does not wait. References that begin with `slow/` come when the gate is opened.
struct Live {
    world: World,
    engine: Engine,
    mixer: Mixer,
    gate: Arc<OnceLock<()>>,
}

impl Live {
    fn new(scene: &str) -> Self {
        let gate = Arc::new(OnceLock::new());
        let shared = Arc::clone(&gate);
        let resolver =
            move |uri: &str| resolve(uri.strip_prefix("slow/").inspect(|_| *shared.wait()).unwrap_or(uri));
        let loader = Loader::new().resolver(resolver).in_background(SampleRate::default());
        let (engine, mixer) = Engine::with_mixer(Settings::default(), SampleRate::default());
        Self { world: loader.load_bytes(scene.as_bytes()).unwrap(), engine, mixer, gate }
    }

    /// Runs frames until `is_done`, and returns the right ear's last sample.
    fn until(&mut self, is_done: impl Fn(&World) -> bool) -> f32 {
        let (began, mut out) = (Instant::now(), [[0.0; 2]; 960]);
        loop {
            self.world.update(&mut self.engine, BESIDE);
            self.mixer.render(&mut out);
            if is_done(&self.world) {
                return out[959][1];
            }
            assert!(began.elapsed() < Duration::from_secs(60), "it never came");
            std::thread::yield_now();
        }
    }
}

#[test]
fn each_sound_starts_when_its_clip_arrives() {
    let mut live = Live::new(&sources(["slow/half.wav", "quarter.wav"]).to_string());
    assert_eq!(live.until(|world| world.bridge().clip(1).is_some()), 0.25);
    let report = live.world.bridge().report(0, &mut live.engine, 0.01).unwrap();
    assert_eq!((live.world.is_loading(), report.sources), (true, vec![Some(Silence::Loading), None]));
    live.gate.set(()).unwrap();
    assert_eq!(live.until(|world| !world.is_loading()), 0.75);
}

#[test]
fn a_better_encoding_on_its_way_is_waited_for() {
    for (better, heard, faults) in [("slow/half.wav", 0.75, 0), ("slow/gone.wav", 0.5, 1)] {
        // The second source brings the first one's fallback at once.
        let mut scene = sources([better, "quarter.wav"]);
        block(&mut scene)["sources"][0]["audio"] = 1.into();
        block(&mut scene)["sources"][0]["extensions"] = json!({"OMI_audio_opus": {"audio": 0}});
        let mut live = Live::new(&scene.to_string());
        assert_eq!(live.until(|world| world.bridge().clip(1).is_some()), 0.25);
        live.gate.set(()).unwrap();
        assert_eq!((live.until(|world| !world.is_loading()), live.world.warnings().len()), (heard, faults));
    }
}

#[test]
fn a_sound_that_is_stopped_while_it_waits_never_starts() {
    let mut live = Live::new(&sources(["slow/half.wav", "slow/quarter.wav"]).to_string());
    live.until(|_| true);
    assert!(live.world.emitters()[0].is_playing(&live.engine));
    live.world.emitter_mut(0).unwrap().stop();
    live.gate.set(()).unwrap();
    assert_eq!(live.until(|world| !world.is_loading()), 0.0);
}

#[test]
fn an_offline_engine_waits() {
    let Live { world, gate, .. } = Live::new(&sources(["slow/half.wav", "slow/quarter.wav"]).to_string());
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        gate.set(())
    });
    assert_eq!(hear(world, BESIDE), [0.0, 0.75]);
}

#[test]
fn waiting_gives_the_warnings_in_the_files_order() {
    let mut live = Live::new(&sources(["slow/a.wav", "b.wav"]).to_string());
    live.gate.set(()).unwrap();
    live.world.wait_for_clips();
    assert!(matches!(&warnings(&live.world)[..], [a, b] if a.contains("a.wav") && b.contains("b.wav")));
}

#[test]
fn a_vrml_worlds_time_begins_when_its_clips_have_come() {
    let mut live = Live::new(
        "#VRML V2.0 utf8\nSound { source AudioClip { url [\"a.mid\" \"slow/half.wav\"] loop TRUE } }",
    );
    assert_eq!((live.until(|_| true), live.world.vrml().unwrap().now()), (0.0, None));
    live.gate.set(()).unwrap();
    assert_eq!((live.until(|world| !world.is_loading()), live.world.warnings()), (0.5, &[][..]));
}

#[test]
fn a_world_can_be_opened_on_one_thread_and_shared_with_others() {
    let loader = Loader::new().resolver(resolve);
    let world = std::thread::spawn(move || loader.load_bytes(half_scene().to_string().as_bytes()).unwrap())
        .join()
        .unwrap();
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| world.emitters().len()).join().unwrap()), 1);
}
