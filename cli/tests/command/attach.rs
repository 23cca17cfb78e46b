//! `attach`.

use crate::run::{render, run, text};
use omi_audio_tests::files::{corpus, fixture, glb, half_wav};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

/// `in/scene.gltf` is a valid file with a textured triangle, of which a node is animated. The clips are in `clips/`.
fn site() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, bytes: &[u8]| {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), bytes).unwrap();
    };
    let mut image = Vec::new();
    png::Encoder::new(&mut image, 1, 1).write_header().unwrap().write_image_data(&[7]).unwrap();
    let floats = |numbers: &[f32]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    write("in/mesh.bin", &floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
    write("in/keys.bin", &floats(&[0.0, 2.0, 0.0, 0.0]));
    write("in/wood art/oak.png", &image);
    write("in/scene.gltf", model().to_string().as_bytes());
    write("clips/half.wav", &half_wav());
    for name in ["tone.mp3", "tone.ogg", "tone.opus"] {
        write(&format!("clips/{name}"), &fs::read(fixture(&format!("clips/{name}"))).unwrap());
    }
    fs::create_dir(folder.path().join("out")).unwrap();
    folder
}

fn model() -> Value {
    json!({
        "asset": {"version": "2.0", "copyright": "© ünï"},
        "extras": {"z": 0.1234567890123457, "a": [null, u64::MAX], "uri": "not a file"},
        "extensionsUsed": ["VENDOR_x"],
        "extensions": {"VENDOR_x": {"kept": true}},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "Radio", "mesh": 0, "translation": [2, 0, 0]}, {"name": "Table"}, {"name": "Spare radio"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
        "images": [{"uri": "wood%20art/oak.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 1, "componentType": 5126, "type": "SCALAR", "count": 1, "min": [0], "max": [0]},
            {"bufferView": 1, "byteOffset": 4, "componentType": 5126, "type": "VEC3", "count": 1},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "target": 34962}, {"buffer": 1, "byteLength": 16}],
        "buffers": [{"uri": "mesh.bin", "byteLength": 36}, {"uri": "keys.bin", "byteLength": 16}],
    })
}

fn attach(site: &TempDir, arguments: &str) -> Output {
    run(site.path(), &Vec::from_iter(["attach"].into_iter().chain(arguments.split(' '))))
}

fn json_of(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap();
    serde_json::Deserializer::from_slice(&bytes[if bytes.starts_with(b"glTF") { 20 } else { 0 }..])
        .into_iter()
        .next()
        .unwrap()
        .unwrap()
}

fn last_frame(site: &TempDir, scene: &str) -> [f32; 2] {
    render(&[site.path().join(scene).to_str().unwrap(), "--seconds", "0.1"]).map(|ear| ear[4799])
}

/// Each pair of containers, into the same folder, its parent and another. Every step adds to the one before.
const CHAIN: [(&str, &str); 6] = [
    ("in/scene.gltf", "in/a.gltf"),
    ("in/a.gltf", "out/b.glb"),
    ("out/b.glb", "out/b.glb"),
    ("out/b.glb", "c.GLB"),
    ("c.GLB", "in/d.gltf"),
    ("in/d.gltf", "out/e.gltf"),
];

#[test]
fn the_sound_plays_from_every_container_and_folder_and_so_do_the_earlier_ones() {
    let site = site();
    for (count, (from, to)) in (1u8..).zip(CHAIN) {
        let output = attach(&site, &format!("{from} clips/half.wav --node Radio --loop --gain 0.5 -o {to}"));
        assert!(output.status.success(), "{output:?}");
        assert_eq!(last_frame(&site, to), [0.0, 0.125 * f32::from(count)], "{to}");
        let image = json_of(&site.path().join(to))["images"][0]["uri"].as_str().unwrap().replace("%20", " ");
        assert!(!image.contains("..") && site.path().join(to).with_file_name(image).is_file(), "{to}");
    }
}

#[test]
fn all_else_is_kept_and_defaults_are_left_out() {
    let site = site();
    fs::copy(site.path().join("clips/tone.mp3"), site.path().join("in/a #1.mp3")).unwrap();
    let output = run(
        site.path(),
        &["attach", "in/scene.gltf", "in/a #1.mp3", "--node", "Table", "-o", "in/scene.gltf"],
    );
    assert_eq!((text(&output.stdout), text(&output.stderr)), ("Wrote in/scene.gltf\n", ""));
    let mut expected = model();
    expected["extensionsUsed"] = json!(["VENDOR_x", "KHR_audio_emitter"]);
    expected["extensions"]["KHR_audio_emitter"] = json!({
        "audio": [{"mimeType": "audio/mpeg", "uri": "a%20%231.mp3"}],
        "sources": [{"audio": 0, "autoplay": true}],
        "emitters": [{"name": "a #1", "type": "positional", "sources": [0]}],
    });
    expected["nodes"][1]["extensions"] = json!({"KHR_audio_emitter": {"emitters": [0]}});
    assert_eq!(json_of(&site.path().join("in/scene.gltf")).to_string(), expected.to_string());
}

