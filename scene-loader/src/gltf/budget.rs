//! How many bytes of accessors may be read. An error is a reason to show.

use crate::limits::Limits;

/// Enough for three vertices of its own, interleaved with their other attributes.
const BYTES_PER_TRIANGLE: u64 = 192;

/// Of a mesh's accessors that have no buffer view, and so take memory that the file's size does not bound.
const MOST_UNSTORED_BYTES: u64 = 64 << 20;

pub struct Budget {
    /// What is read, as messages name it.
    pub what: &'static str,
    /// What it is read for.
    purpose: &'static str,
    limit: u64,
    left: u64,
    unstored_left: u64,
}

impl Budget {
    pub fn of_keyframes(limits: &Limits) -> Self {
        let limit = limits.animation_bytes;
        Self { what: "keyframes", purpose: "animations", limit, left: limit, unstored_left: u64::MAX }
    }

    pub fn of_meshes(limits: &Limits) -> Self {
        let limit = limits.triangles.saturating_mul(BYTES_PER_TRIANGLE);
        Self {
            what: "vertices",
            purpose: "triangles",
            limit,
            left: limit,
            unstored_left: MOST_UNSTORED_BYTES,
        }
    }

    pub fn spend(&mut self, bytes: u64) -> Result<(), String> {
        let Self { what, purpose, limit, .. } = *self;
        let too_many = || format!("its {what} pass the limit of {limit} bytes for all {purpose}");
        self.left = self.left.checked_sub(bytes).ok_or_else(too_many)?;
        Ok(())
    }

    pub fn spend_unstored(&mut self, bytes: u64) -> Result<(), String> {
        let too_many = || format!("it passes the limit of {MOST_UNSTORED_BYTES} bytes in no buffer view");
        self.unstored_left = self.unstored_left.checked_sub(bytes).ok_or_else(too_many)?;
        Ok(())
    }
}
