//! Seeded calls with any floats at all, which must never be heard as NaN or past full scale.

use fastrand::Rng;
use omi_audio::graph::{Param, Ramp};
use omi_audio::model::{
    BeyondMax, Cone, Distance, DistanceModel, Ellipsoid, Ellipsoids, EmitterKind, Environment, Planar,
    Positional, Reverb, Surroundings, Zone, ZoneShape,
};
use omi_audio::{
    Clip, Doppler, Engine, Generator, Late, OutputMode, Play, Pose, SampleRate, Settings, Sound, Walls,
    Warning,
};
use omi_audio_tests::files::{half_wav, streamed, wav};
use omi_audio_tests::graphs::{CURVES, Rewirer, effects};
use omi_audio_tests::signal::HZ;
use scene_loader::vrml97::Value;
use scene_loader::{Loader, World};

struct Caller {
    rng: Rng,
    /// One number in this many is strange. A call with several is mostly refused unless that is rare.
    odds: u32,
    sounds: [Sound; 8],
    rewirer: Rewirer,
    generator: Generator,
}

impl Caller {
    fn float(&mut self) -> f32 {
        let edges =
            [f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e19, 1e6, 16.0, 1.0, 1e-19, 1e-30, 1e-38, 1e-45, 0.0];
        match (self.rng.u32(..self.odds), self.rng.u8(..8)) {
            (1.., _) => self.rng.f32(),
            (_, 0) => f32::from_bits(self.rng.u32(..)),
            (_, 1 | 2) => -self.rng.choice(edges).unwrap(),
            _ => self.rng.choice(edges).unwrap(),
        }
    }

    fn floats<const N: usize>(&mut self) -> [f32; N] {
        [(); N].map(|()| self.float())
    }

    fn seconds(&mut self) -> f64 {
        let edges = [f64::MAX, f64::MIN, 1e14, 5e-324];
        if self.rng.u32(..4 * self.odds) == 0 {
            self.rng.choice(edges).unwrap()
        } else {
            0.02 * f64::from(self.float())
        }
    }

    fn pose(&mut self) -> Pose {
        match self.rng.u8(..3) {
            0 => Pose::at(self.floats::<3>()),
            1 => Pose::at(self.floats::<3>()).oriented(self.floats::<3>(), self.floats::<3>()),
            _ => Pose::from_matrix([(); 4].map(|()| self.floats::<4>())),
        }
    }

    fn kind(&mut self) -> EmitterKind {
        use DistanceModel::{Exponential, Inverse, InverseSquare, Linear, Logarithmic};
        let [a, b, c, d, e, f] = self.floats();
        if self.rng.u8(..3) == 0 {
            let (inner, outer) =
                (Ellipsoid { front: a, back: b }, Ellipsoid { front: 9.0 * c, back: 9.0 * d });
            return Ellipsoids { inner, outer, spatialize: true }.into();
        }
        let model = self.rng.choice([Linear, Inverse, Exponential, InverseSquare, Logarithmic]).unwrap();
        let beyond_max =
            self.rng.choice([BeyondMax::Hold, BeyondMax::KeepFading, BeyondMax::Silence]).unwrap();
        let distance = Distance { model, reference: a, max: 9.0 * b, rolloff: c, beyond_max };
        let cone = self.rng.bool().then_some(Cone { inner_angle: d, outer_angle: 6.0 * e, outer_gain: f });
        Positional { distance, cone }.into()
    }

    fn environment(&mut self) -> Environment {
        let [decay_seconds, treble_ratio, level, muffle, gain, speed_of_sound, scale] = self.floats();
        Environment {
            reverb: self.rng.bool().then_some(Reverb { decay_seconds, treble_ratio, level }),
            doppler: self.rng.bool().then_some(Doppler { speed_of_sound, scale }),
            binaural: self.rng.u8(..8) == 0,
            muffle,
            gain,
        }
    }

