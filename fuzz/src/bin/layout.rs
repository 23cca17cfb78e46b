//! The bus layout: reading, writing, and playing through it.

#![no_main]

use omi_audio::graph::BusLayout;
use omi_audio::{Clip, Engine, Play};
use omi_audio_fuzz::{check_printable, check_sound};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let layout = match BusLayout::from_json(bytes) {
        Ok(layout) => layout,
        Err(error) => return check_printable(error),
    };
    let mut engine = Engine::offline();
    if let Err(error) = engine.set_bus_layout(&layout) {
        return check_printable(error);
    }
    assert_eq!(BusLayout::from_json(layout.to_json()).unwrap(), layout);
    let clip = Clip::mono([1.0, -1.0, 0.5].repeat(40), 48_000).unwrap();
    for bus in layout.buses {
        engine.play(clip.clone(), Play::global().to(bus.name));
    }
    check_sound(&mut engine, 256);
});
