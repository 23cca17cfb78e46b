//! Setting, ramping, cancelling and modulating parameters.

use approx::assert_abs_diff_eq;
use omi_audio::graph::{Effect, GraphError, Io, Kind, Node, Param, ParamRate, Processor, Ramp, Waveform};
use omi_audio::{Bus, Engine, Late, Offline, Warning};
use omi_audio_tests::signal::{HZ, ear, largest_difference, sine};

const LEVEL: Param = Param("level");

/// Its output is its parameter.
struct Show;

impl Processor for Show {
    fn process(&mut self, io: Io<'_, '_>) {
        io.main[0].iter_mut().enumerate().for_each(|(frame, sample)| *sample = io.params[0].at(frame));
    }
}

fn showing(rate: ParamRate) -> (Offline, Node) {
    let mut engine = Engine::offline();
    engine
        .register(Kind::new("show", |_| Show).ports(0, 1).mono().param(LEVEL, 0.0..=1.0, 0.25, rate))
        .unwrap();
    let node = engine.edit(|patch| patch.add(Effect::new("show"))).unwrap();
    engine.edit(|patch| patch.connect(node, Bus::MASTER)).unwrap();
    (engine, node)
}

fn plan(engine: &mut Engine, frame: u64, change: impl FnOnce(&mut Engine)) {
    engine.at(frame, Late::Drop, change).unwrap();
}

#[test]
fn at_audio_rate_every_frame_is_on_the_curve_and_at_control_rate_every_32nd() {
    let curve = |frame: usize| match frame as f32 {
        ..101.0 => 0.25,
        ..1000.0 => 0.5,
        at @ ..2000.0 => 0.5 + 0.5 * ((at - 1000.0) / 480.0).min(1.0),
        at @ ..8000.0 => 0.01f32.powf(((at - 2000.0) / 4800.0).min(1.0)),
        at => 0.01 + 0.49 * ((at - 8000.0) / 2400.0).min(1.0),
    };
    for rate in [ParamRate::Audio, ParamRate::Control] {
        let (mut engine, node) = showing(rate);
        plan(&mut engine, 101, |engine| engine.ramp_param(node, LEVEL, 0.5, Ramp::Step));
        plan(&mut engine, 1000, |engine| engine.set_param(node, LEVEL, 1.0));
        plan(&mut engine, 2000, |engine| engine.ramp_param(node, LEVEL, 0.01, Ramp::Exponential(0.1)));
        plan(&mut engine, 8000, |engine| engine.ramp_param(node, LEVEL, 0.5, Ramp::Linear(0.05)));
        let heard =
            |frame: usize| if rate == ParamRate::Audio || frame < 128 { frame } else { frame / 32 * 32 };
        let expected = Vec::from_iter((0..9000).map(|frame| curve(heard(frame))));
        assert!(largest_difference(&ear(&engine.render(9000), 0), &expected) < 1e-6, "{rate:?}");
        assert_abs_diff_eq!(engine.param(node, LEVEL).unwrap(), curve(engine.now() as usize), epsilon = 1e-6);
    }
}

#[test]
fn cancelling_holds_the_value_and_drops_what_was_to_come() {
    let (mut engine, node) = showing(ParamRate::Audio);
    engine.ramp_param(node, LEVEL, 0.75, Ramp::Linear(0.1));
    plan(&mut engine, 6000, |engine| engine.set_param(node, LEVEL, 0.0));
    engine.render(2400 - engine.latency());
    engine.cancel_param(node, LEVEL);
    assert!(ear(&engine.render(9000), 0)[engine.latency()..].iter().all(|&sample| sample == 0.5));
}

#[test]
fn modulation_is_added_at_its_depth_and_held_within_the_range() {
    for (rate, grid) in [(ParamRate::Audio, 1), (ParamRate::Control, 32)] {
        let (mut engine, node) = showing(rate);
        let wave = engine.edit(|patch| patch.add(Effect::oscillator(Waveform::Sine, 50.0))).unwrap();
        engine.edit(|patch| patch.send(wave, node.param(LEVEL), 0.5)).unwrap();
        let half = sine(50.0, 2000, HZ);
        let expected = Vec::from_iter((0..2000).map(|frame| (0.25 + half[frame / grid * grid]).max(0.0)));
        assert!(largest_difference(&ear(&engine.render(2000), 0), &expected) < 1e-5, "{rate:?}");
    }
}

#[test]
fn a_bad_name_or_value_changes_nothing_and_says_so() {
    let (mut engine, node) = showing(ParamRate::Audio);
    engine.set_param(node, LEVEL, 2.0);
    engine.set_param(node, Param::MIX, 0.5);
    engine.ramp_param(node, LEVEL, 0.5, Ramp::Linear(-1.0));
    assert!(engine.render(1000).iter().all(|&sample| sample == 0.25));
    let warnings = engine.take_warnings();
    assert_eq!(warnings[1].to_string(), "show has no parameter \"mix\"; it has level");
    assert!(matches!(warnings[..], [Warning::Graph(GraphError::OutOfRange { name: "level", .. }), _, _]));
}
