//! The command, run as a user runs it.

mod corpus;
#[cfg(all(target_os = "linux", feature = "device"))]
mod device;
mod gltf;
mod render;
mod reports;
mod run;
mod vrml;
