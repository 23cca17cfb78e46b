//! ZzFX's lines, and the samples of their effects.

#![no_main]

use omi_audio::Zzfx;
use omi_audio_fuzz::check_printable;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let effect: Zzfx = match line.parse() {
        Ok(effect) => effect,
        Err(error) => return check_printable(error),
    };
    assert_eq!(effect.to_string().parse(), Ok(effect));
    // A longer effect runs the same code for longer.
    let seconds = effect.attack + effect.decay + effect.sustain + effect.release + effect.delay;
    if !(0.15..=Zzfx::MAX_SECONDS).contains(&seconds) {
        match effect.clip() {
            Ok(clip) => assert!(clip.channels().flatten().all(|sample| sample.is_finite())),
            Err(error) => check_printable(error),
        }
    }
});
