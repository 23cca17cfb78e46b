//! Making another crate's message safe to show, when it may quote a file.

/// With control codes, and the marks that turn text round, as Rust would escape them.
pub fn printable(text: &str) -> String {
    text.split_inclusive(KEPT).fold(String::new(), |shown, piece| {
        let plain = piece.trim_end_matches(KEPT);
        shown + &plain.escape_debug().to_string() + &piece[plain.len()..]
    })
}

/// These would be escaped too, and are harmless.
const KEPT: [char; 3] = ['"', '\'', '\\'];
