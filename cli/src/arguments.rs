//! The command line.

mod attach;
mod values;

pub use attach::{Attach, Curves, Model};
pub use values::Trigger;

use clap::{Args, Parser, Subcommand, ValueEnum};
use omi_audio::{OutputMode, SampleRate, Settings};
use std::path::PathBuf;
use values::{cells, direction, output_mode, positive, seconds, share, time, trigger, vector, voices};

const EXAMPLES: &str = "\
Examples:
  omi-audio play                                   tour the built-in room
  omi-audio walk                                   walk through it in a window
  omi-audio render room.glb -o out.wav --at -1,0,2
  omi-audio play house.glb --output binaural --occlusion
  omi-audio play lift.wrl --trigger Button@2
  omi-audio play skater.gltf --animation walk
  omi-audio inspect room.glb --json
  omi-audio probe room.glb --at 0,1.6,4 --time 2
  omi-audio map room.glb -o map.png
  omi-audio attach room.glb radio.mp3 --node Radio --loop -o out.glb

Units are metres and seconds. Y is up, and the listener faces -Z unless told otherwise.
Exit status: 0 on success (with warnings too, unless --strict), 1 on failure, 2 on a usage error.";

/// Hear glTF scenes and VRML97 worlds as their authors meant
#[derive(Parser)]
#[command(name = "omi-audio", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scene on the sound device, with live levels
    Play(Play),
    /// Walk through a scene in a window that shows its sound
    #[cfg(feature = "window")]
    Walk(Walk),
    /// Render a scene to a WAV file, the same bytes each time
    Render(Render),
    /// List a scene's emitters, sources, clips and warnings
    Inspect(Inspect),
    /// Show how loud each emitter is from one place, and why
    Probe(Probe),
    /// Draw the loudness over a level slice of a scene, as a PNG file
    Map(Map),
    /// Add a sound to a glTF file
    Attach(Attach),
    /// List the sound devices
    Devices,
}

#[derive(Args)]
pub struct Play {
    /// Stop after this long [default: at Ctrl-C; the built-in room, after its tour]
    #[arg(long, value_parser = seconds, allow_hyphen_values = true)]
    pub seconds: Option<f64>,
    #[command(flatten)]
    pub speaker: Speaker,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Args)]
pub struct Speaker {
    /// The id or a part of the name of the device to play on; `devices` lists them [default: the system's]
    #[arg(long, value_name = "NAME", help_heading = "Device")]
    pub device: Option<String>,
    /// The frames in each of the device's buffers [default: 10 to 20 ms]
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(16..=48_000))]
    #[arg(help_heading = "Device")]
    pub buffer: Option<u32>,
}

#[derive(Args)]
pub struct Render {
    /// The WAV file to write
    #[arg(short = 'o', long = "out", value_name = "OUT.wav")]
    pub out: PathBuf,
    /// How long [default: 10; the built-in room, its whole tour]
    #[arg(long, value_parser = seconds, allow_hyphen_values = true)]
    pub seconds: Option<f64>,
    /// The type of each sample
    #[arg(long, value_enum, default_value_t = Format::F32)]
    pub format: Format,
    /// Frames a second, from 8000 to 192000
    #[arg(long, value_name = "HZ", default_value_t)]
    pub rate: SampleRate,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// 32-bit float
    F32,
    /// 16-bit integer, without dither
    S16,
}

#[derive(Args)]
pub struct Inspect {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Args)]
pub struct Probe {
    /// Seconds since the scene started. Levels are of the second that follows
    #[arg(long, value_name = "SECONDS", value_parser = time, default_value_t = 0.0, allow_hyphen_values = true)]
    pub time: f64,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub scene: Scene,
}

#[cfg(feature = "window")]
#[derive(Args)]
pub struct Walk {
    /// Close the window after this long
    #[arg(long, value_parser = seconds, allow_hyphen_values = true)]
    pub seconds: Option<f64>,
    #[command(flatten)]
    pub speaker: Speaker,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Args)]
