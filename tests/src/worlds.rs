//! Small glTF worlds whose clips are constants, so that a sample is a gain.

use crate::files::{block, glb, half_wav, scene, wav};
use crate::signal::HZ;
use omi_audio::{Engine, Offline, Pose};
use scene_loader::{Loader, Probe, ResolveError, World};
use serde_json::{Value, json};

/// One metre to the left of the origin.
pub const BESIDE: [f32; 3] = [-1.0, 0.0, 0.0];

/// `half.wav` is 0.5 and `quarter.wav` 0.25 for 10 ms, `ramp.wav` rises by 0.1 a second for four seconds, and
/// `text.wav` is no audio.
pub fn resolve(uri: &str) -> Result<Vec<u8>, ResolveError> {
    match uri {
        "half.wav" => Ok(half_wav()),
        "quarter.wav" => Ok(wav(&[0.25; 480], HZ)),
        "ramp.wav" => Ok(wav(&Vec::from_iter((0..4 * HZ).map(|frame| 0.1 * frame as f32 / HZ as f32)), HZ)),
        "text.wav" => Ok(b"not audio".to_vec()),
        _ => Err(ResolveError::NotFound),
    }
}

/// A loader that has the files of [`resolve`].
pub fn loader() -> Loader {
    Loader::new().resolver(resolve)
}

/// Opens a scene with [`loader`].
pub fn load(scene: &Value) -> World {
    loader().load_bytes(scene.to_string().as_bytes()).unwrap()
}

/// A [`scene`] that loops `half.wav`.
pub fn half_scene() -> Value {
    scene(json!({"uri": "half.wav"}))
}

/// The left and right peak, once the short clips that do not loop are over.
pub fn hear(world: World, listener: impl Into<Pose>) -> [f32; 2] {
    Probe::new(&world).at(listener).after(0.015).listen(0.005).levels().peak
}

/// Where one of a crowd stands on a grid of metres, drifting a centimetre with each tick.
pub fn place(index: usize, tick: usize) -> [f32; 3] {
    [(index % 317) as f32 - 150.0 + 0.01 * (tick % 100) as f32, 1.0, (index / 317) as f32 - 3.0]
}

/// Every warning, as text.
pub fn warnings(world: &World) -> Vec<String> {
    world.warnings().iter().map(ToString::to_string).collect()
}

/// A world as time passes, heard from [`BESIDE`].
pub struct Run {
    /// To steer.
    pub world: World,
    /// To ask.
    pub engine: Offline,
}

impl Run {
    /// Before its first update.
    pub fn new(world: World) -> Self {
        Self { world, engine: Engine::offline() }
    }

    /// Updates every 10 ms until the clock reads `seconds`, and returns the right ear's last sample.
    pub fn until(&mut self, seconds: f64) -> f32 {
        let mut last = [0.0; 2];
        loop {
            self.world.update(&mut self.engine, BESIDE);
            let left = self.engine.sample_rate().frames(seconds).saturating_sub(self.engine.now());
            if left == 0 {
                return last[1];
            }
            let lead = if self.engine.now() == 0 { self.engine.latency() } else { 0 };
            let mut block = vec![[0.0; 2]; left.min(480) as usize - lead];
            self.engine.render_into(&mut block);
            last = block[block.len() - 1];
        }
    }
}

/// A scene, and the binary chunk that its animations are added to.
pub struct Animated {
    /// To change further.
    pub scene: Value,
    binary: Vec<u8>,
}

impl Animated {
    /// With no animation yet.
    pub fn new(mut scene: Value) -> Self {
        for list in ["bufferViews", "accessors", "animations"] {
            scene[list] = json!([]);
        }
        Self { scene, binary: Vec::new() }
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.scene[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Adds a buffer view.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Adds an accessor as it is.
    pub fn accessor(&mut self, accessor: Value) -> usize {
        self.push("accessors", accessor)
    }

    /// Adds an accessor of floats.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let view = self
            .view(&Vec::from_iter(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes())));
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        self.accessor(
            json!({"bufferView": view, "componentType": 5126, "type": shape, "count": elements.len()}),
        )
    }

    /// Adds an animation of one channel. `target` is a path of node 0, or a JSON pointer.
    pub fn animate(&mut self, target: &str, interpolation: &str, times: &[f32], output: usize) -> usize {
        let input = self.floats(times.as_chunks::<1>().0);
        self.scene["accessors"][input]["max"] = json!([times.last()]);
        let target = if target.starts_with('/') {
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}})
        } else {
            json!({"node": 0, "path": target})
        };
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        self.push(
            "animations",
            json!({"channels": [{"sampler": 0, "target": target}], "samplers": [sampler]}),
        )
    }

    /// As [`animate`](Self::animate), with floats.
    pub fn keys<const N: usize>(
        &mut self,
        target: &str,
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> usize {
        let output = self.floats(values);
        self.animate(target, interpolation, times, output)
    }

    /// As a GLB file.
    pub fn glb(&self) -> Vec<u8> {
        let mut scene = self.scene.clone();
        scene["buffers"] = json!([{"byteLength": self.binary.len()}]);
        glb(&scene, &self.binary)
    }

    /// Opens it with [`loader`].
    pub fn run(&self) -> Run {
        Run::new(loader().load_bytes(&self.glb()).unwrap())
    }
}

/// A scene whose one emitter loops each of these references.
pub fn sources<const N: usize>(audio: [&str; N]) -> Value {
    let mut scene = half_scene();
    block(&mut scene)["audio"] = audio.iter().map(|uri| json!({"uri": uri})).collect();
    block(&mut scene)["sources"] =
        (0..N).map(|audio| json!({"audio": audio, "loop": true, "autoplay": true})).collect();
    block(&mut scene)["emitters"][0]["sources"] = (0..N).collect();
    scene
}
