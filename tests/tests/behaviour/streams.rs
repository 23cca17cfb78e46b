//! A streamed clip against the same clip in memory, and both against the signal that they stand for.

use ndarray::Array2;
use omi_audio::{Clip, ClipError, Ending, Engine, Late, Play, Storage};
use omi_audio_tests::files::{fixture, glb, scene, streamed, wav};
use omi_audio_tests::signal::{HZ, RAMP, click_dbfs, ear, endings, joined, largest_difference, noise, sine};
use scene_loader::{Loader, Probe};
use serde_json::json;

/// What a stream keeps ahead.
const RING: usize = 65_536;

fn both(bytes: &[u8]) -> [Clip; 2] {
    [Clip::decode(bytes).unwrap(), streamed(bytes)]
}

fn render(clip: &Clip, how: &Play, frames: usize) -> Array2<f32> {
    let mut engine = Engine::offline();
    engine.play(clip, how.clone());
    let out = engine.render(frames);
    assert_eq!(engine.stats().underruns, 0);
    out
}

fn fixtures() -> impl Iterator<Item = (String, Vec<u8>)> {
    let paths = std::fs::read_dir(fixture("clips")).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some())
        .map(|path| (path.display().to_string(), std::fs::read(path).unwrap()))
}

#[test]
fn every_format_gives_the_same_samples_streamed() {
    let ways = [
        Play::global(),
        Play::global().looping(true),
        Play::at([1.0, 0.0, -1.0]).looping(true).rate(1.31).offset(0.71),
        Play::global().loop_between(0.0213..0.0437).rate(0.9),
        Play::global().offset(0.004).rate(9.0),
    ];
    assert!(fixtures().count() > 20);
    for (name, bytes) in fixtures() {
        for how in &ways {
            let [loaded, streamed] = both(&bytes).map(|clip| render(&clip, how, 120_000));
            let difference = largest_difference(&loaded, &streamed);
            assert!(
                loaded.iter().any(|&sample| sample > 0.01) && difference < 1e-4,
                "{name}, {how:?}: {difference}"
            );
        }
        let [loaded, streamed] = both(&bytes);
        assert_eq!(
            (loaded.frames(), loaded.channel_count()),
            (streamed.frames(), streamed.channel_count()),
            "{name}"
        );
        assert!(loaded.channels().eq(streamed.channels()), "{name}");
    }
}

#[test]
fn loops_of_one_frame_to_three_rings_are_the_signal_repeated() {
    for frames in [1, 2, 17, 4095, 4096, 32_768, 32_769, RING - 1, RING, RING + 1, 3 * RING] {
        let (samples, length) = (noise(1, frames), (100 * frames).clamp(5000, 7 * RING));
        for clip in both(&wav(&samples, HZ)) {
            let out = ear(&render(&clip, &Play::global().looping(true), length), 0);
            assert!(out.iter().eq(samples.iter().cycle().take(length)), "{frames} frames, {clip:?}");
        }
        for hz in [44_100, 96_000, 22_254] {
            let [loaded, streamed] =
                both(&wav(&samples, hz)).map(|clip| render(&clip, &Play::global().looping(true), length));
            assert!(largest_difference(&loaded, &streamed) < 1e-4, "{frames} frames at {hz} Hz");
        }
    }
}

#[test]
fn a_resampled_loop_has_no_click_and_slips_under_a_frame_a_lap() {
    for (frames, cycles, laps) in [(2003, 9.0, 100), (100_003, 454.0, 5)] {
        let (hz, true_length) = (cycles * 44_100.0 / frames as f64, frames as f64 * 48_000.0 / 44_100.0);
        for clip in both(&wav(&sine(hz, frames, 44_100), 44_100)) {
            let out = ear(
                &render(&clip, &Play::global().looping(true), (true_length * f64::from(laps)) as usize),
                0,
            );
            assert!(click_dbfs(&out[1000..]) < -100.0);
            let rises = Vec::from_iter((1000..out.len()).filter(|&at| out[at - 1] < 0.0 && out[at] >= 0.0));
            let expected = (rises.len() - 1) as f64 * 48_000.0 / hz;
            assert!(
                ((rises[rises.len() - 1] - rises[0]) as f64 - expected).abs() < 0.5 * f64::from(laps) + 1.0
            );
        }
    }
}

