//! What a probe was told, and one run of it.

use crate::world::World;
use omi_audio::{Engine, Offline, OutputMode, Pose, SampleRate, Settings};
use std::sync::Arc;

/// From the seconds since listening began, and how long it lasts.
pub type Path = dyn Fn(f64, f64) -> Pose + Send + Sync;

#[derive(Clone)]
pub struct Setup {
    pub world: World,
    pub path: Option<Arc<Path>>,
    pub forward: Option<mint::Vector3<f32>>,
    /// Seconds before listening.
    pub wait: f64,
    pub output: Option<OutputMode>,
}

impl Setup {
    /// A run, brought to the update on which listening begins.
    pub fn at_start(&self, seconds: f64) -> Take<'_> {
        let mut take = self.take(seconds);
        take.update();
        while !take.is_listening() {
            take.render();
            take.update();
        }
        take
    }

    /// A run that listens for `seconds`.
    pub fn take(&self, seconds: f64) -> Take<'_> {
        let engine = Engine::offline_with(
            Settings { output: self.output, ..Settings::default() },
            SampleRate::default(),
        );
        let [start, length] =
            [self.wait, seconds].map(|seconds| engine.sample_rate().frames(seconds) as usize);
        let heard = Vec::with_capacity(length.max(1));
        Take {
            setup: self,
            world: self.world.clone(),
            engine,
            seconds,
            start,
            end: start + length.max(1),
            done: 0,
            heard,
        }
    }
}

pub struct Take<'a> {
    setup: &'a Setup,
    pub world: World,
    pub engine: Offline,
    seconds: f64,
    /// The output frames at which listening begins and ends, and how many are rendered.
    start: usize,
    end: usize,
    done: usize,
    pub heard: Vec<[f32; 2]>,
}

impl Take<'_> {
    pub fn is_over(&self) -> bool {
        self.done == self.end
    }

    fn is_listening(&self) -> bool {
        self.done >= self.start
    }

    pub fn update(&mut self) {
        let Setup { path, forward, wait, .. } = self.setup;
        let since = (self.engine.seconds() - wait).max(0.0);
        self.world.update_from_camera(&mut self.engine, |camera| {
            let pose = path.as_ref().map_or(camera, |path| path(since, self.seconds));
            let pose = forward.map_or(pose, |forward| pose.facing(forward));
            assert!(
                pose.is_finite() && pose.forward() != [0.0; 3],
                "a listener cannot have the pose {pose:?}"
            );
            pose
        });
    }

    /// Renders up to the next update.
    pub fn render(&mut self) {
        if self.done == 0 {
            self.engine.skip_fade_ins();
        }
        let (was_listening, kept) = (self.is_listening(), self.heard.len());
        let frames = self
            .engine
            .frames_to_next_update()
            .min(if was_listening { self.end } else { self.start } - self.done);
        self.heard.resize(kept + frames, [0.0; 2]);
        self.engine.render_into(&mut self.heard[kept..]);
        self.done += frames;
        if !was_listening {
            self.heard.clear();
        }
    }
}
