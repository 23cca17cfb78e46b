//! Cutting text into words, numbers, strings and brackets (ISO/IEC 14772-1, 4.3.1 and annex A).

use crate::quotes;
use std::sync::Arc;

/// What comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    End,
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    String,
    Number,
    Word,
}

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    /// Always on a character's boundary.
    pub at: usize,
}

/// Commas and control codes are space too.
#[inline]
fn is_space(byte: u8) -> bool {
    byte <= b' ' || byte == b','
}

#[inline]
fn ends_word(byte: u8) -> bool {
    is_space(byte) || matches!(byte, b'#' | b'"' | b'{' | b'}' | b'[' | b']')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Moves past space and comments, and says what is there.
    #[inline]
    pub fn peek(&mut self) -> Next {
        loop {
            let Some(&byte) = self.text.as_bytes().get(self.at) else { return Next::End };
            match byte {
                b'0'..=b'9' | b'-' | b'+' | b'.' => return Next::Number,
                _ if is_space(byte) => self.at += 1,
                b'{' => return Next::OpenBrace,
                b'}' => return Next::CloseBrace,
                b'[' => return Next::OpenBracket,
                b']' => return Next::CloseBracket,
                b'"' => return Next::String,
                b'#' => self.at += self.line_length(),
                0x80.. if self.skip_stray_character() => {}
                _ => return Next::Word,
            }
        }
    }

    fn line_length(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len())
    }

    /// Between words, a byte that was not UTF-8, a no-break space and a second BOM all mean nothing.
    #[cold]
    fn skip_stray_character(&mut self) -> bool {
        let rest = self.text[self.at..].strip_prefix(['\u{fffd}', '\u{a0}', '\u{feff}']);
        rest.inspect(|rest| self.at = self.text.len() - rest.len()).is_some()
    }

    /// Takes one bracket or brace, if it is next.
    #[inline]
    pub fn eat(&mut self, mark: Next) -> bool {
        // Not `at += usize::from(is_next)`, which rustc 1.95 miscompiles when optimising.
        if self.peek() != mark {
            return false;
        }
        self.at += 1;
        true
    }

    /// Takes the next word, which is empty if a mark is next. It may begin with a digit and hold dots, as real
    /// files' names do.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.peek();
        let start = self.at;
        self.at += self.rest().iter().position(|&byte| ends_word(byte)).unwrap_or(self.rest().len());
        // An escaped quote is left over from a broken string, and opens no new one.
        self.at += usize::from(self.rest().starts_with(b"\"") && self.text[start..self.at].ends_with('\\'));
        &self.text[start..self.at]
    }

    pub fn peek_word(mut self) -> &'a str {
        self.word()
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek();
        let after = self.rest().strip_prefix(word.as_bytes());
        let Some(after) = after.filter(|after| after.first().is_none_or(|&byte| ends_word(byte))) else {
            return false;
        };
        self.at = self.text.len() - after.len();
        true
    }

    /// Takes the string that is next. Where a quote is missing or was not escaped, the result is an error with
    /// the likeliest string; taken at its word, such a string would turn the rest of the file inside out.
    pub fn string(&mut self) -> Result<Arc<str>, Arc<str>> {
        self.at += 1;
        let rest = &self.text[self.at..];
        let extent = quotes::extent(rest);
        self.at += extent.length + usize::from(rest[extent.length..].starts_with('"'));
        let string = quotes::unescape(&rest[..extent.length]);
        if extent.is_guessed { Err(string) } else { Ok(string) }
    }

    /// Moves past whatever is next.
    pub fn skip(&mut self) {
        match self.peek() {
            Next::End => {}
            Next::String => drop(self.string()),
            Next::Word | Next::Number => _ = self.word(),
            _ => self.at += 1,
        }
    }
}