    fn how(&mut self) -> Play {
        let [a, b, c] = self.floats();
        let mut how = match self.rng.u8(..6) {
            0 => Play::panned(a),
            1 => Play::ears(a, b),
            2 => Play::at_2d(
                Planar { max_distance: 9.0 * a, attenuation: b, pan_distance: c },
                self.floats::<2>(),
            ),
            _ => Play::emitter(self.kind(), self.pose()),
        };
        for _ in 0..3 {
            let [a, b] = self.floats();
            how = match self.rng.u8(..17) {
                0 => how.gain(a),
                1 => how.rate(a),
                2 => how.loop_between(self.seconds()..self.seconds()),
                3 => how.fade_in(self.seconds()),
                4 => how.random_pitch(a),
                5 => how.doppler(a),
                6 => how.velocity(self.floats::<3>()),
                7 => how.low_pass(9000.0 * a, b),
                8 => how.air_absorption(9000.0 * a),
                9 => how.occlusion(a),
                10 => how.panning_strength(a),
                11 => how.send(self.rewirer.place(), a),
                12 => how.reverb(a),
                13 => how.direct(a),
                14 => how.priority(a),
                15 => how.offset(self.seconds()),
                _ => how.to(self.rewirer.place()),
            };
        }
        how.looping(self.rng.u8(..4) > 0)
    }

    fn start(&mut self, engine: &mut Engine) -> Sound {
        let (samples, how) = (Vec::from_iter((0..self.rng.usize(1..900)).map(|_| self.float())), self.how());
        match self.rng.u8(..12) {
            0 => engine.play_generator(&self.generator, how),
            1 => engine.play(streamed(wav(&samples, HZ)), how),
            2 => engine.play(Clip::stereo(samples, [1.0], 44_100).unwrap(), how),
            _ => engine.play(Clip::mono(samples, HZ).unwrap(), how),
        }
    }

    fn edit(&mut self, engine: &mut Engine, param: Param) {
        let ([a, b], seconds) = (self.floats(), self.seconds());
        let (from, to, curve) =
            (self.rewirer.place(), self.rewirer.place(), self.rng.choice(CURVES).unwrap());
        let effect = self.rng.choice(effects()).unwrap();
        let _ = engine.edit(|patch| {
            patch.fade(seconds, curve)?;
            let node = patch.add(effect.clone().with(param, a)).or_else(|_| patch.add(effect))?;
            patch.send(node, to, b)?;
            patch.send(from, node, a)
        });
    }

    fn act(&mut self, engine: &mut Engine) {
        let slot = self.rng.usize(..self.sounds.len());
        let (sound, [a, b], seconds) = (self.sounds[slot], self.floats(), self.seconds());
        let params =
            [Param::GAIN, Param::MIX, Param::Q, Param::FEEDBACK, Param::TIME_SECONDS, Param::CUTOFF_HZ];
        let (place, param) = (self.rewirer.place(), self.rng.choice(params).unwrap());
        match self.rng.u8(..50) {
            0..10 => self.sounds[slot] = self.start(engine),
            10 => engine.set_gain(sound, a),
            11 => engine.set_rate(sound, a),
            12 => engine.set_priority(sound, a),
            13 => engine.set_pan(sound, a),
            14 => engine.set_ears(sound, a, b),
            15 => engine.set_emitter(sound, self.kind()),
            16 => engine.set_pose(sound, self.pose()),
            17 => engine.set_position(sound, self.floats::<3>()),
            18 => engine.set_position_2d(sound, [a, b]),
            19 => engine.set_velocity(sound, self.floats::<3>()),
            20 => engine.set_occlusion(sound, a),
            21 => engine.seek(sound, seconds),
            22 => engine.fade_to(sound, a, seconds),
            23 => engine.fade_out(sound, seconds),
            24 => engine.set_send(sound, place, a),
            25 => engine.set_listener(self.pose()),
            26 => engine.set_listener_2d([a, b]),
            27 => engine.set_listener_velocity(self.floats::<3>()),
            28 => engine.set_doppler(Some(Doppler { speed_of_sound: a, scale: b })),
            29 => engine.set_walls(self.rng.bool().then(|| Walls::new(move |_| Some(a)))),
            30 => engine.set_environment(self.environment(), None),
            31 => {
                let shape =
                    if self.rng.bool() { ZoneShape::Sphere(a) } else { ZoneShape::Box(self.floats()) };
                let zones = vec![Zone { blend: b, ..Zone::new(shape, self.pose(), self.environment()) }];
                let surroundings = Surroundings { zones, outside: self.environment() };
                engine.set_environment(surroundings.at(self.floats::<3>()), None);
            }
            32 => engine.set_master_gain(a),
            33 => engine.set_volume(a),
            34 => engine.set_muffle(a),
            35 => engine.set_bus_slider(omi_audio::Bus::SFX, a),
            36 => engine.set_bus_volume_db(omi_audio::Bus::MASTER, a),
            37 => engine.set_param(place, param, a),
            38 => engine.ramp_param(place, param, a, Ramp::Linear(seconds)),
            39 => engine.ramp_param(place, param, a, Ramp::Exponential(seconds)),
            40 => engine.set_tempo(6000.0 * seconds),
            41 => engine.set_beat(seconds),
            42 => {
                let frame = engine.now().saturating_add((seconds * 48_000.0) as u64);
                _ = engine.at(frame, Late::Play, |engine| self.act(engine));
            }
            43 => _ = engine.at(omi_audio::When::Beat(seconds), Late::Play, |engine| self.act(engine)),
            44 => {
                let samples = self.floats::<200>();
                self.generator.push(&samples);
            }
            45 => self.edit(engine, param),
            46 => _ = (engine.position(sound), engine.end_frame(sound), engine.beat(), engine.buses()),
            _ => self.rewirer.act(engine, sound),
        }
    }
}

