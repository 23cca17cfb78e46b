//! `omi-audio walk`.

use crate::arguments::{Scene, Walk};
use crate::listening::{Listening, warn};
use crate::opening::Purpose;
use crate::{devices, opening, text};
use anyhow::{Result, anyhow};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

pub fn run(Walk { seconds, speaker, scene }: &Walk) -> Result<()> {
    let mut listening = Listening::open(scene, Purpose::Listening)?;
    // The room's wall is drawn, so it should be heard.
    listening.world.set_occlusion(scene.occlusion || listening.is_room());
    listening.check_strict()?;
    let options = scene.clone();
    let mut engine = devices::open(speaker, listening.settings())?;
    listening.set_up(&mut engine);
    let walk = omi_audio_demo::Walk {
        engine,
        world: listening.world,
        file: scene.file.clone(),
        opener: Arc::new(move |file| {
            reopen(&options, file).map_err(|error| text::plain(&format!("{error:#}")))
        }),
        at: scene.at,
        forward: scene.forward,
        muffle: scene.muffle,
        triggers: scene.trigger.iter().map(|trigger| (trigger.seconds, trigger.name.clone())).collect(),
        warn: |warning| warn(&warning),
        seconds: *seconds,
    };
    let pose =
        walk.run().map_err(|error| anyhow!("cannot open a window: {error}; `omi-audio play` needs none"))?;
    Ok(writeln!(
        io::stdout(),
        "Left at --at {} --forward {}",
        text::vector(pose.position()),
        text::vector(pose.forward())
    )?)
}

/// The options that name parts of the first file mean nothing in another.
fn reopen(options: &Scene, file: &Path) -> Result<scene_loader::World> {
    let mut options = options.clone();
    if options.file.replace(file.into()).is_none_or(|first| first != file) {
        (options.root, options.scene, options.animation) = (None, None, Vec::new());
    }
    let world = opening::open(&options, Purpose::Listening)?;
    world.warnings().iter().for_each(warn);
    writeln!(io::stdout(), "Opened {}", text::plain(&file.to_string_lossy()))?;
    Ok(world)
}
