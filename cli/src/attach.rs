//! `omi-audio attach`.

use crate::arguments::{Attach, Curves, Model};
use crate::listening::{catch_interrupt, warn};
use crate::output::{check_is_not, write_together};
use crate::text::plain;
use anyhow::{Result, ensure};
use omi_audio::model::{Cone, Distance, DistanceModel, Emitter, EmitterKind, Positional, Source};
use scene_loader::{Attached, Attachment, Key};
use std::io::{self, Write};

pub fn run(arguments: &Attach) -> Result<()> {
    let Attach { scene, clip, out, .. } = arguments;
    check_is_not(out, Some(clip), "clip")?;
    let Attached { scene: bytes, companions, notes, .. } = attachment(arguments).apply(scene, out)?;
    notes.iter().for_each(warn);
    ensure!(!arguments.strict || notes.is_empty(), "--strict, and there are {} warning(s)", notes.len());
    // From here on Ctrl-C would leave some of the files.
    catch_interrupt()?;
    write_together(&companions, (out, &bytes))?;
    for path in companions.iter().map(|(path, _)| path).chain([out]) {
        writeln!(io::stdout(), "Wrote {}", plain(&path.to_string_lossy()))?;
    }
    Ok(())
}

fn attachment(arguments: &Attach) -> Attachment {
    let Attach { clip, node, name, looping, no_autoplay, global, gain, playback_rate, curves, .. } =
        arguments;
    let name = name.clone().or_else(|| Some(clip.file_stem()?.to_string_lossy().into_owned()));
    let kind = if *global { EmitterKind::Global } else { positional(curves).into() };
    Attachment {
        clip: clip.clone(),
        node: node.as_deref().map(Key::from),
        emitter: Emitter { name, kind, gain: *gain, ..Emitter::default() },
        source: Source {
            looping: *looping,
            autoplay: !no_autoplay,
            playback_rate: *playback_rate,
            ..Source::default()
        },
    }
}

fn positional(curves: &Curves) -> Positional {
    let default = Distance::default();
    let distance = Distance {
        model: match curves.distance_model {
            Some(Model::Linear) => DistanceModel::Linear,
            Some(Model::Exponential) => DistanceModel::Exponential,
            Some(Model::Inverse) | None => DistanceModel::Inverse,
        },
        reference: curves.ref_distance.unwrap_or(default.reference),
        max: curves.max_distance.unwrap_or(default.max),
        rolloff: curves.rolloff.unwrap_or(default.rolloff),
        ..default
    };
    // The draft's inner angle is a full turn, which would leave nothing of the outer one.
    let cone = curves.cone_inner.or(curves.cone_outer).map(|inner| Cone {
        inner_angle: inner.to_radians(),
        outer_angle: curves.cone_outer.unwrap_or(360.0).to_radians(),
        outer_gain: curves.cone_outer_gain.unwrap_or(0.0),
    });
    Positional { distance, cone }
}
