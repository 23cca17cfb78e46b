//! Rendered levels against those of a browser's `PannerNode`.

use omi_audio::Pose;
use omi_audio_tests::files::{block, fixture, half_wav, scene};
use scene_loader::{Loader, Probe};
use serde_json::{Value, json};

#[test]
fn every_placement_renders_as_in_chromium() {
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(fixture("web-audio-panner.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 300);
    let loader = Loader::new().resolver(|_: &str| Ok(half_wav()));
    let mut worst = 0f64;
    for case in cases {
        let mut scene = scene(json!({"uri": "half.wav"}));
        block(&mut scene)["emitters"][0]["positional"] = case["positional"].clone();
        scene["nodes"][0]["translation"] = case["translation"].clone();
        scene["nodes"][0]["rotation"] = case["rotation"].clone();
        let world = loader.load_bytes(scene.to_string().as_bytes()).unwrap();
        assert_eq!(world.warnings(), []);

        let vector = |key: &str| serde_json::from_value::<[f32; 3]>(case["listener"][key].clone()).unwrap();
        let listener = Pose::at(vector("position")).oriented(vector("forward"), vector("up"));
        for (heard, side) in
            Probe::new(&world).at(listener).listen(0.01).levels().peak.into_iter().zip(["left", "right"])
        {
            let error = (f64::from(heard) / 0.5 - case[side].as_f64().unwrap()).abs();
            assert!(error < 1e-4, "{side} is off by {error} in {case}");
            worst = worst.max(error);
        }
    }
    println!("largest error: {worst:e}");
}