pub struct Map {
    /// The PNG file to write
    #[arg(short = 'o', long = "out", value_name = "OUT.png")]
    pub out: PathBuf,
    /// Pixels along each side of the slice; the axes and the colour bar are added round it
    #[arg(long, value_name = "PIXELS", value_parser = cells, default_value_t = 512)]
    pub size: usize,
    /// The middle of the slice [default: among the emitters, at the height of --at or else theirs]
    #[arg(long, alias = "center", value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    pub centre: Option<[f32; 3]>,
    /// The length of each side [default: to fit the emitters and their ranges]
    #[arg(long, value_name = "METRES", value_parser = positive, allow_hyphen_values = true)]
    pub width: Option<f32>,
    /// Seconds since the scene started
    #[arg(long, value_name = "SECONDS", value_parser = time, default_value_t = 0.0, allow_hyphen_values = true)]
    pub time: f64,
    #[command(flatten)]
    pub scene: Scene,
}

#[derive(Args, Clone)]
pub struct Scene {
    /// A .gltf, .glb, .wrl, .wrz or .wrl.gz file, or its http(s) URL [default: the built-in room]
    pub file: Option<PathBuf>,
    /// Where the listener is [default: the scene's first camera or its viewpoint, else 0,0,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    #[arg(help_heading = "Listener")]
    pub at: Option<[f32; 3]>,
    /// Which way the listener faces [default: as the camera, else 0,0,-1]
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true)]
    #[arg(help_heading = "Listener")]
    pub forward: Option<[f32; 3]>,
    /// Where the top of the listener's head points [default: as the camera, else 0,1,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true)]
    #[arg(help_heading = "Listener")]
    pub up: Option<[f32; 3]>,
    /// Let the scene's references reach all of this folder, not only the scene's own
    #[arg(long, value_name = "DIR", help_heading = "Scene")]
    pub root: Option<PathBuf>,
    /// Which of a glTF file's scenes to open [default: the one that the file names]
    #[arg(long, value_name = "NAME|INDEX", help_heading = "Scene")]
    pub scene: Option<String>,
    /// Loop this glTF animation and no other; may be repeated, or be `none`
    /// [default: all that do not conflict]
    #[arg(long, value_name = "NAME|INDEX", help_heading = "Scene")]
    pub animation: Vec<String>,
    /// Also start the sources that wait for a trigger or a script
    #[arg(long, help_heading = "Scene")]
    pub play_all: bool,
    /// Fire a VRML97 sensor, or play a glTF emitter, at the start or after SECONDS; may be repeated.
    /// `inspect` lists the names
    #[arg(long, value_name = "NAME[@SECONDS]", value_parser = trigger, help_heading = "Scene")]
    pub trigger: Vec<Trigger>,
    /// Fail if the scene has any warning
    #[arg(long, help_heading = "Scene")]
    pub strict: bool,
    /// How many sounds are mixed at once
    #[arg(long, value_name = "N", value_parser = voices, default_value_t = Settings::default().voices)]
    #[arg(help_heading = "Mixer")]
    pub voices: usize,
    /// From 0 (clear) to 1 (underwater)
    #[arg(long, value_name = "0..1", value_parser = share, default_value_t = 0.0, allow_hyphen_values = true)]
    #[arg(help_heading = "Mixer")]
    pub muffle: f32,
    /// Shift pitch with the motion of the emitters and the listener
    #[arg(long, help_heading = "Mixer")]
    pub doppler: bool,
    /// What the sound is for [default: stereo, or binaural if the scene asks for that]
    #[arg(long, value_name = "MODE", value_parser = output_mode(), ignore_case = true, help_heading = "Mixer")]
    pub output: Option<OutputMode>,
    /// A head of your own for binaural output, which this turns on
    #[arg(long, value_name = "FILE.sofa", help_heading = "Mixer")]
    pub hrtf: Option<PathBuf>,
    /// Let the scene's own geometry hide sounds
    #[arg(long, help_heading = "Mixer")]
    pub occlusion: bool,
    /// A layout of buses and their effects. Global emitters play into Music, and all others into SFX
    #[arg(long, value_name = "FILE", help_heading = "Mixer")]
    pub buses: Option<PathBuf>,
}
