//! A loudness map as a PNG file.

use crate::palette::{self, RANGE_DB};
use omi_audio::model::EmitterKind;
use omi_audio::{Engine, Pose};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use scene_loader::{LoudnessMap, World};

/// Why a picture could not be drawn.
pub type PictureError = Box<dyn std::error::Error + Send + Sync>;

type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, BitMapBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(20, 20, 28);
/// The pixels round the map.
const LEFT: u32 = 84;
const TOP: u32 = 68;
const RIGHT: u32 = 112;
const BOTTOM: u32 = 60;
const MOST_LABELS: usize = 200;

/// A PNG file of `map` from above, a pixel to a cell, with −Z at the top. It marks the emitters of `world`, hollow
/// where they are not playing on `engine`, and the `listener`.
pub fn picture(
    map: &LoudnessMap,
    (world, engine): (&World, &Engine),
    listener: Option<Pose>,
    title: &str,
) -> Result<Vec<u8>, PictureError> {
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
        .map_err(|_| "the font is damaged")?;
    let cells = map.dbfs.nrows() as u32;
    let (width, height) = (LEFT + cells + RIGHT, TOP + cells + BOTTOM);
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    {
        let page = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        page.fill(&WHITE)?;
        let loudest = map.dbfs.fold(f32::NEG_INFINITY, |loudest, &dbfs| loudest.max(dbfs));
        let top_dbfs = if loudest.is_finite() { (loudest / 10.0).ceil() * 10.0 + 0.0 } else { 0.0 };
        heading(&page, title, map, world, engine)?;
        let chart = field(&page, map, top_dbfs)?;
        markers(&page, &chart, world, engine, listener)?;
        colour_bar(&page, top_dbfs)?;
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

fn text(size: u32) -> TextStyle<'static> {
    (FONT, size).into_font().color(&INK)
}

fn heading(
    page: &Area<'_>,
    title: &str,
    map: &LoudnessMap,
    world: &World,
    engine: &Engine,
) -> Result<(), PictureError> {
    let playing = || world.emitters().iter().filter(|emitter| emitter.is_playing(engine));
    let mut facts = format!(
        "at y = {:.2} m; {} of {} emitters playing",
        map.slice.centre[1],
        playing().count(),
        world.emitters().len()
    );
    match playing().filter(|emitter| emitter.kind() == EmitterKind::Global).count() {
        0 => {}
        global => facts += &format!(", {global} global"),
    }
    page.draw_text(title, &text(24), (LEFT as i32, 12))?;
    Ok(page.draw_text(&facts, &text(17), (LEFT as i32, 42))?)
}

fn field<'a, 'b>(
    page: &'a Area<'b>,
    map: &LoudnessMap,
    top_dbfs: f32,
) -> Result<Chart<'a, 'b>, PictureError> {
    let ([x, _, z], half) = (map.slice.centre.map(f64::from), f64::from(map.slice.width) / 2.0);
    let mut chart = ChartBuilder::on(page)
        .margin_top(TOP)
        .margin_right(RIGHT)
        .x_label_area_size(BOTTOM)
        .y_label_area_size(LEFT)
        .build_cartesian_2d(x - half..x + half, z + half..z - half)?;
    let metres = |value: &f64| ((value * 1e6).round() / 1e6 + 0.0).to_string();
    let mut axes = chart.configure_mesh();
    axes.disable_mesh().label_style(text(16)).axis_desc_style(text(18)).x_desc("x (m)").y_desc("z (m)");
    axes.x_label_formatter(&metres).y_label_formatter(&metres).draw()?;
    for ((row, column), &dbfs) in map.dbfs.indexed_iter() {
        let [red, green, blue] = palette::colour(dbfs, top_dbfs);
        page.draw_pixel((LEFT as i32 + column as i32, TOP as i32 + row as i32), &RGBColor(red, green, blue))?;
    }
    Ok(chart)
}

fn markers(
    page: &Area<'_>,
    chart: &Chart<'_, '_>,
    world: &World,
    engine: &Engine,
    listener: Option<Pose>,
) -> Result<(), PictureError> {
    let (across, down) = chart.plotting_area().get_pixel_range();
    let pixel = |pose: Pose| {
        let [x, _, z] = pose.position().map(f64::from);
        let is_inside =
            chart.x_range().contains(&x) && (chart.y_range().end..chart.y_range().start).contains(&z);
        is_inside.then(|| chart.backend_coord(&(x, z)))
    };
    let mut named = Vec::new();
    if let Some((pose, (x, y))) = listener.and_then(|pose| Some((pose, pixel(pose)?))) {
        let [ahead_x, _, ahead_y] = pose.forward();
        let ahead = glam::vec2(ahead_x, ahead_y).normalize_or(glam::Vec2::NEG_Y);
        let corners = [11.0 * ahead, 6.0 * (ahead.perp() - ahead), -6.0 * (ahead.perp() + ahead)];
        page.draw(&Polygon::new(corners.map(|corner| (x + corner.x as i32, y + corner.y as i32)), CYAN))?;
        named.push(((x, y), "listener".to_owned()));
    }
    for (index, emitter) in
        world.emitters().iter().enumerate().filter(|(_, emitter)| emitter.kind() != EmitterKind::Global)
    {
        let Some(at) = pixel(emitter.pose()) else { continue };
        page.draw(&Circle::new(at, 5, if emitter.is_playing(engine) { INK } else { WHITE }.filled()))?;
        page.draw(&Circle::new(at, 3, if emitter.is_playing(engine) { WHITE } else { INK }.filled()))?;
        named.extend((named.len() < MOST_LABELS).then(|| (at, palette::label(index, emitter))));
    }

    // Each label takes the first corner of its marker that is free, or is left out.
    let mut taken: Vec<[(i32, i32); 2]> = Vec::new();
    let style = text(16).color(&WHITE).pos(Pos::new(HPos::Center, VPos::Center));
    for ((x, y), name) in named {
        let (width, height) = (page.estimate_text_size(&name, &style)?.0 as i32 + 8, 19);
        let corners = [
            (x + 7, y - 5 - height),
            (x + 7, y + 5),
            (x - 7 - width, y - 5 - height),
            (x - 7 - width, y + 5),
        ];
        let is_free = |[low, high]: &[(i32, i32); 2]| {
            [low, high].iter().all(|(x, y)| across.contains(x) && down.contains(y))
                && taken
                    .iter()
                    .all(|[from, to]| high.0 < from.0 || to.0 < low.0 || high.1 < from.1 || to.1 < low.1)
        };
        let Some(place) = corners.into_iter().map(|(x, y)| [(x, y), (x + width, y + height)]).find(is_free)
        else {
            continue;
        };
        page.draw(&Rectangle::new(place, INK.mix(0.7).filled()))?;
        page.draw_text(&name, &style, (place[0].0 + width / 2, place[0].1 + height / 2))?;
        taken.push(place);
    }
    Ok(())
}

fn colour_bar(page: &Area<'_>, top_dbfs: f32) -> Result<(), PictureError> {
    let (width, height) = page.dim_in_pixel();
    let (left, top, rows) = ((width - RIGHT + 20) as i32, TOP as i32, (height - TOP - BOTTOM) as i32);
    for row in 0..rows {
        let [red, green, blue] = palette::colour(top_dbfs - RANGE_DB * row as f32 / rows as f32, top_dbfs);
        page.draw(&PathElement::new(
            [(left, top + row), (left + 20, top + row)],
            RGBColor(red, green, blue),
        ))?;
    }
    for below in (0..=RANGE_DB as i32).step_by(10) {
        let row = top + (rows - 1) * below / RANGE_DB as i32;
        page.draw(&PathElement::new([(left + 20, row), (left + 25, row)], INK))?;
        page.draw_text(
            &(top_dbfs - below as f32).to_string(),
            &text(16).pos(Pos::new(HPos::Left, VPos::Center)),
            (left + 30, row),
        )?;
    }
    Ok(page.draw_text("dBFS RMS", &text(17), (left - 4, top + rows + 18))?)
}
