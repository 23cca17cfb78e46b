//! How much a world may ask for.

/// Bounds on one world, with all the files that it pulls in. Passing one is an
/// [`Error::TooLarge`](crate::Error::TooLarge). Start from the default, and change the fields that matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of text, after inflating. Default 512 MiB.
    pub text_bytes: u64,
    /// How deep nodes, PROTOs and Inlines may nest. Default 1000.
    pub depth: u64,
    /// Nodes, references to nodes and routes, after PROTOs and Inlines are expanded. While a file is read, each
    /// PROTO, field and unknown node that it declares counts as three. An interpolator counts once more for each 64
    /// numbers that it sends. Default 4,000,000.
    pub instances: u64,
    /// Steps on all the paths that lead to a Sound, a Viewpoint or a sensor of the viewer, after USE is
    /// expanded. Default 1,000,000.
    pub path_steps: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { text_bytes: 512 << 20, depth: 1000, instances: 4_000_000, path_steps: 1_000_000 }
    }
}

/// The most fields in one PROTO, Script or unknown node. Fields are found by a plain search.
pub const MOST_FIELDS: usize = 2000;

/// Runs one level of a recursion, on a new piece of stack if the thread's own is running out.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}
