//! Attack, decay, sustain and release, in straight lines from 0 to 1.

use crate::processor::{Io, Kind, Param, ParamRate, Processor};

pub fn kind() -> Kind {
    Kind::new("envelope", |setup| Envelope {
        rate: setup.rate.hz().into(),
        level: 0.0,
        stage: Stage::Release(0.0),
    })
    .param(Param::ATTACK_SECONDS, 0.0..=60.0, 0.01, ParamRate::Control)
    .param(Param::DECAY_SECONDS, 0.0..=60.0, 0.1, ParamRate::Control)
    .param(Param::SUSTAIN, 0.0..=1.0, 0.7, ParamRate::Control)
    .param(Param::RELEASE_SECONDS, 0.0..=60.0, 0.3, ParamRate::Control)
    .param(Param::GATE, 0.0..=1.0, 0.0, ParamRate::Switch)
    .ports(0, 1)
    .mono()
}

#[derive(Clone, Copy)]
enum Stage {
    Attack,
    Decay,
    /// From this level.
    Release(f64),
}

struct Envelope {
    rate: f64,
    level: f64,
    stage: Stage,
}

impl Processor for Envelope {
    fn process(&mut self, io: Io<'_, '_>) {
        let [attack, decay, sustain, release, gate] =
            std::array::from_fn(|index| f64::from(io.params[index].at(0)));
        let [attack, decay, release] =
            [attack, decay, release].map(|seconds| (seconds * self.rate).round().max(1.0));
        self.stage = match (self.stage, gate > 0.5) {
            (Stage::Release(_), true) => Stage::Attack,
            (Stage::Attack | Stage::Decay, false) => Stage::Release(self.level),
            (stage, _) => stage,
        };
        for sample in &mut *io.main[0] {
            self.level = match self.stage {
                Stage::Attack => (self.level + 1.0 / attack).min(1.0),
                Stage::Decay => (self.level - (1.0 - sustain) / decay).max(sustain),
                Stage::Release(from) => (self.level - from / release).max(0.0),
            };
            if matches!(self.stage, Stage::Attack) && self.level > 1.0 - 1e-9 {
                self.stage = Stage::Decay;
            }
            *sample = self.level as f32;
        }
    }
}
