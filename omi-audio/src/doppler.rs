//! The change of pitch with motion.

use glam::Vec3;

/// A mover that has not stirred for this many seconds is at rest. Until then it may be between two steps of physics.
const STILL_SECONDS: f64 = 0.06;
/// The shortest time over which a velocity is measured, in seconds.
const SHORTEST_STEP: f64 = 0.002;

/// How motion shifts pitch. See [`Engine::set_doppler`](crate::Engine::set_doppler).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doppler {
    /// In metres a second. Above 0; default 343.
    pub speed_of_sound: f32,
    /// A factor on every speed. At least 0; default 1.
    pub scale: f32,
}

impl Default for Doppler {
    fn default() -> Self {
        Self { speed_of_sound: 343.0, scale: 1.0 }
    }
}

impl Doppler {
    pub(crate) fn is_usable(&self) -> bool {
        self.speed_of_sound > 0.0
            && self.speed_of_sound.is_finite()
            && (0.0..f32::INFINITY).contains(&self.scale)
    }

    /// The factor on the pitch, from ½ to 2. Both speeds are along the line from the listener to the source.
    pub(crate) fn shift(&self, listener: f32, source: f32) -> f32 {
        // At the speed of sound the formula has a pole, and past it a negative pitch.
        let closing = |speed: f32| (1.0 + speed * self.scale / self.speed_of_sound).clamp(1e-3, 1e3);
        Some(closing(listener) / closing(source))
            .filter(|shift| shift.is_finite())
            .map_or(1.0, |shift| shift.clamp(0.5, 2.0))
    }
}

/// A velocity, as the application gave it or as positions show it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub given: Option<Vec3>,
    /// Where it was last seen to move to, and when.
    seen: Option<(Vec3, f64)>,
    measured: Vec3,
    latest: Vec3,
}

impl Motion {
    pub fn given(velocity: Vec3) -> Self {
        Self { given: Some(velocity), ..Self::default() }
    }

    pub fn velocity(&self) -> Vec3 {
        self.given.unwrap_or(self.measured)
    }

    pub fn forget(&mut self) {
        *self = Self { given: self.given, ..Self::default() };
    }

    /// A velocity that is far from the last must be seen twice. A teleport is seen once.
    pub fn observe(&mut self, position: Vec3, seconds: f64) {
        let (last, then) = *self.seen.get_or_insert((position, seconds));
        if seconds - then < if position == last { STILL_SECONDS } else { SHORTEST_STEP } {
            return;
        }
        let velocity = (position - last) / (seconds - then) as f32;
        let is_near = |known: Vec3| velocity.distance(known) <= 0.5 + 0.5 * known.length();
        if velocity.is_finite() && (position == last || is_near(self.measured) || is_near(self.latest)) {
            self.measured = velocity;
        }
        (self.seen, self.latest) = (Some((position, seconds)), velocity);
    }
}
