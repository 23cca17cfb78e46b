//! Spatial audio.
pub mod curves;
pub mod khr;
mod limits;
pub mod model;
mod pose;
mod sample_rate;
pub use limits::{GAINS, RATES};
pub use pose::Pose;
pub use sample_rate::{SampleRate, SampleRateError};
