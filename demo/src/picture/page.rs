//! Pixels, with the few shapes and the one font that a picture needs.

use ab_glyph::{Font, FontRef, Glyph, OutlineCurve, ScaleFont};
use glam::Vec2;
use tiny_skia::{
    Color, FillRule, Paint, Path, PathBuilder, Pixmap, PremultipliedColorU8, Rect, Stroke, Transform,
};

/// Red, green, blue and opacity.
pub type Ink = [u8; 4];

pub struct Page {
    pub pixmap: Pixmap,
    font: FontRef<'static>,
}

impl Page {
    pub fn new(width: u32, height: u32) -> Option<Self> {
        let mut pixmap = Pixmap::new(width, height)?;
        pixmap.fill(Color::WHITE);
        Some(Self { pixmap, font: FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).ok()? })
    }

    pub fn pixel(&mut self, x: usize, y: usize, [red, green, blue]: [u8; 3]) {
        let (at, colour) =
            (y * self.pixmap.width() as usize + x, PremultipliedColorU8::from_rgba(red, green, blue, 255));
        self.pixmap.pixels_mut()[at] = colour.expect("it is opaque");
    }

    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, ink: Ink) {
        self.fill(Rect::from_xywh(corner.x, corner.y, size.x, size.y).map(PathBuilder::from_rect), ink);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, ink: Ink) {
        self.fill(PathBuilder::from_circle(centre.x, centre.y, radius), ink);
    }

    pub fn triangle(&mut self, [first, rest @ ..]: [Vec2; 3], ink: Ink) {
        let mut path = PathBuilder::new();
        path.move_to(first.x, first.y);
        rest.iter().for_each(|corner| path.line_to(corner.x, corner.y));
        self.fill(path.finish(), ink);
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, ink: Ink) {
        let mut path = PathBuilder::new();
        path.move_to(from.x, from.y);
        path.line_to(to.x, to.y);
        self.fill(path.finish().and_then(|path| path.stroke(&Stroke::default(), 1.0)), ink);
    }

    pub fn width_of(&self, text: &str, size: f32) -> f32 {
        let font = self.font.as_scaled(size);
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// `at` is on the text's middle line, with this share of its width to the left.
    pub fn text(&mut self, text: &str, size: f32, at: Vec2, share: f32, ink: Ink) {
        let (font, mut path) = (self.font.as_scaled(size), PathBuilder::new());
        let mut pen = at + Vec2::new(-share * self.width_of(text, size), 0.3 * size);
        for Glyph { id, .. } in text.chars().map(|letter| font.scaled_glyph(letter)) {
            let place = |point: &ab_glyph::Point| pen + Vec2::new(point.x, -point.y) * font.h_scale_factor();
            for curve in self.font.outline(id).into_iter().flat_map(|outline| outline.curves) {
                let [from, a, b, to] = match curve {
                    OutlineCurve::Line(from, to) => [from, from, to, to].each_ref().map(place),
                    OutlineCurve::Cubic(from, a, b, to) => [from, a, b, to].each_ref().map(place),
                    OutlineCurve::Quad(from, middle, to) => {
                        let [from, middle, to] = [from, middle, to].each_ref().map(place);
                        [from, from.lerp(middle, 2.0 / 3.0), to.lerp(middle, 2.0 / 3.0), to]
                    }
                };
                if path.last_point() != Some((from.x, from.y).into()) {
                    path.move_to(from.x, from.y);
                }
                path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
            }
            pen.x += font.h_advance(id);
        }
        // The font is a light one, and an outline gives it the weight of a regular.
        let path = path.finish();
        self.fill(
            path.as_ref().and_then(|path| path.stroke(&Stroke { width: 0.4, ..Stroke::default() }, 4.0)),
            ink,
        );
        self.fill(path, ink);
    }

    fn fill(&mut self, path: Option<Path>, [red, green, blue, opacity]: Ink) {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, opacity);
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
}
