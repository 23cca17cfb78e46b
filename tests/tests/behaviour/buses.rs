//! Faders, sliders, switches, meters and sends.

use approx::assert_abs_diff_eq;
use omi_audio::graph::GraphError;
use omi_audio::{Bus, Engine, Late, Offline, Play, SoundState, Warning};
use omi_audio_tests::files::fixture;
use omi_audio_tests::signal::{constant, ear, settled, sine_clip};
use scene_loader::World;

const GUNS: Bus = Bus::named("Guns");

/// Each bus plays its own power of two, so that the sum says which are heard.
fn playing() -> Offline {
    let mut engine = Engine::offline();
    engine.edit(|patch| patch.add_bus(GUNS, Bus::SFX)).unwrap();
    for (bus, level) in [(Bus::MASTER, 1.0), (Bus::MUSIC, 2.0), (Bus::SFX, 4.0), (GUNS, 8.0), (Bus::UI, 16.0)]
    {
        engine.play(constant(level / 64.0, 1), Play::global().looping(true).to(bus));
    }
    engine
}

fn heard(engine: &mut Offline) -> f32 {
    64.0 * settled(engine)[0]
}

#[test]
fn the_fader_and_the_square_of_the_slider_multiply_down_the_tree() {
    let mut engine = playing();
    let names = Vec::from_iter(engine.buses().into_iter().map(|state| state.bus.to_string()));
    assert_eq!((names.join(" "), heard(&mut engine)), ("Master Music SFX UI Voice Guns".into(), 31.0));
    engine.set_bus_slider(Bus::SFX, 0.5);
    engine.set_bus_volume_db(Bus::named("sfx"), -20.0);
    engine.set_bus_volume_db(GUNS, 20.0);
    assert_abs_diff_eq!(heard(&mut engine), 19.0 + 0.025 * 84.0, epsilon = 1e-4);
    assert_eq!(engine.bus(Bus::SFX).map(|state| (state.volume_db, state.slider)), Some((-20.0, 0.5)));
}

#[test]
fn a_solo_is_heard_with_its_children_and_through_its_parents_and_sends() {
    let mut engine = playing();
    engine
        .edit(|patch| {
            patch.connect(GUNS, Bus::UI).and_then(|()| patch.connect(Bus::MUSIC.pre_fader(), Bus::UI))
        })
        .unwrap();
    for (soloed, expected) in
        [(&[GUNS][..], 16.0), (&[Bus::SFX], 20.0), (&[Bus::UI, GUNS], 32.0), (&[], 41.0)]
    {
        engine
            .buses()
            .into_iter()
            .for_each(|state| engine.set_bus_soloed(&state.bus, soloed.contains(&state.bus)));
        assert_eq!(heard(&mut engine), expected, "{soloed:?}");
    }
    engine.set_bus_muted(Bus::SFX, true);
    assert_eq!(heard(&mut engine), 29.0);
}

#[test]
fn a_pre_fader_send_ignores_the_fader_and_obeys_the_player() {
    let mut engine = playing();
    engine
        .edit(|patch| {
            patch.send(GUNS.pre_fader(), Bus::VOICE, 0.5).and_then(|()| patch.send(GUNS, Bus::VOICE, 0.25))
        })
        .unwrap();
    assert_eq!(heard(&mut engine), 37.0);
    engine.set_bus_volume_db(GUNS, f32::NEG_INFINITY);
    assert_eq!(heard(&mut engine), 27.0);
    engine.set_bus_slider(GUNS, 0.0);
    assert_eq!(heard(&mut engine), 23.0);
}

#[test]
fn a_sound_has_sends_of_its_own_and_an_unknown_bus_means_master() {
    let mut engine = Engine::offline();
    engine.set_bus_slider(Bus::UI, 0.5);
    let sound = engine.play(
        constant(1.0 / 64.0, 1),
        Play::global().looping(true).to(GUNS).send(Bus::UI, 8.0).send(GUNS, 4.0),
    );
    assert_eq!(heard(&mut engine), 3.0);
    engine.edit(|patch| patch.add_bus(GUNS, Bus::UI)).unwrap();
    assert_eq!(heard(&mut engine), 3.25);
    engine.set_send(sound, Bus::UI, 0.0);
    let frame = engine.now() + 1000;
    engine.at(frame, Late::Drop, |engine| engine.set_destination(sound, Bus::SFX)).unwrap();
    let out = ear(&engine.render(2000), 0);
    assert_eq!([out[1128], out[1129 + 239], out[1999]].map(|sample| 64.0 * sample), [1.25, 1.625, 2.0]);

    engine.set_bus_muted(Bus::named("Typo"), true);
    assert_eq!(engine.take_warnings(), [Warning::Graph(GraphError::NoSuchBus(Bus::named("Typo")))]);
}

#[test]
fn a_meter_shows_its_own_bus_after_the_fader_and_falls_in_silence() {
    let mut engine = Engine::offline();
    engine.set_bus_volume_db(Bus::MUSIC, -6.0);
    let sound = engine.play(sine_clip(1000), Play::ears(1.0, 0.0).looping(true).to(Bus::MUSIC));
    engine.render(96_000);
    let levels = |engine: &Engine, bus| engine.bus(bus).unwrap().levels;
    assert_abs_diff_eq!(levels(&engine, Bus::MUSIC).peak_dbfs()[0], -12.02, epsilon = 0.02);
    assert_abs_diff_eq!(levels(&engine, Bus::MASTER).rms_dbfs()[0], -15.03, epsilon = 0.1);
    assert_eq!((levels(&engine, Bus::MUSIC).peak[1], levels(&engine, Bus::SFX).rms), (0.0, [0.0; 2]));
    engine.stop(sound);
    engine.render(48_000);
    assert_abs_diff_eq!(levels(&engine, Bus::MUSIC).peak_dbfs()[0], -41.0, epsilon = 0.5);
}

#[test]
fn a_bus_holds_its_own_sounds_to_its_voices_and_a_loop_comes_back() {
    let (mut engine, clip) = (Engine::offline(), constant(0.01, 5000));
    let others = [(); 3].map(|()| engine.play(&clip, Play::global().priority(-9.0)));
    let on_bus = |priority| Play::global().to(Bus::SFX).priority(priority);
    let [hum, first, second] = [(0.0, true), (1.0, false), (2.0, false)]
        .map(|(priority, looping)| engine.play(&clip, on_bus(priority).looping(looping)));
    engine.set_bus_voices(Bus::SFX, Some(2));
    let third = engine.play(&clip, on_bus(3.0));
    let states = [hum, first, second, third, others[0]].map(|sound| engine.state(sound));
    assert_eq!(
        states,
        [SoundState::Waiting, SoundState::Ended, SoundState::Mixed, SoundState::Mixed, SoundState::Mixed]
    );
    engine.render(6000);
    assert_eq!(engine.state(hum), SoundState::Mixed);
}

#[test]
fn a_worlds_emitters_play_into_sfx_unless_they_are_sent_elsewhere() {
    let (mut engine, mut world) = (Engine::offline(), World::open(fixture("radio.gltf")).unwrap());
    let mut is_heard_on = |world: &mut World, bus| {
        world.update(&mut engine, [0.0; 3]);
        engine.render(4800);
        engine.bus(bus).unwrap().levels.peak[1] > 0.0
    };
    assert!(is_heard_on(&mut world, Bus::SFX) && !is_heard_on(&mut world, Bus::VOICE));
    world.emitter_mut("Radio").unwrap().set_destination(Bus::VOICE);
    assert!(is_heard_on(&mut world, Bus::VOICE));
}
