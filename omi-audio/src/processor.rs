//! What a node of the graph does to its samples, and how a kind of node is described.

use crate::output_mode::OutputMode;
use crate::sample_rate::SampleRate;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The work of one node. It is made on the application's thread, runs on the audio thread, and goes back to be dropped.
///
/// Beyond stereo, a node has one for each pair of its [channels](crate::OutputMode), all with the same parameters and
/// sidechain.
pub trait Processor: Send {
    /// Turns one block into the next. This must not allocate, free, lock or block, and its samples must not depend on
    /// how time is cut into blocks. Samples that are not finite are silenced, and a panic silences the node.
    fn process(&mut self, io: Io<'_, '_>);

    /// The frames by which it delays its input without meaning to, for all its life. Parallel paths are delayed to
    /// match. At most 65,536; default 0.
    fn latency(&self) -> usize {
        0
    }

    /// Whether silence would now give silence and change nothing, so that silent blocks may be left out.
    fn is_at_rest(&self) -> bool {
        false
    }
}

/// One block of 1 to 512 frames. Every slice of samples has that length.
#[derive(Debug)]
#[non_exhaustive]
pub struct Io<'a, 'b> {
    /// Each channel of the first input, to be turned into the first output. With no input it is silent.
    pub main: &'a mut [&'b mut [f32]],
    /// The channels of each further input, one input after another.
    pub inputs: &'a [&'a [f32]],
    /// The same for the further outputs, which begin silent.
    pub outputs: &'a mut [&'b mut [f32]],
    /// Each channel of the sidechain. Empty while nothing is connected to it.
    pub sidechain: &'a [&'a [f32]],
    /// In the order of the [`Kind`]'s, and within their ranges.
    pub params: &'a [Value<'a>],
}

/// A parameter over one block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// The same on every frame, as one at control rate always is.
    Steady(f32),
    /// One value for each frame.
    Moving(&'a [f32]),
}

impl Value<'_> {
    /// On a frame of the block.
    #[inline(always)]
    pub fn at(&self, frame: usize) -> f32 {
        match self {
            Self::Steady(value) => *value,
            Self::Moving(values) => values[frame],
        }
    }

    /// Multiplies each sample of the block by it.
    #[inline(always)]
    pub fn scale(&self, samples: &mut [f32]) {
        match *self {
            Self::Steady(1.0) => {}
            Self::Steady(value) => samples.iter_mut().for_each(|sample| *sample *= value),
            Self::Moving(values) => {
                samples.iter_mut().zip(values).for_each(|(sample, value)| *sample *= value)
            }
        }
    }
}

/// What a processor is made for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// The engine's.
    pub rate: SampleRate,
    /// Of each of its ports: one or two.
    pub channels: usize,
    /// The first value of each parameter.
    pub params: &'a [f32],
    pub(crate) mode: OutputMode,
}

/// The name of a parameter, as a layout file spells it. It ends in its unit, unless it is a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param(pub &'static str);

/// How a processor hears a parameter change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamRate {
    /// A ramp or a modulation on each frame of the clock that is a multiple of 32, and a step on its own frame.
    Control,
    /// On every frame.
    Audio,
    /// As `Control`, but a plain change is a step. For gates and choices.
    Switch,
}

/// One parameter of a [`Kind`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParamInfo {
    /// Its name.
    pub param: Param,
    /// The values that it can be set to. Modulation is held within them.
    pub range: RangeInclusive<f32>,
    /// Its value unless another is given.
    pub default: f32,
    /// How changes are heard.
    pub rate: ParamRate,
}

type Maker = dyn Fn(Setup<'_>) -> Box<dyn Processor> + Send + Sync;

/// A kind of node: its name, ports and parameters, and how to make its processor. The built-in kinds are made this
/// way too. See [`Engine::register`](crate::Engine::register).
#[derive(Clone)]
#[must_use]
pub struct Kind {
    pub(crate) name: &'static str,
    pub(crate) params: Vec<ParamInfo>,
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    pub(crate) has_sidechain: bool,
    pub(crate) is_mono: bool,
    /// Whether one processor is given every plane of a wide bus. Otherwise each pair has its own.
    pub(crate) takes_all_planes: bool,
    pub(crate) tail: fn(&[f32]) -> f64,
    /// Whether a processor that was made with the first values can go on with the second.
    pub(crate) has_room: fn(&[f32], &[f32]) -> bool,
    pub(crate) make: Arc<Maker>,
}

impl Kind {
    /// The most inputs, and the most outputs.
    pub const MAX_PORTS: usize = 8;
    /// The most parameters.
    pub const MAX_PARAMS: usize = 64;

    /// One with a stereo input and output, no parameters and no tail.
    pub fn new<P: Processor + 'static>(
        name: &'static str,
        make: impl Fn(Setup<'_>) -> P + Send + Sync + 'static,
    ) -> Self {
        let make: Arc<Maker> = Arc::new(move |setup| Box::new(make(setup)));
        Self {
            name,
            params: Vec::new(),
            inputs: 1,
            outputs: 1,
            has_sidechain: false,
            is_mono: false,
            takes_all_planes: false,
            tail: |_| 0.0,
            has_room: |_, _| true,
            make,
        }
    }

    /// Adds a parameter. The range must be finite, and hold the default. The name may not be one that a layout file
    /// gives to every insert: `kind`, `sidechain`, `pre_fader` or `mono`.
    pub fn param(mut self, param: Param, range: RangeInclusive<f32>, default: f32, rate: ParamRate) -> Self {
        self.params.push(ParamInfo { param, range, default, rate });
        self
    }

    /// How many inputs it has, which is 0 for one that makes a signal, and how many outputs, which is at least 1.
    pub fn ports(self, inputs: usize, outputs: usize) -> Self {
        Self { inputs, outputs, ..self }
    }

    /// Gives it a sidechain: an input that it listens to, and does not pass on.
    pub fn sidechain(self) -> Self {
        Self { has_sidechain: true, ..self }
    }

    /// Makes its ports mono.
    pub fn mono(self) -> Self {
        Self { is_mono: true, ..self }
    }

    /// The seconds for which it sounds after its input stops, from its parameters. A removed node rings for that long.
    pub fn tail(self, seconds: fn(&[f32]) -> f64) -> Self {
        Self { tail: seconds, ..self }
    }

    /// What [`Effect::new`](crate::graph::Effect::new) and a layout file call it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its parameters.
    pub fn params(&self) -> &[ParamInfo] {
        &self.params
    }

    pub(crate) fn on_all_planes(self) -> Self {
        Self { takes_all_planes: true, ..self }
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|info| info.param.0.eq_ignore_ascii_case(name))
    }

    pub(crate) fn is_usable(&self) -> bool {
        let is_sound = |(index, info): (usize, &ParamInfo)| {
            let is_finite = (info.range.end() - info.range.start()).is_finite();
            // A layout file has these beside the parameters.
            let is_reserved = ["kind", "sidechain", "pre_fader", "mono"].contains(&info.param.0);
            is_finite
                && info.range.contains(&info.default)
                && self.find(info.param.0) == Some(index)
                && !is_reserved
        };
        self.inputs <= Self::MAX_PORTS
            && (1..=Self::MAX_PORTS).contains(&self.outputs)
            && self.params.len() <= Self::MAX_PARAMS
            && self.params.iter().enumerate().all(is_sound)
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Kind").field("name", &self.name).field("params", &self.params).finish_non_exhaustive()
    }
}
