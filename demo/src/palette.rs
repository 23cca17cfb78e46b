//! Colours, grid steps and names, as both the picture and the window show them.

use scene_bridge::PlacedEmitter;

const LONGEST_LABEL: usize = 24;
/// Latin, Greek and Cyrillic.
const LAST_IN_FONT: char = '\u{4ff}';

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

/// One short line, whatever the file calls it.
pub fn label(index: usize, emitter: &PlacedEmitter) -> String {
    shortened(index, emitter.name().or(emitter.node_name()).unwrap_or_default())
}

/// Long names tend to differ at their ends. One that the font may lack is told apart by its index.
pub fn shortened(index: usize, name: &str) -> String {
    let mut letters =
        Vec::from_iter(name.trim().chars().map(|letter| if letter.is_control() { ' ' } else { letter }));
    let is_legible = !letters.is_empty() && letters.iter().all(|&letter| letter <= LAST_IN_FONT);
    if letters.len() > LONGEST_LABEL {
        letters.splice(LONGEST_LABEL / 2..=letters.len() - LONGEST_LABEL / 2, ['…']);
    }
    let name = String::from_iter(letters);
    if is_legible { name } else { format!("[{index}] {name}").trim_end().into() }
}
