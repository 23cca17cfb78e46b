//! A scene as the shared options ask for it, and its passage through time.

use crate::arguments::{Scene, Trigger};
use crate::opening::{self, Purpose};
use crate::text::plain;
use anyhow::{Context, Result, bail, ensure};
use omi_audio::graph::BusLayout;
use omi_audio::{Doppler, Engine, Hrtf, Offline, OutputMode, Pose, SampleRate, Settings};
use omi_audio_demo as room;
use scene_loader::World;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct Listening<'a> {
    pub world: World,
    options: &'a Scene,
    layout: Option<BusLayout>,
    hrtf: Option<Hrtf>,
    /// Those still to come, the next one last.
    triggers: Vec<&'a Trigger>,
}

impl<'a> Listening<'a> {
    /// Prints the scene's warnings.
    pub fn open(options: &'a Scene, purpose: Purpose) -> Result<Self> {
        let world = opening::open(options, purpose)?;
        world.warnings().iter().for_each(warn);
        let mut triggers: Vec<_> = options.trigger.iter().rev().collect();
        triggers.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        if let Some(Trigger { name, .. }) = triggers.iter().find(|trigger| !world.can_trigger(&trigger.name))
        {
            bail!("nothing named {name:?} can be triggered; `inspect` says what starts each sound");
        }
        let read = |path: &PathBuf| {
            let checked = BusLayout::open(path)
                .and_then(|layout| Engine::offline().set_bus_layout(&layout).map(|()| layout));
            checked.with_context(|| format!("cannot use the buses of {}", path.display()))
        };
        let head = |path: &PathBuf| {
            let is_binaural = options.output.is_none_or(|mode| mode == OutputMode::Binaural);
            ensure!(is_binaural, "--hrtf is only for --output binaural");
            Hrtf::open(path).with_context(|| format!("cannot use the head in {}", path.display()))
        };
        let hrtf = options.hrtf.as_ref().map(head).transpose()?;
        Ok(Self { world, options, hrtf, layout: options.buses.as_ref().map(read).transpose()?, triggers })
    }

    pub fn check_strict(&self) -> Result<()> {
        match self.world.warnings().len() {
            count if count > 0 && self.options.strict => {
                bail!("--strict, and the scene has {count} warning(s)")
            }
            _ => Ok(()),
        }
    }

    pub fn is_room(&self) -> bool {
        self.options.file.is_none()
    }

    pub fn is_touring(&self) -> bool {
        self.is_room() && self.options.at.is_none()
    }

    pub fn settings(&self) -> Settings {
        let output = self.options.output.or(self.hrtf.as_ref().map(|_| OutputMode::Binaural));
        Settings { voices: self.options.voices, output, ..Settings::default() }
    }

    pub fn offline(&self, rate: SampleRate) -> Offline {
        let mut engine = Engine::offline_with(self.settings(), rate);
        self.set_up(&mut engine);
        engine
    }

    /// Gives a new engine the options that hold for all its life.
    pub fn set_up(&self, engine: &mut Engine) {
        self.hrtf.iter().for_each(|hrtf| engine.set_hrtf(hrtf.clone()));
        engine.set_doppler(self.options.doppler.then(Doppler::default));
        if let Some(Err(error)) = self.layout.as_ref().map(|layout| engine.set_bus_layout(layout)) {
            warn(&error);
        }
    }

    /// Brings the scene and the listener to `seconds`.
    pub fn update(&mut self, engine: &mut Engine, seconds: f64) {
        let Scene { at, forward, up, muffle, .. } = *self.options;
        if self.is_room() {
            room::animate(&mut self.world, seconds);
        }
        while let Some(trigger) = self.triggers.pop_if(|trigger| trigger.seconds <= seconds) {
            self.world.trigger(&trigger.name).unwrap_or_else(|error| warn(&error));
        }
        if engine.muffle() != muffle {
            engine.set_muffle(muffle);
        }

        let (is_room, known_warnings) = (self.is_room(), self.world.warnings().len());
        self.world.update_from_camera(engine, |camera| {
            let camera = if is_room { room::tour(seconds) } else { camera };
            // A camera's tilt belongs with its own direction, and would lean the head along any other.
            let up = up.unwrap_or(if forward.is_some() { [0.0, 1.0, 0.0] } else { camera.up() });
            Pose::at(at.unwrap_or(camera.position())).oriented(forward.unwrap_or(camera.forward()), up)
        });
        self.world.warnings()[known_warnings..].iter().for_each(warn);
    }

    /// An offline engine on which the scene has run for `seconds`.
    pub fn run_until(&mut self, seconds: f64) -> Result<Offline> {
        let mut engine = self.offline(SampleRate::default());
        // The clock leads the output by the latency once anything is rendered.
        let frames = engine.sample_rate().frames(seconds).saturating_sub(engine.latency() as u64);
        self.render(&mut engine, frames, |_| Ok(()))?;
        self.update(&mut engine, seconds);
        Ok(engine)
    }

    /// Renders the first `frames`, handing them over interleaved, a step at a time.
    pub fn render(
        &mut self,
        engine: &mut Offline,
        frames: u64,
        mut take: impl FnMut(&[f32]) -> Result<()>,
    ) -> Result<()> {
        let (mut block, channels) = (Vec::new(), engine.output_mode().channels());
        let mut done = 0;
        while done < frames {
            let seconds = engine.seconds();
            self.update(engine, seconds);
            let step = (engine.frames_to_next_update() as u64).min(frames - done);
            block.resize(step as usize * channels, 0.0);
            engine.render_interleaved(&mut block);
            take(&block)?;
            done += step;
        }
        engine.take_warnings().iter().for_each(warn);
        Ok(())
    }
}

pub fn warn(warning: &impl ToString) {
    eprintln!("warning: {}", plain(&warning.to_string()));
}

/// From now on Ctrl-C and SIGTERM do not end the process, but make the returned function true.
pub fn catch_interrupt() -> Result<fn() -> bool> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    Ok(|| INTERRUPTED.load(Ordering::Relaxed))
}
