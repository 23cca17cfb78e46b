//! The arguments of `attach`.

use super::values::{degrees, gain, not_negative, playback_rate, positive, share};
use clap::{ArgGroup, Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Attach {
    /// A .gltf or .glb file
    pub scene: PathBuf,
    /// The sound. MP3 is the one format that every player supports
    pub clip: PathBuf,
    /// The node that gets the sound
    #[arg(long, value_name = "NAME|INDEX", required_unless_present = "global")]
    pub node: Option<String>,
    /// The .gltf or .glb file to write, which may be SCENE. A .glb embeds the sound
    #[arg(short = 'o', long = "out", value_name = "OUT")]
    pub out: PathBuf,
    /// The emitter's name [default: the clip's]
    #[arg(long)]
    pub name: Option<String>,
    /// Play without end
    #[arg(long = "loop")]
    pub looping: bool,
    /// Wait for a trigger, and do not start with the scene
    #[arg(long)]
    pub no_autoplay: bool,
    /// Sound the same everywhere. Without --node, the sound goes on the scene
    #[arg(long, conflicts_with = "curves")]
    pub global: bool,
    /// Linear
    #[arg(long, value_parser = gain, default_value_t = 1.0)]
    pub gain: f32,
    /// Speed and pitch together
    #[arg(long, value_name = "FACTOR", value_parser = playback_rate, default_value_t = 1.0)]
    pub playback_rate: f32,
    /// Fail, and write nothing, if there is any warning
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub curves: Curves,
}

#[derive(Args)]
#[group(id = "curves")]
#[command(next_help_heading = "Distance and cone", group(ArgGroup::new("cone").multiple(true)))]
pub struct Curves {
    /// How the gain falls [default: inverse]
    #[arg(long, value_enum, value_name = "MODEL")]
    pub distance_model: Option<Model>,
    /// Within this, the gain is full [default: 1]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    pub ref_distance: Option<f32>,
    /// Here the fall ends; the linear model needs one [default: never]
    #[arg(long, value_name = "METRES", value_parser = not_negative, required_if_eq("distance_model", "linear"))]
    pub max_distance: Option<f32>,
    /// How fast the gain falls; at most 1 for the linear model [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = not_negative)]
    pub rolloff: Option<f32>,
    /// The full width of a beam along the node's -Z, within which the gain is full [default: the outer width]
    #[arg(long, value_name = "DEGREES", value_parser = degrees, group = "cone")]
    pub cone_inner: Option<f32>,
    /// The full width outside which the gain is the outer gain [default: 360]
    #[arg(long, value_name = "DEGREES", value_parser = degrees, group = "cone")]
    pub cone_outer: Option<f32>,
    /// Linear [default: 0]
    #[arg(long, value_name = "0..1", value_parser = share, requires = "cone")]
    pub cone_outer_gain: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Model {
    Inverse,
    Linear,
    Exponential,
}

impl Curves {
    /// What the specification forbids of two values together.
    pub fn conflict(&self) -> Option<&'static str> {
        let is_linear = self.distance_model == Some(Model::Linear);
        let has_short_max = |max| (is_linear || max > 0.0) && max <= self.ref_distance.unwrap_or(1.0);
        if self.max_distance.is_some_and(has_short_max) {
            Some("--max-distance must be above --ref-distance")
        } else if is_linear && self.rolloff > Some(1.0) {
            Some("the linear model's --rolloff is at most 1")
        } else {
            (self.cone_inner > self.cone_outer.or(Some(360.0)))
                .then_some("--cone-inner must not be wider than --cone-outer")
        }
    }
}
