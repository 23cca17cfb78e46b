//! `omi-audio probe`.

use crate::arguments::Probe;
use crate::listening::Listening;
use crate::opening::Purpose;
use crate::text::{self, number, short};
use anyhow::Result;
use omi_audio::curves::occlusion_gain;
use omi_audio::model::Environment;
use omi_audio::{Levels, Pose};
use scene_bridge::{PlacedEmitter, Report, Silence};
use scene_loader::World;
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};

const WINDOW_SECONDS: f64 = 1.0;

/// What one listener hears at one time.
struct Hearing<'a> {
    world: &'a World,
    listener: Pose,
    environment: Environment,
    seconds: f64,
    reports: Vec<Report>,
    total: Levels,
}

pub fn run(arguments: &Probe) -> Result<()> {
    let mut listening = Listening::open(&arguments.scene, Purpose::Listening)?;
    let mut engine = listening.run_until(arguments.time)?;

    let bridge = listening.world.bridge();
    let reports = (0..bridge.emitters().len())
        .filter_map(|index| bridge.report(index, &mut engine, WINDOW_SECONDS))
        .collect();
    let total = bridge.levels(&mut engine, WINDOW_SECONDS);
    let hearing = Hearing {
        world: &listening.world,
        listener: engine.listener(),
        environment: engine.environment(),
        seconds: arguments.time,
        reports,
        total,
    };
    if arguments.json {
        let mut json = hearing.as_json();
        json["warnings"] = listening.world.warnings().iter().map(ToString::to_string).collect();
        text::print_json(&json)?;
    } else {
        hearing.print()?;
    }
    listening.check_strict()
}

impl Hearing<'_> {
    fn emitters(&self) -> impl Iterator<Item = (&PlacedEmitter, &Report)> {
        self.world.emitters().iter().zip(&self.reports)
    }

    /// Each source's index, its gain, and why it is silent.
    fn sources(&self, emitter: &PlacedEmitter, report: &Report) -> Vec<(usize, f32, Option<Silence>)> {
        let document = self.world.bridge().document();
        let indices = document.emitters[emitter.model_index()].sources.iter();
        indices
            .zip(&report.sources)
            .map(|(&index, &silence)| (index, document.sources[index].gain, silence))
            .collect()
    }

    fn as_json(&self) -> Value {
        let reason = |silence: Option<Silence>| silence.map(|silence| silence.to_string());
        let source =
            |(index, gain, why)| json!({"index": index, "gain": number(gain), "silent": reason(why)});
        let emitter = |(emitter, report): (&PlacedEmitter, &Report)| {
            json!({
                "name": text::name(emitter),
                "kind": text::kind(emitter),
                "position": emitter.pose().position().map(number),
                "metres": number(report.factors.metres),
                "emitter_gain": number(emitter.gain()),
                "distance_gain": number(report.factors.distance),
                "cone_gain": number(report.factors.cone),
                "occlusion": number(report.occlusion),
            "occlusion_gain": number(occlusion_gain(report.occlusion)),
            "pan": report.factors.pan.map(number),
                "rms_dbfs": report.levels.rms_dbfs().map(number),
                "peak_dbfs": report.levels.peak_dbfs().map(number),
                "silent": reason(report.silence),
                "sources": Value::from_iter(self.sources(emitter, report).into_iter().map(source)),
            })
        };
        json!({
                    "time": self.seconds,
                    "listener": {
                        "position": self.listener.position().map(number),
                        "forward": self.listener.forward().map(number),
                        "up": self.listener.up().map(number),
                    },
                    "environment": {
        "reverb": self.environment.reverb.map(|reverb| json!({"decay_seconds": number(reverb.decay_seconds), "level": number(reverb.level)})),
        "muffle": number(self.environment.muffle),
        },
        "emitters": Value::from_iter(self.emitters().map(emitter)),
                    "rms_dbfs": self.total.rms_dbfs().map(number),
                    "peak_dbfs": self.total.peak_dbfs().map(number),
                })
    }

    fn print(&self) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let (at, facing) = (text::vector(self.listener.position()), text::vector(self.listener.forward()));
        writeln!(out, "Listener at {at}, facing {facing}, {} s in", self.seconds)?;
        if let Some(reverb) = self.environment.reverb {
            writeln!(
                out,
                "In a reverb of {} s at level {}",
                short(reverb.decay_seconds),
                short(reverb.level)
            )?;
        }
        if self.environment.muffle > 0.0 {
            writeln!(out, "Muffled by {}", short(self.environment.muffle))?;
        }
        for (index, (emitter, report)) in self.emitters().enumerate() {
            let Report { factors, occlusion, levels, silence, .. } = report;
            let is_global = emitter.kind() == omi_audio::model::EmitterKind::Global;
            let away = if is_global { String::new() } else { format!(", {:.2} m away", factors.metres) };
            writeln!(out, "\n{}{away}", text::heading(index, emitter))?;
            let [gain, distance, cone] = [emitter.gain(), factors.distance, factors.cone].map(short);
            let [left, right] = factors.pan.map(short);
            writeln!(out, "    emitter {gain} × distance {distance} × cone {cone} × pan L {left} R {right}")?;
            if *occlusion > 0.0 {
                let (percent, gain) = (100.0 * occlusion, short(occlusion_gain(*occlusion)));
                writeln!(out, "    {percent:.0}% hidden by walls: × {gain}, and less treble")?;
            }
            for (index, gain, reason) in self.sources(emitter, report) {
                let reason = reason
                    .filter(|&reason| Some(reason) != *silence)
                    .map(|reason| format!(", silent: {reason}"));
                writeln!(out, "    source {index}: gain {}{}", short(gain), reason.unwrap_or_default())?;
            }
            match silence {
                Some(reason @ Silence::NotStarted) => {
                    writeln!(out, "    silent: {reason}\n    {}", text::started_by(self.world, index))?
                }
                Some(reason) => writeln!(out, "    silent: {reason}")?,
                None => writeln!(out, "    {}", in_words(levels))?,
            }
        }
        if self.reports.is_empty() {
            writeln!(out, "\nThe scene has no emitters.")?;
        }
        writeln!(out, "\nTogether: {}", in_words(&self.total))?;
        out.flush()
    }
}

fn in_words(levels: &Levels) -> String {
    let ([left, right], [left_peak, right_peak]) = (levels.rms_dbfs(), levels.peak_dbfs());
    format!("L {left:.2} R {right:.2} dBFS RMS, peak L {left_peak:.2} R {right_peak:.2}")
}
