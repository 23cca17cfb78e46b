//! The reasons, beside faults, for which a file says less than its author meant.

use super::root::Root;
use crate::warning::{Cause, Warning};
use omi_audio::dialects::Origins;
use scene_bridge::Bridge;
use std::collections::BTreeSet;

/// Extensions with sound that is not played.
const UNSUPPORTED: [&str; 2] = ["MPEG_audio_spatial", "KHR_audio_graph"];

/// Extensions that can start or change a sound, and are not run.
const NOT_RUN: [&str; 2] = ["KHR_interactivity", "EXT_property_animation"];

const EMITTER_EXTENSIONS: [&str; 4] =
    ["KHR_audio_emitter", "KHR_audio", "OMI_audio_emitter", "MSFT_audio_emitter"];

pub fn explain(root: &Root<'_>, bridge: &Bridge, origins: &Origins, warnings: &mut Vec<Warning>) {
    let document = bridge.document();
    let placed = (0..document.emitters.len()).filter(|&emitter| !bridge.places(emitter).is_empty());
    let sources: BTreeSet<usize> =
        placed.flat_map(|emitter| document.emitters[emitter].sources.clone()).collect();

    let any_waits = sources.iter().any(|&source| !document.sources[source].autoplay);
    for name in UNSUPPORTED
        .into_iter()
        .chain(NOT_RUN.into_iter().filter(|_| any_waits))
        .filter(|name| root.uses(name))
    {
        warnings.push(Warning::new(format!("/extensions/{name}"), Cause::UnsupportedExtension(name)));
    }
    if let Some(name) =
        EMITTER_EXTENSIONS.into_iter().find(|name| root.uses(name) && bridge.emitters().is_empty())
    {
        warnings.push(Warning::new(format!("/extensions/{name}"), Cause::NothingPlaced));
    }
    let without_audio =
        sources.into_iter().filter(|&source| document.sources[source].encodings().next().is_none());
    warnings.extend(without_audio.map(|source| Warning::new(&origins.sources[source], Cause::NoData)));
}
