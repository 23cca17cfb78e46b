//! A loudness map as a PNG file.

mod page;

use crate::palette::{self, Scale};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use omi_audio::model::EmitterKind;
use omi_audio::{Engine, Pose};
use page::{Ink, Page};
use scene_loader::{LoudnessMap, World};
use std::io;

const DARK: Ink = [20, 20, 28, 255];
const SHADE: Ink = [20, 20, 28, 190];
const WHITE: Ink = [255; 4];
const LISTENER: Ink = [94, 224, 255, 255];

/// The pixels round the map.
const LEFT: usize = 72;
const TOP: usize = 84;
const RIGHT: usize = 104;
const BOTTOM: usize = 56;
const CORNER: Vec2 = vec2(LEFT as f32, TOP as f32);
const TEXT: f32 = 15.0;
const MOST_LABELS: usize = 200;

/// A PNG file of `map` from above, a pixel to a cell, with −Z at the top. It marks the `listener` and the emitters
/// of `world`, hollow where they are not playing on `engine`.
pub fn picture(
    map: &LoudnessMap,
    world: &World,
    engine: &Engine,
    listener: Option<Pose>,
    title: &str,
) -> io::Result<Vec<u8>> {
    let cells = map.dbfs.nrows();
    let page = Page::new((LEFT + cells + RIGHT) as u32, (TOP + cells + BOTTOM) as u32);
    let mut picture =
        Picture { page: page.ok_or(io::ErrorKind::OutOfMemory)?, map, world, engine, side: cells as f32 };
    let heard = || map.dbfs.iter().copied().filter(|dbfs| dbfs.is_finite());
    let scale =
        Scale::holding(heard().fold(f32::INFINITY, f32::min), heard().fold(f32::NEG_INFINITY, f32::max));
    picture.heading(title);
    picture.field(scale);
    picture.axes();
    picture.colour_bar(scale);
    picture.markers(listener);
    picture.page.pixmap.encode_png().map_err(io::Error::other)
}

struct Picture<'a> {
    page: Page,
    map: &'a LoudnessMap,
    world: &'a World,
    engine: &'a Engine,
    /// Of the map, in pixels.
    side: f32,
}

