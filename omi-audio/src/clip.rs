//! Recordings, in memory or streamed, ready to be shared between any number of sounds.

mod aiff;
mod au;
mod body;
mod bytes;
mod chunks;
mod codebooks;
mod codec;
mod container;
mod convert;
mod decode;
mod downmix;
mod error;
mod form;
mod format;
mod opus;
mod packets;
mod pcm;
mod seam;
mod shared;
mod sniff;
mod source;
mod storage;
mod tape;
mod unroll;
mod wav;
mod webm;

pub use error::{ClipError, ClipFlaw};
pub use format::Format;
pub use shared::Clip;
pub use storage::Storage;

pub(crate) use body::{Body, BodyReader};
pub(crate) use error::guarded;
pub(crate) use form::{ENDLESS, Form, Shape};
pub(crate) use pcm::{OVERREAD, Pcm, clean};
pub(crate) use source::Source;
pub(crate) use tape::Tape;
pub(crate) use unroll::fold;
