//! Streams that are slow, damaged, or not as long as they say.

use omi_audio::{Clip, ClipError, ClipFlaw, Ending, Engine, Play, SoundState, Storage, Warning};
use omi_audio_tests::files::{clip_bytes as read, fixture, streamed, wav};
use omi_audio_tests::signal::{HZ, constant, ear, endings, halves, largest_difference, noise};
use std::collections::HashSet;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// A file that calls `watch` with its place before each read.
struct Watched<F>(Cursor<Vec<u8>>, F);

impl<F: FnMut(u64) -> io::Result<()>> Read for Watched<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.1(self.0.position())?;
        self.0.read(out)
    }
}

impl<F> Seek for Watched<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn watched(samples: &[f32], watch: impl FnMut(u64) -> io::Result<()> + Send + 'static) -> Clip {
    Clip::from_reader(Watched(Cursor::new(wav(samples, HZ)), watch), Storage::Stream, 0).unwrap()
}

#[test]
fn a_file_with_a_missing_or_wrong_length_ends_and_loops_at_its_real_end() {
    let cut = |name: &str| read(name)[..read(name).len() * 3 / 4].to_vec();
    let mut no_length = read("tone.flac");
    no_length[22..26].fill(0);
    let mut too_short = read("tone.flac");
    too_short[22..26].copy_from_slice(&1000u32.to_be_bytes());
    let files = [
        read("untagged.mp3"),
        read("recorded.webm"),
        read("tone.mp3").repeat(3),
        [read("tone.ogg"), read("tone.ogg")].concat(),
        cut("tone.mp3"),
        cut("tone.wav"),
        cut("tone.flac"),
        cut("tone.webm"),
        cut("old.aiff"),
        no_length,
        too_short,
    ];
    for (case, bytes) in files.iter().enumerate() {
        for (looping, gain) in [(false, 1.0), (true, 1.0), (false, 0.0)] {
            let [loaded, streamed] = [Clip::decode(&bytes[..]).unwrap(), streamed(&bytes[..])].map(|clip| {
                let mut engine = Engine::offline();
                let sound = engine.play(&clip, Play::global().looping(looping).gain(gain));
                let (mut out, mut playing) = (Vec::new(), 0);
                for _ in 0..250 {
                    out.extend(engine.render(1000));
                    playing += usize::from(engine.is_playing(sound));
                }
                (out, playing, endings(&mut engine).pop().map(|(_, ending)| ending))
            });
            assert!(largest_difference(&loaded.0, &streamed.0) < 1e-4, "case {case}");
            assert_eq!(
                (streamed.1, streamed.2),
                (loaded.1, (!looping).then_some(Ending::Finished)),
                "case {case}"
            );
        }
    }
}

#[test]
fn a_file_that_fails_or_panics_ends_only_its_own_sound() {
    let breaks =
        |at| if (200_000..300_000).contains(&at) { Err(io::Error::other("unplugged")) } else { Ok(()) };
    let panics = |at| if (200_000..300_000).contains(&at) { panic!("on purpose") } else { Ok(()) };
    let samples = vec![0.25; 100_000];
    for clip in [watched(&samples, breaks), watched(&samples, panics)] {
        let mut engine = Engine::offline();
        let bad = engine.play(clip, Play::ears(1.0, 0.0).looping(true));
        let good = engine.play(streamed(wav(&samples, HZ)), Play::ears(0.0, 1.0).looping(true));
        let out = engine.render(120_000);
        assert!(ear(&out, 1).iter().all(|&sample| sample == 0.25) && engine.is_playing(good));
        assert_eq!((out[[20_000, 0]], out[[80_000, 0]]), (0.25, 0.0));
        assert_eq!(endings(&mut engine), [(bad, Ending::Failed)]);
        assert!(matches!(
            &engine.take_warnings()[..],
            [Warning::FailedStream(ClipError::Unreadable(_) | ClipError::Damaged(_))]
        ));
    }
}

