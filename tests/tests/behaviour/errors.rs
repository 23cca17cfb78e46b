//! What all the libraries' errors have in common.

use omi_audio::graph::{BusLayout, GraphError, LayoutError};
use omi_audio::model::{Property, PropertyError};
use omi_audio::{
    Bus, Clip, ClipError, Engine, Hrtf, HrtfError, Late, SampleRate, SampleRateError, ScheduleError, Zzfx,
    ZzfxError,
};
use scene_loader::{ChoiceError, World, vrml97};
use std::error::Error;

/// As `?` does for `anyhow`, and for another thread.
fn boxed<T, E: Error + Send + Sync + 'static>(result: Result<T, E>) -> Box<dyn Error + Send + Sync> {
    result.err().expect("the call should fail").into()
}

#[test]
fn each_can_be_boxed_and_reads_as_part_of_a_sentence() {
    let (mut engine, mut world) = (Engine::offline(), World::default());
    let errors = [
        boxed::<_, ClipError>(Clip::decode(&b"text"[..])),
        boxed::<_, HrtfError>(Hrtf::from_sofa(b"text")),
        boxed::<_, SampleRateError>("1".parse::<SampleRate>()),
        boxed::<_, ZzfxError>("text".parse::<Zzfx>()),
        boxed::<_, PropertyError>("/text".parse::<Property>()),
        boxed::<_, LayoutError>(BusLayout::from_json("text")),
        boxed::<_, GraphError>(engine.edit(|patch| patch.remove_bus(Bus::named("text")))),
        boxed::<_, ScheduleError>(engine.at(0, Late::Play, |engine| engine.set_master_gain(-1.0))),
        boxed::<_, scene_loader::Error>(World::from_bytes(b"text")),
        boxed::<_, ChoiceError>(world.choose_animations(["text"])),
        boxed::<_, vrml97::EventError>(world.trigger("text")),
    ];
    for message in errors.map(|error| error.to_string()) {
        assert!(message.starts_with(char::is_lowercase) && !message.ends_with('.'), "{message}");
    }
}
