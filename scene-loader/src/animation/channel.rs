//! A curve, and what it drives.

use super::curve::Curve;
use super::rig::{Part, Rig};
use glam::Vec4;
use omi_audio::model::{Property, Setting, SourceField};
use scene_bridge::Bridge;

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Joint(usize, Part),
    Property(Property),
}

#[derive(Clone, Debug)]
pub struct Channel {
    curve: Curve,
    target: Target,
    /// The file's own value, which returns when the animation stops.
    rest: Vec4,
    /// Only changes are passed on, so what the application sets holds while a curve is flat.
    last: Option<Vec4>,
}

impl Channel {
    pub fn new(curve: Curve, target: Target, rest: Vec4) -> Self {
        Self { curve, target, rest, last: None }
    }

    /// The source that it can start.
    pub fn source_started(&self) -> Option<usize> {
        match self.target {
            Target::Property(Property::Source(source, SourceField::Autoplay | SourceField::Playing)) => {
                Some(source)
            }
            _ => None,
        }
    }

    pub fn show(&mut self, seconds: f32, rig: &mut Rig, bridge: &mut Bridge) {
        let value = self.curve.sample(seconds);
        if self.last.replace(value) != Some(value) {
            self.write(value, rig, bridge);
        }
    }

    pub fn restore(&mut self, rig: &mut Rig, bridge: &mut Bridge) {
        if self.last.take().is_some() {
            self.write(self.rest, rig, bridge);
        }
    }

    fn write(&self, value: Vec4, rig: &mut Rig, bridge: &mut Bridge) {
        match self.target {
            Target::Joint(joint, part) => rig.set(joint, part, value),
            Target::Property(property) => {
                // A spline overshoots its keys, and so can leave the range.
                let clamped = property.range().map(|range| value.x.max(*range.start()).min(*range.end()));
                let was_set =
                    bridge.set(property, clamped.map_or(Setting::Flag(value.x != 0.0), Setting::Number));
                debug_assert_eq!(was_set, Ok(()), "the property was checked on loading");
            }
        }
    }
}
