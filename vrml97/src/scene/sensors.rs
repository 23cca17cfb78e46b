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
    /// Apart from `isActive`, which a trigger can also set.
    holds_viewer: bool,
}

impl Sensors {
    pub fn new(graph: &Graph, hierarchy: &Hierarchy) -> Self {
        let mut steps = BTreeMap::<NodeId, Vec<usize>>::new();
        for (at, step) in hierarchy.steps.iter().enumerate() {
            if matches!(graph[step.node].kind, Kind::ProximitySensor | Kind::VisibilitySensor) {
                steps.entry(step.node).or_default().push(at);
            }
        }
        Self(steps.into_iter().map(|(node, steps)| Sensor { node, steps, holds_viewer: false }).collect())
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
            // A disabled sensor sends nothing, not even that the viewer has left.
            if !node.is("enabled") {
                sensor.holds_viewer = false;
                continue;
            }
            let (center, size, is_proximity) =
                (node.vector("center"), node.vector("size"), node.kind == Kind::ProximitySensor);
            let shown = sensor.steps.iter().map(|&at| &self.hierarchy.steps[at]).filter(|step| step.is_shown);
            let found = shown.map(|step| Region { world: step.world, center, size }).find(|region| {
                if is_proximity {
                    self.viewer.is_inside(region)
                } else {
                    self.viewer.sees(region, field_of_view, far)
                }
            });
            let has_changed = std::mem::replace(&mut sensor.holds_viewer, found.is_some()) != found.is_some();
            if has_changed {
                self.announce_crossing(id, found.is_some());
            }
            if let Some(Region { world, .. }) = found.filter(|_| is_proximity) {
                let position = Value::Vec3(self.viewer.position_in(world).into());
                for (field, value) in [
                    ("position_changed", position),
                    ("orientation_changed", to_rotation(self.viewer.orientation_in(world))),
                ] {
                    if has_changed || self.graph[id].value(field) != Some(&value) {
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
