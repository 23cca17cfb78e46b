//! The promises that the audio thread relies on.

use omi_audio::{Bus, Engine, Output, OutputMode, Play, SampleRate, Settings};
use omi_audio_tests::churn::Churn;
use omi_audio_tests::files::fixture;
use omi_audio_tests::signal::{constant, engine_with_voices, halves, largest_difference};
use scene_loader::Loader;
use std::time::Duration;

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
