//! What a probe heard.

use super::setup::Setup;
use ndarray::{Array2, ArrayView2, s};
use omi_audio::curves::Factors;
use omi_audio::{Levels, SampleRate, decibels};
use scene_bridge::EmitterKey;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The most emitters that an explanation lists.
const MOST_LISTED: usize = 100;

/// A stretch of sound and its levels. A full-scale sine is −3.01 dBFS RMS, and silence is minus infinity.
///
/// If it is alive when its thread panics, as when an assertion on it fails, it prints what its `Display` shows:
/// each emitter's factors, why a silent one is silent, and the world's warnings.
#[derive(Clone)]
pub struct Heard {
    setup: Arc<Setup>,
    /// Of the whole listening.
    seconds: f64,
    /// The part of the listening that `samples` holds, in frames.
    span: Range<usize>,
    samples: Array2<f32>,
    levels: Levels,
}

impl Heard {
    pub(super) fn new(setup: Setup, seconds: f64) -> Self {
        let mut take = setup.take(seconds);
        while !take.is_over() {
            take.update();
            take.render();
        }
        let samples = Array2::from(take.heard);
        Self {
            span: 0..samples.nrows(),
            levels: Levels::of(samples.view()),
            samples,
            setup: Arc::new(setup),
            seconds,
        }
    }

    /// The RMS of both ears together.
    pub fn rms_dbfs(&self) -> f32 {
        let [left, right] = self.levels.rms;
        decibels(left.hypot(right) * std::f32::consts::FRAC_1_SQRT_2)
    }

    /// The RMS of the left ear.
    pub fn left_dbfs(&self) -> f32 {
        self.levels.rms_dbfs()[0]
    }

    /// The RMS of the right ear.
    pub fn right_dbfs(&self) -> f32 {
        self.levels.rms_dbfs()[1]
    }

    /// The largest sample in either ear.
    pub fn peak_dbfs(&self) -> f32 {
        let [left, right] = self.levels.peak_dbfs();
        left.max(right)
    }

    /// Whether every sample is zero.
    pub fn is_silent(&self) -> bool {
        self.levels.peak == [0.0; 2]
    }

    /// RMS and peak for each ear.
    pub fn levels(&self) -> Levels {
        self.levels
    }

    /// Frames × 2 channels, at 48 kHz.
    pub fn samples(&self) -> ArrayView2<'_, f32> {
        self.samples.view()
    }

    /// A part of it, by seconds from its start. Panics if that is empty or runs past its end.
    #[track_caller]
    pub fn during(&self, seconds: Range<f64>) -> Self {
        let [from, to] =
            [seconds.start, seconds.end].map(|seconds| SampleRate::default().frames(seconds) as usize);
        assert!(
            seconds.start >= 0.0 && from < to && to <= self.span.len(),
            "{seconds:?} s is no part of what was heard"
        );
        self.with(self.span.start + from..self.span.start + to, self.samples.slice(s![from..to, ..]))
    }

    /// One emitter's share of the same stretch, by its name, its node's name or its index. It is silent while it
    /// has no voice. Panics if there is no such emitter.
    #[track_caller]
    pub fn emitter(&self, key: impl EmitterKey + fmt::Debug) -> Self {
        let emitters = self.setup.world.emitters();
        let Some(chosen) = key.find(emitters) else { panic!("there is no emitter {key:?}") };
        let (mut all, mut alone) = (self.setup.take(self.seconds), self.setup.take(self.seconds));
        for index in 0..emitters.len() {
            alone.world.emitter_mut(index).into_iter().for_each(|emitter| emitter.set_muted(true));
        }
        while alone.heard.len() < self.span.end {
            all.update();
            let is_silent = all.world.bridge().silence(chosen, &all.engine).is_some();
            alone.world.emitter_mut(chosen).into_iter().for_each(|emitter| emitter.set_muted(is_silent));
            alone.update();
            all.render();
            alone.render();
        }
        self.with(self.span.clone(), Array2::from(alone.heard).slice(s![self.span.clone(), ..]))
    }

    fn with(&self, span: Range<usize>, samples: ArrayView2<'_, f32>) -> Self {
        let (setup, levels) = (Arc::clone(&self.setup), Levels::of(samples));
        Self { setup, seconds: self.seconds, span, samples: samples.to_owned(), levels }
    }
}

/// The factors are those at the start of the stretch.
impl fmt::Display for Heard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut take = self.setup.at_start(self.seconds);
        while take.heard.len() + take.engine.frames_to_next_update() <= self.span.start {
            take.render();
            take.update();
        }
        let (listener, bridge) = (take.engine.listener(), take.world.bridge());
        writeln!(
            f,
            "heard L {:.2} R {:.2} dBFS RMS, peak {:.2}",
            self.left_dbfs(),
            self.right_dbfs(),
            self.peak_dbfs()
        )?;
        if self.peak_dbfs() > -0.01 {
            writeln!(f, "which is full scale, so the limiter may be holding it down")?;
        }
        write!(
            f,
            "at {:.2} s from {:.2?}, facing {:.2?}",
            take.engine.seconds(),
            listener.position(),
            listener.forward()
        )?;
        for (index, emitter) in bridge.emitters().iter().enumerate().take(MOST_LISTED) {
            let Factors { metres, distance, cone, pan: [left, right], .. } = emitter.factors(listener);
            let sources = bridge.document().emitters[emitter.model_index()].sources.iter();
            let gains = Vec::from_iter(
                sources.filter_map(|&source| Some(bridge.document().sources.get(source)?.gain)),
            );
            write!(
                f,
                "\n  [{index}] {:?}, {metres:.2} m away: ",
                emitter.name().or(emitter.node_name()).unwrap_or("")
            )?;
            write!(
                f,
                "sources {gains:.3?} × emitter {:.3} × distance {distance:.3} × cone {cone:.3}",
                emitter.gain()
            )?;
            write!(f, " × pan L {left:.3} R {right:.3}")?;
            if let Some(occlusion @ 1e-3..) = bridge.occlusion(index, &take.engine) {
                write!(f, "; {:.0}% hidden by walls", 100.0 * occlusion)?;
            }
            if let Some(silence) = bridge.silence(index, &take.engine) {
                write!(f, "; silent: {silence}")?;
            }
        }
        if bridge.emitters().len() > MOST_LISTED {
            write!(f, "\n  and {} more", bridge.emitters().len() - MOST_LISTED)?;
        }
        take.world
            .warnings()
            .iter()
            .take(MOST_LISTED)
            .try_for_each(|warning| write!(f, "\n  warning: {warning}"))
    }
}

impl fmt::Debug for Heard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heard").field("levels", &self.levels).finish_non_exhaustive()
    }
}

impl Drop for Heard {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{self}");
        }
    }
}
