//! The window's colours.

use crate::palette;
use eframe::egui::{Color32, Context, Theme};

pub const SKY: Color32 = Color32::from_rgb(9, 9, 18);
pub const PANEL: Color32 = Color32::from_rgb(22, 23, 32);
pub const RAISED: Color32 = Color32::from_rgb(48, 50, 66);
pub const TEXT: Color32 = Color32::from_rgb(236, 237, 244);
pub const FAINT: Color32 = Color32::from_rgb(158, 161, 180);
pub const METER: Color32 = Color32::from_rgb(110, 220, 150);
pub const ALARM: Color32 = Color32::from_rgb(255, 176, 96);
pub const WATER: Color32 = Color32::from_rgb(90, 190, 230);
pub const LISTENER: Color32 = Color32::WHITE;

/// Cool colours, which stand out from the field's warm ones.
const EMITTERS: [[u8; 3]; 6] =
    [[94, 224, 255], [140, 240, 140], [255, 238, 120], [140, 175, 255], [240, 200, 255], [110, 255, 214]];

pub fn emitter(index: usize) -> Color32 {
    let [red, green, blue] = EMITTERS[index % EMITTERS.len()];
    Color32::from_rgb(red, green, blue)
}

/// Short of the brightest colours, so that lines and markers show on it.
pub fn loudness(share: f32) -> Color32 {
    let [red, green, blue] = palette::colour(0.8 * share * share.sqrt());
    SKY.lerp_to_gamma(Color32::from_rgb(red, green, blue), 0.8)
}

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.override_text_color = Some(TEXT);
        style.interaction.selectable_labels = false;
        style.text_styles.values_mut().for_each(|font| font.size += 1.5);
    });
}
