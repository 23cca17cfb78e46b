//! How much a file may ask for.

use crate::error::Error;
use std::time::Duration;

/// Bounds on what one world may take. Start from the default, and change the fields that matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of a glTF scene's text: a `.gltf`, or the JSON of a `.glb`. Default 1 GiB.
    pub scene_bytes: u64,
    /// Values in a glTF file's top-level `extensions`, each of which takes far more memory than its text. They are
    /// counted by their commas and opening brackets. Its `asset` is held to it too. Default 2,000,000.
    pub extension_values: u64,
    /// Bytes of one encoded clip. Default 1 GiB.
    pub clip_bytes: u64,
    /// Bytes of all the world's clips in memory, as [`Clip::decoded_bytes`](omi_audio::Clip::decoded_bytes)
    /// counts them. Default 512 MiB, which is 23 minutes of stereo. Clips get them in the file's order, and
    /// streamed ones need none. A clip counts once for each way that it is played: global or not, looped or not.
    pub decoded_bytes: u64,
    /// Sources, counted once for each place where their emitter stands. An emitter with none counts as one.
    /// Default 500,000.
    pub placed_sources: u64,
    /// Bytes of the keyframes that sound depends on, at four to a number. Default 512 MiB.
    pub animation_bytes: u64,
    /// Triangles that are read for occlusion. A mesh counts once, however often it is placed. Of a scene that
    /// has more, at most 500,000 are kept, with a warning. Default 20,000,000.
    pub triangles: u64,
    /// Places where a mesh stands, for occlusion. Of a glTF scene that has more, at most 100,000 are kept, with a
    /// warning. In VRML97 the nodes above each Shape count too, and past the limit none is kept. Default 1,000,000.
    pub placed_shapes: u64,
    /// Bytes of all that a world from the web downloads. Default 1 GiB. Its own file is held to `scene_bytes`, and
    /// each other one to `clip_bytes`.
    pub download_bytes: u64,
    /// The time for all that a world from the web downloads. Default 10 minutes.
    pub download_time: Duration,
    /// How long a server may keep silent. Default 15 seconds.
    pub network_stall: Duration,
    /// Those of a VRML97 world's text and its expansion.
    pub vrml: vrml97::Limits,
}

/// A scene past its limit has holes whatever is kept, so it is not worth the time and memory of the whole limit.
pub(crate) const TRIANGLES_KEPT: u64 = 500_000;
/// Likewise.
pub(crate) const SHAPES_KEPT: u64 = 100_000;

impl Limits {
    pub(crate) fn check_placed_sources(&self, count: u64) -> Result<(), Error> {
        if count > self.placed_sources {
            return Err(Error::TooLarge { what: "placed sources", most: self.placed_sources });
        }
        Ok(())
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            scene_bytes: 1 << 30,
            extension_values: 2_000_000,
            clip_bytes: 1 << 30,
            decoded_bytes: 512 << 20,
            placed_sources: 500_000,
            animation_bytes: 512 << 20,
            triangles: 20_000_000,
            placed_shapes: 1_000_000,
            download_bytes: 1 << 30,
            download_time: Duration::from_secs(600),
            network_stall: Duration::from_secs(15),
            vrml: vrml97::Limits::default(),
        }
    }
}
