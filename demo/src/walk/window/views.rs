//! The world in first person and from above.

use super::canvas::Canvas;
use super::style;
use crate::palette::{self, Scale};
use crate::picture::arrow;
use crate::room;
use crate::walk::lens::Lens;
use crate::walk::visit::Visit;
use eframe::egui::{
    Align2, Color32, CursorIcon, Pos2, Rect, Response, Sense, Shape, Stroke, TextureHandle, TextureOptions,
    Ui, pos2, vec2,
};
use glam::Vec3;
use omi_audio::Engine;
use omi_audio::curves::Field;
use omi_audio::model::EmitterKind;

/// A world has no floor that sound knows of, so one is drawn this far below the ears.
const EAR_HEIGHT: f32 = 1.6;
/// The nearest emitters get markers, and the nearest of those outlines.
const MOST_MARKERS: usize = 400;
const MOST_OUTLINES: usize = 16;
/// Samples of the field times emitters, for each view and frame.
const FIELD_BUDGET: f32 = 1.5e6;
const FIELD_RANGE_DB: f32 = 30.0;
const SHOT_SECONDS: f64 = 0.5;

#[derive(Default)]
pub struct Views {
    /// Radians to the right and up that the mouse has asked for.
    pub look: [f32; 2],
    /// Of the view from above, in octaves.
    zoom: f32,
    /// The world's edition, and the most that has been heard of it at an emitter. The colours hold still under it.
    loudest: Option<(usize, f32)>,
    textures: [Option<TextureHandle>; 2],
}

/// What both views show in one frame.
struct Sight<'a> {
    visit: &'a Visit,
    engine: &'a Engine,
    field: Field,
    scale: Scale,
    ears: Vec3,
    /// The emitters that are marked, the nearest first.
    nearest: Vec<(usize, f32)>,
}

impl Views {
    pub fn show(&mut self, ui: &mut Ui, visit: &mut Visit, engine: &Engine) {
        let whole = ui.available_rect_before_wrap();
        let (left, right) =
            whole.split_left_right_at_x(whole.right() - whole.height().min(0.45 * whole.width()));
        let sight = Sight::new(visit, engine, &mut self.loudest);
        let clicks = [self.first_person(ui, left, &sight), self.overhead(ui, right, &sight)];
        ui.painter().vline(right.left(), whole.y_range(), Stroke::new(2.0, style::RAISED));
        clicks.into_iter().flatten().for_each(|emitter| visit.world.start(emitter));
    }

    /// Each view returns the emitter that was clicked.
    fn first_person(&mut self, ui: &mut Ui, rect: Rect, sight: &Sight<'_>) -> Option<usize> {
        let (response, focal_length) = (ui.allocate_rect(rect, Sense::click_and_drag()), 0.55 * rect.width());
        let drag = response.drag_delta() / focal_length;
        self.look = [self.look[0] + drag.x, self.look[1] - drag.y];
        let mut canvas =
            Canvas::new(ui.painter_at(rect), Lens::first_person(sight.visit.walker.pose(), focal_length));
        let floor = sight.ears.with_y(sight.ears.y - EAR_HEIGHT);
        self.paint_field(0, &canvas, sight, floor.y, (1.5 * sight.visit.slice.width).max(40.0));
        canvas.grid(floor, 1.0, 18.0, true);
        let clicked = sight.emitters(&mut canvas, &response, Some(floor.y));
        canvas.caption(Align2::LEFT_TOP, "First person");
        clicked
    }

    fn overhead(&mut self, ui: &mut Ui, rect: Rect, sight: &Sight<'_>) -> Option<usize> {
        let response = ui.allocate_rect(rect, Sense::click());
        if response.hovered() {
            self.zoom = (self.zoom + ui.input(|input| input.smooth_scroll_delta.y) / 200.0).clamp(-6.0, 10.0);
        }
        // The view closes in on the listener, and slides as far as it must to keep it in sight.
        let width = sight.visit.slice.width * (-self.zoom).exp2();
        let centre = sight
            .ears
            .lerp(sight.visit.slice.centre.into(), (-2.0 * self.zoom).exp2().min(1.0))
            .clamp(sight.ears - 0.42 * width, sight.ears + 0.42 * width);
        let lens = Lens::Overhead { centre, pixels_per_metre: rect.size().min_elem() / width };
        let mut canvas = Canvas::new(ui.painter_at(rect), lens);
        self.paint_field(1, &canvas, sight, 0.0, f32::INFINITY);
        let spacing = palette::round_step(f64::from(width) / 12.0);
        canvas.grid(centre, spacing as f32, width, false);
        let clicked = sight.emitters(&mut canvas, &response, None);
        if let Some(at) = canvas.point(sight.ears) {
            let corners = arrow(sight.visit.walker.pose()).map(|corner| at + vec2(corner.x, corner.y)).into();
            canvas.painter.add(Shape::convex_polygon(corners, style::LISTENER, Stroke::new(1.0, style::SKY)));
        }
        canvas.caption(Align2::LEFT_TOP, "From above");
        canvas.caption(
            Align2::RIGHT_TOP,
            &format!("grid {} m, scroll to zoom", palette::on_step(spacing, spacing)),
        );
        canvas.legend(sight.scale);
        clicked
    }

