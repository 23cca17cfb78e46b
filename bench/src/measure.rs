//! Driving an engine block by block, and turning its CPU times into figures.

use crate::workload::{BLOCK, SEGMENT, Scene, Update};

pub trait Engine {
    fn version(&self) -> String;

    /// Everything the application's thread does before a block.
    fn control(&mut self, update: &Update);
    /// Everything the audio thread does, into interleaved stereo.
    fn render(&mut self, out: &mut [f32]);
}

/// One run: what it cost per block and what came out.
pub struct Trace {
    pub version: String,

    /// Control and render CPU time of each block, in nanoseconds.
    pub times: Vec<[f64; 2]>,
    pub output: Vec<f32>,
}

/// CPU time of the whole process, so that work moved to a helper thread still counts.
pub fn cpu_ns() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}

/// The least that an empty timed region reads, which is subtracted from every region.
fn clock_overhead_ns() -> f64 {
    (0..1000).map(|_| -cpu_ns() + cpu_ns()).fold(f64::MAX, f64::min)
}

pub fn drive(mut engine: impl Engine, scene: &Scene) -> Trace {
    let updates = scene.updates();
    let overhead = clock_overhead_ns();
    let mut out = vec![0.0; 2 * BLOCK];
    let mut times = Vec::new();
    let mut output = Vec::with_capacity(2 * scene.frames);
    for update in &updates {
        let begin = cpu_ns();
        engine.control(update);
        let controlled = cpu_ns();
        engine.render(&mut out);
        let rendered = cpu_ns();
        times.push([controlled - begin - overhead, rendered - controlled - overhead]);
        output.extend_from_slice(&out);
    }
    Trace { version: engine.version(), times, output }
}

pub fn dbfs(samples: &[f32]) -> f64 {
    let power = samples.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / samples.len() as f64;
    10.0 * power.max(1e-30).log10()
}

/// Correlation, block by block, between the output's right-minus-left power and the voices' sideways
/// positions. On `moving 1` it is near 1 if position updates are obeyed, and near -1 if mirrored.
fn pan_correlation(trace: &Trace, scene: &Scene) -> f64 {
    let (mut both, mut heard_power, mut placed_power) = (0.0, 0.0, 0.0);
    for (update, block) in scene.updates().iter().zip(trace.output.chunks(2 * BLOCK)).skip(2) {
        let heard: f64 = block.chunks(2).map(|frame| f64::from(frame[1].powi(2) - frame[0].powi(2))).sum();
        let sideways = |[x, y, z]: [f32; 3]| f64::from(x / (x * x + y * y + z * z).powf(1.5));
        let placed: f64 = update.moves.iter().map(|m| sideways(m.position)).sum();
        both += heard * placed;
        heard_power += heard * heard;
        placed_power += placed * placed;
    }
    both / (heard_power * placed_power).sqrt().max(f64::MIN_POSITIVE)
}

/// JSON fields for the fastest segment after warm-up, with the median one as a check on noise.
pub fn report(trace: &Trace, scene: &Scene) -> Result<String, String> {
    let blocks = SEGMENT / BLOCK;
    let updates = (blocks * scene.sounding()) as f64;
    let frames = updates * BLOCK as f64;
    let mut segments: Vec<[f64; 2]> = trace
        .times
        .chunks_exact(blocks)
        .skip(1)
        .map(|segment| [0, 1].map(|part| segment.iter().map(|t| t[part]).sum()))
        .collect();
    segments.sort_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
    let [control, render] = segments[0];
    let median: f64 = segments[segments.len() / 2].iter().sum();

    let timed = &trace.output[2 * SEGMENT..];
    let ideal = scene.ideal_dbfs();
    // Wide, because distance laws differ: rodio is 30 dB under the ideal at 30 m.
    if !timed.chunks_exact(2 * BLOCK).all(|block| (dbfs(block) - ideal).abs() < 35.0) {
        return Err(format!("implausible output: {:.1} dBFS, ideal {ideal:.1}", dbfs(timed)));
    }
    Ok(format!(
        "\"ns_per_voice_frame\":{:.3},\"control_ns_per_voice_update\":{:.1},\"rms_dbfs\":{:.1},\
         \"ideal_rms_dbfs\":{ideal:.1},\"render_ns_per_voice_frame\":{:.3},\
         \"median_ns_per_voice_frame\":{:.3},\"pan_correlation\":{:.2},\"sounding_voices\":{}",
        (control + render) / frames,
        control / updates,
        dbfs(timed),
        render / frames,
        median / frames,
        pan_correlation(trace, scene),
        scene.sounding(),
    ))
}
