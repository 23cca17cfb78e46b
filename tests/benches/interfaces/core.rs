//! Mixing and decoding.

use crate::timing::{Row, best, milliseconds};
use omi_audio::model::{Environment, Reverb};
use omi_audio::{Clip, Doppler, Engine, OutputMode, Play, SampleRate, Settings};
use omi_audio_tests::files::wav;
use omi_audio_tests::signal::{HZ, noise};
use omi_audio_tests::worlds::place;

pub const ROWS: &[Row] = &[
    ("Core: moving voices", || mix(USUAL)),
    ("Core: pitched by 0.7 to 1.4", || mix(Mix { rates: [0.7, 1.4], ..USUAL })),
    ("Core: pitched by 2 to 4", || mix(Mix { rates: [2.0, 4.0], ..USUAL })),
    ("Core: stereo and global", || mix(Mix { stereo: true, ..USUAL })),
    ("Core: loops of 20 frames", || mix(Mix { clip_frames: 20, ..USUAL })),
    ("Core: 44.1 kHz clips", || mix(Mix { clip_hz: 44_100, ..USUAL })),
    ("Core: callbacks of 64 frames", || mix(Mix { callback: 64, ..USUAL })),
    ("Core: callbacks of 128 frames", || mix(Mix { callback: 128, ..USUAL })),
    ("Core: sends to a reverb", || mix(Mix { sends: true, ..USUAL })),
    ("Core: 7.1", || mix(Mix { output: OutputMode::Surround71, ..USUAL })),
    ("Core: muffled", || mix(Mix { muffle: 0.5, ..USUAL })),
    ("Core: doppler", || mix(Mix { doppler: true, ..USUAL })),
    ("Core: low-pass with distance", || mix(Mix { how: |how| how.low_pass(2000.0, 50.0), ..USUAL })),
    ("Core: in a long fade", || mix(Mix { how: |how| how.fade_in(1e5), ..USUAL })),
    ("Clip: 3 minutes at 48 kHz", || load(48_000, true)),
    ("Clip: 3 minutes at 44.1 kHz", || load(44_100, false)),
    ("Clip: 3 minutes at 44.1 kHz, to loop", || load(44_100, true)),
];

#[derive(Clone, Copy)]
struct Mix {
    clip_frames: usize,
    stereo: bool,
    rates: [f32; 2],
    callback: usize,
    muffle: f32,
    doppler: bool,
    clip_hz: u32,
    voices: usize,
    output: OutputMode,
    sends: bool,
    how: fn(Play) -> Play,
}

const USUAL: Mix = Mix {
    clip_frames: 96_000,
    stereo: false,
    rates: [1.0; 2],
    callback: 480,
    muffle: 0.0,
    doppler: false,
    clip_hz: HZ,
    voices: 256,
    output: OutputMode::Stereo,
    sends: false,
    how: |how| how,
};

/// Nanoseconds per voice per frame, on 64 clips, with all voices moved every 10 ms.
fn time_mix(
    Mix {
        clip_frames,
        stereo,
        rates: [slow, fast],
        callback,
        muffle,
        doppler,
        clip_hz,
        voices,
        output,
        sends,
        how: adjust,
    }: Mix,
) -> f64 {
    let settings = Settings { voices, output: Some(output), ..Settings::default() };
    let (mut engine, mut mixer) = Engine::with_mixer(settings, SampleRate::default());
    engine.set_environment(
        Environment { reverb: sends.then_some(Reverb::CAVE), ..Environment::default() },
        None,
    );
    engine.set_muffle(muffle);
    engine.set_doppler(doppler.then(Doppler::default));
    let clip = |seed| match noise(seed, clip_frames) {
        samples if stereo => Clip::stereo(samples.clone(), samples, clip_hz),
        samples => Clip::mono(samples, clip_hz),
    };
    let clips: Vec<Clip> = (0..64).flat_map(clip).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let play = |index: usize| {
        let how = if stereo { Play::global().gain(0.1) } else { Play::at(place(index, 0)) };
        engine.play(
            &clips[index % 64],
            adjust(how).looping(true).offset(2.0 * rng.f64()).rate(slow + (fast - slow) * rng.f32()),
        )
    };
    let sounds: Vec<_> = (0..voices).map(play).collect();
    let mut out = vec![0.0; 480 * output.channels()];
    let seconds = best(|| {
        for tick in 0..24 {
            sounds
                .iter()
                .enumerate()
                .for_each(|(index, &sound)| engine.set_position(sound, place(index, tick)));
            engine.update();
            out.chunks_mut(callback * output.channels()).for_each(|out| mixer.render_interleaved(out));
        }
    });
    seconds * 1e9 / (24.0 * voices as f64 * 480.0)
}

fn mix(case: Mix) -> String {
    let [few, usual, many] = [32, 256, 2560].map(|voices| time_mix(Mix { voices, ..case }));
    format!("{few:.2}, {usual:.2}, {many:.2} ns per voice per frame")
}

/// Decoding three minutes of mono WAV, and bringing them to 48 kHz.
fn load(hz: u32, looping: bool) -> String {
    let file = wav(&noise(1, 180 * hz as usize + 1), hz);
    milliseconds(best(|| {
        Engine::offline().prepare(Clip::decode(&file[..]).unwrap(), &Play::global().looping(looping))
    }))
}
