//! Where the room's sounds stand.

use crate::sounds;
use omi_audio::Pose;
use omi_audio::model::{
    Cone, Distance, Ellipsoid, Ellipsoids, Environment, Positional, Reverb, Zone, ZoneShape,
};
use scene_loader::World;
use std::f64::consts::TAU;

const ORBIT: &str = "Orbit";
const ORBIT_METRES: f64 = 2.5;
const ORBIT_SECONDS: f64 = 5.0;

/// Each is a box: its name, its size and its middle.
pub type Place = (&'static str, [f32; 3], [f32; 3]);
pub const WALL: Place = ("Wall", [8.0, 5.0, 0.3], [9.0, 0.9, -8.8]);
pub const HALL: Place = ("Hall", [12.0, 7.0, 10.0], [10.0, 1.0, -14.0]);
pub const POOL: Place = ("Pool", [6.0, 3.0, 6.0], [-8.0, 0.0, -16.0]);

/// The room, at time 0.
pub fn world() -> World {
    let within =
        |reference| Positional { distance: Distance { reference, ..Distance::default() }, cone: None };
    let beam = Cone { inner_angle: 40f32.to_radians(), outer_angle: 100f32.to_radians(), outer_gain: 0.0 };
    let (inner, outer) = (Ellipsoid { front: 4.0, back: 0.5 }, Ellipsoid { front: 13.0, back: 1.5 });
    let zone = |(_, size, middle): Place, environment| Zone {
        blend: 1.0,
        ..Zone::new(ZoneShape::Box(size), middle, environment)
    };
    World::default()
        .with_wall(WALL.1, WALL.2)
        .with_zone(zone(HALL, Reverb::CONCERT_HALL.into()))
        .with_zone(zone(POOL, Environment { muffle: 1.0, ..Reverb::UNDERWATER.into() }))
        .with_loop(ORBIT, sounds::tune(), within(1.5), orbit(0.0))
        .with_loop("Far", sounds::hum(), within(2.0), [0.0, 0.0, -22.0])
        .with_loop(
            "Cone",
            sounds::chord(),
            Positional { cone: Some(beam), ..within(2.0) },
            Pose::at([7.0, 0.0, 0.0]).facing([-1.0, 0.0, 0.0]),
        )
        .with_loop(
            "Brook",
            sounds::brook(),
            Ellipsoids { inner, outer, spatialize: true },
            Pose::at([-6.0, 0.0, -9.0]).facing([-0.2, 0.0, 1.0]),
        )
        .with_one_shot("Bell", sounds::bell(), within(2.0), [6.0, 0.0, -12.0])
}

/// Moves the orbiting sound to where it is after `seconds`.
pub fn animate(world: &mut World, seconds: f64) {
    if let Some(emitter) = world.emitter_mut(ORBIT) {
        emitter.set_pose(orbit(seconds));
    }
}

fn orbit(seconds: f64) -> Pose {
    let (right, ahead) = (TAU * seconds / ORBIT_SECONDS).sin_cos();
    Pose::at([(ORBIT_METRES * right) as f32, 0.0, (-ORBIT_METRES * ahead) as f32])
}
