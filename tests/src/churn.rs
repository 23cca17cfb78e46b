//! Seeded, random use of every feature of the engine.

use crate::files::{streamed, wav};
use crate::graphs::Rewirer;
use crate::signal::{HZ, noise};
use fastrand::Rng;
use omi_audio::model::{Cone, Ellipsoids, Environment, Planar, Positional, Reverb};
use omi_audio::{Clip, Doppler, Engine, Generator, Hrtf, Late, OutputMode, Owner, Play, Sound, Walls};

/// An application that has 40 sounds.
pub struct Churn {
    /// What all its choices come from.
    pub rng: Rng,
    sounds: Vec<Sound>,
    owner: Owner,
    generator: Generator,
    rewirer: Rewirer,
}

impl Churn {
    /// The same seed makes the same calls.
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            sounds: vec![Sound::default(); 40],
            owner: Owner::new(),
            rewirer: Rewirer::new(seed),
            generator: Generator::stereo("44100".parse().unwrap(), 3000),
        }
    }

    /// Makes up to eleven calls.
    pub fn act(&mut self, engine: &mut Engine) {
        for _ in 0..self.rng.usize(..12) {
            let (slot, value) = (self.rng.usize(..self.sounds.len()), self.rng.f32());
            let (sound, place) = (self.sounds[slot], [(); 3].map(|()| 20.0 * self.rng.f32() - 10.0));
            match self.rng.u32(..72) {
                0..18 => self.sounds[slot] = self.start(engine, place),
                18..22 => engine.set_position(sound, place),
                22..25 => engine.set_rate(sound, if value < 0.3 { 1.0 } else { 16.0 * value.powi(4) }),
                25..27 => engine.set_gain(sound, 30.0 * value.powi(3)),
                27..29 => engine.stop(sound),
                29 => engine.pause(sound),
                30 => engine.set_looping(sound, value < 0.5),
                31 => engine.set_priority(sound, value),
                32..34 => engine.resume(sound),
                34 => engine.set_pan(sound, value),
                35 => engine.set_listener(place),
                36 => engine.set_muffle((3.0 * value - 1.0).clamp(0.0, 1.0)),
                37 => engine.set_volume(2.0 * value),
                38 => self.owner = Owner::new(),
                39..42 => engine.seek(sound, f64::from(value) * 0.05),
                42 => engine.fade_out(sound, f64::from(value) * 0.1),
                43 => engine.fade_to(sound, 2.0 * value, f64::from(value) * 0.1),
                44 => engine.set_paused(value < 0.3),
                45 => engine.set_doppler((value < 0.8).then(Doppler::default)),
                46 => engine.set_velocity(sound, place),
                47 => self.sounds[slot] = engine.play_generator(&self.generator, Play::at(place)),
                48 => _ = self.generator.push(&noise(slot as u64, 4000)),
                49 | 50 => {
                    let frame = engine.now() + self.rng.u64(..4000);
                    _ = engine.at(frame, Late::Play, |engine| self.act(engine));
                }
                51 => engine.set_master_gain(value),
                52..64 => self.rewirer.act(engine, sound),
                64 => engine.set_occlusion(sound, (value < 0.8).then_some(value)),
                65 => engine.set_walls(
                    (value < 0.7).then(|| Walls::new(move |ray| (ray.to[0] > value).then_some(0.1))),
                ),
                66 if engine.output_mode().channels() == 2 => {
                    engine.set_output_mode((value < 0.5).then_some(OutputMode::Binaural))
                }
                67 if value < 0.2 => engine.set_hrtf(Hrtf::default()),
                68 => {
                    let reverb = (value < 0.7).then_some(Reverb { level: value, ..Reverb::CAVE });
                    let environment = Environment {
                        reverb,
                        muffle: (2.0 * value - 1.0).max(0.0),
                        ..Environment::default()
                    };
                    engine.set_environment(environment, Some(&self.owner));
                }
                _ => engine.update(),
            }
        }
    }

    /// The clip is made here and dropped here, so the engine has the only references to it.
    fn start(&mut self, engine: &mut Engine, place: [f32; 3]) -> Sound {
        let rng = &mut self.rng;
        let [left, right] = [(); 2].map(|()| noise(rng.u64(..), rng.usize(1..3000)));
        let clip = match rng.u8(..9) {
            0 => Ok(streamed(wav(&left, if rng.bool() { HZ } else { 44_100 }))),
            1..5 => Clip::mono(left, HZ),
            _ => Clip::stereo(left, right, HZ),
        };
        let beam = Positional {
            cone: Some(Cone { inner_angle: 1.0, outer_angle: 4.0, outer_gain: 0.0 }),
            ..Positional::default()
        };
        let routes = [
            Play::global(),
            Play::at(place),
            Play::at(place).low_pass(2000.0, 5.0).panning_strength(0.5),
            Play::at_2d(Planar::default(), [place[0], place[1]]).random_pitch(0.1),
            Play::global().loop_between(0.001..0.02).fade_in(0.03).ignoring_pause(),
            Play::emitter(beam, place),
            Play::emitter(Ellipsoids::default(), place),
        ];
        let how = rng
            .choice(routes)
            .unwrap()
            .to(self.rewirer.place())
            .looping(rng.bool())
            .priority(rng.u8(..3).into());
        let how = how
            .rate(if rng.bool() { 1.0 } else { 0.3 + 3.0 * rng.f32() })
            .offset(f64::from(rng.u8(..2)) * 0.01);
        engine.play(clip.unwrap(), if rng.u8(..4) > 0 { how.owned_by(&self.owner) } else { how })
    }
}
