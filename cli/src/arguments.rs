//! The command line.

use clap::{Args, Parser, Subcommand, ValueEnum};
use omi_audio::{SampleRate, Settings};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  omi-audio play                                   tour the built-in room
  omi-audio render room.glb -o out.wav --at -1,0,2
  omi-audio play lift.wrl --trigger Button@2
  omi-audio play skater.gltf --animation walk
  omi-audio inspect room.glb --json
  omi-audio probe room.glb --at 0,1.6,4 --time 2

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
    /// Render a scene to a stereo WAV file, the same bytes each time
    Render(Render),
    /// List a scene's emitters, sources, clips and warnings
    Inspect(Inspect),
    /// Show how loud each emitter is from one place, and why
    Probe(Probe),
}

#[derive(Args)]
pub struct Play {
    /// Stop after this long [default: at Ctrl-C; the built-in room, after its tour]
    #[arg(long, value_parser = seconds, allow_hyphen_values = true)]
    pub seconds: Option<f64>,
    #[command(flatten)]
    pub scene: Scene,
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

#[derive(Args)]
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
    #[arg(long, value_name = "0..1", value_parser = muffle, default_value_t = 0.0, allow_hyphen_values = true)]
    #[arg(help_heading = "Mixer")]
    pub muffle: f32,
}

#[derive(Clone)]
pub struct Trigger {
    pub name: String,
    pub seconds: f64,
}

/// A name may hold an `@` itself, and is then followed by a time.
fn trigger(text: &str) -> Result<Trigger, &'static str> {
    let (name, time) = text.rsplit_once('@').unwrap_or((text, "0"));
    Ok(Trigger { name: name.into(), seconds: seconds(time)? })
}

fn within<T: std::str::FromStr + PartialOrd>(text: &str, range: std::ops::RangeInclusive<T>) -> Option<T> {
    text.trim().parse().ok().filter(|number| range.contains(number))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0..=f64::MAX).ok_or("expected a number of seconds, 0 or more")
}

fn time(text: &str) -> Result<f64, &'static str> {
    within(text, 0.0..=86_400.0).ok_or("expected a number of seconds from 0 to 86400")
}

fn muffle(text: &str) -> Result<f32, &'static str> {
    within(text, 0.0..=1.0).ok_or("expected a number from 0 to 1")
}

fn voices(text: &str) -> Result<usize, String> {
    within(text, 1..=Settings::MAX_VOICES)
        .ok_or(format!("expected a whole number from 1 to {}", Settings::MAX_VOICES))
}

fn vector(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|part| within(part, f32::MIN..=f32::MAX)).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected three finite numbers, as in -1,0,2.5")
}

fn direction(text: &str) -> Result<[f32; 3], &'static str> {
    Some(vector(text)?).filter(|direction| *direction != [0.0; 3]).ok_or("a direction cannot be 0,0,0")
}
