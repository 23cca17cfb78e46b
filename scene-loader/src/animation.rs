//! Playing a glTF file's animations on an engine's clock.

mod animator;
mod channel;
mod cues;
mod curve;
mod playback;
mod rig;

pub use animator::{Animator, ChoiceError};
pub use channel::{Channel, Target};
pub use curve::{Curve, Interpolation};
pub use playback::Animation;
pub use rig::{Cargo, Local, Part, Rig};