#[test]
fn each_option_is_written_in_the_specifications_units() {
    let site = site();
    let options = "--no-autoplay --playback-rate 2 --name Horn --distance-model linear --ref-distance 2 --max-distance 9 --rolloff 0.5 --cone-inner 90 --cone-outer 180 --cone-outer-gain 0.25";
    attach(&site, &format!("in/scene.gltf clips/tone.opus --node 1 -o in/a.gltf {options}"));
    let file = json_of(&site.path().join("in/a.gltf"));
    let block = &file["extensions"]["KHR_audio_emitter"];
    assert_eq!(
        block["sources"][0],
        json!({"playbackRate": 2.0, "extensions": {"OMI_audio_opus": {"audio": 0}}})
    );
    let positional = r#"{"distanceModel": "linear", "refDistance": 2.0, "maxDistance": 9.0, "rolloffFactor": 0.5,
        "shapeType": "cone", "coneInnerAngle": 1.5707964, "coneOuterAngle": 3.1415927, "coneOuterGain": 0.25}"#;
    assert_eq!(block["emitters"][0]["positional"], positional.parse::<Value>().unwrap());
    assert_eq!(file["extensionsUsed"][2], "OMI_audio_opus");
    attach(&site, "in/scene.gltf clips/half.wav --global --loop -o in/b.glb");
    assert_eq!(last_frame(&site, "in/b.glb"), [0.5; 2]);
}

#[test]
fn a_sound_that_is_there_in_any_dialect_still_plays() {
    let site = site();
    let emitter = json!({"type": "positional", "source": 0, "loop": true, "playing": true});
    for (name, block, node) in [
        (
            "KHR_audio_emitter",
            json!({"sources": [{"uri": "half.wav"}], "emitters": [emitter]}),
            json!({"emitter": 0}),
        ),
        (
            "OMI_audio_emitter",
            json!({"audioSources": [{"uri": "half.wav"}], "audioEmitters": [emitter]}),
            json!({"audioEmitter": 0}),
        ),
    ] {
        let mut old = model();
        (old["extensions"][name], old["nodes"][0]["extensions"][name]) = (block, node);
        fs::write(site.path().join("in/old.gltf"), format!("\u{feff}{old}")).unwrap();
        fs::write(site.path().join("in/half.wav"), half_wav()).unwrap();
        attach(&site, "in/old.gltf clips/half.wav --node Radio --loop --gain 2 -o out/new.glb");
        assert_eq!(last_frame(&site, "out/new.glb"), [0.0, 0.75], "{name}");
    }
}

#[test]
fn no_other_file_is_replaced_and_none_from_outside_is_copied() {
    let site = site();
    let mut scene = model();
    (scene["images"][0]["uri"], scene["buffers"][0]["uri"]) = ("../clips/tone.ogg".into(), "gone.bin".into());
    fs::write(site.path().join("in/scene.gltf"), scene.to_string()).unwrap();
    fs::write(site.path().join("out/keys.bin"), "mine").unwrap();
    let output = attach(&site, "in/scene.gltf clips/half.wav --node Radio --loop -o out/a.glb");
    assert_eq!(text(&output.stderr).matches("referred to where it was").count(), 2);
    let file = json_of(&site.path().join("out/a.glb"));
    let uris = [&file["images"][0]["uri"], &file["buffers"][1]["uri"], &file["buffers"][2]["uri"]];
    assert_eq!(uris, ["../in/../clips/tone.ogg", "../in/gone.bin", "keys-2.bin"]);
    assert_eq!(fs::read(site.path().join("out/keys.bin")).unwrap(), b"mine");
    assert_eq!(last_frame(&site, "out/a.glb"), [0.0, 0.25]);
}

#[test]
fn a_glbs_other_chunks_and_an_extensions_own_references_are_kept() {
    let site = site();
    let (mut scene, chunk) = (model(), b"\x04\0\0\0XTRAkept");
    scene["extensions"]["VENDOR_x"]["schemaUri"] = "wood%20art/../mesh.bin?v=1".into();
    fs::write(site.path().join("in/a.glb"), [&glb(&scene, &[]), &chunk[..]].concat()).unwrap();
    attach(&site, "in/a.glb clips/tone.mp3 --node Radio -o out/a.glb");
    assert!(fs::read(site.path().join("out/a.glb")).unwrap().ends_with(chunk));
    assert_eq!(json_of(&site.path().join("out/a.glb"))["extensions"]["VENDOR_x"]["schemaUri"], "mesh.bin");
    assert!(site.path().join("out/mesh.bin").is_file());
    assert!(
        text(&attach(&site, "in/a.glb clips/tone.mp3 --node Radio -o out/a.gltf").stderr)
            .contains("chunks of its own")
    );
}

#[cfg(unix)]
#[test]
fn an_output_that_links_into_another_folder_is_refused() {
    let site = site();
    std::os::unix::fs::symlink("../in/scene.gltf", site.path().join("out/link.gltf")).unwrap();
    assert!(
        text(&attach(&site, "in/scene.gltf clips/tone.mp3 --node Radio -o out/link.gltf").stderr)
            .contains("is a link")
    );
    assert_eq!(json_of(&site.path().join("in/scene.gltf")), model());
}

