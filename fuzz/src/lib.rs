//! What the targets ask of every input: sound within full scale, and messages that are safe to print.

use omi_audio::{Engine, Offline, Pose, SampleRate, Settings};
use scene_loader::{Limits, Loader};
use std::fmt::Display;

/// Eight frames of AU at the engine's rate, since converting a clip would take most of each run.
const CLIP: &[u8] = b".snd\0\0\0\x18\0\0\0\x08\0\0\0\x02\0\0\xbb\x80\0\0\0\x01\x7f\x40\0\xc0\x80\xc0\0\x40";
const LIBRARY: &[u8] = b"#VRML V2.0 utf8
    PROTO Bell [ exposedField SFVec3f at 0 0 0 ] { Sound { location IS at source AudioClip { url \"a\" } } } Bell {}";

/// Panics if `message` would put a control code on a terminal.
pub fn check_printable(message: impl Display) {
    let text = message.to_string();
    assert!(!text.contains(char::is_control), "{text:?}");
}

/// It is quick to make, and soon short of voices.
pub fn small_engine() -> Offline {
    Engine::offline_with(Settings { voices: 4, ..Settings::default() }, SampleRate::default())
}

/// Renders `frames`, and panics at a sample that is NaN or past full scale.
pub fn check_sound(engine: &mut Offline, frames: usize) {
    assert!(engine.render(frames).iter().all(|sample| sample.abs() <= 1.0));
}

/// Loads a scene of either format with its walls, starts all of it, and walks through it.
pub fn visit(scene: &[u8]) {
    let resolver = |name: &str| Ok(if name.contains(".wrl") { LIBRARY } else { CLIP }.to_vec());
    let mut world =
        match Loader::new().limits(small_limits()).resolver(resolver).occlusion().load_bytes(scene) {
            Ok(world) => world,
            Err(error) => return check_printable(error),
        };
    let mut engine = small_engine();
    for step in 0..4 {
        world.update(&mut engine, Pose::at([step as f32, 0.0, 6.0 - 3.0 * step as f32]));
        check_sound(&mut engine, 96);
        if step == 1 {
            world.play_all();
        }
    }
    world.warnings().iter().for_each(check_printable);
}

/// Low enough that an input which reaches one is quick, so that any slow input is a fault.
pub fn small_limits() -> Limits {
    let mut limits = Limits::default();
    (limits.placed_sources, limits.placed_shapes, limits.triangles) = (200, 2000, 20_000);
    (limits.decoded_bytes, limits.animation_bytes) = (4 << 20, 1 << 20);
    (limits.vrml.text_bytes, limits.vrml.instances, limits.vrml.path_steps) = (1 << 16, 2000, 2000);
    limits
}
