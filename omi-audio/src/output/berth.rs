//! Where the mixer is while nothing runs it.

#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

use crate::gauges::{Counter, Gauges};
use crate::mixer::Mixer;
use crate::output_mode::OutputMode;
use crossbeam_utils::atomic::AtomicCell;
use std::sync::Arc;

const _: () = assert!(AtomicCell::<Option<Box<Mixer>>>::is_lock_free());

/// A callback takes the mixer out and puts it back. So the mixer can be had again from a stream that is dead, and that
/// would never let go of its callback.
#[cfg_attr(not(feature = "device"), expect(dead_code, reason = "only a device has a latency and channels"))]
pub struct Berth {
    mixer: AtomicCell<Option<Box<Mixer>>>,
    /// How often a device has called back.
    pub calls: Counter,
    pub gauges: Arc<Gauges>,
    pub mode: OutputMode,
}

impl Berth {
    pub fn new(mixer: Box<Mixer>) -> Self {
        Self {
            gauges: mixer.gauges(),
            mode: mixer.mode(),
            mixer: Some(mixer).into(),
            calls: Counter::default(),
        }
    }

    /// There is none while another thread has it.
    pub fn lend<T>(&self, run: impl FnOnce(Option<&mut Mixer>) -> T) -> T {
        let mut mixer = self.mixer.take();
        let result = run(mixer.as_deref_mut());
        if mixer.is_some() {
            self.mixer.store(mixer);
        }
        result
    }
}
