//! VRML97: parsing, expansion, shapes and events.

#![no_main]

use omi_audio_fuzz::{check_printable, small_limits, visit};
use scene_loader::vrml97::{Scene, Viewer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let limits = small_limits();
    // The first other files are this one again, which makes cycles. With no end to them, a URL with a folder in it
    // would have the text parsed once for each level of nesting.
    let mut copies = std::iter::repeat_n(bytes, 2);
    let mut fetch = |_: &str| copies.next().map(Vec::from).ok_or_else(|| "was not found".into());
    let mut scene = match Scene::load(bytes, "w.wrl", &mut fetch, limits.vrml) {
        Ok(scene) => scene,
        Err(error) => return check_printable(error),
    };
    let _ = scene.read_shapes(limits.triangles, limits.placed_shapes);
    for (sensor, _) in scene.sensors() {
        scene.trigger_node(sensor);
    }
    for now in [0.0, 1.0, 1.25, 7.0, 1e9] {
        scene.tick(now, &Viewer { position: [0.0, 0.0, now as f32], ..Viewer::default() });
        scene.take_moved_shapes(|_, _| {});
    }
    scene.warnings().iter().for_each(check_printable);
    // Playing costs several times as much as all of that, and learns nothing from a text full of faults.
    if scene.sounds().len() > 0 && scene.warnings().len() < 4 {
        visit(bytes);
    }
});
