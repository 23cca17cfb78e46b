//! Nodes, ports and connections.

use omi_audio::graph::{Effect, GraphError, Io, Kind, Param, Processor};
use omi_audio::{Bus, Clip, Engine, Late, Offline, Play, Warning};
use omi_audio_tests::graphs::{effects, late};
use omi_audio_tests::signal::{HZ, constant, ear, noise, settled};

fn taps(engine: &mut Offline, frames: usize) -> Vec<(usize, f32)> {
    ear(&engine.render(frames), 0).into_iter().enumerate().filter(|(_, sample)| *sample != 0.0).collect()
}

/// A kind of node that does this to each block.
fn kind(name: &'static str, process: fn(Io<'_, '_>)) -> Kind {
    struct Plain(fn(Io<'_, '_>));
    impl Processor for Plain {
        fn process(&mut self, io: Io<'_, '_>) {
            self.0(io);
        }
    }
    Kind::new(name, move |_| Plain(process))
}

#[test]
fn inserts_equal_the_explicit_graph() {
    let [inserted, explicit] = [true, false].map(|uses_inserts| {
        let mut engine = Engine::offline();
        let start = engine.edit(|patch| {
            let chain = effects().into_iter().take(10).filter(|effect| *effect != Effect::low_pass(40.0));
            if uses_inserts {
                return chain
                    .into_iter()
                    .try_for_each(|effect| patch.insert(Bus::SFX, effect).map(drop))
                    .map(|()| Bus::SFX.into());
            }
            let nodes = chain.map(|effect| patch.add(effect)).collect::<Result<Vec<_>, _>>()?;
            nodes.windows(2).try_for_each(|pair| patch.connect(pair[0], pair[1]))?;
            patch.connect(nodes[nodes.len() - 1], Bus::SFX).map(|()| omi_audio::graph::Place::from(nodes[0]))
        });
        engine.set_bus_volume_db(Bus::SFX, 12.0);
        engine.play(
            Clip::stereo(noise(1, 9000), noise(2, 9000), HZ).unwrap(),
            Play::global().gain(9.0).to(start.unwrap()),
        );
        engine.render(20_000)
    });
    assert!(inserted == explicit && inserted.iter().any(|&sample| sample > 0.005));
}

#[test]
fn a_mono_node_hears_the_average_and_reaches_both_sides() {
    let mut engine = Engine::offline();
    let node = engine.edit(|patch| patch.add(Effect::gain(0.5).mono())).unwrap();
    engine.edit(|patch| patch.connect(node, Bus::MASTER)).unwrap();
    engine.play(constant(1.0, 1), Play::ears(1.0, 0.5).looping(true).to(node));
    assert_eq!(settled(&mut engine), [0.375; 2]);
}

#[test]
fn a_kind_of_ones_own_has_further_ports() {
    let mut engine = Engine::offline();
    let sum_and_difference = kind("matrix", |io| {
        for ((main, other), difference) in io.main.iter_mut().zip(io.inputs).zip(io.outputs) {
            for ((main, other), difference) in main.iter_mut().zip(*other).zip(&mut **difference) {
                (*main, *difference) = (*main + other, *main - other);
            }
        }
    });
    engine.register(sum_and_difference.ports(2, 2)).unwrap();
    let node = engine.edit(|patch| patch.add(Effect::new("matrix"))).unwrap();
    let wired = engine.edit(|patch| {
        patch.connect(Bus::UI.pre_fader(), node.input(1))?;
        patch.send(node.output(0), Bus::SFX, 0.5)?;
        patch.send(node.output(1), Bus::SFX, 0.25)
    });
    engine.set_bus_volume_db(Bus::UI, f32::NEG_INFINITY);
    engine.play(constant(0.5, 1), Play::global().looping(true).to(node));
    engine.play(constant(0.25, 1), Play::ears(1.0, 0.0).looping(true).to(Bus::UI));
    assert_eq!((wired, settled(&mut engine)), (Ok(()), [0.4375, 0.375]));
    assert_eq!(engine.edit(|patch| patch.connect(node.output(2), Bus::SFX)), Err(GraphError::NoSuchPort));
    assert_eq!(engine.register(kind("Reverb", |_| {})), Err(GraphError::UnusableKind("Reverb")));
}