#[test]
fn what_may_surprise_is_warned_of() {
    let site = site();
    for (arguments, warning) in [
        ("clips/half.wav --node Radio -o in/a.gltf", "audio/wav, which other players need not support"),
        ("clips/tone.ogg --node Radio -o in/a.gltf", "audio/ogg, which other players need not support"),
        ("clips/tone.mp3 --node 2 -o in/a.gltf", "not in the default scene"),
        ("clips/tone.mp3 --node Radio -o in/a.glb", "still refers to 2 other"),
    ] {
        let output = attach(&site, &format!("in/scene.gltf {arguments}"));
        assert!(
            output.status.success()
                && text(&output.stderr).lines().count() == 1
                && text(&output.stderr).contains(warning),
            "{output:?}"
        );
    }
}

#[test]
fn a_failure_names_its_cause_and_writes_nothing() {
    let site = site();
    fs::create_dir(site.path().join("out/folder.gltf")).unwrap();
    fs::write(
        site.path().join("in/twins.gltf"),
        json!({"nodes": [{"name": "A"}, {"name": "A"}]}).to_string(),
    )
    .unwrap();
    for (arguments, code, cause) in [
        ("in/scene.gltf clips/tone.mp3 --node radoi -o out/a.gltf", 1, "the nearest names are \"Radio\", "),
        ("in/twins.gltf clips/tone.mp3 --node A -o out/a.gltf", 1, "[0, 1] all have that name"),
        ("in/scene.gltf in/scene.gltf --node Radio -o out/a.gltf", 1, "the clip is not WAV"),
        ("clips/tone.mp3 clips/tone.mp3 --node Radio -o out/a.gltf", 1, "not a scene"),
        ("in/scene.gltf clips/tone.mp3 --node Radio -o out/a.obj", 1, ".gltf or .glb"),
        ("in/scene.gltf clips/tone.mp3 --node Radio -o out/no/a.glb", 1, "output's folder"),
        ("in/scene.gltf clips/tone.mp3 --node Radio -o out/folder.gltf", 1, "cannot write"),
        ("in/scene.gltf clips/half.wav --node Radio -o out/a.gltf --strict", 1, "--strict"),
        ("in/scene.gltf clips/tone.mp3 -o out/a.gltf", 2, "--node"),
        ("in/scene.gltf clips/tone.mp3 --global --rolloff 2 -o out/a.gltf", 2, "cannot be used with"),
        (
            "in/scene.gltf clips/tone.mp3 --node Radio --distance-model linear -o out/a.gltf",
            2,
            "--max-distance",
        ),
        ("in/scene.gltf clips/tone.mp3 --node Radio --cone-inner 9 --cone-outer 8 -o out/a.gltf", 2, "wider"),
        ("in/scene.gltf clips/tone.mp3 --node Radio --gain -1 -o out/a.gltf", 2, "linear gain"),
    ] {
        let output = attach(&site, arguments);
        assert!(output.status.code() == Some(code) && text(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(site.path().join("out").read_dir().unwrap().count(), 1, "{arguments}");
    }
}

/// The errors that Khronos' validator finds in a file and in what it refers to.
fn errors(file: &Path) -> Vec<String> {
    let script = "const fs = require('fs'), path = require('path'), file = process.argv[1];
        const read = name => new Uint8Array(fs.readFileSync(name));
        const externalResourceFunction = async uri => read(path.join(path.dirname(file), decodeURIComponent(uri)));
        require('gltf-validator').validateBytes(read(file), {externalResourceFunction})
            .then(report => console.log(JSON.stringify(report.issues.messages.filter(m => m.severity == 0).map(m => m.code))));";
    let output = Command::new("node").args(["-e", script]).arg(file).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
#[ignore = "needs node with gltf-validator, and the corpus"]
fn the_results_pass_khronos_validator() {
    let site = site();
    for ((from, to), clip) in
        CHAIN.into_iter().zip(["tone.mp3", "tone.opus", "half.wav", "tone.ogg"].into_iter().cycle())
    {
        assert!(
            attach(&site, &format!("{from} clips/{clip} --node Radio --cone-outer 90 -o {to}"))
                .status
                .success()
        );
        assert_eq!(errors(&site.path().join(to)), [""; 0], "{to}");
    }
    for (published, node) in [
        ("talking-sphere/talking_sphere.gltf", "TalkingSphere"),
        ("playground/playground.glb", "Speaker"),
        ("audio-simple/AudioSimple.gltf", "Sphere"),
    ] {
        let published = corpus(&format!("gltf/{published}"));
        for to in ["out/published.glb", "out/published.gltf"] {
            assert!(
                run(
                    site.path(),
                    &["attach", published.to_str().unwrap(), "clips/tone.mp3", "--node", node, "-o", to]
                )
                .status
                .success()
            );
            assert_eq!(errors(&site.path().join(to)), errors(&published), "{published:?}");
        }
    }
    fs::remove_file(site.path().join("in/keys.bin")).unwrap();
    assert_eq!(errors(&site.path().join("in/a.gltf")), ["IO_ERROR"], "the validator does follow references");
}
