//! PROTO, EXTERNPROTO and ROUTE, and the statements that X3D adds.

use super::{DECLARATION, Parser, Scope, Until};
use crate::error::Error;
use crate::interface::{Access, Field, Interface, Kind};
use crate::lexer::Next;
use crate::limits::MOST_FIELDS;
use crate::syntax::{Definition, Document, Proto, Route};
use crate::value::{FieldType, NodeId};
use crate::warning::{Problem, clipped};
use std::collections::HashMap;

/// One end of a ROUTE. `node` is what the name meant where the ROUTE stands, if anything yet.
struct End<'a> {
    name: &'a str,
    node: Option<NodeId>,
    field: &'a str,
}

pub struct PendingRoute<'a> {
    ends: [End<'a>; 2],
    offset: u32,
}

pub fn is_keyword(word: &str) -> bool {
    matches!(word, "ROUTE" | "PROTO" | "EXTERNPROTO")
}

impl<'a> Parser<'a> {
    /// Reads a ROUTE, a PROTO or an EXTERNPROTO, if one is next.
    pub(super) fn declaration(&mut self) -> Result<bool, Error> {
        let offset = self.offset();
        // Most words are fields, which begin with a small letter.
        if !self.lexer.rest().first().is_some_and(u8::is_ascii_uppercase) {
            return Ok(false);
        }
        match self.lexer.peek_word() {
            "ROUTE" => self.route(offset)?,
            "PROTO" | "EXTERNPROTO" => self.nested(Self::proto)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Passes one of X3D's statements, if one is next. They say nothing that sound needs, and their words are
    /// free for other use in VRML97.
    pub(super) fn skip_x3d_statement(&mut self) -> bool {
        let start = self.lexer;
        let operands = match self.lexer.word() {
            "PROFILE" | "EXPORT" | "IMPORT" | "COMPONENT" => 1,
            "META" => 2,
            "UNIT" => 3,
            _ => 0,
        };
        if operands == 0 || self.lexer.peek() == Next::OpenBrace {
            self.lexer = start;
            return false;
        }
        (0..operands).for_each(|_| self.lexer.skip());
        if self.lexer.eat_word("AS") || self.lexer.eat_word(":") {
            self.lexer.skip();
        }
        true
    }

    fn route(&mut self, offset: u32) -> Result<(), Error> {
        self.spend(1)?;
        self.lexer.skip();
        let from = self.route_end();
        let to = from.is_some() && self.lexer.peek_word().eq_ignore_ascii_case("TO");
        match from.zip(to.then(|| self.lexer.skip()).and_then(|()| self.route_end())) {
            Some(ends) => self.scope.routes.push(PendingRoute { ends: ends.into(), offset }),
            None => self.expected("the form ROUTE node.eventOut TO node.eventIn"),
        }
        Ok(())
    }

    /// The dot may have space on either side.
    fn route_end(&mut self) -> Option<End<'a>> {
        let mut ahead = self.lexer;
        let first = ahead.word();
        let (name, field) =
            first.rsplit_once('.').or_else(|| Some((first, ahead.word().strip_prefix('.')?)))?;
        let field = if field.is_empty() { ahead.word() } else { field };
        self.lexer = ahead;
        Some(End { name, node: self.scope.names.get(name).copied(), field })
    }

    /// A name that was not defined yet where the ROUTE stands takes its last meaning in the scope.
    pub(super) fn resolve(
        &mut self,
        route: PendingRoute<'a>,
        names: &HashMap<&str, NodeId>,
    ) -> Option<Route> {
        let [from, to] = route.ends.map(|End { name, node, field }| {
            let node = node.or_else(|| names.get(name).copied());
            if node.is_none() {
                self.report(route.offset, || Problem::Undefined(clipped(name)));
            }
            Some((node?, field.into()))
        });
        Some(Route { from: from?, to: to?, offset: route.offset })
    }

    /// A PROTO that lacks its last brace would swallow the rest of the file. It is read again, by its indentation.
    fn proto(&mut self) -> Result<(), Error> {
        let (start, until) = (self.lexer, Until::Outdent(self.indent()));
        let Document { nodes, protos, problems, .. } = &self.document;
        let (lengths, spent) = ((nodes.len(), protos.len(), problems.len()), self.spent);
        if self.proto_until(Until::Brace)? || self.rereads_left == 0 {
            return Ok(());
        }
        self.rereads_left -= 1;
        if let Some((name, _)) = self.scope.protos.pop() {
            self.protos.entry(name).or_default().pop();
        }
        self.document.nodes.truncate(lengths.0);
        self.document.protos.truncate(lengths.1);
        self.document.problems.truncate(lengths.2);
        self.unknown.clear();
        (self.lexer, self.quiet_until, self.spent) = (start, None, spent);
        self.proto_until(until).map(|_| ())
    }

    /// Returns whether it was closed.
    fn proto_until(&mut self, until: Until) -> Result<bool, Error> {
        self.spend(DECLARATION)?;
        let (offset, is_external, name) =
            (self.offset(), self.lexer.word() == "EXTERNPROTO", self.lexer.word());
        let outer = std::mem::take(&mut self.scope);
        let outer_lists = std::mem::take(&mut self.open_lists);
        let interface = self.proto_interface(name, !is_external)?.into();
        // An instance may replace the nodes in the defaults.
        self.scope.instances = 0;
        let (mut urls, mut is_closed) = (None, true);
        if is_external {
            let strings = FieldType::named("MFString").unwrap_or(FieldType::UNKNOWN);
            urls = Some(self.value(strings)?.unwrap_or_else(|| strings.initial()));
        } else if self.lexer.eat(Next::OpenBrace) {
            is_closed = self.statements(until)?;
        } else {
            self.expected("\"{\"");
        }
        let inner: Scope<'a> = std::mem::replace(&mut self.scope, outer);
        self.open_lists = outer_lists;
        let (instances, body) = (inner.instances, self.close(inner));

        // The name takes effect only now, so a PROTO cannot use itself.
        let index = self.document.protos.len();
        let definition = urls.map_or(Definition::Here(body), Definition::Elsewhere);
        self.document.protos.push(Proto { interface, definition, instances, offset });
        self.protos.entry(name).or_default().push(index);
        self.scope.protos.push((name, index));
        Ok(is_closed)
    }

    fn proto_interface(&mut self, name: &str, has_defaults: bool) -> Result<Interface, Error> {
        let mut interface = Interface::new(name, Kind::Instance);
        if !self.lexer.eat(Next::OpenBracket) {
            self.expected("\"[\"");
            return Ok(interface);
        }
        while !self.lexer.eat(Next::CloseBracket) {
            if let Some(access) = Access::named(self.lexer.peek_word()) {
                self.spend(DECLARATION)?;
                let mut field = self.field_declaration(access);
                // An EXTERNPROTO has no defaults, but people paste them in.
                let is_given = !matches!(self.lexer.peek(), Next::CloseBracket)
                    && Access::named(self.lexer.peek_word()).is_none();
                if access.has_value() && (has_defaults || is_given) {
                    field.default = self.value(field.field_type)?.unwrap_or(field.default);
                }
                add_field(&mut interface, field)?;
            } else if matches!(self.lexer.peek(), Next::End | Next::OpenBrace) {
                self.expected("\"]\"");
                break;
            } else {
                self.skip("a field or an event");
            }
        }
        Ok(interface)
    }

    /// Reads a declaration up to its name.
    pub(super) fn field_declaration(&mut self, access: Access) -> Field {
        self.lexer.skip();
        let field_type = FieldType::named(self.lexer.word()).unwrap_or(FieldType::UNKNOWN);
        Field { name: self.lexer.word().into(), access, field_type, default: field_type.initial() }
    }
}

/// Returns its index.
pub fn add_field(interface: &mut Interface, field: Field) -> Result<usize, Error> {
    if interface.fields.len() >= MOST_FIELDS {
        return Err(Error::TooLarge { what: "fields in one node", most: MOST_FIELDS as u64 });
    }
    interface.fields.push(field);
    Ok(interface.fields.len() - 1)
}
