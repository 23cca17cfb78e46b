//! A loaded world, and the passage of time in it.

mod binding;
mod cascade;
mod clocks;
mod host;
mod sensors;
mod shapes;

pub use host::Event;
pub use shapes::{PlacedShape, Shapes};

use crate::error::Error;
use crate::expand::expand;
use crate::files::{self, Fetch, Files, Origin};
use crate::graph::{Graph, Node};
use crate::hierarchy::{Hierarchy, Placement};
use crate::interface::Kind;
use crate::limits::Limits;
use crate::starters::{Causes, Starter};
use crate::timing::{Playback, Span, Timer};
use crate::value::{NodeId, Value};
use crate::viewer::Viewer;
use crate::warning::{Location, Problem, Warning};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// A world with all its PROTOs and Inlines expanded. Nothing happens in it until the first [`tick`](Self::tick).
#[derive(Clone, Debug)]
pub struct Scene {
    graph: Graph,
    origins: Vec<Origin>,
    warnings: Vec<Warning>,
    hierarchy: Hierarchy,
    /// The steps of the hierarchy on which a Sound stands.
    sounds: Vec<usize>,
    /// Whether a node on a path has changed since the hierarchy was refreshed.
    is_stale: bool,
    revision: u64,
    viewer: Viewer,
    /// `None` before the first tick.
    span: Option<Span>,
    timers: BTreeMap<NodeId, Timer>,
    cascade: cascade::Cascade,
    bindings: binding::Bindings,
    sensors: sensors::Sensors,
    host: host::Host,
    causes: OnceLock<Causes>,
    /// Once they have been read.
    shapes: Option<shapes::Follower>,
    limits: Limits,
}

impl Scene {
    /// Reads a world, plain or gzip. `name` is its file's name, for warnings; `fetch` gives the files it refers to.
    ///
    /// A fault in the text or in another file is a [warning](Self::warnings), and costs only that part.
    pub fn load(bytes: &[u8], name: &str, fetch: &mut Fetch<'_>, limits: Limits) -> Result<Self, Error> {
        let mut files = Files::new(fetch, limits);
        let first = files.add_first(bytes, name)?;
        let graph = expand(&mut files, &first, limits)?;
        let (mut hierarchy, cycles) = Hierarchy::new(&graph, &limits)?;
        hierarchy.refresh(&graph, &Viewer::default());

        let misplaced =
            graph.ids().filter(|&id| !hierarchy.contains(id)).filter_map(|id| match graph[id].kind {
                Kind::Sound if graph[id].place.is_after_first => Some((id, Problem::SoundAfterFirstNode)),
                Kind::Sound => Some((id, Problem::SoundOutsideScene)),
                Kind::ProximitySensor | Kind::VisibilitySensor => Some((id, Problem::SensorOutsideScene)),
                _ => None,
            });
        for (id, problem) in cycles.into_iter().map(|id| (id, Problem::Cycle)).chain(misplaced) {
            files.warn(graph[id].place.file, graph[id].place.offset, || problem);
        }

        let is_timed =
            |&id: &NodeId| matches!(graph[id].kind, Kind::TimeSensor | Kind::AudioClip | Kind::MovieTexture);
        Ok(Self {
            origins: files.origins,
            warnings: files.warnings,
            sounds: (0..hierarchy.steps.len())
                .filter(|&at| graph[hierarchy.steps[at].node].kind == Kind::Sound)
                .collect(),
            is_stale: false,
            revision: 0,
            viewer: Viewer::default(),
            span: None,
            timers: graph.ids().filter(is_timed).map(|id| (id, Timer::default())).collect(),
            cascade: cascade::Cascade::new(graph.routes.len()),
            bindings: binding::Bindings::new(&graph, &hierarchy),
            sensors: sensors::Sensors::new(&graph, &hierarchy),
            host: host::Host::default(),
            causes: OnceLock::new(),
            shapes: None,
            limits,
            hierarchy,
            graph,
        })
    }

