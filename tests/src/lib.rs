//! Signals, measurements and files for the tests. None of it uses the code under test to work out an answer.

pub mod churn;
pub mod files;
pub mod graphs;
pub mod meshes;
pub mod server;
pub mod signal;
pub mod spectrum;
pub mod worlds;

/// Compiles and runs the code in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/animation.md")]
#[doc = include_str!("../../docs/buses.md")]
#[doc = include_str!("../../docs/devices.md")]
#[doc = include_str!("../../docs/engine.md")]
#[doc = include_str!("../../docs/gain-curves.md")]
#[doc = include_str!("../../docs/games.md")]
#[doc = include_str!("../../docs/gltf.md")]
#[doc = include_str!("../../docs/graph.md")]
#[doc = include_str!("../../docs/hosts.md")]
#[doc = include_str!("../../docs/limits.md")]
#[doc = include_str!("../../docs/loading.md")]
#[doc = include_str!("../../docs/motion.md")]
#[doc = include_str!("../../docs/occlusion.md")]
#[doc = include_str!("../../docs/output.md")]
#[doc = include_str!("../../docs/scheduling.md")]
#[doc = include_str!("../../docs/streaming.md")]
#[doc = include_str!("../../docs/testing.md")]
#[doc = include_str!("../../docs/vrml97.md")]
#[doc = include_str!("../../docs/zones.md")]
#[doc = include_str!("../../docs/zzfx.md")]
pub struct Manual;
