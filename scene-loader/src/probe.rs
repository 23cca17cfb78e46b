//! Listening to a world in a unit test.

mod heard;
mod setup;

pub use heard::Heard;

use crate::map::{LoudnessMap, Slice};
use crate::world::World;
use glam::{Mat4, Quat, Vec3};
use omi_audio::{OutputMode, Pose};
use setup::Setup;
use std::sync::Arc;

/// Listens to a copy of a world, with no device. The same probe always hears the same samples.
///
/// ```
/// use approx::assert_abs_diff_eq;
/// use omi_audio::{Synth, model::Positional};
/// use scene_loader::{Probe, World};
///
/// let world = World::default().with_loop("Hum", Synth::tone(100.0).clip(), Positional::default(), [0.0; 3]);
/// let heard = Probe::new(&world).at([0.0, 0.0, 4.0]).listen(1.0);
/// assert_abs_diff_eq!(heard.left_dbfs(), -24.1, epsilon = 0.1);
/// ```
///
/// It is meant for tests, so a mistake such as an unknown name is a panic that says what is wrong.
#[derive(Clone)]
#[must_use]
pub struct Probe(Setup);

impl Probe {
    /// Follows the world's camera, or else stands at the origin and faces −Z. The world is copied as it is now, so
    /// what was set or triggered on it counts, and it is not disturbed.
    pub fn new(world: &World) -> Self {
        Self(Setup { world: world.clone(), path: None, forward: None, wait: 0.0, output: None })
    }

    /// Stands at a position, a pose or a world matrix.
    pub fn at(self, pose: impl Into<Pose>) -> Self {
        let pose = pose.into();
        self.along(move |_| pose)
    }

    /// Faces along `forward`, upright, wherever it is.
    pub fn facing(mut self, forward: impl Into<mint::Vector3<f32>>) -> Self {
        self.0.forward = Some(forward.into());
        self
    }

    /// Moves as `path` says. It is given the seconds since listening began, and returns a position or pose.
    pub fn along<P: Into<Pose>>(mut self, path: impl Fn(f64) -> P + Send + Sync + 'static) -> Self {
        self.0.path = Some(Arc::new(move |seconds, _| path(seconds).into()));
        self
    }

    /// Goes through positions or poses in straight lines, from the first to the last, taking the same time for
    /// each leg.
    #[track_caller]
    pub fn through(mut self, poses: impl IntoIterator<Item: Into<Pose>>) -> Self {
        let poses: Vec<Pose> = poses.into_iter().map(Into::into).collect();
        assert!(!poses.is_empty(), "a path needs at least one pose");
        self.0.path = Some(Arc::new(move |seconds, length| {
            let legs = (seconds / length).min(1.0) * (poses.len() - 1) as f64;
            between(poses[legs as usize], poses[legs.ceil() as usize], legs.fract() as f32)
        }));
        self
    }

    /// Listens in this output mode, folded down to two ears. By default as the world asks, or else in stereo.
    pub fn output(mut self, mode: OutputMode) -> Self {
        self.0.output = Some(mode);
        self
    }

    /// Lets the world run for `seconds` before listening. Default 0.
    #[track_caller]
    pub fn after(mut self, seconds: f64) -> Self {
        assert!((0.0..=86_400.0).contains(&seconds), "cannot wait for {seconds} seconds");
        self.0.wait = seconds;
        self
    }

    /// At the start, does what [`World::trigger`] does.
    #[track_caller]
    pub fn trigger(mut self, name: &str) -> Self {
        if let Err(error) = self.0.world.trigger(name) {
            panic!("{error}");
        }
        self
    }

    /// At the start, does what [`World::play_all`] does.
    pub fn play_all(mut self) -> Self {
        self.0.world.play_all();
        self
    }

    /// Renders `seconds`, up to an hour, through the mixer at 48 kHz. What sounds from the start has its full level
    /// from the first frame.
    #[track_caller]
    pub fn listen(self, seconds: f64) -> Heard {
        assert!(seconds > 0.0 && seconds <= 3600.0, "cannot listen for {seconds} seconds");
        Heard::new(self.0, seconds)
    }

    /// The loudness of what is playing when listening would begin, with `cells` along each side. The slice is
    /// [around](Slice::around) the emitters, and at the listener's height if it was given a place.
    pub fn map(self, cells: usize) -> LoudnessMap {
        let take = self.0.at_start(1.0);
        let mut slice = Slice::around(&take.world, &take.engine);
        if self.0.path.is_some() {
            slice.centre[1] = take.engine.listener().position()[1];
        }
        LoudnessMap::new(&take.world, &take.engine, slice, cells)
    }

    /// As [`map`](Self::map), over a slice of your own.
    pub fn map_over(self, slice: Slice, cells: usize) -> LoudnessMap {
        let take = self.0.at_start(1.0);
        LoudnessMap::new(&take.world, &take.engine, slice, cells)
    }
}

fn between(from: Pose, to: Pose, share: f32) -> Pose {
    let turn = |pose: Pose| {
        let (up, back) = (Vec3::from(pose.up()), -Vec3::from(pose.forward()));
        Quat::from_rotation_axes(up.cross(back), up, back)
    };
    let position = Vec3::from(from.position()).lerp(to.position().into(), share);
    Pose::from_matrix(Mat4::from_rotation_translation(turn(from).slerp(turn(to), share), position))
}

impl std::fmt::Debug for Probe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Probe").field("after", &self.0.wait).finish_non_exhaustive()
    }
}
