//! Opening the world that the shared options name.

use crate::arguments::Scene;
use anyhow::{Context, Result};
use omi_audio::SampleRate;
use scene_loader::{Loader, World};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A scene from the web does not wait for its clips.
    Live,
    Listening,
    /// Long clips are read through for their flaws.
    Checking,
}

pub fn open(options: &Scene, purpose: Purpose) -> Result<World> {
    let purpose = if options.strict { Purpose::Checking } else { purpose };
    let live = (purpose == Purpose::Live).then(SampleRate::default);
    let loader = options.root.iter().fold(Loader::new(), Loader::root);
    let loader = options.scene.as_deref().into_iter().fold(loader, Loader::scene);
    let loader = if purpose == Purpose::Checking { loader.examine_streams() } else { loader };
    let loader = if options.occlusion { loader.occlusion() } else { loader };
    let mut world = match &options.file {
        Some(file) => match url(file) {
            Some(url) => open_url(live.into_iter().fold(loader, Loader::in_background), url),
            None => loader.open(file).map_err(Into::into),
        }
        .with_context(|| format!("cannot open {}", file.display()))?,
        None => omi_audio_demo::world(),
    };
    world.set_occlusion(options.occlusion);
    match &options.animation[..] {
        [] => {}
        [name] if name == "none" && world.animation_mut("none").is_none() => world.stop_animations(),
        names => world
            .choose_animations(names.iter().map(String::as_str))
            .map_err(|error| anyhow::anyhow!("{error}; `inspect` lists the animations"))?,
    }
    if options.play_all {
        world.play_all();
    }
    Ok(world)
}

pub fn url(file: &Path) -> Option<&str> {
    let is_web =
        |(scheme, _): (&str, _)| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    file.to_str().filter(|text| text.split_once("://").is_some_and(is_web))
}

#[cfg(feature = "http")]
fn open_url(loader: Loader, url: &str) -> Result<World> {
    Ok(loader.open_url(url)?)
}

#[cfg(not(feature = "http"))]
fn open_url(_: Loader, _: &str) -> Result<World> {
    anyhow::bail!("this build lacks the `http` feature")
}
