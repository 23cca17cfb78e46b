//! What an engine reports in place of failing.

use crate::clip::{ClipError, ClipFlaw};
use crate::graph::GraphError;
use std::fmt;
use std::path::PathBuf;

/// Something that cost a sound or a change, but not the engine. See
/// [`Engine::take_warnings`](crate::Engine::take_warnings).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// No device could be opened, or it went away. Time goes on in silence. Holds the system's reason.
    #[error("no sound device, so playing silently ({0})")]
    NoDevice(String),
    /// A name gave no clip.
    #[error("{name:?} {error}")]
    NoClip {
        /// The name or path.
        name: PathBuf,
        /// Why.
        error: ClipError,
    },
    /// A clip plays, but not all of it.
    #[error("{name:?} {flaw}")]
    FlawedClip {
        /// The name or path.
        name: PathBuf,
        /// What is lost.
        flaw: ClipFlaw,
    },
    /// A streamed clip could not be read, and its sound has ended.
    #[error("a streamed clip {0}")]
    FailedStream(ClipError),
    /// Streaming a clip showed damage that its start did not. This comes when its sound ends.
    #[error("a streamed clip {0}")]
    FlawedStream(ClipFlaw),
    /// The device that was chosen is not there, so the default one plays until it is. Holds its id.
    #[error("no sound device has the id {0:?}, so playing on the default one")]
    NoSuchDevice(String),
    /// The device that was chosen is there and would not open, so the default one plays until it is chosen again.
    #[error("the sound device {id:?} would not open, so playing on the default one ({reason})")]
    UnusableDevice {
        /// Which one.
        id: String,
        /// The system's.
        reason: String,
    },
    /// A call for a bus or a parameter changed nothing.
    #[error(transparent)]
    Graph(GraphError),
    /// A node's processor panicked. That node is silent from now on.
    #[error("a processor failed, so its node is silent")]
    ProcessorFault,
    /// The mixer panicked. It is silent from now on, and time goes on.
    #[error("the mixer failed, so playing silently")]
    Fault,
    /// A value was NaN, infinite or out of range. The call changed nothing.
    #[error("refused a value for the {0} that is not finite or is out of range")]
    Refused(Parameter),
}

/// A value that an application gives to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parameter {
    /// The listener's pose.
    Listener,
    /// A sound's position or pose.
    Pose,
    /// An emitter's distances, cone or ellipsoids.
    Curves,
    /// A pan, or ear gains.
    Pan,
    /// A sound's gain, or the master gain.
    Gain,
    /// A playback rate.
    Rate,
    /// A sound's priority.
    Priority,
    /// Where in its clip a sound starts, or seeks to.
    Offset,
    /// The player's volume.
    Volume,
    /// The muffle.
    Muffle,
    /// The ends of a loop.
    Loop,
    /// The length of a fade.
    Fade,
    /// The velocity of a sound or of the listener.
    Velocity,
    /// The speed of sound, or a scale on the doppler shift.
    Doppler,
    /// A tempo or a beat.
    Tempo,
    /// The level or the number of a sound's sends.
    Send,
    /// A sound's occlusion.
    Occlusion,
    /// A zone, or the reverb, muffle or gain of an environment.
    Environment,
    /// An output with another number of channels than the engine was made with.
    Output,
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
