//! `omi-audio play`.

use crate::arguments::Play;
use crate::devices;
use crate::listening::{Listening, catch_interrupt, warn};
use crate::opening::Purpose;
use crate::text::plain;
use anyhow::Result;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use omi_audio::{Engine, Event, Output, decibels};
use omi_audio_demo as room;
use std::io::{self, Write};
use std::thread::sleep;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(10);
const METER_FLOOR_DB: f32 = -60.0;
const METER_WIDTH: usize = 10;

pub fn run(arguments: &Play) -> Result<()> {
    let mut listening = Listening::open(&arguments.scene, Purpose::Live)?;
    listening.check_strict()?;
    let is_interrupted = catch_interrupt()?;
    let length =
        arguments.seconds.unwrap_or(if listening.is_room() { room::TOUR_SECONDS } else { f64::INFINITY });

    let mut engine = devices::open(&arguments.speaker, listening.settings())?;
    listening.set_up(&mut engine);
    let mut meter = Meter::new()?;

    // The scene's time starts once its clips are ready, which the first update sees to.
    listening.update(&mut engine, 0.0);
    let start = engine.game_seconds();
    loop {
        let seconds = engine.game_seconds() - start;
        listening.update(&mut engine, seconds);
        for warning in engine.take_warnings() {
            meter.line.suspend(|| warn(&warning));
        }
        for event in engine.take_events() {
            if let Event::OutputChanged(Output::Device {
                name, sample_rate, channels, buffer_frames, ..
            }) = event
            {
                let format =
                    format!("{sample_rate} Hz, {channels} channels, buffers of {buffer_frames} frames");
                meter.line.suspend(|| writeln!(io::stdout(), "Playing on {}: {format}", plain(&name)))?;
            }
        }
        if seconds >= length || is_interrupted() {
            break;
        }
        meter.show(seconds, &mut engine, if listening.is_touring() { room::caption(seconds) } else { "" })?;
        sleep(FRAME);
    }
    meter.line.finish_and_clear();
    let stats = engine.stats();
    Ok(writeln!(
        io::stdout(),
        "Steals {}, refusals {}, underruns {}, dropouts {}, limited for {:.2} s; load {:.1}%, latency {:.0} ms",
        stats.steals,
        stats.refusals,
        stats.underruns,
        stats.dropouts,
        engine.sample_rate().seconds(stats.limited_frames),
        100.0 * stats.load,
        1000.0 * engine.output_latency(),
    )?)
}

/// Two lines that are redrawn on a terminal; elsewhere, a line a second.
struct Meter {
    line: ProgressBar,
    peaks: [f32; 2],
    shown: Instant,
}

impl Meter {
    fn new() -> Result<Self> {
        let line = ProgressBar::with_draw_target(None, ProgressDrawTarget::stdout());
        Ok(Self {
            line: line.with_style(ProgressStyle::with_template("{wide_msg}\n{prefix:80!}")?),
            peaks: [0.0; 2],
            shown: Instant::now(),
        })
    }

    fn show(&mut self, seconds: f64, engine: &mut Engine, caption: &str) -> io::Result<()> {
        let peaks = engine.take_peaks();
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
        let (text, stats) = (format!("{seconds:5.1} s L {left} R {right} dB"), engine.stats());
        if self.line.is_hidden() {
            return writeln!(io::stdout(), "{}", format!("{text}  {stats}  {caption}").trim_end());
        }
        self.line.set_prefix(format!("        {stats}"));
        self.line.set_message(format!("{text}  {caption}"));
        Ok(())
    }
}
