//! What every peer is asked to play. Deterministic, and the only place that defines it.
//!
//! The listener is at the origin facing -Z. Distance is inverse with a reference of 1 m.

use std::f64::consts::TAU;

pub const OUT_RATE: u32 = 48_000;
/// Frames rendered between two position updates.
pub const BLOCK: usize = 480;
/// Frames timed as one sample: 24 blocks, which is also a whole number of Web Audio quanta.
/// The first segment of a run is warm-up.
pub const SEGMENT: usize = 24 * BLOCK;

const CLIPS: usize = 64;
const NOISE_PEAK: f64 = 0.1;
/// `churn` starts 1000 one-shots a second, each 100 ms long, so 100 sound at once.
const SHOTS_PER_BLOCK: usize = 10;
const SHOT_BLOCKS: usize = 10;

/// `graph` gives each voice a bus with a low-pass at this many hertz times its number from 1. The first also has a
/// compressor, and all send at this level to one reverb. Nothing moves.
pub const GRAPH_CUTOFF_HZ: f32 = 2000.0;
pub const GRAPH_SEND_DB: f32 = -12.0;

pub struct Scene {
    pub clips: Vec<Vec<f32>>,
    pub clip_rate: u32,
    pub voices: Vec<Voice>,

    /// Voices begin idle and play once per [`Start`], instead of looping from the outset.
    pub one_shots: bool,
    pub binaural: bool,
    pub frames: usize,
}

pub struct Voice {
    pub clip: usize,
    /// First frame of the clip to play.
    pub offset: usize,
    pub rate: f32,
    orbit: Orbit,
}

/// A voice's new place. Only oddio, which cannot track a source without it, is given `velocity`.
#[derive(Clone, Copy)]
pub struct Move {
    pub voice: usize,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
}

#[derive(Clone, Copy)]
pub struct Start {
    pub clip: usize,
    pub at: Move,
}

/// The control traffic that precedes one block.
#[derive(Default)]
pub struct Update {
    pub starts: Vec<Start>,
    pub moves: Vec<Move>,
}

/// A tilted circle whose radius breathes by `swell`, so that pan and distance both keep changing.
#[derive(Default)]
struct Orbit {
    radius: f64,
    swell: f64,
    speed: f64,
    phase: f64,
    tilt: f64,
}

impl Orbit {
    fn at(&self, seconds: f64) -> [f64; 3] {
        let angle = self.phase + self.speed * seconds;
        let r = self.radius * (1.0 + self.swell * (0.7 * angle).sin());
        let depth = -r * angle.cos();
        [r * angle.sin(), depth * self.tilt.sin(), depth * self.tilt.cos()]
    }
}

struct Lcg(u64);

impl Lcg {
    fn range(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}

impl Scene {
    /// The timed workloads: `moving`, `pitched`, `binaural`, `churn` and `graph`.
    pub fn named(name: &str, voices: usize) -> Result<Self, String> {
        if !["moving", "pitched", "binaural", "churn", "graph"].contains(&name) {
            return Err(format!("unknown workload {name}"));
        }
        let one_shots = name == "churn";
        let least = if one_shots { SHOTS_PER_BLOCK * (SHOT_BLOCKS + 1) } else { 1 };
        if voices < least {
            return Err(format!("{name} needs at least {least} voices"));
        }
        let clip_frames = if one_shots { SHOT_BLOCKS * BLOCK } else { 2 * OUT_RATE as usize };
        let mut rng = Lcg(1);
        let clips = (0..CLIPS)
            .map(|_| (0..clip_frames).map(|_| rng.range(-NOISE_PEAK, NOISE_PEAK) as f32).collect())
            .collect();
        // The variable lengthens a run for a profiler.
        let asked = std::env::var("SEGMENTS").ok().and_then(|count| count.parse().ok());
        let segments = 1 + asked.unwrap_or((4096 / voices).clamp(6, 32));
        let voices = (0..voices)
            .map(|i| {
                let rate = rng.range(0.7, 1.4) as f32;
                let offset = rng.range(0.0, clip_frames as f64) as usize;
                Voice {
                    clip: i % CLIPS,
                    offset: if one_shots { 0 } else { offset },
                    rate: if name == "pitched" { rate } else { 1.0 },
                    orbit: Orbit {
                        radius: rng.range(2.5, 25.0),
                        swell: 0.2,
                        speed: rng.range(0.3, 1.5) * if i % 2 == 0 { 1.0 } else { -1.0 },
                        phase: rng.range(0.0, TAU),
                        tilt: rng.range(-0.5, 0.5),
                    },
                }
            })
            .collect();

        Ok(Self {
            clips,
            clip_rate: OUT_RATE,
            voices,
            one_shots,
            binaural: name == "binaural",
            frames: segments * SEGMENT,
        })
    }

