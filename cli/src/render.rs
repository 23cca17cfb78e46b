//! `omi-audio render`.

use crate::arguments::{Format, Render};
use crate::listening::{Listening, catch_interrupt, warn};
use crate::opening::Purpose;
use crate::output::{check_is_not, write_whole};
use crate::text::plain;
use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use omi_audio::{OutputMode, SampleRate, decibels};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

const DEFAULT_SECONDS: f64 = 10.0;
/// A WAV file counts its bytes, header included, in 32 bits.
const MOST_BYTES: u64 = u32::MAX as u64 - 100;
/// Where WAVE_FORMAT_EXTENSIBLE says which speaker each channel is for.
const CHANNEL_MASK: std::ops::Range<usize> = 40..44;
/// A render that is over sooner shows no progress bar.
const QUICK: Duration = Duration::from_millis(300);

pub fn run(arguments: &Render) -> Result<()> {
    let Render { out, seconds, format, rate, scene } = arguments;
    let seconds =
        seconds.unwrap_or(if scene.file.is_some() { DEFAULT_SECONDS } else { omi_audio_demo::TOUR_SECONDS });
    let mode = scene.output.unwrap_or_default();
    let (frames, spec) = (rate.frames(seconds), spec(*format, *rate, mode));
    let most_frames = MOST_BYTES / u64::from(spec.channels * spec.bits_per_sample / 8);
    ensure!(
        frames <= most_frames,
        "a WAV file holds 4 GiB, which here is {:.0} seconds",
        rate.seconds(most_frames).floor()
    );
    check_is_not(out, scene.file.as_deref(), "scene")?;

    let mut listening = Listening::open(scene, Purpose::Listening)?;
    listening.check_strict()?;
    let peak = write_whole(out, |file| write_wav(&mut listening, file, spec, *rate, frames))?;
    let level = if peak > 0.0 {
        format!("peak {:.1} dBFS", decibels(peak))
    } else {
        "silent (`probe` says why)".into()
    };
    // Anything else may be standard output itself.
    if out.is_file() {
        writeln!(io::stdout(), "Wrote {}: {seconds} s, {level}", plain(&out.to_string_lossy()))?;
    }
    Ok(())
}

fn spec(format: Format, rate: SampleRate, mode: OutputMode) -> WavSpec {
    let (bits_per_sample, sample_format) = match format {
        Format::F32 => (32, SampleFormat::Float),
        Format::S16 => (16, SampleFormat::Int),
    };
    WavSpec { channels: mode.channels() as u16, sample_rate: rate.hz(), bits_per_sample, sample_format }
}

/// With its sizes filled in from the start, so that the output need not be seekable.
fn header(spec: WavSpec, frames: u64) -> Vec<u8> {
    let mut header = spec.into_header_for_infinite_file();
    let (length, data) = (header.len(), frames as u32 * u32::from(spec.channels * spec.bits_per_sample / 8));
    header[4..8].copy_from_slice(&(length as u32 - 8 + data).to_le_bytes());
    header[length - 4..].copy_from_slice(&data.to_le_bytes());
    // hound would name the first speakers of the standard order. AmbiX has none.
    if let Some(mask) =
        [(4, 0x33u32), (6, 0x3f), (8, 0x63f), (16, 0)].iter().find(|(count, _)| *count == spec.channels)
    {
        header[CHANNEL_MASK].copy_from_slice(&mask.1.to_le_bytes());
    }
    header
}

/// Returns the peak.
fn write_wav(
    listening: &mut Listening<'_>,
    file: &mut File,
    spec: WavSpec,
    rate: SampleRate,
    frames: u64,
) -> Result<f32> {
    let is_interrupted = catch_interrupt()?;
    let progress = ProgressBar::with_draw_target(Some(frames), ProgressDrawTarget::hidden())
        .with_style(ProgressStyle::with_template("Rendering {wide_bar} {percent:>3}%, {eta} left")?)
        .with_finish(indicatif::ProgressFinish::AndClear);
    let (mut writer, mut bytes) = (BufWriter::with_capacity(1 << 18, file), Vec::new());
    writer.write_all(&header(spec, frames))?;
    let (mut engine, mut peak, mut is_slow) = (listening.offline(rate), 0f32, false);
    listening.render(&mut engine, frames, |block| {
        ensure!(!is_interrupted(), "interrupted");
        let samples = block.iter();
        peak = samples.clone().fold(peak, |peak, sample| sample.abs().max(peak));
        bytes.clear();
        match spec.sample_format {
            SampleFormat::Float => bytes.extend(samples.flat_map(|sample| sample.to_le_bytes())),
            SampleFormat::Int => {
                bytes.extend(samples.flat_map(|sample| ((sample * 32_768.0).round() as i16).to_le_bytes()))
            }
        }
        writer.write_all(&bytes)?;
        if !is_slow && progress.elapsed() > QUICK {
            is_slow = true;
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        progress.inc(block.len() as u64 / u64::from(spec.channels));
        Ok(())
    })?;
    writer.flush()?;
    drop(progress);
    engine.take_warnings().iter().for_each(warn);
    Ok(peak)
}
