//! The listener, as keys and a mouse move it.

use glam::{Quat, Vec3};
use omi_audio::Pose;
use std::f32::consts::FRAC_PI_2;

/// Short of straight up, where the heading would be lost.
const STEEPEST: f32 = FRAC_PI_2 - 0.02;
const TURN_PER_SECOND: f32 = 2.0;
const RUN: f32 = 3.0;

/// What the visitor asks for during one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// To the right, up and ahead, each from −1 to 1.
    pub walk: [f32; 3],
    /// To the right, from −1 to 1.
    pub turn: f32,
    /// Radians to the right and up.
    pub look: [f32; 2],
    pub runs: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walker {
    position: Vec3,
    /// To the left of −Z.
    yaw: f32,
    pitch: f32,
    start: (Option<[f32; 3]>, Option<[f32; 3]>),
    /// Until it first moves, it goes wherever the world's camera does.
    has_moved: bool,
}

impl Walker {
    /// What is not given is the camera's.
    pub fn new(at: Option<[f32; 3]>, forward: Option<[f32; 3]>) -> Self {
        Self { start: (at, forward), ..Self::default() }
    }

    pub fn go_back(&mut self) {
        self.has_moved = false;
    }

    pub fn pose(&self) -> Pose {
        Pose::at(self.position)
            .facing(Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch) * Vec3::NEG_Z)
    }

    /// `pace` is in metres a second. Walking stays level wherever the head points.
    pub fn step(&mut self, camera: Pose, intent: Intent, pace: f32, seconds: f32) {
        if !self.has_moved {
            let [x, y, z] = self.start.1.map_or(camera, |forward| camera.facing(forward)).forward();
            self.position = self.start.0.unwrap_or(camera.position()).into();
            (self.yaw, self.pitch) = (f32::atan2(-x, 0.0 - z), y.atan2(x.hypot(z)));
        }
        self.has_moved |= Intent { runs: false, ..intent } != Intent::default();
        self.yaw -= intent.turn * TURN_PER_SECOND * seconds + intent.look[0];
        self.pitch = (self.pitch + intent.look[1]).clamp(-STEEPEST, STEEPEST);
        let [right, up, ahead] = intent.walk;
        let way = Quat::from_rotation_y(self.yaw) * Vec3::new(right, up, -ahead).clamp_length_max(1.0);
        self.position += way * pace * seconds * if intent.runs { RUN } else { 1.0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_abs_diff_eq;

    fn after(walker: &mut Walker, intent: Intent) -> Pose {
        walker.step(Pose::at([1.0, 2.0, 3.0]).facing([1.0, 0.0, 0.0]), intent, 2.0, 0.5);
        walker.pose()
    }

    #[test]
    fn it_walks_level_and_no_faster_on_a_diagonal() {
        let mut walker = Walker::default();
        after(&mut walker, Intent { look: [0.0, 9.0], ..Intent::default() });
        let pose = after(&mut walker, Intent { walk: [1.0, 0.0, 1.0], ..Intent::default() });
        let side = 0.5f32.sqrt();
        assert_abs_diff_eq!(pose.position()[..], [1.0 + side, 2.0, 3.0 + side], epsilon = 1e-6);
        assert!(pose.forward()[0] > 0.0 && pose.forward()[1] > 0.99);
    }

    #[test]
    fn keys_and_the_mouse_both_turn_it_to_the_right() {
        for intent in
            [Intent { turn: 1.0, ..Intent::default() }, Intent { look: [1.0, 0.0], ..Intent::default() }]
        {
            assert_abs_diff_eq!(
                after(&mut Walker::default(), intent).forward()[..],
                [1f32.cos(), 0.0, 1f32.sin()],
                epsilon = 1e-6
            );
        }
    }

    #[test]
    fn it_follows_the_camera_until_it_moves_and_again_when_sent_back() {
        let mut walker = Walker::new(None, Some([0.0, 0.0, 5.0]));
        walker.step(Pose::default(), Intent { runs: true, ..Intent::default() }, 2.0, 0.5);
        let up = Intent { walk: [0.0, 1.0, 0.0], runs: true, ..Intent::default() };
        assert_eq!(after(&mut walker, up).position(), [1.0, 5.0, 3.0]);
        assert_eq!(after(&mut walker, Intent::default()).position(), [1.0, 5.0, 3.0]);
        walker.go_back();
        let pose = after(&mut walker, Intent::default());
        assert_abs_diff_eq!(
            [pose.position(), pose.forward()].concat()[..],
            [1.0, 2.0, 3.0, 0.0, 0.0, 1.0],
            epsilon = 1e-6
        );
    }
}
