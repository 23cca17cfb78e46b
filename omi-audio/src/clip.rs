//! Recordings, in memory or streamed, ready to be shared between any number of sounds.

mod body;
mod convert;
mod error;
#[cfg(feature = "decoders")]
mod file;
mod form;
mod format;
mod pcm;
mod seam;
mod shared;
mod source;
mod storage;
mod tape;
mod unroll;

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
