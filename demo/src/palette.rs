//! Colours, grid steps and names, as both the picture and the window show them.

use omi_audio::Engine;
use scene_bridge::PlacedEmitter;

const LONGEST_LABEL: usize = 24;

/// The levels of the darkest and the brightest colour, in dBFS.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub bottom: f32,
    pub top: f32,
}

impl Scale {
    /// The round levels that hold these two, from 20 to 60 dB apart.
    pub fn holding(quietest: f32, loudest: f32) -> Self {
        let top = if loudest.is_finite() { (loudest / 5.0).ceil() * 5.0 + 0.0 } else { 0.0 };
        Self { bottom: ((quietest / 5.0).floor() * 5.0).max(top - 60.0).min(top - 20.0), top }
    }

    /// From 0 at the bottom to 1 at the top.
    pub fn share(self, dbfs: f32) -> f32 {
        ((dbfs - self.bottom) / (self.top - self.bottom)).clamp(0.0, 1.0)
    }

    /// Every multiple of `step` on it.
    pub fn ticks(self, step: f32) -> impl Iterator<Item = f32> {
        multiples(self.bottom.into(), self.top.into(), step.into()).map(|dbfs| dbfs as f32)
    }
}

/// Red, green and blue for a [share](Scale::share). Black is kept for silence.
pub fn colour(share: f32) -> [u8; 3] {
    colorous::INFERNO.eval_continuous((0.08 + 0.92 * share).into()).into_array()
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= least).unwrap_or(10.0)
}

pub fn multiples(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    ((from / step).ceil() as i64..=(to / step).floor() as i64).map(move |count| count as f64 * step)
}

/// A multiple of `step`, without the noise of binary fractions.
pub fn on_step(value: f64, step: f64) -> String {
    format!("{value:.*}", (-step.log10() - 1e-9).ceil().max(0.0) as usize)
}

/// Whether its marker is solid.
pub fn is_sounding(emitter: &PlacedEmitter, engine: &Engine) -> bool {
    emitter.is_playing(engine) && !emitter.is_muted() && !emitter.is_hidden()
}

/// One short line, whatever the file calls it.
pub fn label(index: usize, emitter: &PlacedEmitter) -> String {
    let Some(name) = emitter.name().or(emitter.node_name()).filter(|name| !name.trim().is_empty()) else {
        return format!("[{index}]");
    };
    let mut letters = name.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let start: String = letters.by_ref().take(LONGEST_LABEL).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
