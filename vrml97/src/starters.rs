//! What can start a clip, found by following routes backwards.

use crate::graph::{Graph, Port};
use crate::interface::Kind;
use crate::value::NodeId;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

/// One way in which a clip can start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Starter {
    /// Its own fields make it active, at load or later.
    Itself,
    /// A TimeSensor or another clip that runs by itself; holds its name.
    Timer(Arc<str>),
    /// A sensor, a Viewpoint or a Collision.
    #[non_exhaustive]
    Sensor {
        /// Such as `TouchSensor`.
        type_name: Arc<str>,
        /// The name by which it is [triggered](crate::Scene::trigger).
        name: Arc<str>,
        /// One that is not enabled ignores a trigger too.
        is_enabled: bool,
    },
    /// A Script, which is not run; holds its name.
    Script(Arc<str>),
}

impl fmt::Display for Starter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Itself => f.write_str("itself"),
            Self::Timer(name) => write!(f, "timer {name:?}"),
            Self::Sensor { type_name, name, is_enabled: true } => write!(f, "{type_name} {name:?}"),
            Self::Sensor { type_name, name, .. } => write!(f, "{type_name} {name:?} (disabled)"),
            Self::Script(name) => write!(f, "Script {name:?} (not run)"),
        }
    }
}

/// The routes into each field, and the Scripts that hold each node in a field.
#[derive(Clone, Debug)]
pub struct Causes {
    senders: HashMap<Port, Vec<Port>>,
    holders: HashMap<NodeId, Vec<NodeId>>,
}

impl Causes {
    pub fn new(graph: &Graph) -> Self {
        let mut causes = Self { senders: HashMap::new(), holders: HashMap::new() };
        for route in &graph.routes {
            causes.senders.entry(route.to).or_default().push(route.from);
        }
        for script in graph.ids().filter(|&id| graph[id].kind == Kind::Script) {
            for &held in graph[script].values.iter().flat_map(|value| value.nodes()) {
                let source = graph[graph.concrete(held)].nodes("source").iter().copied();
                for node in source.chain([held]) {
                    causes.holders.entry(graph.concrete(node)).or_default().push(script);
                }
            }
        }
        causes
    }

    /// Each starter with its node, in order. `is_self_starting` tells whether a time-dependent node needs no event.
    pub fn starters(
        &self,
        graph: &Graph,
        clip: NodeId,
        is_self_starting: impl Fn(NodeId) -> bool,
    ) -> Vec<(Starter, NodeId)> {
        let name = |node: NodeId| graph.label(node).cloned().unwrap_or_default();
        let mut starters: Vec<_> =
            is_self_starting(clip).then_some((Starter::Itself, clip)).into_iter().collect();
        let (mut seen_ports, mut seen_timers) = (HashSet::new(), HashSet::from([clip]));
        let (mut ports, mut timers) = (Vec::new(), vec![clip]);
        loop {
            for timer in timers.drain(..) {
                starters.extend(
                    self.holders
                        .get(&timer)
                        .into_iter()
                        .flatten()
                        .map(|&script| (Starter::Script(name(script)), script)),
                );
                ports.extend(
                    ["startTime", "loop", "enabled"].into_iter().filter_map(|field| graph.port(timer, field)),
                );
            }
            let Some(port) = ports.pop() else { break };
            for &from in self.senders.get(&port).filter(|_| seen_ports.insert(port)).into_iter().flatten() {
                let node = &graph[from.node];
                match node.kind {
                    Kind::Script => starters.push((Starter::Script(name(from.node)), from.node)),
                    // It only passes on what it is sent.
                    Kind::Instance => ports.push(from),
                    _ if node.interface.fields[from.field as usize].access.receives() => ports.push(from),
                    Kind::TimeSensor | Kind::AudioClip | Kind::MovieTexture
                        if seen_timers.insert(from.node) =>
                    {
                        starters.extend(
                            is_self_starting(from.node).then(|| (Starter::Timer(name(from.node)), from.node)),
                        );
                        timers.push(from.node);
                    }
                    Kind::TimeSensor | Kind::AudioClip | Kind::MovieTexture | Kind::Unknown => {}
                    _ => starters.push((
                        Starter::Sensor {
                            type_name: Arc::clone(&node.interface.name),
                            name: name(from.node),
                            is_enabled: node.value("enabled").is_none() || node.is("enabled"),
                        },
                        from.node,
                    )),
                }
            }
        }
        starters.sort();

        starters
    }
}
