//! The room's clips. All are in A minor, so that they sound well together, and all have overtones, so that the
//! muffle changes their colour.

use omi_audio::Clip;
use std::f32::consts::TAU;

const HZ: usize = 48_000;

/// A loop that partials are added to. What runs past its end comes round to its start, so it has no seam.
struct Track(Vec<f32>);

impl Track {
    fn new(seconds: usize) -> Self {
        Self(vec![0.0; seconds * HZ])
    }

    /// A sine with a soft attack, which has died away after `seconds`. Its pitch moves by the factor `glide`.
    fn ring(&mut self, start: f32, seconds: f32, hz: f32, glide: f32, peak: f32) {
        let (first, frames, length) =
            ((start * HZ as f32) as usize, (seconds * HZ as f32) as usize, self.0.len());
        for frame in 0..frames {
            let (t, share) = (frame as f32 / HZ as f32, frame as f32 / frames as f32);
            let envelope = (t / 0.004).min(1.0) * (1.0 - share).powi(4);
            self.0[(first + frame) % length] +=
                peak * envelope * (TAU * hz * t * (1.0 + 0.5 * (glide - 1.0) * share)).sin();
        }
    }

    /// A held note. A whole number of hertz closes on itself.
    fn hold(&mut self, hz: usize, peak: f32) {
        for (frame, sample) in self.0.iter_mut().enumerate() {
            *sample += peak * (TAU * (frame * hz % HZ) as f32 / HZ as f32).sin();
        }
    }

    fn clip(self) -> Clip {
        Clip::mono(self.0, HZ as u32).expect("there are samples, at a usual rate")
    }
}

/// Plucked notes, whose overtones die first.
pub fn tune() -> Clip {
    let mut track = Track::new(2);
    for (beat, hz) in [440.0, 523.25, 659.25, 880.0, 783.99, 659.25, 587.33, 523.25].into_iter().enumerate() {
        for n in [1.0, 2.0, 3.0, 4.0f32] {
            track.ring(0.25 * beat as f32, 0.9 / n, hz * n, 1.0, 0.4 / n.powf(1.5));
        }
    }
    track.clip()
}

pub fn hum() -> Clip {
    let mut track = Track::new(1);
    for (hz, peak) in [(110, 0.26), (165, 0.08), (220, 0.12), (330, 0.05), (550, 0.02), (880, 0.01)] {
        track.hold(hz, peak);
    }
    track.clip()
}

/// Each note has a faint twin one hertz away, which makes it waver.
pub fn chord() -> Clip {
    let mut track = Track::new(1);
    for hz in [262, 330, 392] {
        for (hz, peak) in [(hz, 0.15), (hz + 1, 0.03), (2 * hz, 0.04), (3 * hz, 0.015)] {
            track.hold(hz, peak);
        }
    }
    track.clip()
}

/// Bubbles, each a short ring that rises in pitch.
pub fn brook() -> Clip {
    let (mut track, mut rng) = (Track::new(3), fastrand::Rng::with_seed(1));
    for _ in 0..420 {
        let hz = 450.0 * (2.6 * rng.f32()).exp2();
        track.ring(3.0 * rng.f32(), 50.0 / hz, hz, 1.2 + 0.5 * rng.f32(), 0.07 + 0.35 * rng.f32().powi(3));
    }
    track.clip()
}

pub fn bell() -> Clip {
    let mut track = Track::new(2);
    for (ratio, seconds, peak) in
        [(0.5, 2.0, 0.2), (1.0, 1.8, 0.3), (1.2, 1.2, 0.15), (2.0, 0.8, 0.1), (3.0, 0.4, 0.06)]
    {
        track.ring(0.0, seconds, 880.0 * ratio, 1.0, peak);
    }
    track.clip()
}
