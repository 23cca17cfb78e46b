//! omi-audio playing the scene as an animated glTF file, with the loop that `omi-audio render` runs.
//!
//! Each voice is a node with a translation channel, keyed 30 times a second. glTF has no offsets, so all begin together.

use crate::measure::Engine;
use crate::workload::{OUT_RATE, Scene, Update};
use omi_audio::{Mixer, OutputMode, Pose, SampleRate, Settings};
use scene_loader::{Loader, World};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::Cursor;

const KEY_FRAMES: usize = OUT_RATE as usize / 30;

pub struct Gltf {
    world: World,
    engine: omi_audio::Engine,
    mixer: Mixer,
}

impl Gltf {
    pub fn new(scene: &Scene) -> Self {
        let frames = (0..scene.frames + KEY_FRAMES).step_by(KEY_FRAMES);
        let times = frames.clone().map(|frame| frame as f32 / OUT_RATE as f32);
        let places = (0..scene.voices.len())
            .flat_map(|voice| frames.clone().flat_map(move |frame| scene.place(voice, frame).position));
        let keys = Vec::from_iter(times.chain(places).flat_map(f32::to_le_bytes));
        let text = document(scene, frames.len(), keys.len()).to_string();

        let clips = scene
            .clips
            .iter()
            .enumerate()
            .map(|(index, clip)| (format!("{index}.wav"), wav(clip, scene.clip_rate)));
        let files: HashMap<_, _> = clips.chain([("keys.bin".into(), keys)]).collect();
        let world = Loader::new()
            .resolver(move |name: &str| Ok(files[name].clone()))
            .load_bytes(text.as_bytes())
            .unwrap();
        assert_eq!(world.warnings(), []);
        let output = scene.binaural.then_some(OutputMode::Binaural);
        let settings = Settings { voices: scene.voices.len(), output, ..Settings::default() };
        let (engine, mixer) = omi_audio::Engine::with_mixer(settings, SampleRate::default());
        Self { world, engine, mixer }
    }
}

fn document(scene: &Scene, keys: usize, bytes: usize) -> Value {
    let each = |item: &dyn Fn(usize) -> Value| Value::from_iter((0..scene.voices.len()).map(item));
    let times = json!({"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": keys});
    let places = |voice: usize| json!({"bufferView": 0, "byteOffset": 4 * keys * (1 + 3 * voice), "componentType": 5126, "type": "VEC3", "count": keys});
    let source = |index: usize| {
        let voice = &scene.voices[index];
        json!({"audio": voice.clip, "playbackRate": voice.rate, "loop": true, "autoplay": true})
    };
    json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_audio_emitter"],
        "extensions": {"KHR_audio_emitter": {
            "audio": Value::from_iter((0..scene.clips.len()).map(|index| json!({"uri": format!("{index}.wav")}))),
            "sources": each(&source),
            "emitters": each(&|voice| json!({"type": "positional", "sources": [voice]})),
        }},
        "scenes": [{"nodes": each(&Value::from)}],
        "nodes": each(&|voice| json!({"extensions": {"KHR_audio_emitter": {"emitters": [voice]}}})),
        "animations": [{
            "channels": each(&|voice| json!({"sampler": voice, "target": {"node": voice, "path": "translation"}})),
            "samplers": each(&|voice| json!({"input": 0, "output": 1 + voice})),
        }],
        "accessors": Value::from_iter([times].into_iter().chain((0..scene.voices.len()).map(places))),
        "bufferViews": [{"buffer": 0, "byteLength": bytes}],
        "buffers": [{"uri": "keys.bin", "byteLength": bytes}],
    })
}

fn wav(samples: &[f32], sample_rate: u32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    file.into_inner()
}

impl Engine for Gltf {
    fn version(&self) -> String {
        "an animated glTF".into()
    }

    fn control(&mut self, _: &Update) {
        self.world.update(&mut self.engine, Pose::default());
    }

    fn render(&mut self, out: &mut [f32]) {
        self.mixer.render(out.as_chunks_mut().0);
    }
}
