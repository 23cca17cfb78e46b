//! The slowest blocks, which are the ones that drop out; what an unmixed sound costs; and memory.

use omi_audio::graph::Effect;
use omi_audio::model::Positional;
use omi_audio::{Bus, Clip, Engine, Mixer, Play, Pose, SampleRate, Settings, Sound};
use omi_audio_tests::signal::{HZ, noise};
use omi_audio_tests::worlds::place;
use scene_loader::World;
use std::time::Instant;

struct Crowd {
    engine: Engine,
    mixer: Mixer,
    sounds: Vec<Sound>,
    tick: usize,
}

impl Crowd {
    fn new(clips: &[Clip], sounds: usize, voices: usize, how: impl Fn(Play) -> Play) -> Self {
        let (mut engine, mixer) =
            Engine::with_mixer(Settings { voices, ..Settings::default() }, SampleRate::default());
        let mut rng = fastrand::Rng::with_seed(1);
        let play = |index| {
            engine.play(
                &clips[index % clips.len()],
                how(Play::at(place(index, 0)).looping(true).offset(2.0 * rng.f64())),
            )
        };
        Self { sounds: (0..sounds).map(play).collect(), engine, mixer, tick: 0 }
    }

    /// The microseconds of the control side, and of the mixer.
    fn block(&mut self, moving: usize) -> [f64; 2] {
        let start = Instant::now();
        self.tick += 1;
        for (index, &sound) in self.sounds.iter().enumerate().take(moving) {
            self.engine.set_position(sound, place(index, self.tick));
        }
        self.engine.update();
        let (updated, mut out) = (Instant::now(), [[0.0; 2]; 480]);
        self.mixer.render(&mut out);
        [updated - start, updated.elapsed()].map(|time| time.as_secs_f64() * 1e6)
    }
}

fn tail(name: &str, mut crowd: Crowd, blocks: usize, mut before: impl FnMut(&mut Engine)) {
    let mut times = Vec::from_iter((0..blocks).map(|_| {
        before(&mut crowd.engine);
        crowd.block(usize::MAX)[1]
    }));
    times.sort_by(f64::total_cmp);
    let [median, slow] = [times[blocks / 2], times[blocks * 999 / 1000]];
    println!("| {name} | {median:.0} | {slow:.0} | {:.1}× |", slow / median);
}

fn main() {
    let clips = Vec::from_iter((0..64).flat_map(|seed| Clip::mono(noise(seed, 96_000), HZ)));
    let usual = |voices| Crowd::new(&clips, 256, voices, |how| how);
    println!("| µs a block | Median | 99.9th percentile | Ratio |\n|---|--:|--:|--:|");
    tail("256 moving voices", usual(256), 50_000, |_| ());
    tail("The same, pitched", Crowd::new(&clips, 256, 256, |how| how.rate(1.2)), 10_000, |_| ());
    let shot = Clip::mono(noise(1, 480), HZ).unwrap();
    tail("256 voices, and 1000 that start in each block", usual(2048), 3000, |engine| {
        (0..1000).for_each(|index| _ = engine.play(&shot, Play::at(place(index, 0))))
    });
    let mut last = None;
    tail("256 voices, and a new graph with a new filter in each block", usual(256), 3000, |engine| {
        let swapped = engine.edit(|patch| {
            last.map(|node| patch.remove(node)).transpose()?;
            patch.insert(Bus::MASTER, Effect::low_pass(5000.0))
        });
        last = Some(swapped.unwrap());
    });

    let best = |sounds, moving| {
        let mut crowd = Crowd::new(&clips, sounds, 256, |how| how);
        (0..300).map(|_| crowd.block(moving).iter().sum()).fold(f64::MAX, f64::min)
    };
    let voice = best(256, 256) / 256.0;
    println!("\n| With 256 mixed | ns an update | Of a mixed voice |\n|---|--:|--:|");
    for (name, moving) in [("Each of 100,000 moving sounds", usize::MAX), ("Each of 100,000 still ones", 256)]
    {
        let each = (best(100_000, moving) - 256.0 * voice) / (100_000.0 - 256.0);
        println!("| {name} | {:.1} | {:.1}% |", each * 1e3, 100.0 * each / voice);
    }

    let bytes_each = |make: &dyn Fn(usize)| {
        let [few, many] =
            [1 << 12, 1 << 13].map(|count| allocation_counter::measure(|| make(count)).bytes_max);
        (many - few) >> 12
    };
    let world = |count| {
        let add = |world: World, index| {
            world.with_loop("Bee", clips[0].clone(), Positional::default(), place(index, 0))
        };
        (0..count).fold(World::default(), add).update(&mut Engine::offline(), Pose::default())
    };
    println!("\n| Peak of the heap | Bytes |\n|---|--:|");
    println!("| A voice | {} |", bytes_each(&|count| drop(Crowd::new(&clips, 0, count, |how| how))));
    println!("| A sound | {} |", bytes_each(&|count| drop(Crowd::new(&clips, count, 256, |how| how))));
    println!("| A world's emitter, with its sound | {} |", bytes_each(&world));
}
