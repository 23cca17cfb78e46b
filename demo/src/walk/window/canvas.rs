//! Drawing the world through a lens, which is the same for both views.

use super::style;
use crate::palette::{self, Scale};
use crate::room::Place;
use crate::walk::lens::Lens;
use crate::walk::outline::outline;
use eframe::egui::{Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};
use glam::{Vec2, Vec3};
use omi_audio::curves::Field;
use scene_bridge::PlacedEmitter;

pub struct Canvas {
    pub painter: Painter,
    pub lens: Lens,
    /// Where labels are already.
    labels: Vec<Rect>,
}

impl Canvas {
    pub fn new(painter: Painter, lens: Lens) -> Self {
        Self { painter, lens, labels: Vec::new() }
    }

    pub fn rect(&self) -> Rect {
        self.painter.clip_rect()
    }

    fn on_screen(&self, pixel: Vec2) -> Pos2 {
        self.rect().center() + vec2(pixel.x, pixel.y)
    }

    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        self.lens.point(point).map(|pixel| self.on_screen(pixel))
    }

    pub fn segment(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        if let Some(ends) = self.lens.segment(from, to) {
            self.painter.line_segment(ends.map(|end| self.on_screen(end)), stroke);
        }
    }

    /// The loudness at the height of `ears`, painted on the plane at `floor` with a sample every `coarseness`
    /// pixels. It fades out by `horizon` metres.
    pub fn field(
        &self,
        (field, scale): (&Field, Scale),
        ears: Vec3,
        floor: f32,
        horizon: f32,
        coarseness: f32,
    ) -> ColorImage {
        let size = self.rect().size();
        let [columns, rows] = [size.x, size.y].map(|pixels| ((pixels / coarseness) as usize).max(1));
        let pixel = |cell: usize| {
            let share = Vec2::new(
                ((cell % columns) as f32 + 0.5) / columns as f32,
                ((cell / columns) as f32 + 0.5) / rows as f32,
            );
            (share - 0.5) * Vec2::new(size.x, size.y)
        };
        let places = Vec::from_iter(
            (0..columns * rows).map(|cell| Some(self.lens.ground(pixel(cell), floor)?.with_y(ears.y))),
        );
        let mut levels = field.dbfs(&Vec::from_iter(places.iter().flatten().map(Vec3::to_array))).into_iter();
        let colour = |place: Option<Vec3>| {
            let (haze, dbfs) =
                ((place?.distance(ears) / horizon).min(1.0), levels.next().filter(|dbfs| dbfs.is_finite())?);
            Some(style::loudness(scale.share(dbfs)).lerp_to_gamma(style::SKY, haze * haze))
        };
        ColorImage::new(
            [columns, rows],
            places.into_iter().map(colour).map(|colour| colour.unwrap_or(style::SKY)).collect(),
        )
    }

    /// Lines `spacing` apart on the level of `centre`, which fade out by `reach` from it.
    pub fn grid(&self, centre: Vec3, spacing: f32, reach: f32, fades: bool) {
        let (origin, count) = (
            ((centre / spacing).round() * spacing).with_y(centre.y),
            ((reach / spacing).ceil() as i32).min(24),
        );
        for (row, column) in
            (-count..=count).flat_map(|row| (-count..=count).map(move |column| (row, column)))
        {
            let corner = origin + spacing * Vec3::new(column as f32, 0.0, row as f32);
            let strength = if fades { 0.2 * (1.0 - corner.distance(centre) / reach) } else { 0.09 };
            for way in [Vec3::X, Vec3::Z].into_iter().filter(|_| strength > 0.0) {
                self.segment(
                    corner,
                    corner + spacing * way,
                    Stroke::new(1.0, Color32::WHITE.gamma_multiply(strength)),
                );
            }
        }
    }

    /// With a `floor`, level lines are laid on it, since at the height of the eye they would be one stroke. The
    /// others end there.
    pub fn outline(&self, emitter: &PlacedEmitter, colour: Color32, floor: Option<f32>) {
        let height = emitter.pose().position()[1];
        for line in outline(emitter) {
            let (width, strength) = if line.is_inner { (1.6, 0.9) } else { (1.2, 0.7) };
            let (drop, lowest, strength) = match floor {
                Some(floor) if line.is_level => (height - floor, f32::MIN, strength),
                None if line.is_level => (0.0, f32::MIN, strength),
                Some(floor) => (0.0, floor.min(height), 0.4 * strength),
                None => (0.0, f32::MIN, 0.15 * strength),
            };
            for &[from, to] in line.points.array_windows().filter(|[from, to]| from.y.max(to.y) > lowest) {
                let cut = |end: Vec3, other: Vec3| {
                    if end.y < lowest { end.lerp(other, (lowest - end.y) / (other.y - end.y)) } else { end }
                };
                let [from, to] = [cut(from, to), cut(to, from)].map(|end| end - drop * Vec3::Y);
                self.segment(from, to, Stroke::new(width, colour.gamma_multiply(strength)));
            }
        }
    }

    /// A box's edges and its name. One that reaches below the `floor` ends there.
    pub fn frame(&self, (name, size, middle): Place, colour: Color32, floor: Option<f32>) {
        let corner = |bits: u8| {
            let side = Vec3::from([1, 2, 4].map(|axis| if bits & axis > 0 { 0.5 } else { -0.5 }));
            let corner = Vec3::from(middle) + Vec3::from(size) * side;
            corner.with_y(corner.y.max(floor.unwrap_or(f32::MIN)))
        };
        for (bits, axis) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))).filter(|(bits, axis)| bits & axis == 0)
        {
            self.segment(corner(bits), corner(bits | axis), Stroke::new(1.4, colour));
        }
        if let Some(at) = self.point(
            corner(6)
                .midpoint(corner(7))
                .lerp(corner(2).midpoint(corner(3)), if floor.is_some() { 0.0 } else { 1.0 }),
        ) {
            self.painter.text(at, Align2::CENTER_BOTTOM, name, FontId::proportional(13.0), colour);
        }
    }

    /// Solid while it plays. A label that would cover another moves up, or is left out.
    pub fn marker(
        &mut self,
        (index, emitter): (usize, &PlacedEmitter),
        at: Pos2,
        radius: f32,
        is_playing: bool,
    ) {
        let colour = style::emitter(index);
        if is_playing {
            self.painter.circle_filled(at, 1.7 * radius, colour.gamma_multiply(0.18));
            self.painter.circle(at, radius, colour, Stroke::new(1.0, style::SKY));
        } else {
            self.painter.circle(at, radius, style::SKY, Stroke::new(2.0, colour));
        }
        let (foot, name) = (at - vec2(0.0, radius + 7.0), palette::label(index, emitter));
        let galley = self.painter.layout_no_wrap(name, FontId::proportional(14.0), colour);
        let place = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
        let inside = self.rect().shrink(6.0);
        let place = place.translate(vec2(
            (inside.left() - place.left()).max(0.0) + (inside.right() - place.right()).min(0.0),
            0.0,
        ));
        let places = [0.0, -19.0, -38.0].map(|up| place.translate(vec2(0.0, up)));
        if let Some(place) =
            places.into_iter().find(|&place| !self.labels.iter().any(|other| other.intersects(place)))
        {
            self.painter.rect_filled(place.expand2(vec2(5.0, 1.0)), 4.0, style::SKY.gamma_multiply(0.75));
            self.painter.galley(place.min, galley, colour);
            self.labels.push(place.expand2(vec2(8.0, 0.0)));
        }
    }

    pub fn caption(&self, corner: Align2, text: &str) {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(14.0), style::TEXT);
        let place = corner.align_size_within_rect(galley.size(), self.rect().shrink(14.0));
        self.painter.rect_filled(place.expand2(vec2(6.0, 3.0)), 4.0, style::SKY.gamma_multiply(0.75));
        self.painter.galley(place.min, galley, style::TEXT);
    }

    /// The colours of the field, and their levels.
    pub fn legend(&self, scale: Scale) {
        let (font, corner) = (FontId::proportional(13.0), self.rect().left_bottom() + vec2(8.0, -42.0));
        self.painter.rect_filled(
            Rect::from_min_size(corner, vec2(236.0, 34.0)),
            4.0,
            style::SKY.gamma_multiply(0.75),
        );
        let x = |share: f32| corner.x + 14.0 + 180.0 * share;
        for share in (0..60u8).map(|step| f32::from(step) / 60.0) {
            self.painter.rect_filled(
                Rect::from_min_size(pos2(x(share), corner.y + 6.0), vec2(3.0, 8.0)),
                0.0,
                style::loudness(share),
            );
        }
        for dbfs in scale.ticks(10.0) {
            self.painter.text(
                pos2(x(scale.share(dbfs)), corner.y + 16.0),
                Align2::CENTER_TOP,
                dbfs,
                font.clone(),
                style::FAINT,
            );
        }
        self.painter.text(corner + vec2(202.0, 3.0), Align2::LEFT_TOP, "dBFS", font, style::FAINT);
    }
}
