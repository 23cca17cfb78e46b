//! The VRML97 language (ISO/IEC 14772-1): from text to a scene whose events and time run.
//!
//! PROTO, EXTERNPROTO and Inline are expanded; routes, time, interpolators, sensors and viewpoint binding work.
//! Scripts are parsed and not run. The crate draws nothing, plays nothing and opens no file: other files come
//! through a callback.
//!
//! ```
//! use vrml97::{Limits, Scene, Value, Viewer};
//!
//! let text = b"#VRML V2.0 utf8
//!     DEF Button TouchSensor {}
//!     DEF Clock TimeSensor { cycleInterval 4 }
//!     ROUTE Button.touchTime TO Clock.startTime";
//! let mut scene = Scene::load(text, "world.wrl", &mut |_| Err("no other files".into()), Limits::default())?;
//!
//! scene.trigger("Button")?;
//! scene.tick(1000.0, &Viewer::default());
//! scene.tick(1001.0, &Viewer::default());
//! assert_eq!(scene.value("Clock", "fraction_changed")?, &Value::Float(0.25));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod expand;
mod files;
mod geometry;
mod graph;
mod hierarchy;
mod interface;
mod interpolate;
mod lexer;
mod limits;
mod literal;
mod parser;
mod quotes;
mod range;
mod scene;
mod source;
mod standard;
mod starters;
mod syntax;
mod timing;
mod transform;
mod value;
mod viewer;
mod warning;

pub use error::{Error, EventError};
pub use files::Fetch;
pub use graph::Node;
pub use hierarchy::Placement;
pub use interface::Kind;
pub use limits::Limits;
pub use scene::{Event, PlacedShape, Scene, Shapes};
pub use source::is_vrml;
pub use starters::Starter;
pub use timing::Playback;
pub use value::{NodeId, Value};
pub use viewer::Viewer;
pub use warning::{Location, Problem, Warning};