#[test]
fn a_processor_that_panics_or_gives_nan_costs_only_its_own_sound() {
    let mut engine = Engine::offline();
    engine.register(kind("panics", |_| panic!("on purpose"))).unwrap();
    engine.register(kind("nan", |io| io.main[0].fill(f32::NAN))).unwrap();
    for (bus, name) in [(Bus::SFX, "panics"), (Bus::UI, "nan")] {
        engine.edit(|patch| patch.insert(&bus, Effect::new(name))).unwrap();
        engine.play(constant(0.5, 1), Play::ears(1.0, 0.0).looping(true).to(bus));
    }
    engine.play(constant(0.25, 1), Play::global().looping(true));
    assert_eq!((settled(&mut engine), engine.take_warnings()), ([0.25; 2], vec![Warning::ProcessorFault]));
}

#[test]
fn a_loop_needs_a_delay_and_keeps_its_history_through_an_edit() {
    let mut engine = Engine::offline();
    assert_eq!(engine.edit(|patch| patch.connect(Bus::MASTER, Bus::SFX)), Err(GraphError::Cycle));
    assert!(matches!(
        engine.edit(|patch| patch.feed_back(Bus::SFX, Bus::SFX, 0.5, 127)),
        Err(GraphError::OutOfRange { .. })
    ));
    engine.edit(|patch| patch.feed_back(Bus::SFX, Bus::SFX, 0.5, 200)).unwrap();
    engine.play(constant(1.0, 1), Play::global().to(Bus::SFX));
    // This one needs a longer history of the same port.
    let longer = |engine: &mut Engine| engine.edit(|patch| patch.feed_back(Bus::SFX, Bus::UI, 1.0, 9000));
    assert_eq!(taps(&mut engine, 300), [(0, 1.0), (200, 0.5)]);
    longer(&mut engine).unwrap();
    assert_eq!(taps(&mut engine, 600), [(100, 0.25), (300, 0.125), (500, 0.0625)]);
}

#[test]
fn parallel_paths_of_unequal_latency_line_up() {
    let mut engine = Engine::offline();
    let [short, long] = [37, 700].map(|frames| late(&mut engine, frames));
    let wired = engine.edit(|patch| {
        patch.insert(Bus::SFX, short.clone())?;
        patch.insert(Bus::MUSIC, long)?;
        patch.insert(Bus::MUSIC, short)?;
        patch.send(Bus::SFX, Bus::MUSIC, 0.5)
    });
    for bus in [Bus::SFX, Bus::MUSIC, Bus::UI, Bus::MASTER] {
        engine.play(constant(0.125, 1), Play::global().to(bus));
    }
    assert_eq!((wired, engine.latency_of(Bus::MASTER)), (Ok(()), Some(774)));
    assert_eq!(taps(&mut engine, 3000), [(774, 0.5625)]);
}

#[test]
fn a_sidechain_lines_up_with_what_it_acts_on() {
    let mut engine = Engine::offline();
    let (slow, instant) =
        (late(&mut engine, 300), Effect::compressor(-40.0, 100.0).with(Param::ATTACK_SECONDS, 0.0));
    let wired = engine.edit(|patch| {
        patch.insert(Bus::VOICE, slow)?;
        let node = patch.insert(Bus::MUSIC, instant)?;
        patch.connect(Bus::UI, node.sidechain())?;
        patch.connect(Bus::VOICE, node.sidechain())
    });
    engine.play(constant(0.5, 2000), Play::ears(1.0, 0.0).to(Bus::MUSIC));
    for (frame, bus) in [(500, Bus::UI), (1000, Bus::VOICE)] {
        engine
            .at(frame, Late::Drop, |engine| engine.play(constant(1.0, 1), Play::ears(0.0, 1.0).to(bus)))
            .unwrap();
    }
    let out = engine.render(2000);
    assert!(wired.is_ok() && out[[1299, 0]] > 0.4999 && out[[1300, 0]] < 0.01 && out[[1300, 1]] == 1.0);
}
