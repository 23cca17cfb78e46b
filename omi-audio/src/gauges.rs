//! What the mixer shows its engine.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

#[derive(Default)]
pub struct Gauge(AtomicU32);

impl Gauge {
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    pub fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }

    /// For values that are not negative, whose bits order as they do.
    pub fn raise(&self, value: f32) {
        if value > self.get() {
            self.0.fetch_max(value.to_bits(), Relaxed);
        }
    }

    pub fn take(&self) -> f32 {
        f32::from_bits(self.0.swap(0, Relaxed))
    }
}

#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub fn set(&self, count: u64) {
        self.0.store(count, Relaxed);
    }

    pub fn add_one(&self) {
        self.0.fetch_add(1, Relaxed);
    }
}

#[derive(Default)]
pub struct Gauges {
    /// The frame on which a command sent now takes effect.
    pub clock: Counter,
    pub peaks: [Gauge; 2],
    pub underruns: Counter,
    /// Of processors.
    pub panics: Counter,
    /// One less the limiter's gain.
    pub limiting: Gauge,
    pub limited_frames: Counter,
    pub load: Gauge,
    pub peak_load: Gauge,
    pub dropouts: Counter,
    /// In seconds.
    pub device_latency: Gauge,
    pub has_faulted: AtomicBool,
}
