//! Warnings about geometry. One cause usually spoils every mesh in a file, and is told once.

use crate::warning::{Cause, Warning};

/// Past this many kinds, the rest are counted together.
const MOST_KINDS: usize = 20;

#[derive(Default)]
pub struct Faults(Vec<Fault>);

struct Fault {
    /// The reason without its numbers, which differ from mesh to mesh.
    kind: String,
    location: String,
    reason: String,
    others: usize,
}

impl Faults {
    pub fn add(&mut self, location: impl FnOnce() -> String, reason: &str) {
        // Millions of nodes can have the very same fault.
        if let Some(fault) = self.0.iter_mut().find(|fault| fault.reason == reason) {
            fault.others += 1;
            return;
        }
        let mut kind = reason.replace(|c: char| c.is_ascii_digit(), "");
        let mut reason = reason;
        if self.0.len() >= MOST_KINDS && self.0.iter().all(|fault| fault.kind != kind) {
            reason = "it has a further fault, and there are too many to list";
            kind = reason.into();
        }
        match self.0.iter_mut().find(|fault| fault.kind == kind) {
            Some(fault) => fault.others += 1,
            None => self.0.push(Fault { kind, location: location(), reason: reason.into(), others: 0 }),
        }
    }

    pub fn into_warnings(self) -> impl Iterator<Item = Warning> {
        let warning = |Fault { location, reason, others, .. }| {
            Warning::new(location, Cause::Geometry { reason, others })
        };
        self.0.into_iter().map(warning)
    }
}
