//! `omi-audio play`.

use crate::arguments::Play;
use crate::listening::{Listening, catch_interrupt, warn};
use crate::text::plain;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use omi_audio::{Engine, Output, SampleRate, decibels};
use omi_audio_demo as room;
use std::io::{self, Write};
use std::thread::sleep;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(10);
const METER_FLOOR_DB: f32 = -60.0;
const METER_WIDTH: usize = 10;

pub fn run(arguments: &Play) -> Result<()> {
    let mut listening = Listening::open_live(&arguments.scene)?;
    listening.check_strict()?;
    let is_interrupted = catch_interrupt()?;
    let length =
        arguments.seconds.unwrap_or(if listening.is_room() { room::TOUR_SECONDS } else { f64::INFINITY });

    let mut engine = Engine::open_with(listening.settings(), SampleRate::default());
    let mut meter = Meter::new()?;
    let mut has_named_device = false;
    // The scene's time starts once its clips are ready, which the first update sees to.
    listening.update(&mut engine, 0.0);
    let start = engine.seconds();
    loop {
        let seconds = engine.seconds() - start;
        listening.update(&mut engine, seconds);
        for warning in engine.take_warnings() {
            meter.line.suspend(|| warn(&warning));
        }
        if !has_named_device && let Output::Device { name, sample_rate, channels, .. } = engine.output() {
            meter.line.suspend(|| {
                writeln!(io::stdout(), "Playing on {}: {sample_rate} Hz, {channels} channels", plain(&name))
            })?;
            has_named_device = true;
        }
        if seconds >= length || is_interrupted() {
            break;
        }
        meter.show(
            seconds,
            engine.take_peaks(),
            if listening.is_touring() { room::caption(seconds) } else { "" },
        )?;
        sleep(FRAME);
    }
    meter.line.finish_and_clear();
    Ok(())
}

/// One line that is redrawn on a terminal; elsewhere, a line a second.
struct Meter {
    line: ProgressBar,
    peaks: [f32; 2],
    shown: Instant,
}

impl Meter {
    fn new() -> Result<Self> {
        let line = ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout());
        Ok(Self {
            line: line.with_style(ProgressStyle::with_template("{wide_msg}")?),
            peaks: [0.0; 2],
            shown: Instant::now(),
        })
    }

    fn show(&mut self, seconds: f64, peaks: [f32; 2], caption: &str) -> io::Result<()> {
        self.peaks = [0, 1].map(|ear| self.peaks[ear].max(peaks[ear]));
        if self.shown.elapsed() < Duration::from_millis(if self.line.is_hidden() { 1000 } else { 80 }) {
            return Ok(());
        }
        self.shown = Instant::now();
        let [left, right] = std::mem::take(&mut self.peaks).map(|peak| {
            let dbfs = decibels(peak);
            let lit = ((1.0 - dbfs / METER_FLOOR_DB) * METER_WIDTH as f32).round() as usize;
            format!("{:·<METER_WIDTH$} {dbfs:4.0}", "█".repeat(lit))
        });
        let text = format!("{seconds:5.1} s L {left} R {right} dB  {caption}");
        if self.line.is_hidden() {
            return writeln!(io::stdout(), "{}", text.trim_end());
        }
        self.line.set_message(text);
        Ok(())
    }
}
