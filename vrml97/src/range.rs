//! The ranges that ISO/IEC 14772-1, clause 6, gives to fields.

use crate::value::Value;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::RangeInclusive;

const MAX: f32 = f32::MAX;
const ABOVE_0: f32 = 0f32.next_up();
/// Exporters round, and write π/2 as 1.571.
const ROUNDED: f32 = 1.001;

/// By their names in `standard.txt`.
static RANGES: [(&str, Range); 15] = [
    ("fraction", Range::new(Rule::Each, 0.0..=ROUNDED, "from 0 to 1")),
    ("positive", Range::new(Rule::Each, ABOVE_0..=MAX, "above 0")),
    ("unsigned", Range::new(Rule::Each, 0.0..=MAX, "0 or more")),
    ("index", Range::new(Rule::Each, -1.0..=MAX, "-1 or more")),
    ("bbox", Range::new(Rule::EachOrUnset, 0.0..=MAX, "0 or more, or -1 -1 -1")),
    ("axis", Range::new(Rule::Axes, -ROUNDED..=ROUNDED, "about an axis of numbers from -1 to 1")),
    ("view", Range::new(Rule::Each, ABOVE_0..=PI.next_down(), "between 0 and π")),
    ("disk", Range::new(Rule::Each, ABOVE_0..=FRAC_PI_2.next_down(), "between 0 and π/2")),
    ("beam", Range::new(Rule::Each, ABOVE_0..=FRAC_PI_2 * ROUNDED, "above 0 and at most π/2")),
    ("turn", Range::new(Rule::Each, -TAU * ROUNDED..=TAU * ROUNDED, "from -2π to 2π")),
    ("sky", Range::new(Rule::Sorted, 0.0..=PI * ROUNDED, "from 0 to π, in rising order")),
    ("ground", Range::new(Rule::Sorted, 0.0..=FRAC_PI_2 * ROUNDED, "from 0 to π/2, in rising order")),
    ("keys", Range::new(Rule::Sorted, -MAX..=MAX, "in rising order")),
    ("levels", Range::new(Rule::Sorted, ABOVE_0..=MAX, "distances above 0, in rising order")),
    ("image", Range::new(Rule::Image, 0.0..=4.0, "a width, a height, 0 to 4 components and each pixel")),
];

#[derive(Debug)]
pub struct Range {
    rule: Rule,
    numbers: RangeInclusive<f32>,
    /// The end of a sentence such as "size should be".
    pub expected: &'static str,
}

/// Which of a value's numbers must be in the range, and what else must hold.
#[derive(Debug)]
enum Rule {
    Each,
    /// 4.6.4 allows a side of 0, which the declarations of clause 6 do not.
    EachOrUnset,
    Sorted,
    Axes,
    /// Its count of components (5.5).
    Image,
}

impl Range {
    const fn new(rule: Rule, numbers: RangeInclusive<f32>, expected: &'static str) -> Self {
        Self { rule, numbers, expected }
    }

    pub fn named(word: &str) -> Option<&'static Self> {
        RANGES.iter().find(|(name, _)| *name == word).map(|(_, range)| range)
    }

    pub fn holds(&self, value: &Value) -> bool {
        let has = |number: f32| self.numbers.contains(&number);
        let has_all = |numbers: &[f32]| numbers.iter().copied().all(has);
        match (&self.rule, value) {
            (Rule::Image, Value::Int32s(image)) => {
                image.split_first_chunk().is_some_and(|(&[width, height, parts], pixels)| {
                    width.min(height) >= 0
                        && has(parts as f32)
                        && pixels.len() as u64 == width as u64 * height as u64
                })
            }
            // Whole numbers have no upper bound, and the least of a mesh's indices is found with SIMD.
            (_, Value::Int32s(list)) => has(list.iter().copied().fold(0, i32::min) as f32),
            (_, &Value::Int32(number)) => has(number as f32),
            (_, &Value::Time(seconds)) => seconds >= (*self.numbers.start()).into(),
            (Rule::EachOrUnset, Value::Vec3([-1.0, -1.0, -1.0])) => true,
            (Rule::Axes, _) => value.floats().chunks_exact(4).all(|rotation| has_all(&rotation[..3])),
            (Rule::Sorted, _) => value.floats().is_sorted() && has_all(value.floats()),
            _ => has_all(value.floats()),
        }
    }
}
