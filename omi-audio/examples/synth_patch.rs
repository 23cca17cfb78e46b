//! A saw with vibrato, through a filter and a gain that one envelope opens, plays eight notes into a reverb.

use omi_audio::graph::{Effect, Param, Ramp, Waveform};
use omi_audio::{Bus, Engine, Late, When, decibels};
use std::time::Duration;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::open();
    let (saw, envelope) = engine.edit(|patch| {
        let saw = patch.add(Effect::oscillator(Waveform::Saw, 110.0))?;
        let vibrato = patch.add(Effect::oscillator(Waveform::Sine, 5.5))?;
        let envelope = patch.add(Effect::envelope(0.005, 0.12, 0.3, 0.1))?;
        let filter = patch.add(Effect::low_pass(200.0).with(Param::Q, 4.0).mono())?;
        let amplifier = patch.add(Effect::gain(0.0).mono())?;
        patch.send(vibrato, saw.param(Param::FREQUENCY_HZ), 1.5)?;
        patch.send(envelope, filter.param(Param::CUTOFF_HZ), 3000.0)?;
        patch.send(envelope, amplifier.param(Param::GAIN), 0.3)?;
        patch.connect(saw, filter)?;
        patch.connect(filter, amplifier)?;
        patch.connect(amplifier, Bus::MUSIC)?;
        patch.insert(Bus::MUSIC, Effect::reverb(1.2))?;
        Ok((saw, envelope))
    })?;

    engine.set_tempo(240.0);
    engine.set_beat(-1.0);
    for (semitones, beat) in [0u8, 12, 7, 10, 3, 15, 5, 12].into_iter().zip((0..).map(f64::from)) {
        engine.at(When::Beat(beat), Late::Drop, |engine| {
            engine.ramp_param(
                saw,
                Param::FREQUENCY_HZ,
                110.0 * (f32::from(semitones) / 12.0).exp2(),
                Ramp::Exponential(0.02),
            );
            engine.set_param(envelope, Param::GATE, 1.0);
        })?;
        engine
            .at(When::Beat(beat + 0.6), Late::Drop, |engine| engine.set_param(envelope, Param::GATE, 0.0))?;
    }
    while engine.beat() < 11.0 {
        std::thread::sleep(Duration::from_millis(250));
        println!("beat {:4.1}: peak {:6.1} dB", engine.beat(), decibels(engine.take_peaks()[0]));
    }
    Ok(())
}
