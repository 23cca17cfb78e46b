//! Keyframes, and the values between them (glTF 2.0, appendix C).

use glam::{Quat, Vec4};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

#[derive(Clone, Debug)]
pub struct Curve {
    times: Arc<[f32]>,
    values: Arc<[f32]>,
    /// The numbers in one value. Four are a rotation.
    width: usize,
    interpolation: Interpolation,
    /// The key that the last sample began at, which the next one usually does too.
    key: usize,
}

impl Curve {
    /// `times` must not be empty or go back. The error is a reason to show.
    pub fn new(
        times: Arc<[f32]>,
        values: Arc<[f32]>,
        width: usize,
        interpolation: Interpolation,
    ) -> Result<Self, String> {
        let needed = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != needed * width {
            return Err(format!(
                "its output has {} values where its input asks for {needed}",
                values.len() / width
            ));
        }
        Ok(Self { times, values, width, interpolation, key: 0 })
    }

    /// Before the first key and after the last, their values hold.
    pub fn sample(&mut self, seconds: f32) -> Vec4 {
        let times = &self.times[..];
        if !times.get(self.key..self.key + 2).is_some_and(|span| (span[0]..span[1]).contains(&seconds)) {
            self.key = times.partition_point(|&time| time <= seconds).saturating_sub(1);
        }
        let key = self.key;
        let Some(&end) = times.get(key + 1).filter(|_| seconds > times[key]) else { return self.value(key) };
        let length = end - times[key];
        let t = (seconds - times[key]) / length;
        match self.interpolation {
            Interpolation::Step => self.value(key),
            Interpolation::Linear if self.width == 4 => {
                rotation(self.value(key)).slerp(rotation(self.value(key + 1)), t).into()
            }
            Interpolation::Linear => self.value(key).lerp(self.value(key + 1), t),
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (self.element(3 * key + 2), self.element(3 * key + 3));
                let tangents = (leaving * (1.0 - t) - arriving * t) * (length * t * (1.0 - t));
                self.value(key).lerp(self.value(key + 1), t * t * (3.0 - 2.0 * t)) + tangents
            }
        }
    }

    /// A spline keeps each value between its two tangents.
    fn value(&self, key: usize) -> Vec4 {
        self.element(if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key })
    }

    fn element(&self, index: usize) -> Vec4 {
        match self.values[index * self.width..][..self.width] {
            [x, y, z, w] => Vec4::new(x, y, z, w),
            [x, y, z] => Vec4::new(x, y, z, 0.0),
            ref scalar => Vec4::splat(scalar[0]),
        }
    }
}

/// Files round their quaternions, and one that is not of unit length would also scale.
pub fn rotation(value: Vec4) -> Quat {
    value.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
