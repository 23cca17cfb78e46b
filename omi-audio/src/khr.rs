//! Reading and writing glTF's `KHR_audio_emitter` extension.
//!
//! ```
//! use omi_audio::khr;
//! use serde_json::json;
//!
//! let block = json!({"emitters": [{"type": "global", "gain": 0.5, "extras": {"mood": "calm"}}]});
//! let (document, problems) = khr::read(&block);
//! assert_eq!((document.emitters[0].gain, problems.len()), (0.5, 0));
//! assert_eq!(khr::write(&document), block);
//! ```

pub(crate) mod draft;
pub(crate) mod fields;
pub(crate) mod positional;
mod problem;
pub(crate) mod read;
mod write;

pub use problem::{Problem, ProblemKind};
pub use read::{read, read_references};
pub use write::write;

/// The extension's key in glTF's `extensions` objects.
pub const NAME: &str = "KHR_audio_emitter";
