//! Translating all of glTF's audio extensions into the one model.
//!
//! A [`Translator`] is shown the `extensions` objects of a file's root, scene, nodes and animations.
//!
//! ```
//! use omi_audio::dialects::Translator;
//! use serde_json::json;
//!
//! let mut translator = Translator::new(&json!({"OMI_audio_emitter": {
//!     "audioSources": [{"uri": "quack.mp3"}],
//!     "audioEmitters": [{"type": "positional", "source": 0, "gain": 0.8, "playing": true}],
//! }}));
//! let on_node = translator.node(7, &json!({"OMI_audio_emitter": {"audioEmitter": 0}}));
//! let document = translator.finish().document;
//! assert_eq!(document.emitters[on_node[0]].gain, 0.8);
//! ```

mod environment;
mod hubs;
mod mpeg;
mod msft;
mod translator;

pub use crate::khr::draft::Origins;
pub use msft::{Action, Event};
pub use translator::{Translation, Translator};
