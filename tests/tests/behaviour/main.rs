//! The libraries as a user calls them, judged by the samples that come out.

mod animation;
mod background;
mod bridge;
mod clicks;
mod clips;
mod curves;
mod dialects;
mod encodings;
mod events;
mod gltf_corpus;
mod khr;
mod loader;
mod map;
mod master;
mod oracle;
mod playback;
mod pointers;
mod probe;
mod real_time;
mod resampling;
mod resolver;
mod stealing;
mod vrml;
mod vrml_corpus;
mod web;
