//! A multiplier.

use crate::limits::GAINS;
use crate::processor::{Io, Kind, Param, ParamRate, Processor};

pub fn kind() -> Kind {
    Kind::new("gain", |_| Gain)
        .param(Param::GAIN, -GAINS.end()..=*GAINS.end(), 1.0, ParamRate::Audio)
        .on_all_planes()
}

struct Gain;

impl Processor for Gain {
    fn process(&mut self, io: Io<'_, '_>) {
        io.main.iter_mut().for_each(|samples| io.params[0].scale(samples));
    }

    fn is_at_rest(&self) -> bool {
        true
    }
}
