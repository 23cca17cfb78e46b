//! A walk past each of the room's sounds.

use omi_audio::Pose;

/// How long the tour lasts.
pub const TOUR_SECONDS: f64 = 20.0;

/// The listener is at `[x, z]` at `seconds`, and `caption` describes the way there.
struct Stop {
    seconds: f64,
    place: [f32; 2],
    caption: &'static str,
}

const STOPS: [Stop; 7] = [
    Stop { seconds: 0.0, place: [0.0, 0.0], caption: "" },
    Stop { seconds: 4.0, place: [0.0, 0.0], caption: "a tune circles you" },
    Stop { seconds: 7.0, place: [-6.5, -5.0], caption: "into the brook's ellipsoid, on your left" },
    Stop { seconds: 10.0, place: [4.0, 5.0], caption: "stepping out of the cone's beam" },
    Stop { seconds: 14.0, place: [4.0, -5.0], caption: "crossing the beam, from the right" },
    Stop { seconds: 18.0, place: [1.0, -20.0], caption: "walking up to the far hum" },
    Stop { seconds: TOUR_SECONDS, place: [-2.0, -22.0], caption: "passing it, on your right" },
];

fn leg(seconds: f64) -> (&'static Stop, &'static Stop) {
    let next = STOPS.partition_point(|stop| stop.seconds <= seconds).clamp(1, STOPS.len() - 1);
    (&STOPS[next - 1], &STOPS[next])
}

/// The listener after `seconds`. Past the end it stays at the last place.
pub fn tour(seconds: f64) -> Pose {
    let (from, to) = leg(seconds);
    let t = ((seconds - from.seconds) / (to.seconds - from.seconds)).clamp(0.0, 1.0) as f32;
    let eased = t * t * (3.0 - 2.0 * t);
    let [x, z] = [0, 1].map(|axis| from.place[axis] + (to.place[axis] - from.place[axis]) * eased);
    Pose::at([x, 0.0, z])
}

/// What there is to notice after `seconds` of the tour.
pub fn caption(seconds: f64) -> &'static str {
    leg(seconds).1.caption
}
