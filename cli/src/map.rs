//! `omi-audio map`.

use crate::arguments::Map;
use crate::listening::{Listening, warn};
use crate::opening::Purpose;
use crate::output::{check_is_not, write_whole};
use crate::text::{self, plain, short};
use anyhow::{Result, ensure};
use scene_bridge::Silence;
use scene_loader::{LoudnessMap, Slice};
use std::io::{self, Write};

pub fn run(arguments: &Map) -> Result<()> {
    let Map { out, size, centre, width, time, scene } = arguments;
    ensure!(
        out.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png")),
        "the output must end in .png"
    );
    check_is_not(out, scene.file.as_deref(), "scene")?;
    let mut listening = Listening::open(scene, Purpose::Listening)?;
    listening.check_strict()?;
    let engine = listening.run_until(*time)?;

    let world = &listening.world;
    let mut slice = Slice::around(world, &engine);
    slice.centre[1] = scene.at.map_or(slice.centre[1], |[_, height, _]| height);
    let slice = Slice { centre: centre.unwrap_or(slice.centre), width: width.unwrap_or(slice.width) };
    let map = LoudnessMap::new(world, &engine, slice, *size);
    let listener = (scene.at.is_some() || world.camera().is_some()).then(|| engine.listener());
    let title = scene
        .file
        .as_ref()
        .and_then(|file| file.file_name())
        .map_or("The room".into(), |name| plain(&name.to_string_lossy()));
    let png = omi_audio_demo::picture(&map, world, &engine, listener, &title)?;
    write_whole(out, |file| Ok(file.write_all(&png)?))?;

    let loudest = map.dbfs.fold(f32::NEG_INFINITY, |loudest, &dbfs| loudest.max(dbfs));
    let any_waits = (0..world.emitters().len())
        .any(|index| world.bridge().silence(index, &engine) == Some(Silence::NotStarted));
    if world.emitters().iter().any(|emitter| emitter.is_sounding(&engine)) && !loudest.is_finite() {
        warn(&"what is playing does not reach this slice; --centre and --width move it");
    } else if any_waits && !loudest.is_finite() {
        warn(&format!(
            "nothing is playing {time} s in; --play-all also maps the sounds that wait for a trigger"
        ));
    }
    let level = if loudest.is_finite() { format!("up to {loudest:.1} dBFS") } else { "silent".into() };
    // Anything else may be standard output itself.
    if out.is_file() {
        let (name, centre) = (plain(&out.to_string_lossy()), text::vector(slice.centre));
        writeln!(io::stdout(), "Wrote {name}: {} m wide around {centre}, {level}", short(slice.width))?;
    }
    Ok(())
}
