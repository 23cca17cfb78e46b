//! Where a string ends, in files that do not always say so rightly. Each function takes the text after an
//! opening quote.

use std::sync::Arc;

pub struct Extent {
    pub length: usize,
    pub is_guessed: bool,
}

pub fn extent(text: &str) -> Extent {
    let first = closing_quote(text, 0);
    let has_word_after =
        |quote: usize| text[quote + 1..].starts_with(|c: char| !c.is_whitespace() && !",\"#[]{}".contains(c));
    let end = match first {
        // No script ends on an operator, so that quote is its own, which the author forgot to escape. Those come
        // in pairs, up to one that a Script can go on from.
        Some(quote) if is_script(text) && text[..quote].trim_end().ends_with(['(', '[', ',', '=', '+']) => {
            let quotes = std::iter::successors(first, |&quote| closing_quote(text, quote + 1));
            let mut closers = quotes.take_while(|&quote| !is_script(&text[quote + 1..])).step_by(2).skip(1);
            closers.find(|&quote| ends_script(&text[quote + 1..])).or(first)
        }
        // A quote on a later line with a word right after it is another string's opening one.
        Some(quote) if !is_script(text) && has_word_after(quote) && text[..quote].contains(['\n', '\r']) => {
            None
        }
        _ => first,
    };
    let first_line =
        || text.split(['\n', '\r']).next().unwrap_or(text).trim_end_matches([' ', '\t', ']', '}']).len();
    Extent { length: end.unwrap_or_else(first_line), is_guessed: end.is_none() || end != first }
}

fn closing_quote(text: &str, mut from: usize) -> Option<usize> {
    loop {
        let mark = from + memchr::memchr2(b'"', b'\\', text.as_bytes().get(from..)?)?;
        if text.as_bytes()[mark] == b'"' {
            return Some(mark);
        }
        from = mark + 2;
    }
}

fn is_script(text: &str) -> bool {
    let start = text.trim_start().as_bytes();
    [&b"javascript:"[..], b"vrmlscript:", b"ecmascript:"]
        .iter()
        .any(|scheme| start.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)))
}

/// Whether what follows a quote can follow a Script's `url`.
fn ends_script(after: &str) -> bool {
    const WORDS: [&str; 12] = [
        "]",
        "}",
        "field",
        "event",
        "exposedField",
        "input",
        "output",
        "initializeOnly",
        "directOutput",
        "mustEvaluate",
        "ROUTE",
        "url",
    ];
    let next = after.trim_start_matches([' ', '\t', '\n', '\r', ',']);
    next.is_empty()
        || next.len() < after.len() && next.starts_with(['"', '#'])
        || WORDS.iter().any(|word| next.starts_with(word))
}

/// Only a quote and a backslash are escaped. Any other backslash is a Windows path's, and stays.
pub fn unescape(mut text: &str) -> Arc<str> {
    let mut string = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        let (kept, rest) = if after.starts_with(['"', '\\']) { after.split_at(1) } else { ("\\", after) };
        string.extend([before, kept]);
        text = rest;
    }
    if string.is_empty() { text.into() } else { (string + text).into() }
}
