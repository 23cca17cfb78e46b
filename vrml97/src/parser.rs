//! From text to syntax (ISO/IEC 14772-1, annex A).
//!
//! No syntax error stops it. It notes the fault, and goes on at the next thing that it understands; a closing
//! mark of the wrong kind is left for the construct that it belongs to.

mod nodes;
mod statements;
mod values;

use crate::error::Error;
use crate::lexer::{Lexer, Next};
use crate::limits::{Limits, with_stack};
use crate::literal::Literals;
use crate::source;
use crate::syntax::{Body, Document};
use crate::value::NodeId;
use crate::warning::{Problem, clipped};
use statements::PendingRoute;
use std::collections::{HashMap, HashSet};

/// After this many warnings about a file, one more says that the rest are left out.
pub const MOST_WARNINGS: usize = 100;

/// How many PROTOs of a file may be read a second time, which keeps the time linear.
const MOST_REREADS: u32 = 8;

/// A declaration takes the memory of this many nodes.
const DECLARATION: u64 = 3;

pub fn parse(text: &str, limits: &Limits) -> Result<Document, Error> {
    let mut parser = Parser {
        text,
        lexer: Lexer::new(text),
        literals: Literals::default(),
        limits,
        document: Document::default(),
        scope: Scope::default(),
        protos: HashMap::new(),
        unknown: HashSet::new(),
        spent: 0,
        depth: 0,
        open_lists: 0,
        quiet_until: None,
        rereads_left: MOST_REREADS,
    };
    parser.statements(Until::EndOfFile)?;
    let scope = std::mem::take(&mut parser.scope);
    parser.document.outer_protos = scope.protos.iter().map(|&(_, index)| index).collect();
    parser.document.body = parser.close(scope);
    Ok(parser.document)
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    literals: Literals,
    limits: &'a Limits,
    document: Document,
    scope: Scope<'a>,
    /// For each name, the PROTOs of the enclosing scopes that have it, innermost last.
    protos: HashMap<&'a str, Vec<usize>>,
    /// The unknown types, and fields of types, that have been warned of.
    unknown: HashSet<(String, &'a str)>,
    /// Nodes, references, routes and declarations so far. Each takes many times the memory of its text.
    spent: u64,
    depth: u64,
    open_lists: usize,
    /// Where the last thing that was skipped ended. A run of them is one fault.
    quiet_until: Option<usize>,
    rereads_left: u32,
}

/// Where a run of statements ends.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    EndOfFile,
    Brace,
    /// For a PROTO body that has lost its brace: after its first node, at one that is indented no further than this.
    Outdent(usize),
}

/// A file's own names, or those of one PROTO.
#[derive(Default)]
struct Scope<'a> {
    names: HashMap<&'a str, NodeId>,
    protos: Vec<(&'a str, usize)>,
    nodes: Vec<NodeId>,
    routes: Vec<PendingRoute<'a>>,
    /// The nodes that its statements expand to, as far as this file shows.
    instances: u64,
}

impl<'a> Parser<'a> {
    /// Reads the statements of a file or a PROTO body, and returns whether they ended as they should.
    fn statements(&mut self, until: Until) -> Result<bool, Error> {
        loop {
            let next = self.lexer.peek();

            match next {
                Next::End if until == Until::EndOfFile => return Ok(true),
                _ if until != Until::EndOfFile && self.lexer.eat(Next::CloseBrace) => return Ok(true),
                _ if next == Next::End || self.is_outdented(until) => {
                    self.expected("\"}\" to close the PROTO");
                    return Ok(false);
                }
                _ if self.declaration()? || self.skip_x3d_statement() => {}
                _ if self.is_at_node() => {
                    let node = self.node()?;
                    self.scope.nodes.extend(node);
                }
                _ => self.skip("a node"),
            }
        }
    }

    fn is_outdented(&self, until: Until) -> bool {
        let Until::Outdent(indent) = until else { return false };
        !self.scope.nodes.is_empty() && self.lexer.peek_word() != "ROUTE" && self.indent() <= indent
    }

    /// The blanks just before the next thing.
    fn indent(&self) -> usize {
        self.text[..self.lexer.at].bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    fn close(&mut self, scope: Scope<'a>) -> Body {
        for (name, _) in scope.protos {
            self.protos.entry(name).or_default().pop();
        }
        let routes = scope.routes.into_iter().filter_map(|route| self.resolve(route, &scope.names)).collect();
        Body { nodes: scope.nodes, routes }
    }

    fn spend(&mut self, instances: u64) -> Result<(), Error> {
        self.spent += instances;
        if self.spent > self.limits.instances.min(u32::MAX.into()) {
            return Err(Error::too_many_instances(self.limits));
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth >= self.limits.depth {
            return Err(Error::too_deep(self.limits));
        }
        self.depth += 1;
        let result = with_stack(|| read(self));
        self.depth -= 1;
        result
    }

    /// Where the next thing starts.
    fn offset(&mut self) -> u32 {
        self.lexer.peek();
        self.lexer.at as u32
    }

    fn report(&mut self, offset: u32, problem: impl FnOnce() -> Problem) {
        if self.document.problems.len() <= MOST_WARNINGS {
            self.document.problems.push((offset, problem()));
        }
    }

    fn syntax_error(&mut self, offset: u32, message: impl FnOnce() -> String) {
        let text = self.text;
        self.report(offset, || Problem::Syntax {
            message: message(),
            source_line: source::excerpt(text, offset as usize),
        });
    }

    /// Reports that what is next is not `wanted`, and leaves it there.
    fn expected(&mut self, wanted: &str) {
        let (mut offset, lexer) = (self.offset() as usize, self.lexer);
        if self.quiet_until.replace(offset) == Some(offset) {
            return;
        }
        let next = self.text[offset..].chars().next();
        if next.is_none() {
            offset = self.text.trim_end().len();
        }
        self.syntax_error(offset as u32, || match (next, lexer.peek_word()) {
            (None, _) => format!("expected {wanted}, but the file ends"),
            (Some(mark), "") => format!("expected {wanted}, found {mark:?}"),
            (_, word) => format!("expected {wanted}, found {:?}", clipped(word)),
        });
    }

    /// Reports that what is next is not `wanted`, and moves past it.
    fn skip(&mut self, wanted: &str) {
        self.expected(wanted);
        self.lexer.skip();
        self.quiet_until = Some(self.offset() as usize);
    }
}
