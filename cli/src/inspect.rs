//! `omi-audio inspect`.

use crate::arguments::Inspect;
use crate::listening::Listening;
use crate::opening::Purpose;
use crate::text::{self, number, plain, short};
use anyhow::Result;
use omi_audio::khr;
use omi_audio::model::{
    Audio, BeyondMax, Distance, DistanceModel, Document, Ellipsoids, Emitter, EmitterKind, Positional,
    Selection, Source,
};
use scene_bridge::{Bridge, PlacedEmitter};
use scene_loader::{Animation, World};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};

pub fn run(arguments: &Inspect) -> Result<()> {
    let listening = Listening::open(&arguments.scene, Purpose::Checking)?;
    if arguments.json {
        text::print_json(&as_json(&listening.world))?;
    } else {
        print(&listening.world)?;
    }
    listening.check_strict()
}

fn sources<'a>(
    bridge: &'a Bridge,
    emitter: &PlacedEmitter,
) -> impl Iterator<Item = (usize, &'a Source)> + use<'a> {
    let document = bridge.document();
    document.emitters[emitter.model_index()].sources.iter().map(|&index| (index, &document.sources[index]))
}

fn as_json(world: &World) -> Value {
    let bridge = world.bridge();
    let source = |(index, source): (usize, &Source)| {
        json!({
            "index": index,
            "name": source.name,
            "clip": bridge.audio_of(index).or(source.encodings().next()),
            "encodings": Value::from_iter(source.encodings()),
            "playable": bridge.clip_of(index).is_some(),
            "gain": number(source.gain),
            "playback_rate": number(source.playback_rate),
            "loop": source.looping,
            "autoplay": source.autoplay,
            "priority": number(source.priority),
            "repeat_interval": number(source.repeat_interval),
            "repeat_variance": number(source.repeat_variance),
        })
    };
    let emitter = |(index, emitter): (usize, &PlacedEmitter)| {
        json!({
            "name": text::name(emitter),
            "node": emitter.node_name(),
            "kind": text::kind(emitter),
            "position": emitter.pose().position().map(number),
            "forward": emitter.aim().forward().map(number),
            "gain": number(emitter.gain()),
            "curves": curves_as_json(emitter.kind()),
            "started_by": text::starters(world, index),
            "sources": Value::from_iter(sources(bridge, emitter).map(source)),
        })
    };
    let animation = |animation: &Animation| {
        json!({
            "name": animation.name(),
            "seconds": number(animation.seconds() as f32),
            "playing": animation.is_playing(),
            "affects_sound": animation.affects_sound(),
        })
    };
    let clip = |(index, audio): (usize, &Audio)| {
        let clip = bridge.clip(index);
        json!({
            "name": audio.name,
            "from": audio.data.as_ref().map(ToString::to_string),
            "loaded": clip.is_some(),
            "seconds": clip.map(|clip| clip.seconds()),
            "frames": clip.map(|clip| clip.frames()),
            "channels": clip.map(|clip| clip.channel_count()),
            "sample_rate": clip.map(|clip| clip.sample_rate()),
        })
    };
    json!({
        "emitters": Value::from_iter(world.emitters().iter().enumerate().map(emitter)),
        "clips": Value::from_iter(bridge.document().audio.iter().enumerate().map(clip)),
        "scene": world.scene(),
        "scenes": world.scenes(),
        "animations": Value::from_iter(world.animations().iter().map(animation)),
        "warnings": Value::from_iter(world.warnings().iter().map(ToString::to_string)),
    })
}

/// As the extension's `positional` object, which has the names that authors know.
fn curves_as_json(kind: EmitterKind) -> Value {
    let block = khr::write(&Document {
        emitters: vec![Emitter { kind, ..Emitter::default() }],
        ..Document::default()
    });
    block["emitters"][0].get("positional").cloned().unwrap_or(json!({}))
}

fn print(world: &World) -> io::Result<()> {
    let (bridge, mut out) = (world.bridge(), BufWriter::new(io::stdout().lock()));
    writeln!(out, "Emitters: {}", world.emitters().len())?;
    for (index, emitter) in world.emitters().iter().enumerate() {
        writeln!(out, "  {}, gain {}", text::heading(index, emitter), short(emitter.gain()))?;
        for line in curves(emitter) {
            writeln!(out, "      {line}")?;
        }
        for (index, source) in sources(bridge, emitter) {
            writeln!(out, "      source {index}: {}", playback(source, bridge.audio_of(index)))?;
        }
        let model = &bridge.document().emitters[emitter.model_index()];
        if model.selection == Selection::OneByWeight && model.sources.len() > 1 {
            let weights: Vec<_> = sources(bridge, emitter).map(|(_, source)| short(source.weight)).collect();
            writeln!(out, "      plays one of these, by the weights {}", weights.join(", "))?;
        }
        writeln!(out, "      {}", text::started_by(world, index))?;
    }
    writeln!(out, "Clips: {}", bridge.document().audio.len())?;
    for (index, audio) in bridge.document().audio.iter().enumerate() {
        let from = audio.data.as_ref().map(ToString::to_string).or(audio.name.clone());
        let format = bridge.clip(index).map_or("not loaded".into(), |clip| {
            let channels = if clip.channel_count() == 1 { "mono" } else { "stereo" };
            format!("{:.2} s, {channels}, {} Hz", clip.seconds(), clip.sample_rate())
        });
        writeln!(out, "  [{index}] {}: {format}", plain(&from.unwrap_or("(no data)".into())))?;
    }
    print_choices(world, &mut out)?;
    writeln!(out, "Warnings: {}", world.warnings().len())?;
    out.flush()
}

/// What `--scene` and `--animation` can pick from.
fn print_choices(world: &World, out: &mut impl Write) -> io::Result<()> {
    let name = |name: Option<&str>| plain(name.unwrap_or("(no name)"));
    if world.scenes().len() > 1 {
        writeln!(out, "Scenes: {}", world.scenes().len())?;
        for (index, scene) in world.scenes().iter().enumerate() {
            let mark = if world.scene() == Some(index) { ": shown" } else { "" };
            writeln!(out, "  [{index}] {}{mark}", name(scene.as_deref()))?;
        }
    }
    if !world.animations().is_empty() {
        writeln!(out, "Animations: {}", world.animations().len())?;
    }
    for (index, animation) in world.animations().iter().enumerate() {
        let state = if animation.is_playing() { "loops" } else { "off" };
        let effect = if animation.affects_sound() { "" } else { ", changes no sound" };
        writeln!(
            out,
            "  [{index}] {}: {:.2} s, {state}{effect}",
            name(animation.name()),
            animation.seconds()
        )?;
    }
    Ok(())
}

fn curves(emitter: &PlacedEmitter) -> Vec<String> {
    let facing = text::vector(emitter.aim().forward());
    match emitter.kind() {
        EmitterKind::Global => Vec::new(),
        EmitterKind::Positional(Positional {
            distance: Distance { model, reference, max, rolloff, beyond_max },
            cone,
        }) => {
            // The linear model passes over a maximum that is not past its reference, with a warning.
            let least_max = if model == DistanceModel::Linear { reference } else { 0.0 };
            let (model, end) = (
                format!("{model:?}").to_lowercase(),
                if max > least_max && beyond_max != BeyondMax::KeepFading {
                    format!(" to {} m", short(max))
                } else {
                    String::new()
                },
            );
            let mut lines =
                vec![format!("{model} fall from {} m{end}, rolloff {}", short(reference), short(rolloff))];
            lines.extend(cone.map(|cone| {
                let [inner, outer] = [cone.inner_angle, cone.outer_angle].map(f32::to_degrees);
                format!(
                    "cone {inner:.0}° to {outer:.0}°, gain {} outside, facing {facing}",
                    short(cone.outer_gain)
                )
            }));
            lines
        }
        EmitterKind::Ellipsoid(Ellipsoids { inner, outer, spatialize }) => {
            let [a, b, c, d] = [inner.front, outer.front, inner.back, outer.back].map(short);
            let pan = if spatialize { "" } else { ", not panned" };
            vec![format!("front {a} to {b} m, back {c} to {d} m, facing {facing}{pan}")]
        }
    }
}

fn playback(source: &Source, played: Option<usize>) -> String {
    let mut parts =
        vec![played.or(source.encodings().next()).map_or("no clip".into(), |audio| format!("clip {audio}"))];
    parts.push(format!("gain {}", short(source.gain)));
    parts.extend((source.playback_rate != 1.0).then(|| format!("rate {}", short(source.playback_rate))));
    parts.extend((source.priority != 0.0).then(|| format!("priority {}", short(source.priority))));
    parts.push(match source {
        Source { looping: true, .. } => "loops".into(),
        Source { repeat_interval: 0.0, .. } => "plays once".into(),
        _ => format!("repeats after {} ± {} s", short(source.repeat_interval), short(source.repeat_variance)),
    });
    parts.extend(source.autoplay.then(|| "autoplay".into()));
    parts.extend(played.is_none().then(|| "NOT PLAYABLE".into()));
    parts.join(", ")
}
