//! A row for each bus: its fader, its switches and its meter.

use super::style;
use eframe::egui::{
    Align2, Area, Button, Context, Frame, Grid, Id, Label, Rect, ScrollArea, Sense, Slider, Ui, vec2,
};
use omi_audio::graph::BusState;
use omi_audio::{Engine, decibels};

/// A fader at the bottom is silent.
const FLOOR_DB: f32 = -60.0;

pub fn show(context: &Context, engine: &mut Engine) {
    Area::new(Id::unique("buses")).anchor(Align2::LEFT_TOP, [8.0, 76.0]).show(context, |ui| {
        Frame::new().fill(style::PANEL.gamma_multiply(0.85)).corner_radius(4).inner_margin(6).show(
            ui,
            |ui| {
                ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
                    Grid::new("rows").min_col_width(0.0).show(ui, |ui| {
                        engine.buses().into_iter().for_each(|state| row(ui, engine, state));
                    });
                });
            },
        );
    });
}

fn row(
    ui: &mut Ui,
    engine: &mut Engine,
    BusState { bus, volume_db, is_muted, is_soloed, levels, .. }: BusState,
) {
    ui.add(Label::new(format!("{:.16}", bus.name().replace(char::is_control, " "))).extend());
    let mut db = volume_db.max(FLOOR_DB);
    let fader = Slider::new(&mut db, FLOOR_DB..=12f32.max(volume_db)).show_value(false);
    if ui.add(fader).changed() {
        engine.set_bus_volume_db(&bus, if db > FLOOR_DB { db.round() } else { f32::NEG_INFINITY });
    }
    ui.monospace(format!("{volume_db:4.0} dB"));
    if ui.add(Button::new("M").small().selected(is_muted)).on_hover_text("mute").clicked() {
        engine.set_bus_muted(&bus, !is_muted);
    }
    if ui.add(Button::new("S").small().selected(is_soloed)).on_hover_text("solo").clicked() {
        engine.set_bus_soloed(&bus, !is_soloed);
    }
    let (meter, _) = ui.allocate_exact_size(vec2(80.0, 10.0), Sense::hover());
    ui.painter().rect_filled(meter, 0.0, style::RAISED);
    for (side, (rms, peak)) in levels.rms.into_iter().zip(levels.peak).enumerate() {
        let [rms, tip] =
            [rms, peak].map(|level| meter.width() * (1.0 - decibels(level) / FLOOR_DB).clamp(0.0, 1.0));
        let corner = meter.min + vec2(0.0, 5.5 * side as f32);
        ui.painter().rect_filled(Rect::from_min_size(corner, vec2(rms, 4.5)), 0.0, style::METER);
        let mark = Rect::from_min_size(corner + vec2((tip - 2.0).max(0.0), 0.0), vec2(tip.min(2.0), 4.5));
        ui.painter().rect_filled(mark, 0.0, if peak > 1.0 { style::ALARM } else { style::TEXT });
    }
    ui.end_row();
}