    /// Moves the world to `now`, in seconds since 1970, with the viewer where it is then. Time does not go back.
    ///
    /// Time-dependent nodes act first, then what the host has sent, then the sensors of the viewer.
    pub fn tick(&mut self, now: f64, viewer: &Viewer) {
        let before = self.now();
        let now = before.map_or(now, |before| now.max(before));
        self.span = Some(Span { before: before.unwrap_or(now), now });
        self.is_stale |= self.viewer != *viewer && self.hierarchy.follows_viewer();
        self.viewer = *viewer;
        if before.is_none() {
            self.bind_first_nodes();
            self.announce_durations();
        }
        self.run_clocks();
        self.run_host_requests();
        self.refresh();
        self.run_sensors();
        self.refresh();
    }

    /// The time of the last tick.
    pub fn now(&self) -> Option<f64> {
        self.span.map(|span| span.now)
    }

    /// What was wrong with its files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The nodes at the top of the first file.
    pub fn roots(&self) -> &[NodeId] {
        &self.graph.roots
    }

    /// One of its nodes.
    ///
    /// # Panics
    /// May, if `id` is from another scene.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.graph[id]
    }

    /// Where a node was written.
    pub fn location(&self, id: NodeId) -> Location {
        let place = self.graph[id].place;
        self.origins[place.file as usize].lines.locate(place.offset)
    }

    /// The references to try, in order, for a node's `url`. They are spelled as for [`Fetch`].
    pub fn references(&self, id: NodeId) -> Vec<String> {
        let node = &self.graph[id];
        files::references(&self.origins, node.value("url").map_or(&[], Value::strings), self.graph.bases(id))
    }

    /// Each place where a Sound stands, over every branch of every Switch and LOD. The list's order and length
    /// never change.
    pub fn sounds(&self) -> impl ExactSizeIterator<Item = Placement> {
        self.sounds.iter().map(|&at| self.hierarchy.steps[at].placement())
    }

    /// A count that goes up whenever [`sounds`](Self::sounds), their fields or their clips may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The node that a Sound plays, seen through any PROTO.
    pub fn source(&self, sound: NodeId) -> Option<NodeId> {
        self.graph[sound].nodes("source").first().map(|&source| self.graph.concrete(source))
    }

    /// Tells a clip its length at pitch 1, in seconds, before the first tick. A clip that is not told has none:
    /// as a one-shot it ends at once.
    pub fn set_duration(&mut self, clip: NodeId, seconds: f64) {
        if let Some(timer) = self.timers.get_mut(&clip) {
            timer.duration = Some(seconds).filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
        }
    }

    /// What a clip is doing, as of the last tick.
    pub fn playback(&self, clip: NodeId) -> Playback {
        let timer = self.timers.get(&clip).zip(self.now());
        timer.map(|(timer, now)| timer.playback(&self.graph[clip], now)).unwrap_or_default()
    }

    /// The ways in which a clip can start, from its fields as they now are, at the time `now`.
    pub fn starters(&self, clip: NodeId, now: f64) -> Vec<Starter> {
        let mut starters =
            Vec::from_iter(self.starting_nodes(clip, now).into_iter().map(|(starter, _)| starter));
        starters.dedup();
        starters
    }

    /// An enabled sensor that starts a clip, if there is one.
    pub fn sensor_of(&self, clip: NodeId) -> Option<NodeId> {
        let mut starters = self.starting_nodes(clip, self.span().now).into_iter();
        starters
            .find(|(starter, _)| matches!(starter, Starter::Sensor { is_enabled: true, .. }))
            .map(|(_, node)| node)
    }

    fn starting_nodes(&self, clip: NodeId, now: f64) -> Vec<(Starter, NodeId)> {
        let is_self_starting =
            |id: NodeId| self.timers.get(&id).is_some_and(|timer| timer.is_due(&self.graph[id], now));
        self.causes.get_or_init(|| Causes::new(&self.graph)).starters(&self.graph, clip, is_self_starting)
    }

    fn refresh(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.hierarchy.refresh(&self.graph, &self.viewer);
            self.revision += 1;
        }
    }

    /// The present tick. Events flow only during one.
    fn span(&self) -> Span {
        self.span.unwrap_or(Span { before: 0.0, now: 0.0 })
    }
}
