//! Processors for the tests, and seeded edits of a graph.

use fastrand::Rng;
use omi_audio::graph::{
    Effect, FadeCurve, GraphError, Io, Kind, Node, Param, ParamRate, Patch, Place, Processor, Ramp, Waveform,
};
use omi_audio::{Bus, Engine, Sound};
use std::collections::VecDeque;

/// Every curve.
pub const CURVES: [FadeCurve; 7] = [
    FadeCurve::Linear,
    FadeCurve::Smooth,
    FadeCurve::EqualPower,
    FadeCurve::Exponential,
    FadeCurve::EaseIn,
    FadeCurve::EaseOut,
    FadeCurve::OutThenIn,
];

struct Late(Vec<VecDeque<f32>>);

impl Processor for Late {
    fn process(&mut self, io: Io<'_, '_>) {
        for (line, samples) in self.0.iter_mut().zip(io.main) {
            for sample in &mut **samples {
                let out = line.pop_front().unwrap();
                line.push_back(std::mem::replace(sample, out));
            }
        }
    }

    fn latency(&self) -> usize {
        self.0[0].len()
    }
}

/// One that passes its input on late, and says so.
pub fn late(engine: &mut Engine, frames: u16) -> Effect {
    let kind =
        Kind::new("late", |setup| Late(vec![vec![0.0; setup.params[0] as usize].into(); setup.channels]));
    // It may be there already.
    let _ = engine.register(kind.param(Param("frames"), 1.0..=9999.0, 1.0, ParamRate::Switch));
    Effect::new("late").with(Param("frames"), frames.into())
}

/// One of each built-in kind.
pub fn effects() -> [Effect; 15] {
    [
        Effect::gain(0.7),
        Effect::low_pass(40.0),
        Effect::high_pass(3000.0),
        Effect::band_pass(700.0).with(Param::Q, 8.0),
        Effect::low_shelf(200.0, 6.0),
        Effect::high_shelf(5000.0, -9.0).mono(),
        Effect::peak(1000.0, 9.0),
        Effect::delay(0.0123),
        Effect::compressor(-35.0, 6.0),
        Effect::reverb(0.4),
        Effect::oscillator(Waveform::Sine, 331.0).with(Param::GAIN, 0.1),
        Effect::oscillator(Waveform::Triangle, 331.0).with(Param::GAIN, 0.1),
        Effect::oscillator(Waveform::Saw, 331.0).with(Param::GAIN, 0.1),
        Effect::oscillator(Waveform::Square, 331.0).with(Param::GAIN, 0.1),
        Effect::envelope(0.01, 0.02, 0.1, 0.1).with(Param::GATE, 1.0),
    ]
}

/// Seeded, random use of the graph. Many of its edits are refused.
pub struct Rewirer {
    rng: Rng,
    nodes: Vec<Node>,
    /// How many edits were taken.
    pub edits: usize,
    /// Whether loops and modulation are made, which magnify rounding.
    pub is_wild: bool,
}

impl Rewirer {
    /// One that is not wild.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), nodes: Vec::new(), edits: 0, is_wild: false }
    }

    fn bus(&mut self) -> Bus {
        self.rng.choice([Bus::MASTER, Bus::SFX, Bus::MUSIC, Bus::named("A"), Bus::named("B")]).unwrap()
    }

    fn node(&mut self) -> Option<Node> {
        self.rng.choice(self.nodes.iter().rev().take(8)).copied()
    }

    /// One that may be there.
    pub fn place(&mut self) -> Place {
        self.node().filter(|_| self.rng.bool()).map_or(self.bus().into(), Into::into)
    }

    /// Does one thing.
    pub fn act(&mut self, engine: &mut Engine, sound: Sound) {
        let (place, bus, value) = (self.place(), self.bus(), self.rng.f32());
        let param =
            self.rng.choice([Param::GAIN, Param::MIX, Param::CUTOFF_HZ, Param::FREQUENCY_HZ]).unwrap();
        let level = if param.0.ends_with("hz") { 100.0 + 9000.0 * value } else { value };
        match self.rng.u8(..20) {
            0 => engine.set_bus_slider(bus, value),
            1 => engine.set_bus_muted(bus, value < 0.2),
            2 => engine.set_bus_soloed(bus, value < 0.2),
            3 => engine.set_bus_voices(bus, (value < 0.5).then_some(2)),
            4 => engine.set_destination(sound, place),
            5 => engine.set_send(sound, place, value),
            6 => engine.set_param(place, param, level),
            7 => engine.ramp_param(place, param, level, Ramp::Exponential(0.05)),
            8 => engine.cancel_param(place, param),
            _ => {
                let mut effects = Vec::from(effects());
                effects.push(late(engine, self.rng.u16(1..700)));
                let effect = self.rng.choice(effects).unwrap();
                self.edits += usize::from(engine.edit(|patch| self.edit(patch, effect, param)).is_ok());
            }
        }
    }

    fn edit(&mut self, patch: &mut Patch<'_>, effect: Effect, param: Param) -> Result<(), GraphError> {
        let (from, to, bus, other, node) = (self.place(), self.place(), self.bus(), self.bus(), self.node());
        if self.rng.bool() {
            patch.fade(0.05 * self.rng.f64(), self.rng.choice(CURVES).unwrap())?;
        }
        match (self.rng.u8(..if self.is_wild { 15 } else { 12 }), node) {
            (0, _) => patch.add_bus(bus, other)?,
            (1, _) => patch.route(bus, other)?,
            (2, _) => patch.remove_bus(bus)?,
            (3, _) => self.nodes.push(patch.insert(bus, effect)?),
            (4, _) => patch.send(from, to, 0.5)?,
            (5, _) => patch.disconnect(from, to)?,
            (6 | 7, Some(node)) => patch.remove(node)?,
            (8, Some(node)) => self.nodes.push(patch.replace(node, effect)?),
            (9, Some(node)) => patch.connect(bus.pre_fader(), node.sidechain())?,
            (12, _) => patch.feed_back(from, to, 3.0 * self.rng.f32(), self.rng.usize(128..3000))?,
            (13, Some(node)) => patch.send(from, node.param(param), 1e6 * self.rng.f32().powi(9))?,
            (14, _) => patch.send(from, to, 1e6)?,
            _ => {
                let node = patch.add(effect)?;
                patch.connect(node, to)?;
                self.nodes.push(node);
            }
        }
        Ok(())
    }
}
