//! Files for the tests to open.

use omi_audio::{Clip, Storage};
use serde_json::{Value, json};
use std::io::Cursor;
use std::path::{Path, PathBuf};

/// A path under `fixtures/`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(path)
}

/// The contents of a file in `fixtures/clips/`.
pub fn clip_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture("clips").join(name)).unwrap()
}

/// A path under the folder of published files, which `OMI_AUDIO_CORPUS` names.
pub fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("OMI_AUDIO_CORPUS").expect("OMI_AUDIO_CORPUS names the corpus")).join(path)
}

/// A mono WAV file of floats.
pub fn wav(samples: &[f32], sample_rate: u32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// A clip that is decoded while it plays.
pub fn streamed(bytes: impl Into<Vec<u8>>) -> Clip {
    let clip = Clip::from_reader(Cursor::new(bytes.into()), Storage::Stream, 0).unwrap();
    assert!(clip.is_streamed());
    clip
}

/// A WAV file that is 0.5 throughout.
pub fn half_wav() -> Vec<u8> {
    wav(&[0.5; 480], 48_000)
}

/// A scene whose one node, at the origin, has a positional emitter that loops `audio`.
pub fn scene(audio: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_audio_emitter"],
        "extensions": {"KHR_audio_emitter": {
            "audio": [audio],
            "sources": [{"audio": 0, "loop": true, "autoplay": true}],
            "emitters": [{"type": "positional", "sources": [0]}],
        }},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"extensions": {"KHR_audio_emitter": {"emitters": [0]}}}],
    })
}

/// The root block of a [`scene`].
pub fn block(scene: &mut Value) -> &mut Value {
    &mut scene["extensions"]["KHR_audio_emitter"]
}

/// A GLB file (glTF 2.0, section 4.4).
pub fn glb(scene: &Value, binary: &[u8]) -> Vec<u8> {
    let mut chunks = Vec::new();
    for (kind, data, padding) in [(b"JSON", scene.to_string().as_bytes(), b' '), (b"BIN\0", binary, 0)] {
        let length = data.len().next_multiple_of(4);
        chunks.extend((length as u32).to_le_bytes().iter().chain(kind).chain(data));
        chunks.resize(chunks.len() + length - data.len(), padding);
    }
    [b"glTF", &2u32.to_le_bytes()[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}
