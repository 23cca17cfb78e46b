//! The promises that the audio thread relies on.

use fastrand::Rng;
use omi_audio::model::{Cone, Ellipsoids, Environment, Planar, Positional, Reverb};
use omi_audio::{
    Bus, Clip, Doppler, Engine, Generator, Hrtf, Late, Output, OutputMode, Owner, Play, SampleRate, Settings,
    Sound, Walls,
};
use omi_audio_tests::files::{fixture, streamed, wav};
use omi_audio_tests::graphs::Rewirer;
use omi_audio_tests::signal::{HZ, constant, engine_with_voices, halves, largest_difference, noise};
use scene_loader::Loader;
use std::time::Duration;

/// Seeded, random use of every feature.
struct Churn {
    rng: Rng,
    sounds: Vec<Sound>,
    owner: Owner,
    generator: Generator,
    rewirer: Rewirer,
}

impl Churn {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            sounds: vec![Sound::default(); 40],
            owner: Owner::new(),
            rewirer: Rewirer::new(seed),
            generator: Generator::stereo("44100".parse().unwrap(), 3000),
        }
    }

    fn act(&mut self, engine: &mut Engine) {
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

#[test]
fn mixing_a_full_churning_pool_neither_allocates_nor_frees() {
    for output in [None, Some(OutputMode::Surround51), Some(OutputMode::Ambix)] {
        churn_in_real_time(Settings { voices: 8, output, ..Settings::default() });
    }
}

fn churn_in_real_time(settings: Settings) {
    let ((mut engine, mut mixer), mut churn) =
        (Engine::with_mixer(settings, SampleRate::default()), Churn::new(1));
    let (mut out, mut loudest) = (vec![0.0; 1500 * engine.output_mode().channels()], 0f32);
    for round in 0..1500 {
        // Now and then the mixer stalls, and the ring overflows.
        for _ in 0..if round % 500 == 250 { 1000 } else { 1 } {
            churn.act(&mut engine);
        }
        engine.update();
        let samples = churn.rng.usize(..=out.len());
        let heap = allocation_counter::measure(|| mixer.render_interleaved(&mut out[..samples]));
        assert_eq!((heap.count_total, heap.count_current), (0, 0));
        assert!(out.iter().all(|sample| sample.abs() <= 1.0) && !engine.stats().has_faulted);
        loudest = loudest.max(engine.take_peaks()[0]);
    }
    assert_eq!(loudest, 1.0, "the limiter should have had work to do");
}

#[test]
fn mixing_an_animated_world_that_loads_and_is_dropped_neither_allocates_nor_frees() {
    let (mut engine, mut mixer) = halves(256);
    let mut world = Loader::new().in_background(SampleRate::default()).open(fixture("airfield.gltf")).ok();
    let (mut out, mut peak) = ([[0.0; 2]; 480], 0f32);
    for frame in 0..200 {
        world.take_if(|_| frame == 190);
        if let Some(world) = &mut world {
            if frame == 5 {
                world.wait_for_clips();
            }
            world.emitter_mut("Siren").unwrap().set_muted(frame % 20 < 5);
            world.update(&mut engine, [0.0; 3]);
        }
        let counts = allocation_counter::measure(|| mixer.render(&mut out));
        assert_eq!((counts.count_total, counts.count_current), (0, 0));
        peak = peak.max(out[0][0].abs());
    }
    assert!(peak > 0.01 && out == [[0.0; 2]; 480]);
}

#[test]
fn the_counter_sees_an_allocation_and_a_free() {
    let held = std::hint::black_box(vec![0u8; 9]);
    assert_eq!(allocation_counter::measure(|| drop(held)).count_current, -1);
    assert_eq!(allocation_counter::measure(|| drop(std::hint::black_box(vec![0u8; 9]))).count_total, 1);
}

fn render_in_blocks(seed: u64, block: usize) -> Vec<f32> {
    let (mut engine, mut churn, mut out) = (engine_with_voices(6), Churn::new(seed), Vec::new());
    for _ in 0..40 {
        churn.act(&mut engine);
        let mut span = vec![[0.0; 2]; churn.rng.usize(1..2500)];
        span.chunks_mut(block).for_each(|block| engine.render_into(block));
        out.extend(span.as_flattened());
    }
    out
}

#[test]
fn the_samples_do_not_depend_on_how_a_render_is_cut() {
    for seed in 0..12 {
        let whole = render_in_blocks(seed, usize::MAX);

        assert!(whole.iter().any(|&sample| sample > 0.01));
        for block in [1, 13, 128, 1000] {
            let difference = largest_difference(&whole, &render_in_blocks(seed, block));
            assert!(difference <= 1e-6, "seed {seed}, blocks of {block}: {difference}");
        }
    }
}

#[test]
fn the_same_calls_give_the_same_bits() {
    let [first, second] =
        [(); 2].map(|()| render_in_blocks(9, 480).into_iter().map(f32::to_bits).collect::<Vec<_>>());
    assert_eq!(first, second);
}

#[test]
fn no_command_is_lost_when_the_ring_is_full() {
    let ((mut engine, mut mixer), clip, mut out) = (halves(3), constant(0.5, 1), [[0.0; 2]; 1000]);
    let [stopped, adjusted] = [(); 2].map(|()| engine.play(&clip, Play::ears(0.25, 0.0).looping(true)));
    mixer.render(&mut out);
    for round in 0..20_000 {
        let passing = engine.play(&clip, Play::global().looping(true));
        engine.set_gain(adjusted, round as f32 / 20_000.0);
        engine.stop(passing);
    }
    engine.stop(stopped);
    engine.set_gain(adjusted, 2.0);
    engine.play(&clip, Play::ears(0.0, 0.75).looping(true));
    engine.set_volume(0.5);
    for _ in 0..2 {
        mixer.render(&mut out);
        engine.update();
    }
    assert_eq!(out[999], [0.125, 0.1875]);
}

#[test]
fn calls_return_and_nothing_piles_up_while_the_mixer_stands_still() {
    let ((mut engine, _stalled), clip) = (halves(16), constant(0.1, 4800));
    let hum = engine.play(&clip, Play::at([1.0, 0.0, 0.0]).looping(true).priority(1.0));
    let mut call = |rounds: u32| {
        for round in 0..rounds {
            let share = (round % 100) as f32 / 100.0;
            engine.play(&clip, Play::at([9.0 * share, 0.0, -1.0]));
            engine.set_position(hum, [share, 0.0, 0.0]);
            engine.set_rate(hum, 0.5 + share);
            engine.set_bus_volume_db(Bus::SFX, -share);
            engine.set_muffle(share);
            engine.update();
        }
    };
    // Past the 65,536 endings that are kept.
    call(70_000);
    let growth = allocation_counter::measure(|| call(30_000));
    assert!(growth.bytes_current < 30_000, "{growth:?}");
}

#[test]
fn a_group_arrives_whole_however_the_threads_interleave() {
    let (mut engine, mut mixer) = halves(64);
    let audio = std::thread::spawn(move || {
        let mut out = [[0.0; 2]; 16];
        // The two sounds of each group cancel on the left, if they start together.
        let mut heard = 0;
        while heard < 2000 {
            mixer.render(&mut out);
            assert!(out.iter().all(|frame| frame[0] == 0.0));
            heard += out.iter().filter(|frame| frame[1] != 0.0).count();
        }
    });
    let (up, down) = (constant(1.0 / 64.0, 8), constant(-1.0 / 64.0, 8));
    while !audio.is_finished() {
        let sound = engine.together(|engine| {
            engine.play(&up, Play::global());
            std::thread::yield_now();
            engine.play(&down, Play::ears(1.0, 0.0))
        });
        while engine.is_playing(sound) && !audio.is_finished() {
            std::thread::yield_now();
        }
    }
    audio.join().unwrap();
}

#[test]
fn nothing_is_opened_while_nothing_can_be_heard_and_sounds_still_finish() {
    let on = Settings::default();
    let cases = [
        (on, 0.0),
        (Settings { enabled: false, ..on }, 1.0),
        (Settings { volume: 0.0, ..on }, 1.0),
        (Settings { voices: 0, ..on }, 1.0),
    ];
    for (settings, gain) in cases {
        let mut engine = Engine::open_with(settings, SampleRate::default());
        let [short, long] = [480, 48_000_000]
            .map(|frames| engine.play(constant(0.1, frames / 100), Play::global().gain(gain).rate(0.01)));
        std::thread::sleep(Duration::from_millis(50));
        engine.update();
        assert_eq!([engine.is_playing(short), engine.is_playing(long)], [false, true]);
        assert_eq!((engine.output(), engine.take_warnings()), (Output::NotOpen, Vec::new()));
    }
}

#[test]
fn both_halves_can_go_to_other_threads() {
    let (engine, mut mixer) = halves(1);
    std::thread::spawn(move || mixer.render(&mut [[0.0; 2]; 5])).join().unwrap();
    assert_eq!(std::thread::spawn(move || engine.now()).join().unwrap(), 5);
}

/// Debug builds are fast enough to play only with these, and users must copy them.
#[test]
fn the_readme_gives_the_profile_that_this_workspace_builds_with() {
    let readme = include_str!("../../../README.md");
    let profile = readme.split("```toml\n").find(|block| block.starts_with("[profile")).unwrap();
    let profile = profile.split("```").next().unwrap();
    assert!(profile.contains("opt-level = 3") && include_str!("../../../Cargo.toml").contains(profile));
}
