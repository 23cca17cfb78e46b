//! A processor of one's own, put on a bus by a layout and automated as a built-in one would be.

use omi_audio::graph::{BusLayout, Io, Kind, Param, ParamRate, Processor, Ramp};
use omi_audio::{Bus, Engine, Levels, Play, Synth};

const DRIVE: Param = Param("drive");

/// Rounds off the peaks.
struct Overdrive;

impl Processor for Overdrive {
    fn process(&mut self, io: Io<'_, '_>) {
        for samples in io.main {
            for (frame, sample) in samples.iter_mut().enumerate() {
                *sample = 0.5 * (*sample * io.params[0].at(frame)).tanh();
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut engine = Engine::offline();
    engine.register(Kind::new("overdrive", |_| Overdrive).param(
        DRIVE,
        1.0..=100.0,
        2.0,
        ParamRate::Audio,
    ))?;
    let layout = r#"{"buses": [{"name": "Music", "inserts": [{"kind": "overdrive", "drive": 1}]}]}"#;
    engine.set_bus_layout(&BusLayout::from_json(layout)?)?;

    let overdrive = engine.bus(Bus::MUSIC).ok_or("the layout has it")?.inserts[0];
    engine.ramp_param(overdrive, DRIVE, 100.0, Ramp::Exponential(1.0));
    engine.play(Synth::tone(110.0).clip(), Play::global().to(Bus::MUSIC));
    for _ in 0..5 {
        // A sine's peak is 3 dB over its RMS, and a square's is level with it.
        let levels = Levels::of(engine.render(9600).view());
        println!("the peak is {:.1} dB over the RMS", levels.peak_dbfs()[0] - levels.rms_dbfs()[0]);
    }
    Ok(())
}
