//! What the player's thread is told, and what it tells.

use crate::mixer::Mixer;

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
        /// What the system calls it.
        name: String,
        /// Its frames per second.
        sample_rate: u32,
        /// Its channels. Left and right are the first two.
        channels: u16,
    },
    /// Nowhere, in real time, because there is no device.
    Silent,
    /// To whoever calls the mixer: the host's own callback, or an offline render.
    Host,
}

#[cfg_attr(not(feature = "device"), expect(dead_code, reason = "only a device is lost or borrows the mixer"))]
pub enum Signal {
    /// The engine has been dropped.
    Quit,
    /// The device has gone; holds the system's reason.
    Lost(String),
    /// The device's callback has been dropped, and is done with this.
    Returned(Box<Mixer>),
}