#[test]
fn damage_deep_in_a_stream_is_reported_by_playing_or_examining_it() {
    let mut samples = noise(1, 100_000);
    samples[90_000] = f32::NAN;
    let (clip, flaw, mut engine) =
        (streamed(wav(&samples, HZ)), ClipFlaw::BadSamples { count: 1 }, Engine::offline());
    assert_eq!(clip.flaws(), []);
    engine.play(&clip, Play::global());
    assert!(engine.render(101_000).iter().all(|sample| sample.is_finite()));
    assert_eq!(engine.take_warnings(), [Warning::FlawedStream(flaw)]);
    let clip = streamed(wav(&samples, HZ));
    clip.examine();
    assert_eq!(clip.flaws(), [flaw]);
}

#[test]
fn a_slow_file_is_silence_and_a_count_and_then_comes_back_in_time() {
    let (gate, samples) = (Arc::new(Mutex::new(())), noise(2, 1_000_000));
    let (closed, theirs) = (gate.lock().unwrap(), Arc::clone(&gate));
    let clip = watched(&samples, move |at| {
        drop((200_000..300_000).contains(&at).then(|| theirs.lock()));
        Ok(())
    });
    let ((mut engine, mut mixer), mut out) = (halves(4), vec![[0.0; 2]; 100_000]);
    let sound = engine.play(&clip, Play::ears(1.0, 0.0));
    engine.play(constant(0.5, 1), Play::ears(0.0, 1.0).looping(true));
    mixer.render(&mut out);
    assert_eq!((out[99_999], engine.state(sound)), ([0.0, 0.5], SoundState::Mixed));
    assert!(engine.stats().underruns > 0);

    drop(closed);
    let is_back = (0..1500).any(|_| {
        thread::sleep(Duration::from_millis(5));
        mixer.render(&mut out[..500]);
        let heard = &samples[engine.now() as usize - engine.latency() - 500..];
        out[..500].iter().zip(heard).all(|(frame, sample)| frame[0] == *sample)
    });
    assert!(is_back);
}

#[test]
fn one_thread_reads_all_streams_and_none_that_cannot_be_heard() {
    let (readers, reads) = (Arc::new(Mutex::new(HashSet::<ThreadId>::new())), Arc::new(AtomicU64::new(0)));
    let clip = || {
        let (readers, reads) = (Arc::clone(&readers), Arc::clone(&reads));
        watched(&vec![0.01; 2_000_000], move |_| {
            readers.lock().unwrap().insert(thread::current().id());
            Ok(_ = reads.fetch_add(1, Ordering::Relaxed))
        })
    };
    let ((mut engine, mut mixer), clips, mut out) = (halves(8), [(); 5].map(|()| clip()), [[0.0; 2]; 200]);
    readers.lock().unwrap().clear();
    clips.iter().for_each(|clip| _ = engine.play(clip, Play::global()));
    assert!((0..2000).any(|_| {
        thread::sleep(Duration::from_millis(5));
        mixer.render(&mut out);
        (out[199][0] - 0.05).abs() < 1e-6
    }));
    assert!(
        matches!(Vec::from_iter(&*readers.lock().unwrap())[..], [&only] if only != thread::current().id())
    );
    drop(engine);

    let (mut engine, clip) = (Engine::offline(), clip());
    assert_eq!(clip.frames(), 2_000_000);
    engine.play(&clip, Play::global().gain(0.0));
    thread::sleep(Duration::from_millis(50));
    let before = reads.load(Ordering::Relaxed);
    engine.render(500_000);
    assert_eq!(reads.load(Ordering::Relaxed), before);
}

#[test]
fn an_unsupported_file_is_named_with_its_codec_and_a_remedy_however_it_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("voice.m4a");
    std::fs::write(&path, b"\0\0\0\x20ftypM4A \0\0\0\0").unwrap();
    for storage in [Storage::Memory, Storage::Stream] {
        let mut engine = Engine::offline();
        engine.clips().set_storage(storage);
        let sound = engine.play(&path, Play::global());
        let warning = engine.take_warnings()[0].to_string();
        assert!(["voice.m4a", "M4A", "convert it to"].iter().all(|part| warning.contains(part)), "{warning}");
        assert_eq!(endings(&mut engine), [(sound, Ending::Failed)]);
    }
    // The 0.3 s that went into the encoder.
    assert_eq!(Clip::open_as(fixture("clips/tone.opus"), Storage::Stream).unwrap().frames(), 14_400);
}
