//! The command, run as a user runs it.

mod attach;
mod corpus;
#[cfg(all(target_os = "linux", feature = "device"))]
mod device;
mod gltf;
mod map;
mod render;
mod reports;
mod run;
mod surroundings;
mod vrml;
#[cfg(all(feature = "window", target_os = "linux"))]
mod walk;