#[test]
fn loop_points_play_the_intro_once_and_the_end_when_looping_is_turned_off() {
    let samples = noise(2, 150_000);
    for (clip, (start, end)) in
        both(&wav(&samples, HZ)).iter().flat_map(|clip| [(clip, (1001, 2500)), (clip, (777, 140_000))])
    {
        let (mut engine, seconds) = (Engine::offline(), |frame: usize| frame as f64 / 48_000.0);
        let sound = engine.play(clip, Play::global().loop_between(seconds(start)..seconds(end)));
        let expected =
            [&samples[..start], &samples[start..end].repeat(3), &samples[end..], &[0.0; 50]].concat();
        let looped = engine.render(start + 2 * (end - start) + 100);
        engine.set_looping(sound, false);
        let rest = engine.render(expected.len() - looped.nrows());
        assert!(largest_difference(&ear(&joined(&[looped, rest]), 0), &expected) < 1e-6);
        assert_eq!(endings(&mut engine), [(sound, Ending::Finished)]);
    }
}

#[test]
fn a_pitched_loop_between_points_hears_nothing_of_what_lies_outside_them() {
    let samples = [vec![0.0; 1000], sine(1000.0, 480, HZ), vec![0.9; 1000]].concat();
    for hz in [HZ, 44_100] {
        let how = Play::global().loop_between(1000.0 / f64::from(hz)..1480.0 / f64::from(hz)).rate(0.21);
        for clip in both(&wav(&samples, hz)) {
            assert!(click_dbfs(&ear(&render(&clip, &how, 40_000), 0)[12_000..]) < -75.0);
        }
    }
}

#[test]
fn a_seek_lands_on_its_frame_in_every_format() {
    for (name, bytes) in fixtures() {
        let [loaded, streamed] = both(&bytes);
        let whole = ear(&render(&loaded, &Play::global().looping(true), 100_000), 0);
        let mut engine = Engine::offline();
        let sound = engine.play(&streamed, Play::global().looping(true));
        engine.render(1000);
        for frame in [90_001, 7, 13_000, 47_777, 0] {
            engine.seek(sound, frame as f64 / 48_000.0);
            let out = ear(&engine.render(3000), 0);
            let difference =
                largest_difference(&out[engine.latency() + RAMP..][..2000], &whole[frame + RAMP..][..2000]);
            assert!(difference < 1e-4, "{name} at {frame}: {difference}");
        }
    }
}

#[test]
fn joined_clips_are_the_signal_that_they_were_cut_from() {
    let whole = sine(200.0, 50_000, 44_100);
    let expected = render(&Clip::mono(whole.clone(), 44_100).unwrap(), &Play::global(), 60_000);
    let (firsts, seconds) = (both(&wav(&whole[..12_345], 44_100)), both(&wav(&whole[12_345..], 44_100)));
    for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
        let clip = Clip::join([first, second]).unwrap();
        assert_eq!(clip.is_streamed(), first.is_streamed() || second.is_streamed());
        assert!(largest_difference(&render(&clip, &Play::global(), 60_000), &expected) < 1e-6);
    }
    let other = Clip::mono([0.0], HZ).unwrap();
    assert_eq!(Clip::join([&firsts[0], &other]).unwrap_err(), ClipError::MixedRates(44_100, HZ));
}

#[test]
fn a_clip_queued_on_the_end_frame_follows_with_no_gap() {
    let whole = noise(3, 9000);
    for (first, second) in both(&wav(&whole[..4321], HZ)).iter().zip(both(&wav(&whole[4321..], HZ))) {
        let mut engine = Engine::offline();
        let sound = engine.play(first, Play::global());
        let end = engine.end_frame(sound).unwrap();
        engine.at(end, Late::Drop, |engine| engine.play(second, Play::global())).unwrap();
        assert_eq!(ear(&engine.render(9000), 0), whole);
    }
}