    fn paint_field(&mut self, view: usize, canvas: &Canvas, sight: &Sight<'_>, floor: f32, horizon: f32) {
        let coarseness =
            (canvas.rect().area() * sight.visit.world.emitters().len() as f32 / FIELD_BUDGET).sqrt().max(3.0);
        let image = canvas.field((&sight.field, sight.scale), sight.ears, floor, horizon, coarseness);
        let texture = match &mut self.textures[view] {
            Some(texture) => {
                texture.set(image, TextureOptions::LINEAR);
                texture
            }
            none => none.insert(canvas.painter.ctx().load_texture("field", image, TextureOptions::LINEAR)),
        };
        canvas.painter.image(
            texture.id(),
            canvas.rect(),
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
}

impl<'a> Sight<'a> {
    fn new(visit: &'a Visit, engine: &'a Engine, loudest: &mut Option<(usize, f32)>) -> Self {
        let ears = Vec3::from(visit.walker.pose().position());
        let placed = visit
            .world
            .emitters()
            .iter()
            .enumerate()
            .filter(|(_, emitter)| emitter.kind() != EmitterKind::Global && !emitter.is_hidden());
        let mut nearest = Vec::from_iter(
            placed.map(|(index, emitter)| (index, ears.distance(emitter.pose().position().into()))),
        );
        if nearest.len() > MOST_MARKERS {
            nearest.select_nth_unstable_by(MOST_MARKERS, |a, b| a.1.total_cmp(&b.1));
            nearest.truncate(MOST_MARKERS);
        }
        nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
        let field = visit.world.bridge().field(engine);
        let places = nearest
            .iter()
            .take(MOST_OUTLINES)
            .map(|&(index, _)| visit.world.emitters()[index].pose().position());
        let before = loudest
            .filter(|&(edition, _)| edition == visit.edition)
            .map_or(f32::NEG_INFINITY, |(_, dbfs)| dbfs);
        let &mut (_, dbfs) = loudest.insert((
            visit.edition,
            field.dbfs(&Vec::from_iter(places.chain([ears.into()]))).into_iter().fold(before, f32::max),
        ));
        Self { visit, engine, field, scale: Scale::holding(dbfs - FIELD_RANGE_DB, dbfs), ears, nearest }
    }

    /// `floor` is the height of the floor in a view that has one. Returns the emitter that was clicked.
    fn emitters(&self, canvas: &mut Canvas, response: &Response, floor: Option<f32>) -> Option<usize> {
        let emitters = self.visit.world.emitters();
        if self.visit.watch.file.is_none() {
            canvas.frame(room::HALL, style::FAINT, floor);
            canvas.frame(room::POOL, style::WATER, floor);
            canvas.frame(
                room::WALL,
                style::TEXT.gamma_multiply(if self.visit.world.has_occlusion() { 1.0 } else { 0.3 }),
                floor,
            );
        }
        for &(index, _) in self.nearest.iter().take(MOST_OUTLINES) {
            let colour =
                style::emitter(index).gamma_multiply(if emitters[index].is_muted() { 0.3 } else { 1.0 });
            canvas.outline(&emitters[index], colour, floor);
        }
        let mut hovered = None;
        for &(index, metres) in &self.nearest {
            let (emitter, place) = (&emitters[index], Vec3::from(emitters[index].pose().position()));
            let Some(at) = canvas.point(place).filter(|&at| canvas.rect().contains(at)) else { continue };
            if let Some(floor) = floor {
                canvas.segment(
                    place,
                    place.with_y(floor),
                    Stroke::new(1.0, style::emitter(index).gamma_multiply(0.5)),
                );
            }
            let radius = if floor.is_some() { (60.0 / metres).clamp(5.0, 26.0) } else { 5.0 };
            canvas.marker((index, emitter), at, radius, emitter.is_sounding(self.engine));
            if hovered.is_none()
                && response.hover_pos().is_some_and(|pointer| pointer.distance(at) < radius + 8.0)
            {
                canvas.painter.circle_stroke(at, radius + 4.0, Stroke::new(1.5, style::TEXT));
                response.ctx.set_cursor_icon(CursorIcon::PointingHand);
                hovered = Some(index);
            }
        }
        if let Some((place, fired)) = self.visit.shot {
            let age = ((self.engine.seconds() - fired) / SHOT_SECONDS) as f32;
            if let Some(at) = canvas.point(place).filter(|_| age < 1.0) {
                canvas.painter.circle_stroke(
                    at,
                    6.0 + 40.0 * age,
                    Stroke::new(3.0, style::TEXT.gamma_multiply(1.0 - age)),
                );
            }
        }
        hovered.filter(|_| response.clicked())
    }
}
