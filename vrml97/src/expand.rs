//! From syntax to a graph: each PROTO instance and Inline gets nodes of its own (ISO/IEC 14772-1, 4.8 and 4.9).

mod connect;
mod external;
mod ranges;

use crate::error::Error;
use crate::files::{File, Files};
use crate::graph::{Graph, Node, Place};
use crate::interface::{Field, Kind};
use crate::interpolate::first_value;
use crate::limits::{Limits, with_stack};
use crate::syntax::{self, Body, Definition};
use crate::value::{NodeId, Value};
use crate::warning::{Problem, clipped};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use std::sync::Arc;

pub fn expand(files: &mut Files<'_, '_>, first: &Rc<File>, limits: Limits) -> Result<Graph, Error> {
    let mut expander = Expander {
        files,
        limits,
        graph: Graph::default(),
        open: Vec::new(),
        externs: FxHashMap::default(),
        checked: FxHashSet::default(),
        depth: 0,
        spent: 0,
    };
    let place = Place { file: first.id, offset: 0, base: first.id, is_inlined: false, is_after_first: false };
    let roots = expander.file(first, place)?;
    let mut graph = Graph { roots, ..expander.graph };
    graph.routes.sort_unstable();
    graph.routes.dedup();
    Ok(graph)
}

/// A PROTO, by its file and its index there.
type ProtoRef = (Rc<File>, usize);

struct Expander<'a, 'b, 'f> {
    files: &'a mut Files<'b, 'f>,
    limits: Limits,
    graph: Graph,
    /// The files and PROTOs that are being expanded, to which nothing inside them may refer.
    open: Vec<(u32, Option<usize>)>,
    /// What each EXTERNPROTO turned out to be, by its file, its index and its base.
    externs: FxHashMap<(u32, usize, u32), Option<ProtoRef>>,
    /// The long lists that have been held against a range, by their address.
    checked: FxHashSet<(usize, &'static str)>,
    depth: u64,
    spent: u64,
}

/// One expansion of a file or of a PROTO body.
struct Scope<'a> {
    file: &'a Rc<File>,
    instance: Option<NodeId>,
    /// What the nodes made here inherit.
    place: Place,
    /// What each named node of the syntax became.
    made: FxHashMap<NodeId, NodeId>,
}

