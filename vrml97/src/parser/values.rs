//! The value of a field, with or without brackets.

use super::Parser;
use super::statements::is_keyword;
use crate::error::Error;
use crate::lexer::Next;
use crate::literal::{self, Literal};
use crate::value::{FieldType, Scalar, Value};

impl Parser<'_> {
    /// `None` if there is no usable value, which has then been reported.
    pub(super) fn value(&mut self, field_type: FieldType) -> Result<Option<Value>, Error> {
        let is_list = self.lexer.eat(Next::OpenBracket);
        let takes_nodes = matches!(field_type.scalar, Scalar::Node | Scalar::Unknown);
        let is_at_literal = match self.lexer.peek() {
            Next::Number | Next::String => true,
            Next::Word => literal::truth(self.lexer.peek_word()).is_some(),
            _ => false,
        };
        if takes_nodes && !(is_at_literal && (field_type.scalar == Scalar::Unknown || !is_list)) {
            return self.nodes(field_type, is_list);
        }

        let offset = self.offset();
        let value = if is_at_literal {
            let Literal { value, is_sound } = self.literals.read(&mut self.lexer, field_type);
            if !is_sound {
                self.syntax_error(offset, || format!("this is not a well-formed {}", field_type.name));
            }
            value
        } else if is_list {
            Some(field_type.initial()).filter(|_| field_type.is_list)
        } else {
            self.expected(field_type.name);
            None
        };
        if is_list {
            self.close_list();
        }
        Ok(value)
    }

    /// Skips what is left of a list of literals, if its bracket comes before anything that cannot be in one.
    fn close_list(&mut self) {
        if self.lexer.eat(Next::CloseBracket) {
            return;
        }
        self.expected("\"]\"");
        let mut ahead = self.lexer;
        while matches!(ahead.peek(), Next::Number | Next::String | Next::Word) {
            ahead.skip();
        }
        if ahead.eat(Next::CloseBracket) {
            self.lexer = ahead;
        }
    }

    fn nodes(&mut self, field_type: FieldType, is_list: bool) -> Result<Option<Value>, Error> {
        let mut nodes = Vec::new();
        if is_list {
            self.open_lists += 1;
            while !self.lexer.eat(Next::CloseBracket) {
                match self.lexer.peek() {
                    Next::End | Next::CloseBrace => {
                        self.expected("\"]\"");
                        break;
                    }
                    _ if self.is_at_node() => nodes.extend(self.node()?),
                    _ if is_keyword(self.lexer.peek_word()) => _ = self.declaration()?,
                    // A word with a value after it is the owner's next field.
                    Next::Word if self.is_at_field() => {
                        self.expected("\"]\"");
                        break;
                    }
                    _ => self.skip("a node"),
                }
            }
            self.open_lists -= 1;
        } else if self.is_at_node() {
            nodes.extend(self.node()?);
        } else {
            self.expected(if field_type.scalar == Scalar::Node { "a node" } else { "a value" });
            return Ok(None);
        }
        Ok(Some(if field_type.is_list {
            Value::Nodes(nodes.into())
        } else {
            Value::Node(nodes.first().copied())
        }))
    }

    /// Whether the list that is open has lost its bracket: a field follows, and then a brace before any bracket.
    fn is_at_field(&self) -> bool {
        const REACH: usize = 32;
        let mut ahead = self.lexer;
        for _ in 0..REACH {
            ahead.skip();
            match ahead.peek() {
                Next::CloseBrace => return true,
                Next::Number | Next::String | Next::Word => {}
                _ => return false,
            }
        }
        false
    }
}
