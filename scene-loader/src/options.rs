//! What a loader's options come to, for the readers of each format.

use crate::key::Key;
use crate::limits::Limits;
use omi_audio::model::BeyondMax;
use omi_audio::{Clip, ClipError, SampleRate, Storage};
use std::sync::Arc;

pub type Decoder = dyn Fn(&[u8], Option<&str>) -> Option<Result<Clip, ClipError>> + Send + Sync;

#[derive(Default)]
pub struct Options {
    pub beyond_max: Option<BeyondMax>,
    pub limits: Limits,
    pub storage: Storage,
    pub examines_streams: bool,
    pub reads_geometry: bool,
    pub seed: u64,
    pub epoch: Option<f64>,
    pub scene: Option<Key>,
    pub decoder: Option<Arc<Decoder>>,
    /// The rate to convert clips to, if they load in the background.
    pub background: Option<SampleRate>,
}
