//! From a file's bytes to samples. All that needs the `decoders` feature is in here.

mod aiff;
mod au;
mod bytes;
mod chunks;
mod codebooks;
mod codec;
mod container;
mod decode;
mod downmix;
mod flac;
mod opening;
mod opus;
mod packets;
mod sniff;
mod streamed;
mod tags;
mod wav;
mod webm;

pub use opening::{Opened, open};
