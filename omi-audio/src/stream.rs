//! Samples that reach a voice while it plays: from a file on the decoding thread, or from the application.

mod generator;
mod pump;
mod streamer;

pub use generator::Generator;
pub use pump::Pump;
pub use streamer::Streamer;
