//! One file per peer. Each is set up the cheapest way found that still plays the workload.

mod firewheel;
mod fyrox;
mod kira;
mod miniaudio;
mod oddio;
mod omi_audio;
mod omi_audio_gltf;
mod openal;
mod rodio;
mod web_audio;

use crate::measure::{Trace, drive};
use crate::workload::Scene;

pub fn run(peer: &str, scene: &Scene) -> Result<Trace, String> {
    let (name, variant) = peer.split_once(':').unwrap_or((peer, ""));
    if scene.one_shots
        && !["omi-audio", "openal", "openal-old", "fyrox", "oddio", "firewheel", "miniaudio"].contains(&peer)
    {
        return Err(format!("churn is not implemented for {peer}"));
    }
    if scene.binaural && !["omi-audio", "openal", "openal-old", "fyrox"].contains(&name) {
        return Err(format!("binaural is not implemented for {peer}"));
    }
    Ok(match (name, variant) {
        ("firewheel", "" | "muffle") => drive(firewheel::Firewheel::new(scene, variant == "muffle"), scene),
        ("fyrox", "") => drive(fyrox::Fyrox::new(scene)?, scene),
        ("kira", "") => drive(kira::Kira::new(scene), scene),
        ("miniaudio", "") => drive(miniaudio::Miniaudio::new(scene), scene),
        ("oddio", "" | "buffered") => drive(oddio::Spatial::new(scene, variant == "buffered"), scene),
        ("oddio", "mixer") => drive(oddio::Plain::new(scene), scene),
        ("omi-audio", "" | "linear") => drive(omi_audio::OmiAudio::new(scene, variant == "linear"), scene),
        ("omi-audio", "gltf") => drive(omi_audio_gltf::Gltf::new(scene), scene),
        ("openal", _) => drive(openal::OpenAl::new(scene, "PEERS_OPENAL", variant)?, scene),
        ("openal-old", _) => drive(openal::OpenAl::new(scene, "PEERS_OPENAL_OLD", variant)?, scene),
        ("rodio", "") => drive(rodio::Rodio::new(scene), scene),
        ("web-audio-api", "") => web_audio::run(scene),
        _ => return Err(format!("unknown peer {peer}")),
    })
}

pub fn run_graph(peer: &str, scene: &Scene) -> Result<Trace, String> {
    Ok(match peer {
        "firewheel" => drive(firewheel::Firewheel::with_graph(scene), scene),
        "kira" => drive(kira::Kira::with_graph(scene), scene),
        "omi-audio" => drive(omi_audio::OmiAudio::with_graph(scene), scene),
        _ => return Err(format!("graph is not implemented for {peer}")),
    })
}
