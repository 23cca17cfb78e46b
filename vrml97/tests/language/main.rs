//! The language as ISO/IEC 14772-1 defines it, and as people really write it.

mod events;
mod files;
mod limits;
mod places;
mod protos;
mod ranges;
mod syntax;
mod time;

use vrml97::{Error, Limits, Scene, Value, Viewer};

const HEADER: &str = "#VRML V2.0 utf8\n";

/// The first of `files` is the world. Each gets the header.
fn load_files(files: &[(&str, &str)], limits: Limits) -> Result<Scene, Error> {
    let text = |body: &str| format!("{HEADER}{body}").into_bytes();
    let mut fetch = |wanted: &str| {
        files
            .iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, body)| text(body))
            .ok_or("was not found".into())
    };
    Scene::load(&text(files[0].1), files[0].0, &mut fetch, limits)
}

fn load_bytes(bytes: &[u8]) -> Result<Scene, Error> {
    Scene::load(bytes, "w.wrl", &mut |_| Err("was not found".into()), Limits::default())
}

fn load(body: &str) -> Scene {
    load_files(&[("w.wrl", body)], Limits::default()).unwrap()
}

fn clean(body: &str) -> Scene {
    let scene = load(body);
    assert_eq!(scene.warnings(), []);
    scene
}

fn warnings(scene: &Scene) -> Vec<String> {
    scene.warnings().iter().map(ToString::to_string).collect()
}

fn tick(scene: &mut Scene, now: f64) {
    scene.tick(now, &Viewer::default());
}

fn floats(scene: &Scene, node: &str, field: &str) -> Vec<f32> {
    scene.value(node, field).unwrap().floats().to_vec()
}

fn is(scene: &Scene, node: &str, field: &str) -> bool {
    scene.value(node, field).unwrap() == &Value::Bool(true)
}

fn sound_positions(scene: &Scene) -> Vec<[f32; 3]> {
    let rounded = |matrix: [[f32; 4]; 4]| [0, 1, 2].map(|axis| (matrix[3][axis] * 1e3).round() / 1e3);
    scene.sounds().map(|place| rounded(place.matrix)).collect()
}
