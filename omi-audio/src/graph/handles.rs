//! What the application holds of the graph. A handle owns nothing.

use crate::processor::Param;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

/// A bus, by its name. The case of ASCII letters does not matter. A name outlives a change of layout.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bus(Cow<'static, str>);

impl Bus {
    /// All that is heard. It is always there, and gets the sounds whose own bus is not.
    pub const MASTER: Self = Self::named("Master");
    /// For music. A world's global emitters play here.
    pub const MUSIC: Self = Self::named("Music");
    /// For effects. A world's other emitters play here.
    pub const SFX: Self = Self::named("SFX");
    /// For menus.
    pub const UI: Self = Self::named("UI");
    /// For speech.
    pub const VOICE: Self = Self::named("Voice");

    /// One of your own. A `String` converts into one too.
    pub const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// As it was given.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// Its signal after its inserts, the player's slider and the mute, and before its fader.
    pub fn pre_fader(&self) -> Outlet {
        Outlet { place: self.clone().into(), port: 1 }
    }

    /// Its fader's linear gain, to modulate it.
    pub fn fader(&self) -> Inlet {
        Inlet { place: self.clone().into(), socket: Entrance::Param(Param::GAIN) }
    }
}

impl PartialEq for Bus {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl Eq for Bus {}

impl From<String> for Bus {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl From<&Bus> for Bus {
    fn from(bus: &Bus) -> Self {
        bus.clone()
    }
}

impl fmt::Display for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A node that was added. Once that is removed, and on any other engine, it names nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub(super) slot: u16,
    /// Unique in the process.
    pub(super) serial: u64,
}

impl Node {
    /// One of its outputs, from 0. The node itself stands for the first.
    pub fn output(self, port: usize) -> Outlet {
        Outlet { place: self.into(), port }
    }

    /// One of its inputs, from 0. The node itself stands for the first.
    pub fn input(self, port: usize) -> Inlet {
        Inlet { place: self.into(), socket: Entrance::Input(port) }
    }

    /// The input that it listens to and does not pass on. A connection to it replaces the one before.
    pub fn sidechain(self) -> Inlet {
        Inlet { place: self.into(), socket: Entrance::Sidechain }
    }

    /// One of its parameters, to modulate it. The signal is averaged to mono, multiplied by the connection's level,
    /// and added to the parameter's own value.
    pub fn param(self, param: Param) -> Inlet {
        Inlet { place: self.into(), socket: Entrance::Param(param) }
    }
}

/// A bus or a node. Both convert into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Its input is before its inserts, its output after its fader, and its one parameter [`Param::GAIN`].
    Bus(Bus),
    /// Its first input or output.
    Node(Node),
}

impl<T: Into<Bus>> From<T> for Place {
    fn from(bus: T) -> Self {
        Self::Bus(bus.into())
    }
}

impl From<Node> for Place {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

/// Where a connection begins. A bus and a node convert into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outlet {
    pub(super) place: Place,
    pub(super) port: usize,
}

impl<T: Into<Place>> From<T> for Outlet {
    fn from(place: T) -> Self {
        Self { place: place.into(), port: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    Input(usize),
    Sidechain,
    Param(Param),
}

/// Where a connection ends. A bus and a node convert into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inlet {
    pub(super) place: Place,
    pub(super) socket: Entrance,
}

impl<T: Into<Place>> From<T> for Inlet {
    fn from(place: T) -> Self {
        Self { place: place.into(), socket: Entrance::Input(0) }
    }
}

/// How a parameter gets to a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ramp {
    /// On one frame.
    Step,
    /// By equal amounts, over these seconds.
    Linear(f64),
    /// By equal factors, over these seconds. An end at 0 is taken as 80 dB under the other; across 0 it is linear.
    Exponential(f64),
}
