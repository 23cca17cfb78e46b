//! Buses and effects, on a graph that can change while it plays.
//!
//! A [`Bus`] is a node of the graph, so the calls for buses are all that most games need:
//!
//! ```
//! use omi_audio::graph::Effect;
//! use omi_audio::{Bus, Engine, Play, Synth};
//!
//! let mut engine = Engine::offline();
//! engine.play(Synth::noise().clip(), Play::global().to(Bus::MUSIC));
//! engine.set_bus_slider(Bus::MUSIC, 0.5);
//! engine.edit(|patch| patch.insert(Bus::SFX, Effect::reverb(1.2)))?;
//! # Ok::<(), omi_audio::graph::GraphError>(())
//! ```
//!
//! [`Engine::edit`](crate::Engine::edit) changes the graph through a [`Patch`]. A [`Processor`] of your own joins the
//! built-in ones as a [`Kind`].

mod books;
mod compile;
mod definition;
mod draft;
mod effect;
mod error;
mod handles;
mod layout;
mod patch;
mod replica;
mod revising;
mod switchboard;
mod switches;
mod switching;
mod widening;

pub use crate::effects::Waveform;
pub use crate::processor::{Io, Kind, Param, ParamInfo, ParamRate, Processor, Setup, Value};
pub use crate::rack::FadeCurve;
pub use effect::Effect;
pub use error::GraphError;
pub use handles::{Bus, Inlet, Node, Outlet, Place, Ramp};
pub use layout::{BusLayout, BusSpec, InsertSpec, LayoutError, SendSpec};
pub use patch::Patch;
pub use switches::BusState;

pub(crate) use books::Graph;
pub(crate) use error::within;
pub(crate) use revising::Revised;
pub(crate) use switches::Switches;
