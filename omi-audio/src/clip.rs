//! Decoded sound, ready to be shared between any number of voices.

mod aiff;
mod au;
mod chunks;
mod codec;
mod convert;
mod decode;
mod downmix;
mod error;
mod format;
mod opus;
mod pcm;
mod shared;
mod sniff;
mod wav;
mod webm;

pub use error::{ClipError, ClipFlaw};
pub use format::Format;
pub(crate) use pcm::{Form, OVERREAD, Pcm};
pub use shared::Clip;