    /// One still voice 2 m ahead, playing a sine from a 44.1 kHz clip too long to wrap.
    pub fn tone(hz: f64, rate: f32) -> Self {
        let clip_rate = 44_100;
        let step = TAU * hz / f64::from(clip_rate);
        let clip = (0..2 * clip_rate).map(|i| (0.5 * (step * f64::from(i)).sin()) as f32).collect();
        let orbit = Orbit { radius: 2.0, ..Orbit::default() };
        Self {
            clips: vec![clip],
            clip_rate,
            voices: vec![Voice { clip: 0, offset: 0, rate, orbit }],

            one_shots: false,
            binaural: false,
            frames: 3 * SEGMENT,
        }
    }

    /// How many voices are audible at once.
    pub fn sounding(&self) -> usize {
        if self.one_shots { SHOTS_PER_BLOCK * SHOT_BLOCKS } else { self.voices.len() }
    }

    /// Clip frames per output frame, for peers that ignore a clip's own sample rate.
    pub fn step(&self, voice: &Voice) -> f64 {
        f64::from(voice.rate) * f64::from(self.clip_rate) / f64::from(OUT_RATE)
    }

    pub fn place(&self, voice: usize, frame: usize) -> Move {
        const DT: f64 = 1e-4;
        let orbit = &self.voices[voice].orbit;
        let seconds = frame as f64 / f64::from(OUT_RATE);
        let (now, next) = (orbit.at(seconds), orbit.at(seconds + DT));
        Move {
            voice,
            position: now.map(|x| x as f32),
            velocity: [0, 1, 2].map(|axis| ((next[axis] - now[axis]) / DT) as f32),
        }
    }

    /// All control traffic of a run block by block, computed before any timing starts.
    pub fn updates(&self, block: usize) -> Vec<Update> {
        let pool = self.voices.len();
        (0..self.frames.div_ceil(block))
            .map(|index| {
                let place = |n: usize| self.place(n % pool, index * block);
                if !self.one_shots {
                    return Update { starts: Vec::new(), moves: (0..pool).map(place).collect() };
                }
                let oldest = index.saturating_sub(SHOT_BLOCKS - 1) * SHOTS_PER_BLOCK;
                let first_new = index * SHOTS_PER_BLOCK;
                Update {
                    // The stride makes a pool slot change clip every time it is reused.
                    starts: (first_new..first_new + SHOTS_PER_BLOCK)
                        .map(|n| Start { clip: (n + n / pool) % CLIPS, at: place(n) })
                        .collect(),
                    moves: (oldest..first_new).map(place).collect(),
                }
            })
            .collect()
    }

    /// The level an ideal equal-power, inverse-distance mixer would give the noise workloads.
    pub fn ideal_dbfs(&self) -> f64 {
        let updates = self.updates(BLOCK);
        let timed = &updates[SEGMENT / BLOCK..];
        let power: f64 = timed
            .iter()
            .flat_map(|u| u.moves.iter().chain(u.starts.iter().map(|s| &s.at)))
            .map(|m| 1.0 / f64::from(m.position.iter().map(|x| x * x).sum::<f32>()))
            .sum();
        10.0 * (power / timed.len() as f64 * 0.5 * NOISE_PEAK * NOISE_PEAK / 3.0).log10()
    }
}
