//! The status line with its meters, and a row for each emitter and sensor.

use super::style;
use crate::palette;
use crate::walk::visit::Visit;
use eframe::egui::{Align, Button, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};
use omi_audio::curves::occlusion_gain;
use omi_audio::model::EmitterKind;
use omi_audio::{Engine, Output, OutputMode, decibels};

const ROW_HEIGHT: f32 = 22.0;
const NAME_WIDTH: f32 = 170.0;
const SWITCHES_WIDTH: f32 = 150.0;
const FACTORS: [&str; 8] = ["metres", "gain", "distance", "cone", "walls", "pan L", "pan R", "total dB"];
const RANGE_DB: f32 = 60.0;
const FALL_DB_PER_SECOND: f32 = 30.0;
const MOST_WARNINGS: usize = 20;

/// The left and right peak, falling slowly enough to be read.
#[derive(Default)]
pub struct Meters([f32; 2]);

impl Meters {
    pub fn take(&mut self, peaks: [f32; 2], seconds: f32) {
        let fall = 10f32.powf(-FALL_DB_PER_SECOND * seconds / 20.0);
        self.0 = [0, 1].map(|ear| peaks[ear].max(self.0[ear] * fall));
    }
}

pub fn world_name(visit: &Visit) -> String {
    let name = visit.watch.file.as_ref().map(|file| file.file_name().unwrap_or_default().to_string_lossy());
    name.map_or("The room".into(), |name| name.replace(char::is_control, " "))
}

pub fn status(ui: &mut Ui, visit: &Visit, engine: &Engine, meters: &Meters) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (ear, peak) in [("R", meters.0[1]), ("L", meters.0[0])] {
                meter(ui, ear, decibels(peak));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| facts(ui, visit, engine));
        });
    });
    if let Some(failure) = &visit.failure {
        ui.add(Label::new(RichText::new(failure).color(style::ALARM)).truncate());
    }
}

fn facts(ui: &mut Ui, visit: &Visit, engine: &Engine) {
    ui.label(RichText::new(world_name(visit)).size(18.0));
    let count = visit.world.warnings().len();
    if count > 0 {
        let text = RichText::new(format!("{count} warning{}", if count == 1 { "" } else { "s" }))
            .color(style::ALARM);
        ui.label(text).on_hover_ui(|ui| {
            visit
                .world
                .warnings()
                .iter()
                .take(MOST_WARNINGS)
                .for_each(|warning| _ = ui.label(warning.to_string()));
        });
    }
    let [x, y, z] = visit.walker.pose().position();
    let mut facts = vec![format!("at {x:.1}, {y:.1}, {z:.1}")];
    facts.extend((engine.muffle() > 0.0).then(|| format!("muffled {:.0}%", 100.0 * engine.muffle())));
    facts.extend((engine.output_mode() == OutputMode::Binaural).then(|| "binaural".into()));
    facts.extend(visit.world.has_occlusion().then(|| "walls".into()));
    facts.extend(engine.environment().reverb.map(|reverb| format!("reverb {:.1} s", reverb.decay_seconds)));
    facts.extend(visit.watch.is_loading().then(|| "loading".into()));
    facts.extend((engine.output() == Output::Silent).then(|| "no sound device".into()));
    ui.add(Label::new(RichText::new(facts.join("   ·   ")).color(style::FAINT)).truncate());
}

/// From right to left.
fn meter(ui: &mut Ui, ear: &str, dbfs: f32) {
    let text = if dbfs > -RANGE_DB { format!("{dbfs:3.0} dB") } else { "  - dB".into() };
    ui.label(RichText::new(text).monospace());
    let (mut bar, _) = ui.allocate_exact_size(vec2(150.0, 10.0), Sense::hover());
    ui.painter().rect_filled(bar, 3.0, style::RAISED);
    bar.set_width(bar.width() * (1.0 + dbfs / RANGE_DB).clamp(0.0, 1.0));
    ui.painter().rect_filled(bar, 3.0, if dbfs > -1.0 { style::ALARM } else { style::METER });
    ui.label(ear);
    ui.add_space(8.0);
}

