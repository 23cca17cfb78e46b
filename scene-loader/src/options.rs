//! What a loader's options come to, for the readers of each format.

use crate::limits::Limits;
use omi_audio::model::BeyondMax;

#[derive(Debug, Default)]
pub struct Options {
    pub beyond_max: Option<BeyondMax>,
    pub limits: Limits,
    pub seed: u64,
    pub epoch: Option<f64>,
}
