//! What stands between a sound and the listener, and how far into its shadow the listener is.

use glam::Vec3;
use std::sync::Arc;

/// A listener is wholly in shadow once no way round passes within this many metres of where the line is blocked.
const WIDEST_DETOUR: f32 = 0.9;
/// Ways round are tried in steps, and then by halves. A doorway seen from the side is narrow, and must not be overshot.
const STEPS_ASIDE: u8 = 9;
const STEPS_UP: u8 = 3;
const HALVINGS: u8 = 4;
/// The metres within which a point lies on a surface, and not behind it.
const SKIN: f32 = 0.005;

/// A straight line to be tested, in the world's metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The end nearer to the listener.
    pub from: [f32; 3],
    /// The end nearer to the sound.
    pub to: [f32; 3],
    /// The sound's [carrier](crate::Play::carrier), which should not stop it.
    pub carrier: Option<u32>,
}

/// A world's solid surfaces, as a ray test. See [`Engine::set_walls`](crate::Engine::set_walls).
///
/// ```
/// use omi_audio::{Ray, Walls};
///
/// // An endless wall at z = −2.
/// let walls = Walls::new(|Ray { from, to, .. }| {
///     let share = (-2.0 - from[2]) / (to[2] - from[2]);
///     let length = (to[0] - from[0]).hypot(to[1] - from[1]).hypot(to[2] - from[2]);
///     (0.0..=1.0).contains(&share).then_some(share * length)
/// });
/// assert_eq!(walls.occlusion([0.0; 3], [0.0, 0.0, -4.0], None), 1.0);
/// assert_eq!(walls.occlusion([0.0; 3], [0.0, 0.0, 4.0], None), 0.0);
/// ```
#[derive(Clone)]
pub struct Walls(Arc<dyn Fn(Ray) -> Option<f32> + Send + Sync>);

impl Walls {
    /// `cast` returns the metres from a ray's start to the first surface on it, if there is one. It is called on the
    /// thread that calls the engine.
    pub fn new(cast: impl Fn(Ray) -> Option<f32> + Send + Sync + 'static) -> Self {
        Self(Arc::new(cast))
    }

    /// From 0, in plain sight, to 1, where sound would have to go 0.9 m or more out of its line to get round.
    pub fn occlusion(
        &self,
        listener: impl Into<mint::Vector3<f32>>,
        source: impl Into<mint::Vector3<f32>>,
        carrier: Option<u32>,
    ) -> f32 {
        self.trace(listener.into().into(), source.into().into(), carrier).0
    }

    /// With one ray, so there is nothing between plain sight and full shadow.
    pub(crate) fn glance(&self, listener: Vec3, source: Vec3, carrier: Option<u32>) -> (f32, u32) {
        let mut tracer = Tracer { walls: self, listener, source, carrier, rays: 0 };
        (tracer.cast(listener, source, [SKIN, -SKIN]).is_some().into(), tracer.rays)
    }

    /// Also returns how many rays that took.
    pub(crate) fn trace(&self, listener: Vec3, source: Vec3, carrier: Option<u32>) -> (f32, u32) {
        let mut tracer = Tracer { walls: self, listener, source, carrier, rays: 0 };
        (tracer.shortest_detour() / WIDEST_DETOUR, tracer.rays)
    }
}

impl std::fmt::Debug for Walls {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Walls").finish_non_exhaustive()
    }
}

struct Tracer<'a> {
    walls: &'a Walls,
    listener: Vec3,
    source: Vec3,
    carrier: Option<u32>,
    rays: u32,
}

impl Tracer<'_> {
    fn shortest_detour(&mut self) -> f32 {
        let Some(metres) = self.cast(self.listener, self.source, [SKIN, -SKIN]) else { return 0.0 };
        let along = (self.source - self.listener).normalize_or_zero();
        let (hit, across) =
            (self.listener + along * (SKIN + metres), along.cross(Vec3::Y).normalize_or(Vec3::X));
        let (up, mut least) = (across.cross(along), WIDEST_DETOUR);
        for (way, steps) in [(across, STEPS_ASIDE), (-across, STEPS_ASIDE), (up, STEPS_UP), (-up, STEPS_UP)] {
            let step = WIDEST_DETOUR / f32::from(steps);
            let mut nears = (0..steps).map(|steps| step * f32::from(steps)).take_while(|&near| near < least);
            least = nears
                .find_map(|near| self.least_between(hit, way, near, near + step))
                .map_or(least, |found| found.min(least));
        }
        least
    }

    /// The least offset along `way` that is clear, if `far` is.
    fn least_between(&mut self, hit: Vec3, way: Vec3, mut near: f32, mut far: f32) -> Option<f32> {
        self.is_clear_through(hit + way * far).then(|| {
            for _ in 0..HALVINGS {
                let middle = near.midpoint(far);
                *if self.is_clear_through(hit + way * middle) { &mut far } else { &mut near } = middle;
            }
            near.midpoint(far)
        })
    }

    /// Both legs reach past the corner, which may lie in the wall itself.
    fn is_clear_through(&mut self, corner: Vec3) -> bool {
        self.cast(self.listener, corner, [SKIN, SKIN]).is_none()
            && self.cast(corner, self.source, [-SKIN, -SKIN]).is_none()
    }

    /// Each end is moved along the line by its margin.
    fn cast(&mut self, from: Vec3, to: Vec3, margins: [f32; 2]) -> Option<f32> {
        let (along, length) = (to - from).normalize_and_length();
        let [from, to] = [from + along * margins[0], to + along * margins[1]];
        if length <= margins[0] - margins[1] || !from.is_finite() || !to.is_finite() || length == 0.0 {
            return None;
        }
        self.rays += 1;
        let metres = self.walls.0(Ray { from: from.into(), to: to.into(), carrier: self.carrier })?;
        (metres <= from.distance(to)).then_some(metres.max(0.0))
    }
}
