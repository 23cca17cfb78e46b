//! Turning ROUTE and IS into routes.

use super::{Expander, Scope};
use crate::error::Error;
use crate::graph::{Port, Route};
use crate::interface::{Field, Kind};
use crate::syntax::{self, Link};
use crate::value::NodeId;
use crate::warning::{Problem, clipped};

impl Expander<'_, '_, '_> {
    pub(super) fn connect_routes(
        &mut self,
        scope: &Scope<'_>,
        routes: &[syntax::Route],
    ) -> Result<(), Error> {
        self.spend(routes.len())?;
        for syntax::Route { from, to, offset } in routes {
            // A node in a PROTO's default is not made if the instance gives a value of its own.
            let (Some(&sender), Some(&receiver)) = (scope.made.get(&from.0), scope.made.get(&to.0)) else {
                continue;
            };
            let output = self.graph[sender].interface.output(&from.1).map(|field| Port::new(sender, field));
            let input = self.graph[receiver].interface.input(&to.1).map(|field| Port::new(receiver, field));
            match output.zip(input) {
                Some((from, to)) if self.check_types(scope, *offset, from, to) => {
                    self.graph.routes.push(Route { from, to })
                }
                Some(_) => {}
                None if output.is_none() => self.lacks(scope, *offset, sender, "eventOut", &from.1),
                None => self.lacks(scope, *offset, receiver, "eventIn", &to.1),
            }
        }
        Ok(())
    }

    /// Ties a field of `inner` to one of the instance whose body it is in. Returns the field if it took a value.
    pub(super) fn connect_link(
        &mut self,
        scope: &Scope<'_>,
        link: &Link,
        inner: NodeId,
    ) -> Result<Option<usize>, Error> {
        self.spend(2)?;
        let Some(instance) = scope.instance else {
            self.files.warn(scope.file.id, link.offset, || {
                Problem::BadConnection("IS is outside any PROTO".into())
            });
            return Ok(None);
        };
        let [own, outer] = [(inner, &link.field), (instance, &link.outer)].map(|(node, name)| {
            let found = self.graph[node].interface.spelled(name);
            if found.is_none() {
                self.lacks(scope, link.offset, node, "field", name);
            }
            found.map(|(field, access)| (Port::new(node, field), access))
        });
        let (Some((own, own_access)), Some((outer, outer_access))) = (own, outer) else { return Ok(None) };
        if !self.check_types(scope, link.offset, outer, own) {
            return Ok(None);
        }
        let receives = own_access.receives() && outer_access.receives();
        let sends = own_access.sends() && outer_access.sends();
        let inherits = own_access.has_value() && outer_access.has_value();
        self.graph.routes.extend(receives.then_some(Route { from: outer, to: own }));
        self.graph.routes.extend(sends.then_some(Route { from: own, to: outer }));
        // Table 4.4 forbids more pairs, but those still pass something on, and worlds depend on it.
        if !(receives || sends || inherits) {
            let reason = || format!("IS cannot tie {own_access} to {outer_access}");
            self.files.warn(scope.file.id, link.offset, || Problem::BadConnection(reason()));
        }
        if inherits {
            self.graph[own] = self.graph[outer].clone();
        }
        Ok(inherits.then_some(own.field as usize))
    }

    fn field(&self, port: Port) -> &Field {
        &self.graph[port.node].interface.fields[port.field as usize]
    }

    fn check_types(&mut self, scope: &Scope<'_>, offset: u32, from: Port, to: Port) -> bool {
        let (from, to) = (self.field(from).field_type, self.field(to).field_type);
        if !from.fits(to) {
            self.files.warn(scope.file.id, offset, || {
                Problem::BadConnection(format!("an {} cannot feed an {}", from.name, to.name))
            });
        }
        from.fits(to)
    }

    /// Nothing is known of an unknown node's events, and it has had its warning.
    fn lacks(&mut self, scope: &Scope<'_>, offset: u32, node: NodeId, what: &str, name: &str) {
        let node = &self.graph[node];
        if node.kind != Kind::Unknown {
            let reason = || format!("{:?} has no {what} {:?}", clipped(node.type_name()), clipped(name));
            self.files.warn(scope.file.id, offset, || Problem::BadConnection(reason()));
        }
    }
}
