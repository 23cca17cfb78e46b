//! DEF, USE, and the body of a node.

use super::statements::add_field;
use super::{DECLARATION, Parser};
use crate::error::Error;
use crate::interface::{Access, Field, Interface, Kind};
use crate::lexer::Next;
use crate::standard;
use crate::syntax::{Link, Node};
use crate::value::{FieldType, NodeId};
use crate::warning::{Problem, clipped};
use std::sync::Arc;

impl<'a> Parser<'a> {
    pub(super) fn is_at_node(&self) -> bool {
        let mut ahead = self.lexer;
        ahead.peek() == Next::Word
            && (matches!(ahead.word(), "DEF" | "USE" | "NULL") || ahead.peek() == Next::OpenBrace)
    }

    /// Reads the node that [`Self::is_at_node`] saw.
    pub(super) fn node(&mut self) -> Result<Option<NodeId>, Error> {
        self.spend(1)?;
        let offset = self.offset();
        let (name, type_name) = match self.lexer.word() {
            "NULL" => return Ok(None),
            "USE" => {
                let name = self.lexer.word();
                let node = self.scope.names.get(name).copied();
                if node.is_none() {
                    self.report(offset, || Problem::Undefined(clipped(name)));
                }
                return Ok(node);
            }
            "DEF" => self.name_and_type(),
            type_name => (None, type_name),
        };
        if !self.lexer.eat(Next::OpenBrace) {
            self.expected("\"{\"");
            return Ok(None);
        }

        // It is named before its body is read, because a ROUTE or a Script in there may refer to it.
        let id = NodeId(self.document.nodes.len() as u32);
        let (interface, proto) = self.node_type(type_name, offset);
        if interface.kind == Kind::Unknown {
            self.spend(DECLARATION)?;
        }
        let inside = proto.map_or(0, |proto| self.document.protos[proto].instances);
        self.scope.instances = self.scope.instances.saturating_add(inside).saturating_add(1);
        let (values, links, strays) = Default::default();
        self.document.nodes.push(Node {
            interface,
            proto,
            name: name.map(Arc::from),
            values,
            links,
            strays,
            offset,
        });
        self.scope.names.extend(name.map(|name| (name, id)));
        self.nested(|parser| parser.body(id))?;
        Ok(Some(id))
    }

    /// After DEF. Exporters write names with spaces in them, and none at all.
    fn name_and_type(&mut self) -> (Option<&'a str>, &'a str) {
        const MOST_WORDS: usize = 6;
        let (first, mut ahead) = (self.lexer.word(), self.lexer);
        if self.lexer.peek() == Next::OpenBrace {
            return (None, first);
        }
        for words in 1..MOST_WORDS {
            let type_name = ahead.word();
            if ahead.peek() == Next::OpenBrace {
                if words > 1 {
                    self.expected("a node type");
                }
                self.lexer = ahead;
                return (Some(first), type_name);
            }
        }
        (Some(first), self.lexer.word())
    }

    fn node_type(&mut self, name: &'a str, offset: u32) -> (Arc<Interface>, Option<usize>) {
        if let Some(&proto) = self.protos.get(name).and_then(|protos| protos.last()) {
            return (Arc::clone(&self.document.protos[proto].interface), Some(proto));
        }
        let interface = standard::interface(name).cloned().unwrap_or_else(|| {
            if self.unknown.insert((String::new(), name)) {
                self.report(offset, || Problem::UnknownNode(clipped(name)));
            }
            Interface::new(name, Kind::Unknown).into()
        });
        (interface, None)
    }

    fn body(&mut self, id: NodeId) -> Result<(), Error> {
        while !self.lexer.eat(Next::CloseBrace) {
            match self.lexer.peek() {
                next if next == Next::End || next == Next::CloseBracket && self.open_lists > 0 => {
                    self.expected("\"}\"");
                    break;
                }
                Next::Word if self.declaration()? => {}
                Next::Word if self.is_at_node() => {
                    // Vendors' groups, like VRML 1.0's, list their children bare.
                    if self.document.nodes[id.index()].interface.kind != Kind::Unknown {
                        self.expected("a field");
                    }
                    let stray = self.node()?;
                    self.document.nodes[id.index()].strays.extend(stray);
                }
                Next::Word => self.member(id)?,
                _ => self.skip("a field"),
            }
        }
        Ok(())
    }

    /// A field with its value or its IS, which in a Script may be declared on the spot.
    fn member(&mut self, id: NodeId) -> Result<(), Error> {
        let (offset, word) = (self.offset(), self.lexer.peek_word());
        let interface = &self.document.nodes[id.index()].interface;
        let (kind, mut index) = (interface.kind, find(interface, word));
        let declared = match Access::named(word) {
            Some(access) if matches!(kind, Kind::Script | Kind::Unknown) => {
                Some(self.field_declaration(access))
            }
            _ => {
                self.lexer.skip();
                let (access, field_type) = (Access::Exposed, FieldType::UNKNOWN);
                let field = || Field { name: word.into(), access, field_type, default: field_type.initial() };
                (kind == Kind::Unknown && index.is_none()).then(field)
            }
        };
        let has_value = declared.as_ref().is_none_or(|field| field.access.has_value());
        if declared.is_some() {
            self.spend(DECLARATION)?;
        }
        let node = &mut self.document.nodes[id.index()];
        if let Some(field) = declared {
            index = Some(add_field(Arc::make_mut(&mut node.interface), field)?);
        }

        if self.lexer.eat_word("IS") {
            let field = index.map_or(word, |index| &node.interface.fields[index].name).into();
            node.links.push(Link { field, outer: self.lexer.word().into(), offset });
        } else if let Some(index) = index.filter(|_| has_value) {
            let field_type = node.interface.fields[index].field_type;
            let value = self.value(field_type)?;
            self.document.nodes[id.index()].values.extend(value.map(|value| (index, value)));
        } else if has_value {
            self.unknown_field(id, word, offset)?;
        }
        Ok(())
    }

    fn unknown_field(&mut self, id: NodeId, field: &'a str, offset: u32) -> Result<(), Error> {
        let node_type = clipped(&self.document.nodes[id.index()].interface.name);
        if self.unknown.insert((node_type.clone(), field)) {
            self.report(offset, || Problem::UnknownField { node_type, field: clipped(field) });
        }
        // The word may be no field at all, and then what follows it is no second fault.
        self.quiet_until = Some(self.offset() as usize);
        let value = self.value(FieldType::UNKNOWN)?;
        self.document.nodes[id.index()].strays.extend(value.iter().flat_map(|value| value.nodes()));
        Ok(())
    }
}

/// X3D renamed the children of Switch and LOD.
fn find(interface: &Interface, name: &str) -> Option<usize> {
    interface.find(match (interface.kind, name) {
        (Kind::Switch, "children") => "choice",
        (Kind::Lod, "children") => "level",
        _ => name,
    })
}
