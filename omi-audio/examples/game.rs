//! Music streams from a file under hundreds of one-shots, and a coin rings on each bar.
//!
//! `cargo run --example game [MUSIC]` plays for four seconds. With no file, it writes a tune of its own.

use omi_audio::{Clip, Engine, Event, Late, Play, Preset, Storage, When, Zzfx};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path =
        std::env::args_os().nth(1).map_or_else(|| write_tune(folder.path()), |path| Ok(path.into()))?;
    let music = Clip::open_as(path, Storage::Stream)?;
    let effect = |preset, seed| Zzfx::preset(preset, seed).clip();
    let shots = [effect(Preset::Laser, 1)?, effect(Preset::Hit, 2)?, effect(Preset::Explosion, 3)?];
    let coin = effect(Preset::Coin, 4)?;

    let mut engine = Engine::open();
    let song = engine.together(|engine| {
        engine.set_tempo(240.0);
        engine.set_beat(0.0);
        engine.play(&music, Play::global().gain(0.5).looping(true).priority(10.0).fade_in(0.5))
    });
    for bar in 1..4 {
        let how = Play::global().priority(5.0);
        engine.at(When::Beat(4.0 * f64::from(bar)), Late::Drop, |engine| engine.play(&coin, how))?;
    }
    engine.at(When::Beat(14.0), Late::Play, |engine| engine.fade_out(song, 0.5))?;

    let (mut rng, mut ended) = (fastrand::Rng::with_seed(0), 0);
    for frame in 0.. {
        for _ in 0..8 {
            let place = [(); 3].map(|()| 60.0 * rng.f32() - 30.0);
            engine.play(&shots[rng.usize(..3)], Play::at(place).random_pitch(0.2).polyphony(200));
        }
        engine.update();
        ended += engine.take_events().iter().filter(|event| matches!(event, Event::Ended(..))).count();
        engine.take_warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        let Some(seconds) = engine.position(song) else { break };
        if frame % 50 == 0 {
            println!("music at {seconds:.2} s; {ended} sounds have ended; {:#}", engine.stats());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn write_tune(folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let (path, sample_format) = (folder.join("tune.wav"), hound::SampleFormat::Float);
    let spec = hound::WavSpec { channels: 1, sample_rate: 44_100, bits_per_sample: 32, sample_format };
    let mut file = hound::WavWriter::create(&path, spec)?;
    for frequency in [220.0, 261.6, 329.6, 440.0, 392.0, 329.6, 293.7, 246.9] {
        let note = Zzfx { frequency, attack: 0.01, sustain: 0.04, release: 0.2, ..Zzfx::default() }.clip()?;
        note.channels().flatten().try_for_each(|&sample| file.write_sample(sample))?;
    }
    file.finalize()?;
    Ok(path)
}
