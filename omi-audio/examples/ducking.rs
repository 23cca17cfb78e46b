//! Music gives way to speech: a compressor on its bus listens to the Voice bus.

use omi_audio::graph::{Effect, GraphError, Param};
use omi_audio::{Bus, Engine, Play, Synth};
use std::time::Duration;

fn main() -> Result<(), GraphError> {
    let mut engine = Engine::open();
    engine.edit(|patch| {
        let ducker =
            patch.insert(Bus::MUSIC, Effect::compressor(-30.0, 3.0).with(Param::RELEASE_SECONDS, 0.3))?;
        patch.connect(Bus::VOICE, ducker.sidechain())
    })?;
    engine.play(Synth::tone(220.0).harmonics(5).clip(), Play::global().looping(true).to(Bus::MUSIC));
    // A gliding buzz stands in for a line of speech.
    let line = Synth::chirp(170.0, 110.0).harmonics(20).fade(0.05).clip();

    for step in 0..14 {
        if step == 4 {
            engine.play(&line, Play::global().to(Bus::VOICE));
        }
        std::thread::sleep(Duration::from_millis(250));
        let [music, voice] =
            [Bus::MUSIC, Bus::VOICE].map(|bus| engine.bus(bus).unwrap().levels.rms_dbfs()[0]);
        println!("music {music:6.1} dB, voice {voice:6.1} dB");
    }
    Ok(())
}
