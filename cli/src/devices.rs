//! `omi-audio devices`, and finding the one that `--device` names.

use crate::arguments::Speaker;
use crate::text::plain;
use anyhow::{Result, bail};
use omi_audio::{Device, Engine, SampleRate, Settings};
use std::io::{self, Write};

pub fn run() -> Result<()> {
    let (devices, mut out) = (Device::list(), io::stdout().lock());
    if devices.is_empty() {
        writeln!(out, "No sound devices")?;
    }
    for Device { id, name, is_default, .. } in devices {
        let default = if is_default { " (default)" } else { "" };
        writeln!(out, "{}  {}{default}", plain(&id.to_string()), plain(&name))?;
    }
    Ok(())
}

pub fn open(speaker: &Speaker, settings: Settings) -> Result<Engine> {
    let mut engine = Engine::open_with(settings, SampleRate::default());
    engine.set_buffer_frames(speaker.buffer);
    if let Some(wanted) = &speaker.device {
        let devices = Device::list();
        let exact = devices.iter().find(|device| device.id.to_string() == *wanted || device.name == *wanted);
        let alike =
            devices.iter().filter(|device| device.name.to_lowercase().contains(&wanted.to_lowercase()));
        match (exact, &Vec::from_iter(alike)[..]) {
            (Some(device), _) | (None, &[device]) => engine.set_device(Some(device.id.clone())),
            (None, []) => bail!("no sound device is called {wanted:?}; `omi-audio devices` lists them"),
            (None, _) => {
                bail!("several sound devices are called {wanted:?}; `omi-audio devices` lists their ids")
            }
        }
    }
    Ok(engine)
}
