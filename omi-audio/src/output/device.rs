//! The devices that there are, and the one that plays.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A device that can play sound. See [`Engine::set_device`](crate::Engine::set_device).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// What chooses it.
    pub id: DeviceId,
    /// What the system calls it, for showing to a player. Two may have the same.
    pub name: String,
    /// Whether the system plays on it unless told otherwise.
    pub is_default: bool,
}

/// Tells one device from another, from one run to the next where the system can. It may be saved as text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceId(pub(super) String);

impl From<&str> for DeviceId {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where an engine's sound is going.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Nowhere yet: nothing has been audible, or the device is still opening.
    #[default]
    NotOpen,
    /// To a sound card.
    #[non_exhaustive]
    Device {
        /// Which one.
        id: DeviceId,
        /// What the system calls it.
        name: String,
        /// The frames per second that it is given.
        sample_rate: u32,
        /// Its channels. With too few for the [output](crate::OutputMode), the first two get it folded down.
        channels: u16,
        /// The frames that it asks for at a time, or 0 if it does not say.
        buffer_frames: u32,
    },
    /// Nowhere, in real time, because there is no device.
    Silent,
    /// To whoever calls the mixer: the host's own callback, or an offline render.
    Host,
}
