//! Loudness over a horizontal slice of a world.

use crate::cores;
use crate::world::World;
use glam::{Vec2, Vec3, Vec3Swizzles};
use ndarray::Array2;
use omi_audio::Engine;
use omi_audio::model::{Distance, DistanceModel, EmitterKind};
use scene_bridge::PlacedEmitter;

/// Fewer are done before a thread has started.
const ROWS_FOR_A_THREAD: usize = 32;

/// The cells of a map times its emitters that are traced through walls, unless that would leave too few cells a side.
const MOST_TRACES: usize = 400_000;
const FEWEST_CELLS: usize = 32;

/// A level square, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    /// Its middle, as X, Y and Z.
    pub centre: [f32; 3],
    /// The length of a side.
    pub width: f32,
}

impl Slice {
    /// Wide enough for a world's emitters and for the distance over which each fades. It is at the middle height
    /// of those that sound on `engine`, or else of all.
    pub fn around(world: &World, engine: &Engine) -> Self {
        let placed = || world.emitters().iter().filter(|emitter| emitter.kind() != EmitterKind::Global);
        let height = |emitter: &PlacedEmitter| emitter.pose().position()[1];
        let sounding = placed().filter(|emitter| emitter.is_sounding(engine));
        let Some(height) = median(sounding.map(height)).or_else(|| median(placed().map(height))) else {
            return Self { centre: [0.0; 3], width: 20.0 };
        };
        let bounds = |most: f32| {
            placed().fold((Vec2::MAX, Vec2::MIN), |(low, high), emitter| {
                let (at, reach) = (Vec3::from(emitter.pose().position()).xz(), reach(emitter).min(most));
                (low.min(at - reach), high.max(at + reach))
            })
        };
        // One that is heard for miles must not shrink the others to a dot.
        let (low, high) = bounds(0.0);
        let usual_reach = median(placed().map(reach)).unwrap_or(0.0);
        let (low, high) = bounds((high - low).max_element().max(2.0 * usual_reach).min(1e6));
        let centre = low.midpoint(high);
        // Far from the origin, a narrow slice would be below the precision of its coordinates.
        let width = (1.05 * (high - low).max_element())
            .clamp((1e-5 * centre.abs().max_element()).max(1e-3), f32::MAX);
        Self { centre: [centre.x, height, centre.y], width }
    }

    /// The middle of one cell, of a grid with `cells` along each side. Rows run towards +Z and columns towards +X.
    pub fn place(&self, row: usize, column: usize, cells: usize) -> [f32; 3] {
        let [x, y, z] = self.centre;
        let offset = |index: usize| self.width * ((index as f32 + 0.5) / cells as f32 - 0.5);
        [x + offset(column), y, z + offset(row)]
    }
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values = Vec::from_iter(values);
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// The metres at which an emitter is gone, or has fallen by about 15 dB.
fn reach(emitter: &PlacedEmitter) -> f32 {
    match emitter.kind() {
        EmitterKind::Global => 0.0,
        EmitterKind::Positional(curves) => match curves.distance {
            Distance { model: DistanceModel::Linear, reference, max, .. } if max > reference => max,
            Distance { reference, rolloff, .. } => reference * (1.0 + 5.0 / rolloff.max(0.25)),
        },
        EmitterKind::Ellipsoid(curves) => {
            let stretch = emitter.pose().matrix()[..3]
                .iter()
                .map(|axis| Vec3::from_slice(axis).length())
                .fold(0.0, f32::max);
            curves.outer.front.max(curves.outer.back) * stretch
        }
    }
}

/// The level of a world at each cell of a slice, as [`Field`](omi_audio::curves::Field) defines it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoudnessMap {
    /// Where the cells are.
    pub slice: Slice,
    /// Rows × columns, as [`Slice::place`] counts them. Silence is minus infinity.
    pub dbfs: Array2<f32>,
}

impl LoudnessMap {
    /// Of what `world` is playing on `engine` as of its last update, with `cells` along each side.
    /// [`Probe::map`](crate::Probe::map) needs no engine. What the engine's [walls](Engine::walls) take is traced on a
    /// coarser grid where there are many emitters.
    pub fn new(world: &World, engine: &Engine, slice: Slice, cells: usize) -> Self {
        let field = world.bridge().field(engine);
        let mut dbfs = Array2::zeros([cells; 2]);
        cores::share(dbfs.outer_iter_mut().enumerate(), cells / ROWS_FOR_A_THREAD, |(row, levels)| {
            let places = Vec::from_iter((0..cells).map(|column| slice.place(row, column, cells)));
            levels.into_iter().zip(field.dbfs(&places)).for_each(|(cell, level)| *cell = level);
        });
        if let Some(walls) = engine.walls().filter(|_| cells > 1) {
            let sounding = world.emitters().iter().filter(|emitter| emitter.is_sounding(engine)).count();
            let coarse = (MOST_TRACES / sounding.max(1)).isqrt().max(FEWEST_CELLS).min(cells);
            let losses = Array2::from_shape_fn([coarse; 2], |(row, column)| {
                let place = slice.place(row, column, coarse);
                Some(field.dbfs_behind(walls, place) - field.dbfs(&[place])[0])
                    .filter(|loss| loss.is_finite())
            });
            dbfs.indexed_iter_mut().for_each(|(cell, dbfs)| *dbfs += between(&losses, cell, cells));
        }
        Self { slice, dbfs }
    }
}

/// What those of a coarse grid's four nearest cells that have a value give for one of a finer grid.
fn between(coarse: &Array2<Option<f32>>, (row, column): (usize, usize), cells: usize) -> f32 {
    let neighbours = |index: usize| {
        let at = ((index as f32 + 0.5) * coarse.nrows() as f32 / cells as f32 - 0.5).max(0.0);
        [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(coarse.nrows() - 1), at.fract())]
    };
    let (mut sum, mut weights) = (0.0, 0.0);
    for (row, down) in neighbours(row) {
        for (column, across) in neighbours(column) {
            if let Some(value) = coarse[[row, column]] {
                (sum, weights) = (sum + value * down * across, weights + down * across);
            }
        }
    }
    if weights > 0.0 { sum / weights } else { 0.0 }
}
