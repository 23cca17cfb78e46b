//! How much of its time the mixer takes.

use crate::gauges::Gauges;
use crate::sample_rate::SampleRate;
use std::time::Instant;

const AVERAGE_SECONDS: f32 = 0.5;
const PEAK_SECONDS: f32 = 2.0;

pub struct LoadMeter {
    pub is_on: bool,
    rate: SampleRate,
    /// The seconds taken and the seconds made, with the older ones counting less.
    totals: [f32; 2],
}

impl LoadMeter {
    pub fn new(rate: SampleRate) -> Self {
        // On the web the standard library has no clock.
        Self { is_on: !cfg!(target_family = "wasm"), rate, totals: [0.0; 2] }
    }

    pub fn start(&self) -> Option<Instant> {
        self.is_on.then(Instant::now)
    }

    pub fn finish(&mut self, began: Option<Instant>, frames: usize, gauges: &Gauges) {
        let Some(began) = began.filter(|_| frames > 0) else { return };
        let (taken, made) = (began.elapsed().as_secs_f32(), self.rate.seconds(frames as u64) as f32);
        let kept = |seconds: f32| (1.0 - made / seconds).max(0.0);
        self.totals =
            [self.totals[0] * kept(AVERAGE_SECONDS) + taken, self.totals[1] * kept(AVERAGE_SECONDS) + made];
        gauges.load.set(self.totals[0] / self.totals[1]);
        gauges.peak_load.set((gauges.peak_load.get() * kept(PEAK_SECONDS)).max(taken / made));
        if taken > made {
            gauges.dropouts.add_one();
        }
    }
}
