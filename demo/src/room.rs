//! The room's sounds, and where they stand.

use omi_audio::model::{Audio, Cone, Distance, Document, Emitter, Positional, Source};
use omi_audio::{Clip, Pose, Synth};
use scene_bridge::Bridge;
use scene_loader::World;
use std::f64::consts::TAU;

const ORBIT: &str = "Orbit";
const ORBIT_METRES: f64 = 2.5;
const ORBIT_SECONDS: f64 = 5.0;

/// The room, at time 0.
pub fn world() -> World {
    let within =
        |reference| Positional { distance: Distance { reference, ..Distance::default() }, cone: None };
    let beam = Cone { inner_angle: 40f32.to_radians(), outer_angle: 100f32.to_radians(), outer_gain: 0.0 };
    let beam = Positional { cone: Some(beam), ..within(2.0) };
    // The notes of A minor, so that the three sound well together.
    let sounds = [
        (ORBIT, plucks(&[440.0, 523.25, 659.25, 523.25], 0.25), within(1.5), orbit(0.0)),
        ("Far", Synth::tone(110.0).harmonics(8).clip(), within(2.0), Pose::at([0.0, 0.0, -22.0])),
        (
            "Cone",
            Synth::tone(330.0).harmonics(4).clip(),
            beam,
            Pose::at([7.0, 0.0, 0.0]).facing([-1.0, 0.0, 0.0]),
        ),
    ];

    let mut document = Document::default();
    for (index, (name, _, curves, _)) in sounds.iter().enumerate() {
        let name = Some(name.to_string());
        document.audio.push(Audio { name: name.clone(), ..Audio::default() });
        document.sources.push(Source {
            audio: Some(index),
            looping: true,
            autoplay: true,
            ..Source::default()
        });
        document.emitters.push(Emitter {
            name,
            kind: (*curves).into(),
            sources: vec![index],
            ..Emitter::default()
        });
    }
    let mut bridge = Bridge::new(document, sounds.iter().map(|(_, clip, ..)| Some(clip.clone())));
    for (index, (.., pose)) in sounds.into_iter().enumerate() {
        bridge.place(index, pose);
    }
    bridge.into()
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

/// One note after another, each dying away to nothing.
fn plucks(notes_hz: &[f64], seconds_each: f64) -> Clip {
    let mut samples = Vec::new();
    for &hz in notes_hz {
        let note = Synth::tone(hz).harmonics(5).peak(0.7).seconds(seconds_each).fade(0.005).clip();
        let decay = |frame: usize| (1.0 - frame as f32 / note.frames() as f32).powi(2);
        samples.extend(note.channels().flatten().enumerate().map(|(frame, sample)| sample * decay(frame)));
    }
    Clip::mono(samples, 48_000).expect("there are notes, at a usual rate")
}
