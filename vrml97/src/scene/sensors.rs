//! ProximitySensor and VisibilitySensor (ISO/IEC 14772-1, 6.38 and 6.54).

use super::Scene;
use crate::graph::{Graph, to_rotation};
use crate::hierarchy::Hierarchy;
use crate::interface::Kind;
use crate::value::{NodeId, Value};
use crate::viewer::Region;
use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_4;

#[derive(Clone, Debug, Default)]
pub struct Sensors(Vec<Sensor>);

#[derive(Clone, Debug)]
struct Sensor {
    node: NodeId,
    /// Its steps in the hierarchy. It senses the union of their boxes.
    steps: Vec<usize>,
    /// The step that senses the viewer. It is apart from `isActive`, which a trigger can also set.
    sensing: Option<usize>,
}

impl Sensors {
    pub fn new(graph: &Graph, hierarchy: &Hierarchy) -> Self {
        let mut steps = BTreeMap::<NodeId, Vec<usize>>::new();
        for (at, step) in hierarchy.steps.iter().enumerate() {
            if matches!(graph[step.node].kind, Kind::ProximitySensor | Kind::VisibilitySensor) {
                steps.entry(step.node).or_default().push(at);
            }
        }
        Self(steps.into_iter().map(|(node, steps)| Sensor { node, steps, sensing: None }).collect())
    }
}

impl Scene {
    pub(super) fn run_sensors(&mut self) {
        let mut sensors = std::mem::take(&mut self.sensors);
        let field_of_view =
            self.bound("Viewpoint").map_or(FRAC_PI_4, |viewpoint| viewpoint.floats::<1>("fieldOfView")[0]);
        let far = self.bound("NavigationInfo").map(|info| info.floats::<1>("visibilityLimit")[0]);
        let far = far.filter(|&far| far > 0.0).unwrap_or(f32::INFINITY);
        for sensor in &mut sensors.0 {
            let (id, node) = (sensor.node, &self.graph[sensor.node]);
            let (center, size, is_proximity) =
                (node.vector("center"), node.vector("size"), node.kind == Kind::ProximitySensor);
            // A disabled sensor sends nothing, not even that the viewer has left. Nor does one with no volume.
            if !node.is("enabled") || is_proximity && size.min_element() <= 0.0 {
                sensor.sensing = None;
                continue;
            }
            let steps = &self.hierarchy.steps;
            let found = sensor.steps.iter().copied().filter(|&at| steps[at].is_shown).find(|&at| {
                let region = Region { world: steps[at].world, center, size };
                if is_proximity {
                    self.viewer.is_inside(&region)
                } else {
                    self.viewer.sees(&region, field_of_view, far)
                }
            });
            let before = std::mem::replace(&mut sensor.sensing, found);
            let has_changed = before.is_some() != found.is_some();
            if has_changed {
                self.announce_crossing(id, found.is_some());
            }
            // The viewer's place is sent on leaving too.
            if let Some(at) = found.or(before).filter(|_| is_proximity) {
                let world = self.hierarchy.steps[at].world;
                let position = Value::Vec3(self.viewer.position_in(world).into());
                for (field, value) in [
                    ("position_changed", position),
                    ("orientation_changed", to_rotation(self.viewer.orientation_in(world))),
                ] {
                    if value.is_finite() && (has_changed || self.graph[id].value(field) != Some(&value)) {
                        self.emit(id, field, value);
                    }
                }
            }
        }
        self.sensors = sensors;
        self.settle();
    }

    pub(super) fn announce_crossing(&mut self, sensor: NodeId, is_entering: bool) {
        self.emit(sensor, "isActive", Value::Bool(is_entering));
        self.emit(sensor, if is_entering { "enterTime" } else { "exitTime" }, Value::Time(self.span().now));
    }
}
