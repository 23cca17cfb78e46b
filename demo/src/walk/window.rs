//! The window: its layout, and what each key does.

mod canvas;
mod faders;
mod panel;
mod style;
mod views;

use super::visit::Visit;
use super::walker::Intent;
use eframe::egui::{self, CentralPanel, Context, Frame, Key, Panel, RichText, Ui, ViewportCommand};
use omi_audio::Engine;
use panel::{Meters, emitter_rows};
use std::time::{Duration, Instant};
use views::Views;

const KEYS: [(&str, &str); 14] = [
    ("WASD", "walk"),
    ("arrows", "turn"),
    ("drag", "look"),
    ("Q E", "down, up"),
    ("Shift", "run"),
    ("R", "to start"),
    ("M", "muffle"),
    ("H", "binaural"),
    ("O", "walls"),
    ("Space", "one-shot"),
    ("click", "trigger"),
    ("B", "buses"),
    ("F5", "reload"),
    ("drop a file", "open"),
];

/// The world must be updated even where nothing waits for the screen's refresh.
const FRAME: Duration = Duration::from_millis(10);

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WindowError(String);

pub fn run(visit: &mut Visit, engine: &mut Engine, seconds: Option<f64>) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([1000.0, 600.0]);
    let app = App {
        visit,
        engine,
        seconds,
        views: Views::default(),
        meters: Meters::default(),
        intent: Intent::default(),
        last_step: None,
        title: String::new(),
        shows_buses: true,
    };
    let start = |context: &eframe::CreationContext<'_>| {
        style::apply(&context.egui_ctx);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("omi-audio", eframe::NativeOptions { viewport, ..Default::default() }, Box::new(start))
        .map_err(|error| {
            WindowError(match error {
                // Its text is a path within winit's source.
                eframe::Error::WinitEventLoop(_) => "there is no display".into(),
                other => other.to_string(),
            })
        })
}

struct App<'a> {
    visit: &'a mut Visit,
    engine: &'a mut Engine,
    seconds: Option<f64>,
    views: Views,
    meters: Meters,
    intent: Intent,
    last_step: Option<Instant>,
    title: String,
    shows_buses: bool,
}

impl eframe::App for App<'_> {
    /// This goes on while the window is hidden. The input is then stale, so only `ui` reads it.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        let elapsed = self.last_step.replace(Instant::now()).map_or(0.0, |last| last.elapsed().as_secs_f32());
        self.visit.step(self.engine, std::mem::take(&mut self.intent), elapsed);
        self.meters.take(self.engine.take_peaks(), elapsed);
        let title = format!("{} - omi-audio", panel::world_name(self.visit));
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.seconds.is_some_and(|seconds| self.visit.seconds(self.engine) >= seconds) {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        context.request_repaint_after(FRAME);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let bar = Frame::new().fill(style::PANEL).inner_margin(egui::Margin::symmetric(12, 8));
        Panel::top("status")
            .frame(bar)
            .show(ui, |ui| panel::status(ui, self.visit, self.engine, &self.meters));
        Panel::bottom("keys").frame(bar).show(ui, |ui| {
            ui.label(RichText::new(format!("{:#}", self.engine.stats())).color(style::FAINT));
            keys(ui);
        });
        let rows = Panel::bottom("emitters").frame(bar).resizable(true).default_size(190.0).min_size(90.0);
        rows.show(ui, |ui| emitter_rows(ui, self.visit, self.engine));
        CentralPanel::no_frame().show(ui, |ui| self.views.show(ui, self.visit, self.engine));
        if self.shows_buses {
            faders::show(ui.ctx(), self.engine);
        }
        self.intent = self.obey_keys(ui.ctx());
    }
}

impl App<'_> {
    fn obey_keys(&mut self, context: &Context) -> Intent {
        // A focused button would take Space and the arrows.
        context.memory_mut(|memory| memory.stop_text_input());
        context.input(|input| {
            for event in &input.events {
                if let egui::Event::Key { key, pressed: true, repeat: false, .. } = event {
                    match key {
                        Key::M => self.visit.toggle_muffle(),
                        Key::H => Visit::toggle_binaural(self.engine),
                        Key::O => self.visit.toggle_occlusion(),
                        Key::Space => self.visit.fire(self.engine),
                        Key::R => self.visit.walker.go_back(),
                        Key::B => self.shows_buses ^= true,
                        Key::F5 => self.visit.watch.reload(),
                        _ => {}
                    }
                }
            }
            if let Some(file) = input.raw.dropped_files.last() {
                self.visit.watch.open(file.path().into());
            }
            // A tap can be over before a slow frame is.
            let any = |keys: &[Key]| {
                f32::from(keys.iter().any(|&key| input.key_down(key) || input.key_pressed(key)))
            };
            let ahead = any(&[Key::W, Key::ArrowUp]) - any(&[Key::S, Key::ArrowDown]);
            Intent {
                walk: [any(&[Key::D]) - any(&[Key::A]), any(&[Key::E]) - any(&[Key::Q]), ahead],
                turn: any(&[Key::ArrowRight]) - any(&[Key::ArrowLeft]),
                look: std::mem::take(&mut self.views.look),
                runs: input.modifiers.shift,
            }
        })
    }
}

fn keys(ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (key, effect) in KEYS {
            ui.label(RichText::new(format!(" {key} ")).color(style::TEXT).background_color(style::RAISED));
            ui.label(RichText::new(effect).color(style::FAINT));
            ui.add_space(6.0);
        }
    });
}
