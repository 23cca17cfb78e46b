//! Sharing a world's limit on memory among its clips.

use omi_audio::{Clip, SampleRate};
use omi_audio_tests::files::{block, wav};
use omi_audio_tests::worlds::{sources, warnings};
use scene_loader::{Limits, Loader, ResolveError, Resolver, Resource};
use serde_json::json;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, OnceLock};

#[test]
fn past_the_limit_the_files_order_says_which_clips_are_kept_whichever_is_decoded_first() {
    // Each name is a length in frames, and the four threads race from the same moment.
    let names = ["600", "600 ", "300", "200"];
    let all_decoded = Barrier::new(names.len());
    let decoder = move |bytes: &[u8], _: Option<&str>| {
        let clip = Clip::mono(vec![0.5; bytes.len()], 48_000);
        all_decoded.wait();
        Some(clip)
    };
    let mut limits = Limits::default();
    limits.decoded_bytes = 4 * 1000;
    let loader = Loader::new().resolver(|uri: &str| Ok(vec![0; uri.trim().parse().unwrap()]));
    let loader = loader.decoder(decoder).limits(limits).in_background(SampleRate::default());
    for _ in 0..20 {
        let mut world = loader.load_bytes(sources(names).to_string().as_bytes()).unwrap();
        world.wait_for_clips();
        assert_eq!(
            [0, 1, 2, 3].map(|audio| world.bridge().clip(audio).is_some()),
            [true, false, true, false]
        );
        let told = warnings(&world);
        assert!(
            told[0].contains("limit of 1600 bytes") && told[1].contains("limit of 400 bytes"),
            "{told:?}"
        );
    }
}

/// Counts the bytes that are read from it.
struct Watched(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Watched {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&count| _ = self.1.fetch_add(count, Ordering::Relaxed))
    }
}

impl Seek for Watched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Each name is 4 MB of samples. The first comes only once the file of the last has been closed.
struct Large(Arc<AtomicUsize>, OnceLock<()>);

impl Resolver for Large {
    fn open(&self, name: &str) -> Result<Box<dyn Resource>, ResolveError> {
        if name == "first" {
            while self.1.get().is_none() || Arc::strong_count(&self.0) > 2 {
                std::thread::yield_now();
            }
        }
        let file = Watched(Cursor::new(wav(&vec![0.5; 1_000_000], 48_000)), Arc::clone(&self.0));
        self.1.get_or_init(|| ());
        Ok(Box::new(file))
    }
}

#[test]
fn a_large_clip_is_not_decoded_before_it_is_known_to_fit() {
    for (decoded_bytes, kept) in [(6_000_000, 1), (8_000_000, 2)] {
        let (mut limits, read) = (Limits::default(), Arc::<AtomicUsize>::default());
        limits.decoded_bytes = decoded_bytes;
        let loader = Loader::new().resolver(Large(Arc::clone(&read), OnceLock::new())).limits(limits);
        let loader = loader.in_background(SampleRate::default());
        let mut world = loader.load_bytes(sources(["first", "last"]).to_string().as_bytes()).unwrap();
        world.wait_for_clips();
        assert_eq!((0..2).filter_map(|audio| world.bridge().clip(audio)).count(), kept);
        assert_eq!(read.load(Ordering::Relaxed) / wav(&vec![0.5; 1_000_000], 48_000).len(), kept);
    }
}

#[test]
fn a_clip_counts_once_for_each_way_that_it_is_played() {
    let mut limits = Limits::default();
    limits.decoded_bytes = 4 * 1500;
    let loader = Loader::new().resolver(|_: &str| Ok(wav(&[0.5; 1000], 48_000))).limits(limits);
    for (second_loops, is_kept) in [(true, true), (false, false)] {
        let mut scene = sources(["a.wav", "a.wav"]);
        block(&mut scene)["sources"] =
            json!([{"audio": 0, "loop": true}, {"audio": 1, "loop": second_loops}]);
        let world = loader.load_bytes(scene.to_string().as_bytes()).unwrap();
        assert_eq!(world.bridge().clip(0).is_some(), is_kept, "{:?}", world.warnings());
    }
}