#[test]
fn a_stream_that_is_inaudible_or_paused_comes_back_on_the_right_frame() {
    let [loaded, streamed] = both(&wav(&noise(4, 300_000), 44_100)).map(|clip| {
        let mut engine = Engine::offline();
        let sound = engine.play(clip, Play::global().looping(true));
        let mut out = Vec::new();
        for (gain, is_paused, frames) in
            [(1.0, false, 3000), (0.0, false, 500_000), (1.0, false, 3000), (1.0, true, 9000)]
        {
            engine.set_gain(sound, gain);
            if is_paused {
                engine.pause(sound);
            }
            out.push(engine.render(frames));
        }
        engine.resume(sound);
        out.push(engine.render(3000));
        (joined(&out), engine.position(sound).unwrap())
    });
    assert!(largest_difference(&loaded.0, &streamed.0) < 1e-4 && loaded.1 == streamed.1);
}

#[test]
fn offline_streams_give_the_same_bits_each_time() {
    let bytes = std::fs::read(fixture("clips/tone.ogg")).unwrap();
    let [first, second] =
        [(); 2].map(|()| render(&streamed(&bytes[..]), &Play::global().looping(true).rate(16.0), 50_000));
    assert_eq!(first, second);
}

#[test]
fn the_decoded_size_decides_what_is_streamed() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Engine::offline();
    for (name, frames, is_streamed) in [("short.wav", 2 << 20, false), ("long.wav", (2 << 20) + 1, true)] {
        let path = folder.path().join(name);
        std::fs::write(&path, wav(&vec![0.5; frames], HZ)).unwrap();
        assert_eq!(engine.clips().get(&path).unwrap().is_streamed(), is_streamed);
        assert!(!Clip::open(&path).unwrap().is_streamed());
    }
    // This one's length is known only by counting.
    let untagged = |bytes| Clip::open_as(fixture("clips/untagged.mp3"), Storage::StreamAbove(bytes)).unwrap();
    let size = untagged(u64::MAX).decoded_bytes();
    assert_eq!([untagged(size + 8).is_streamed(), untagged(size - 8).is_streamed()], [false, true]);
}

#[test]
fn a_world_streams_from_files_buffers_and_bytes() {
    let (folder, clip) = (tempfile::tempdir().unwrap(), std::fs::read(fixture("clips/tone.mp3")).unwrap());
    let binary = [&[7; 13][..], &clip, &[7; 999]].concat();
    let mut viewed = scene(json!({"bufferView": 0, "mimeType": "audio/mpeg"}));
    viewed["bufferViews"] = json!([{"buffer": 0, "byteOffset": 13, "byteLength": clip.len()}]);
    viewed["buffers"] = json!([{"byteLength": binary.len()}]);
    let packed = glb(&viewed, &binary);
    viewed["buffers"][0]["uri"] = "all.bin".into();
    let texts = [viewed, scene(json!({"uri": "tone.mp3"}))].map(|scene| scene.to_string().into_bytes());
    let files = [
        ("a.glb", &packed),
        ("b.gltf", &texts[0]),
        ("c.gltf", &texts[1]),
        ("all.bin", &binary),
        ("tone.mp3", &clip),
    ];
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());

    let streaming = Loader::new().storage(Storage::Stream);
    let worlds = ["a.glb", "b.gltf", "c.gltf"].map(|name| streaming.open(folder.path().join(name)));
    let loaded = Loader::new().load_bytes(&packed).unwrap();
    assert!(!loaded.bridge().clip(0).unwrap().is_streamed());
    let expected = Probe::new(&loaded).at([2.0, 0.0, 0.0]).after(0.4).listen(1.0);
    for world in worlds.into_iter().chain([streaming.load_bytes(&packed)]).map(Result::unwrap) {
        assert!(world.bridge().clip(0).unwrap().is_streamed() && world.warnings().is_empty());
        let heard = Probe::new(&world).at([2.0, 0.0, 0.0]).after(0.4).listen(1.0);
        assert!(!heard.is_silent() && largest_difference(heard.samples(), expected.samples()) < 1e-4);
        approx::assert_abs_diff_eq!(heard.emitter(0).left_dbfs(), expected.left_dbfs(), epsilon = 0.01);
    }
}