pub fn emitter_rows(ui: &mut Ui, visit: &mut Visit, engine: &Engine) {
    ui.horizontal(|ui| {
        let heading = |text: &str| RichText::new(text).color(style::FAINT);
        cell(ui, NAME_WIDTH + SWITCHES_WIDTH + ui.spacing().item_spacing.x, Align::Min, |ui| {
            _ = ui.label(heading("emitter"))
        });
        FACTORS.into_iter().for_each(|name| factor(ui, heading(name)));
    });
    let count = visit.world.emitters().len();
    if count == 0 {
        ui.label("This world has no emitters.");
    }
    let rows = ScrollArea::vertical().id_salt(visit.edition).auto_shrink(false);
    rows.show_rows(ui, ROW_HEIGHT, count + visit.sensors.len(), |ui, shown| {
        for index in shown {
            ui.horizontal(|ui| match index.checked_sub(count) {
                None => row(ui, index, visit, engine),
                Some(sensor) => sensor_row(ui, sensor, visit),
            });
        }
    });
}

fn row(ui: &mut Ui, index: usize, visit: &mut Visit, engine: &Engine) {
    let name =
        RichText::new(palette::label(index, &visit.world.emitters()[index])).color(style::emitter(index));
    cell(ui, NAME_WIDTH, Align::Min, |ui| _ = ui.add(Label::new(name).truncate()));
    cell(ui, SWITCHES_WIDTH, Align::Min, |ui| {
        if ui.button("play").clicked() {
            visit.world.start(index);
        }
        if ui.add(Button::new("mute").selected(visit.muted.contains(&index))).clicked() {
            visit.toggle_mute(index);
        }
        if ui.add(Button::new("solo").selected(visit.soloed.contains(&index))).clicked() {
            visit.toggle_solo(index);
        }
    });

    let (bridge, emitter) = (visit.world.bridge(), &visit.world.emitters()[index]);
    let (factors, silence) = (emitter.factors(engine.listener()), bridge.silence(index, engine));
    // Of several sources, the loudest stands for all.
    let sources = bridge.document().emitters[emitter.model_index()].sources.iter();
    let gain =
        emitter.gain() * sources.map(|&source| bridge.document().sources[source].gain).fold(0.0, f32::max);
    let metres = if emitter.kind() == EmitterKind::Global {
        "global".into()
    } else {
        format!("{:.1}", factors.metres)
    };
    let walls = occlusion_gain(bridge.occlusion(index, engine).unwrap_or(0.0));
    let gains = [gain, factors.distance, factors.cone, walls, factors.pan[0], factors.pan[1]]
        .map(|gain| format!("{gain:.3}"));
    let in_all = format!("{:.1}", decibels(gain * factors.distance * factors.cone * walls));
    for text in [metres].into_iter().chain(gains).chain([in_all]) {
        factor(
            ui,
            RichText::new(text).monospace().color(if silence.is_some() { style::FAINT } else { style::TEXT }),
        );
    }
    if let Some(silence) = silence {
        ui.add_space(10.0);
        ui.add(Label::new(RichText::new(silence.to_string()).color(style::FAINT)).truncate());
    }
}

fn sensor_row(ui: &mut Ui, index: usize, visit: &mut Visit) {
    let (sensor, name) = visit.sensors[index].clone();
    cell(ui, NAME_WIDTH, Align::Min, |ui| {
        _ = ui.add(Label::new(palette::shortened(index, &name)).truncate())
    });
    if ui.button("trigger").clicked() {
        visit.fire_sensor(sensor);
    }
    if let Some(node) = visit.world.vrml().map(|scene| scene.node(sensor)) {
        let state = if node.is("enabled") { "" } else { ", disabled" };
        ui.label(RichText::new(format!("{}{state}", node.type_name())).color(style::FAINT));
    }
}

fn factor(ui: &mut Ui, text: RichText) {
    cell(ui, 62.0, Align::Max, |ui| _ = ui.label(text));
}

fn cell(ui: &mut Ui, width: f32, side: Align, contents: impl FnOnce(&mut Ui)) {
    let layout = if side == Align::Max {
        Layout::right_to_left(Align::Center)
    } else {
        Layout::left_to_right(Align::Center)
    };
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
        ui.set_min_size(vec2(width, ROW_HEIGHT));
        contents(ui);
    });
}