impl Picture<'_> {
    fn heading(&mut self, title: &str) {
        let emitters = self.world.emitters();
        let playing = || emitters.iter().filter(|emitter| emitter.is_sounding(self.engine));
        let mut facts = format!(
            "At y = {:.2} m. Playing: {} of {}",
            self.map.slice.centre[1] + 0.0,
            playing().count(),
            emitters.len()
        );
        match playing().filter(|emitter| emitter.kind() == EmitterKind::Global).count() {
            0 => {}
            global => facts += &format!(", {global} of them global"),
        }
        self.page.text(title, 22.0, vec2(CORNER.x, 22.0), 0.0, DARK);
        self.page.text(&facts, TEXT, vec2(CORNER.x, 46.0), 0.0, DARK);
    }

    fn field(&mut self, scale: Scale) {
        for ((row, column), &dbfs) in self.map.dbfs.indexed_iter() {
            self.page.pixel(
                LEFT + column,
                TOP + row,
                if dbfs.is_finite() { palette::colour(scale.share(dbfs)) } else { [0; 3] },
            );
        }
    }

    fn axes(&mut self) {
        let ([x, _, z], width) = (self.map.slice.centre.map(f64::from), f64::from(self.map.slice.width));
        let digits = (x.abs() + width).log10().max(-width.log10() + 3.0);
        let step = palette::round_step(width * (9.0 * digits + 30.0).max(50.0) / f64::from(self.side));
        let ticks = |middle: f64| {
            let (start, side) = (middle - width / 2.0, f64::from(self.side));
            let tick = move |metres: f64| {
                (((metres - start) / width * side).floor() as f32, palette::on_step(metres, step))
            };
            palette::multiples(start, start + width, step).map(tick)
        };
        let (across, down) = (ticks(x), ticks(z));
        for (offset, metres) in across {
            self.page.rectangle(CORNER + vec2(offset, self.side), vec2(1.0, 5.0), DARK);
            self.page.text(&metres, TEXT, CORNER + vec2(offset, self.side + 16.0), 0.5, DARK);
        }
        for (offset, metres) in down {
            self.page.rectangle(CORNER + vec2(-5.0, offset), vec2(5.0, 1.0), DARK);
            self.page.text(&metres, TEXT, CORNER + vec2(-9.0, offset), 1.0, DARK);
        }
        self.page.text("x (m)", TEXT, CORNER + vec2(self.side / 2.0, self.side + 39.0), 0.5, DARK);
        self.page.text("z (m)", TEXT, CORNER + vec2(-9.0, -17.0), 1.0, DARK);
    }

    fn colour_bar(&mut self, scale: Scale) {
        let corner = CORNER + vec2(self.side + 18.0, 0.0);
        for row in 0..self.side as usize {
            let [red, green, blue] = palette::colour(1.0 - row as f32 / self.side);
            self.page.rectangle(corner + vec2(0.0, row as f32), vec2(18.0, 1.0), [red, green, blue, 255]);
        }
        for dbfs in
            scale
                .ticks(palette::round_step(f64::from((scale.top - scale.bottom) * 36.0 / self.side).max(5.0))
                    as f32)
        {
            let row = ((1.0 - scale.share(dbfs)) * (self.side - 1.0)).round();
            self.page.rectangle(corner + vec2(18.0, row), vec2(5.0, 1.0), DARK);
            self.page.text(&dbfs.to_string(), TEXT, corner + vec2(27.0, row), 0.0, DARK);
        }
        self.page.text("dBFS RMS", TEXT, corner + vec2(0.0, -17.0), 0.0, DARK);
        if self.map.dbfs.iter().any(|dbfs| !dbfs.is_finite()) {
            self.page.rectangle(corner + vec2(0.0, self.side + 18.0), Vec2::splat(18.0), [0, 0, 0, 255]);
            self.page.text("silent", TEXT, corner + vec2(27.0, self.side + 27.0), 0.0, DARK);
        }
    }

    fn on_map(&self, pose: Pose) -> Option<Vec2> {
        let share =
            (Vec3::from(pose.position()) - Vec3::from(self.map.slice.centre)).xz() / self.map.slice.width;
        (share.abs().max_element() <= 0.5).then(|| CORNER + (share + 0.5) * self.side)
    }

    fn markers(&mut self, listener: Option<Pose>) {
        let (mut named, listener) = (Vec::new(), listener.and_then(|pose| Some((pose, self.on_map(pose)?))));
        if let Some((pose, at)) = listener {
            self.page.triangle(arrow(pose).map(|corner| at + corner), LISTENER);
        }
        for (index, emitter) in self.world.emitters().iter().enumerate() {
            let Some(at) = self.on_map(emitter.pose()).filter(|_| emitter.kind() != EmitterKind::Global)
            else {
                continue;
            };
            let [rim, middle] = if emitter.is_sounding(self.engine) { [DARK, WHITE] } else { [WHITE, DARK] };
            self.page.disc(at, 5.0, rim);
            self.page.disc(at, 3.5, middle);
            named.extend((named.len() < MOST_LABELS).then(|| (at, palette::label(index, emitter))));
        }
        named.extend(listener.map(|(_, at)| (at, "listener".to_owned())));
        self.labels(named);
    }

    /// Each takes the first place beside its marker that is free, or is left out.
    fn labels(&mut self, named: Vec<(Vec2, String)>) {
        let mut taken = Vec::from_iter(named.iter().map(|(at, _)| [at - 4.0, at + 4.0]));
        let places = Vec::from_iter(named.iter().map(|&(at, _)| at));
        for (at, name) in named {
            let size = vec2(self.page.width_of(&name, TEXT).ceil() + 10.0, 19.0);

            // It leans away from its nearest neighbour, whose label it could be taken for.
            let nearest = places
                .iter()
                .filter(|&&other| other != at)
                .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
            let sides = if nearest.is_some_and(|other| other.x > at.x && other.distance(at) < 60.0) {
                [-8.0 - size.x, 8.0]
            } else {
                [8.0, -8.0 - size.x]
            };
            let corners = sides
                .into_iter()
                .flat_map(|across| [-28.0, 9.0, -50.0, 31.0].map(|down| (at + vec2(across, down)).round()));
            let is_free = |corner: &Vec2| {
                corner.cmpge(CORNER).all()
                    && (corner + size).cmple(CORNER + self.side).all()
                    && taken
                        .iter()
                        .all(|&[from, to]| (corner + size).cmplt(from).any() || to.cmplt(*corner).any())
            };
            let Some(corner) = corners.into_iter().find(is_free) else { continue };
            let edge = at.clamp(corner, corner + size);
            self.page.line(at.move_towards(edge, 5.0), edge, WHITE);
            self.page.rectangle(corner, size, SHADE);
            self.page.text(&name, TEXT, corner + size / 2.0, 0.5, WHITE);
            taken.push([corner, corner + size]);
        }
    }
}

/// The corners of a listener's marker as seen from above, in pixels from its place.
pub fn arrow(listener: Pose) -> [Vec2; 3] {
    let ahead = Vec3::from(listener.forward()).xz().normalize_or(Vec2::NEG_Y);
    [12.0 * ahead, 6.5 * (ahead.perp() - ahead), -6.5 * (ahead.perp() + ahead)]
}
