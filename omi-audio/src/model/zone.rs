//! The parts of a world that have an environment of their own (`KHR_audio_environment`, 2.3).

use super::environment::Environment;
use crate::pose::Pose;
use glam::{Mat3, Vec3};
use std::f32::consts::PI;

/// The environment of every place in a world.
///
/// ```
/// use omi_audio::model::{Reverb, Surroundings, Zone, ZoneShape};
///
/// let hall = Zone { blend: 2.0, ..Zone::new(ZoneShape::Sphere(10.0), [0.0; 3], Reverb::CATHEDRAL) };
/// let world = Surroundings { zones: vec![hall], ..Surroundings::default() };
/// assert_eq!(world.at([9.0, 0.0, 0.0]).reverb.unwrap().level, 0.25);
/// assert_eq!(world.at([11.0, 0.0, 0.0]).reverb, None);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surroundings {
    /// Where they overlap, the highest priority wins, and then the smallest.
    pub zones: Vec<Zone>,
    /// That of a place in none of them.
    pub outside: Environment,
}

/// A volume with an environment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    /// Centred on its pose.
    pub shape: ZoneShape,
    /// Where it stands. Scale stretches a box, and its largest part a sphere.
    pub pose: Pose,
    /// The metres inside its boundary over which it takes over from what is round it. Default 0.
    pub blend: f32,
    /// Default 0.
    pub priority: i32,
    /// What it sounds like.
    pub environment: Environment,
}

/// The form of a [`Zone`], in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ZoneShape {
    /// Its whole extent along X, Y and Z.
    Box([f32; 3]),
    /// Its radius.
    Sphere(f32),
}

impl Zone {
    /// One with a hard boundary.
    pub fn new(shape: ZoneShape, pose: impl Into<Pose>, environment: impl Into<Environment>) -> Self {
        Self { shape, pose: pose.into(), blend: 0.0, priority: 0, environment: environment.into() }
    }

    /// How many metres inside it a place is, and its volume.
    fn measure(&self, place: Vec3) -> (f32, f32) {
        let (axes, offset) = (self.pose.axes.unwrap_or(Mat3::IDENTITY), place - self.pose.position);
        match self.shape {
            ZoneShape::Box(size) => {
                let (inverse, size) = (axes.inverse(), Vec3::from(size));
                let steepness = Vec3::from([0, 1, 2].map(|axis| inverse.row(axis).length()));
                let depths = (size / 2.0 - (inverse * offset).abs()) / steepness;
                let depth = if depths.is_nan() { -1.0 } else { depths.min_element() };
                (depth, size.element_product() * axes.determinant().abs())
            }
            ZoneShape::Sphere(radius) => {
                let scale = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3::length);
                let radius = radius * Vec3::from(scale).max_element();
                (radius - offset.length(), 4.0 / 3.0 * PI * radius.powi(3))
            }
        }
    }
}

impl Surroundings {
    /// The environment of a listener at a place.
    pub fn at(&self, place: impl Into<mint::Vector3<f32>>) -> Environment {
        let place = Vec3::from(place.into());
        let measured = self.zones.iter().map(|zone| (zone, zone.measure(place)));
        let mut round = Vec::from_iter(measured.filter(|(_, (depth, _))| *depth >= 0.0));
        round.sort_by(|(a, (_, a_size)), (b, (_, b_size))| {
            a.priority.cmp(&b.priority).then(b_size.total_cmp(a_size))
        });
        round.into_iter().fold(self.outside, |outer, (zone, (depth, _))| {
            if depth < zone.blend {
                outer.towards(&zone.environment, depth / zone.blend)
            } else {
                zone.environment
            }
        })
    }
}
