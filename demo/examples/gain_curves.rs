//! Draws the pictures of the gain curves with the engine's own functions: `cargo run --example gain_curves FOLDER`.

use omi_audio::curves::{cone_gain, distance_gain, ellipsoid_gain, equal_power_pan};
use omi_audio::model::{Cone, Distance, DistanceModel, Ellipsoid, Ellipsoids};
use plotters::prelude::*;
use std::error::Error;
use std::ops::Range;
use std::path::Path;

const COLOURS: [RGBColor; 3] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115)];
const STEPS: usize = 360;

type Curve<'a> = (&'a str, &'a dyn Fn(f32) -> f32);

fn draw(
    file: &Path,
    title: &str,
    (axis, range): (&str, Range<f32>),
    curves: &[Curve<'_>],
) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(file, (640, 320)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(title, ("sans-serif", 18))
        .margin(14)
        .x_label_area_size(42)
        .y_label_area_size(52)
        .build_cartesian_2d(range.clone(), 0f32..1.05)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).label_style(("sans-serif", 15)).x_label_formatter(&|x| format!("{x:.0}"));
    mesh.x_desc(axis).y_desc("gain").draw()?;
    for (&(name, gain), colour) in curves.iter().zip(COLOURS) {
        let xs = (0..=STEPS).map(|step| range.start + (range.end - range.start) * step as f32 / STEPS as f32);
        // Processors differ in the last bits, which must not move a pixel.
        let points = Vec::from_iter(xs.map(|x| (x, ((gain(x) + 1e-5) * 500.0).round() / 500.0)));
        let key = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2));
        chart.draw_series([PathElement::new(points, colour.stroke_width(2))])?.label(name).legend(key);
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(if range.start < 0.0 {
            SeriesLabelPosition::LowerMiddle
        } else {
            SeriesLabelPosition::MiddleRight
        })
        .label_font(("sans-serif", 15))
        .background_style(WHITE.mix(0.85))
        .draw()?;
    Ok(page.present()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name the folder to draw into")?;
    let file = |name| Path::new(&folder).join(name);

    let fall = |model, rolloff| {
        move |metres| {
            distance_gain(
                &Distance { model, reference: 2.0, max: 20.0, rolloff, ..Distance::default() },
                metres,
            )
        }
    };
    let models: [Curve<'_>; 3] = [
        ("inverse", &fall(DistanceModel::Inverse, 1.0)),
        ("exponential, rolloff 2", &fall(DistanceModel::Exponential, 2.0)),
        ("linear", &fall(DistanceModel::Linear, 1.0)),
    ];
    draw(&file("distance.svg"), "refDistance 2, maxDistance 20", ("metres", 0.0..25.0), &models)?;

    let cone = Cone { inner_angle: 60f32.to_radians(), outer_angle: 180f32.to_radians(), outer_gain: 0.2 };
    let beam = |degrees: f32| cone_gain(&cone, degrees.to_radians());
    draw(
        &file("cone.svg"),
        "Inner 60°, outer 180°, outer gain 0.2",
        ("degrees from the axis", -180.0..180.0),
        &[("cone", &beam)],
    )?;

    let (inner, outer) = (Ellipsoid { front: 4.0, back: 1.0 }, Ellipsoid { front: 20.0, back: 5.0 });
    let towards = |degrees: f32| {
        move |metres| {
            ellipsoid_gain(&Ellipsoids { inner, outer, spatialize: true }, metres, degrees.to_radians())
        }
    };
    let ways: [Curve<'_>; 3] =
        [("ahead", &towards(0.0)), ("to the side", &towards(90.0)), ("behind", &towards(180.0))];
    draw(&file("ellipsoids.svg"), "Front 4 to 20 m, back 1 to 5 m", ("metres", 0.0..24.01), &ways)?;

    let ear = |side: usize| move |degrees: f32| equal_power_pan(degrees.to_radians())[side];
    draw(
        &file("pan.svg"),
        "Equal power",
        ("degrees to the right", -180.0..180.0),
        &[("left", &ear(0)), ("right", &ear(1))],
    )
}
