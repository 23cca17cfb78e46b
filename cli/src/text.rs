//! Putting values, and a file's own words, on a terminal.

use omi_audio::model::EmitterKind;
use scene_bridge::PlacedEmitter;
use scene_loader::World;
use scene_loader::vrml97::Starter;
use serde_json::Value;
use std::io::{self, Write};

/// Control codes, and the marks that break lines or reorder text.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, keep: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) && !keep(c) {
            escaped += &format!("\\u{:04x}", u32::from(c))
        } else {
            escaped.push(c)
        }
    }
    escaped
}

/// `text` with anything that a terminal would obey spelled out.
pub fn plain(text: &str) -> String {
    escape(text, |_| false)
}

/// The serialiser escapes only what JSON requires, so the only raw line ends are its own.
pub fn print_json(value: &Value) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape(&format!("{value:#}"), |c| c == '\n'))
}

/// Through its shortest decimal, so that 0.3 stays 0.3. Minus infinity, which JSON lacks, is null.
pub fn number(value: f32) -> Value {
    (value + 0.0).to_string().parse::<f64>().ok().into()
}

/// At most three decimals.
pub fn short(value: f32) -> String {
    ((f64::from(value) * 1e3).round() / 1e3 + 0.0).to_string()
}

pub fn vector(vector: [f32; 3]) -> String {
    vector.map(short).join(",")
}

pub fn name(emitter: &PlacedEmitter) -> Option<&str> {
    emitter.name().or(emitter.node_name())
}

pub fn kind(emitter: &PlacedEmitter) -> &'static str {
    match emitter.kind() {
        EmitterKind::Global => "global",
        EmitterKind::Positional(_) => "positional",
        EmitterKind::Ellipsoid(_) => "ellipsoid",
    }
}

/// Such as `[0] Radio: positional at 4,0,0`.
pub fn heading(index: usize, emitter: &PlacedEmitter) -> String {
    let mut heading = format!("[{index}] {}: {}", plain(name(emitter).unwrap_or("(no name)")), kind(emitter));
    if emitter.kind() != EmitterKind::Global {
        heading += &format!(" at {}", vector(emitter.pose().position()));
    }
    heading
}

pub fn starters(world: &World, emitter: usize) -> Vec<String> {
    let words = |starter: &Starter| match starter {
        Starter::Timer(name) if world.vrml().is_none() => format!("animation {name:?}"),
        other => other.to_string(),
    };
    world.starters(emitter).iter().map(words).collect()
}

pub fn started_by(world: &World, emitter: usize) -> String {
    let (list, starters) = (starters(world, emitter).join(", "), world.starters(emitter));
    match starters[..] {
        [] => "nothing in the file starts it; --play-all does".into(),
        _ if starters.iter().all(|starter| matches!(starter, Starter::Script(_))) => {
            format!("only a script starts it: {list}; --play-all does too")
        }
        _ => format!("started by {list}"),
    }
}