impl Expander<'_, '_, '_> {
    fn spend(&mut self, instances: usize) -> Result<(), Error> {
        self.spent += instances as u64;
        if self.spent > self.limits.instances.min(u32::MAX.into()) {
            Err(Error::too_many_instances(&self.limits))
        } else {
            Ok(())
        }
    }

    fn file(&mut self, file: &Rc<File>, place: Place) -> Result<Vec<NodeId>, Error> {
        let place = Place { file: file.id, base: file.id, ..place };
        let mut scope = Scope { file, instance: None, place, made: FxHashMap::default() };
        self.open.push((file.id, None));
        let nodes = self.nodes(&mut scope, &file.document.body.nodes)?;
        self.open.pop();
        self.connect_routes(&scope, &file.document.body.routes)?;
        Ok(nodes)
    }

    fn nodes(&mut self, scope: &mut Scope<'_>, written: &[NodeId]) -> Result<Vec<NodeId>, Error> {
        written.iter().map(|&written| self.node(scope, written)).collect()
    }

    fn value(&mut self, scope: &mut Scope<'_>, written: &Value) -> Result<Value, Error> {
        Ok(match written {
            Value::Node(Some(node)) => Value::Node(Some(self.node(scope, *node)?)),
            Value::Nodes(nodes) if !nodes.is_empty() => Value::Nodes(self.nodes(scope, nodes)?.into()),
            other => other.clone(),
        })
    }

    fn node(&mut self, scope: &mut Scope<'_>, written: NodeId) -> Result<NodeId, Error> {
        self.spend(1)?;
        if let Some(&made) = scope.made.get(&written) {
            return Ok(made);
        }
        if self.depth >= self.limits.depth {
            return Err(Error::too_deep(&self.limits));
        }
        self.depth += 1;
        let made = with_stack(|| self.make(scope, written));
        self.depth -= 1;
        made
    }

    fn make(&mut self, scope: &mut Scope<'_>, written_id: NodeId) -> Result<NodeId, Error> {
        let file = scope.file;
        let written = &file.document.nodes[written_id.index()];
        let proto = self.definition(scope, written)?;
        let interface = Arc::clone(
            proto
                .as_ref()
                .map_or(&written.interface, |(file, index)| &file.document.protos[*index].interface),
        );
        let kind = if written.proto.is_some() && proto.is_none() { Kind::Unknown } else { interface.kind };
        // Memory goes by fields, so a node with many counts as several.
        self.spend((interface.fields.len() + written.values.len()) / 8)?;

        let id = NodeId(self.graph.nodes.len() as u32);
        let default = |field: &Field| {
            // Nodes in a PROTO's defaults are still syntax, and are made with its body.
            if field.default.nodes().is_empty() { field.default.clone() } else { field.field_type.initial() }
        };
        self.graph.nodes.push(Node {
            values: interface.fields.iter().map(default).collect(),
            interface,
            kind,
            name: written.name.clone(),
            inner: Vec::new(),
            instance: scope.instance,
            place: Place { offset: written.offset, ..scope.place },
        });
        if written.name.is_some() {
            scope.made.insert(written_id, id);
        }

        let given = self.fill(scope, written, id)?;
        self.check_ranges(id);
        if kind == Kind::Interpolator
            && let Some((port, first)) =
                self.graph.port(id, "value_changed").zip(first_value(&self.graph[id]))
        {
            // Instances share their keys, but each has a value of its own, which can be a whole mesh.
            self.spend(first.floats().len() / 64)?;
            self.graph[port] = first;
        }
        let strays = self.nodes(scope, &written.strays)?;
        let mut inner = match &proto {
            Some(proto) => self.instantiate(proto, id, &given)?,
            None if kind == Kind::Inline => self.inline(id)?,
            None => Vec::new(),
        };
        inner.extend(strays);
        self.graph[id].inner = inner;
        Ok(id)
    }

    /// The PROTO with a body that a node is an instance of, if it has one that can be used here.
    fn definition(&mut self, scope: &Scope<'_>, written: &syntax::Node) -> Result<Option<ProtoRef>, Error> {
        let Some(index) = written.proto else { return Ok(None) };
        let proto = self.follow((Rc::clone(scope.file), index), scope.place.base)?;
        let is_open =
            proto.as_ref().is_some_and(|(file, index)| self.open.contains(&(file.id, Some(*index))));
        if is_open {
            self.files.warn(scope.file.id, written.offset, || Problem::Cycle);
        }
        Ok(proto.filter(|_| !is_open))
    }

    /// Gives a node its written and inherited values. For a PROTO instance, returns which fields got one.
    fn fill(
        &mut self,
        scope: &mut Scope<'_>,
        written: &syntax::Node,
        id: NodeId,
    ) -> Result<Vec<usize>, Error> {
        let mut given = Vec::new();
        for (index, value) in &written.values {
            let value = self.value(scope, value)?;
            let (node, declared) = (&mut self.graph[id], &written.interface.fields[*index]);
            // An EXTERNPROTO may list only some of its PROTO's fields, and in another order.
            let index = if Arc::ptr_eq(&node.interface, &written.interface) {
                Some(*index)
            } else {
                node.interface
                    .find(&declared.name)
                    .filter(|&index| node.interface.fields[index].field_type.fits(declared.field_type))
            };
            if let Some(index) = index {
                node.values[index] = value;
                given.extend(written.proto.map(|_| index));
            } else {
                let reason =
                    || format!("the PROTO has no {} {:?}", declared.field_type.name, clipped(&declared.name));
                self.files.warn(scope.file.id, written.offset, || Problem::BadConnection(reason()));
            }
        }
        for link in &written.links {
            given.extend(self.connect_link(scope, link, id)?);
        }
        Ok(given)
    }

    /// Makes an instance's body, and returns its first node.
    fn instantiate(
        &mut self,
        (file, index): &ProtoRef,
        id: NodeId,
        given: &[usize],
    ) -> Result<Vec<NodeId>, Error> {
        let proto = &file.document.protos[*index];
        let Definition::Here(Body { nodes, routes }) = &proto.definition else { return Ok(Vec::new()) };
        if self.spent.saturating_add(proto.instances) > self.limits.instances {
            return Err(Error::too_many_instances(&self.limits));
        }
        let place = Place { file: file.id, ..self.graph[id].place };
        let mut scope = Scope { file, instance: Some(id), place, made: FxHashMap::default() };
        self.open.push((file.id, Some(*index)));
        for (at, field) in proto.interface.fields.iter().enumerate() {
            if !field.default.nodes().is_empty() && !given.contains(&at) {
                self.graph[id].values[at] = self.value(&mut scope, &field.default)?;
            }
        }
        let (first, rest) = nodes.split_at(nodes.len().min(1));
        let first = self.nodes(&mut scope, first)?;
        scope.place.is_after_first = true;
        self.nodes(&mut scope, rest)?;
        self.open.pop();
        self.connect_routes(&scope, routes)?;
        Ok(first)
    }
}