impl Caller {
    fn new(seed: u64) -> Self {
        let mut rewirer = Rewirer::new(seed);
        rewirer.is_wild = true;
        Self {
            rng: Rng::with_seed(seed),
            odds: [2, 3, 5, 10, 30][seed as usize % 5],
            sounds: [Sound::default(); 8],
            generator: Generator::mono(SampleRate::default(), 2000),
            rewirer,
        }
    }

    fn act_on(&mut self, world: &mut World) {
        let (index, a, seconds) = (self.rng.usize(..world.emitters().len()), self.float(), self.seconds());
        let pointers = ["emitters/0/gain", "sources/0/playbackRate", "emitters/0/positional/refDistance"];
        let pointer = format!("/extensions/KHR_audio_emitter/{}", self.rng.choice(pointers).unwrap());
        let emitter = world.emitter_mut(index).unwrap();
        match self.rng.u8(..12) {
            0 | 1 => emitter.play_from(seconds),
            2 => emitter.set_priority(a),
            3 => emitter.set_pose(self.pose()),
            4 => emitter.set_gain(a),
            5 => emitter.set_rate(a),
            6 => emitter.set_occlusion(a),
            7 => emitter.set_kind(self.kind()),
            8 => _ = world.set(&pointer, a),
            9 => _ = world.animation_mut(0).map(|animation| animation.seek(seconds)),
            10 => _ = world.vrml_mut().map(|scene| scene.send("Door", "scale", Value::Vec3(self.floats()))),
            _ => _ = world.vrml_mut().map(|scene| scene.send("Clip", "startTime", Value::Time(seconds))),
        }
    }
}

/// Returns whether anything was heard.
fn run(seed: u64, mut act: impl FnMut(&mut Caller, &mut Engine)) -> bool {
    use OutputMode::{Ambix, Binaural, Quad, Stereo, Surround51, Surround71};
    let mode = [Stereo, Binaural, Quad, Surround51, Surround71, Ambix][seed as usize % 6];
    let settings = Settings { voices: 6, output: Some(mode), ..Settings::default() };
    let (mut engine, mut caller) = (Engine::offline_with(settings, SampleRate::default()), Caller::new(seed));
    let mut is_heard = false;
    for round in 0..40 {
        act(&mut caller, &mut engine);
        engine.update();
        let out = engine.render(caller.rng.usize(..600));
        assert!(out.iter().all(|sample| sample.abs() <= 1.0), "seed {seed}, round {round}");
        let is_fault = |warning: &Warning| matches!(warning, Warning::Fault | Warning::ProcessorFault);
        assert!(!engine.take_warnings().iter().any(is_fault) && !engine.stats().has_faulted, "seed {seed}");
        is_heard |= out.iter().any(|sample| sample.abs() > 1e-3);
    }
    is_heard
}

#[test]
fn any_calls_with_any_floats_stay_within_full_scale_on_every_output() {
    let heard = (0..120).filter(|&seed| run(seed, |caller, engine| (0..6).for_each(|_| caller.act(engine))));
    assert!(heard.count() > 60);
}

#[test]
fn any_floats_given_to_a_world_with_walls_stay_within_full_scale() {
    let scenes = [
        &include_bytes!("../../../fuzz/seeds/environment.gltf")[..],
        include_bytes!("../../../fuzz/seeds/language.wrl"),
    ];
    let loader = Loader::new().resolver(|_: &str| Ok(half_wav())).occlusion();
    let heard = (0..120).filter(|&seed| {
        let mut world = loader.load_bytes(scenes[seed as usize / 30 % 2]).unwrap();
        run(seed, |caller, engine| {
            caller.act_on(&mut world);
            world.update(engine, caller.pose());
        })
    });
    assert!(heard.count() > 30);
}
