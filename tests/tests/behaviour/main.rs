//! The libraries as a user calls them, judged by the samples that come out.

mod bridge;
mod clicks;
mod clips;
mod curves;
mod khr;
mod loader;
mod master;
mod oracle;
mod playback;
mod real_time;
mod resampling;
mod resolver;
mod stealing;
mod vrml;
mod vrml_corpus;
