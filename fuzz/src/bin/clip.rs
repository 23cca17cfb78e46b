//! The mending of WAV, AIFF and AU headers, and the decoding of what they then hold.

#![no_main]

use omi_audio::{Clip, Play};
use omi_audio_fuzz::{check_printable, check_sound, small_engine};

/// A dependency's panic is meant to be caught, and to cost one clip. One of ours is a fault even then.
fn stop_only_at_our_panics() {
    let stop = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("registry")) {
            stop(panic);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: stop_only_at_our_panics(), |bytes: &[u8]| {
    let clip = match Clip::decode_within(bytes, 4 << 20) {
        Ok(clip) => clip,
        Err(error) => return check_printable(error),
    };
    assert!(clip.channels().flatten().all(|sample| sample.is_finite()));
    // Playing costs far more than decoding, so only some inputs get it.
    if bytes.len().is_multiple_of(16) {
        let mut engine = small_engine();
        engine.play(clip, Play::global().looping(true));
        check_sound(&mut engine, 64);
    }
});
