//! The colours of loudness, and the names of emitters, as both the picture and the window show them.

use scene_bridge::PlacedEmitter;

/// The decibels from the darkest colour to the brightest.
pub const RANGE_DB: f32 = 60.0;

const LONGEST_LABEL: usize = 24;

/// Red, green and blue, where `top_dbfs` is the brightest.
pub fn colour(dbfs: f32, top_dbfs: f32) -> [u8; 3] {
    let share = (1.0 + (dbfs - top_dbfs) / RANGE_DB).clamp(0.0, 1.0);
    colorous::INFERNO.eval_continuous(share.into()).into_array()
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
