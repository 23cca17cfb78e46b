//! A clock that keeps the wall's pace, and is drawn slowly to a device's.

use std::time::Instant;

/// The seconds in which it makes up most of a difference.
const SETTLING: f64 = 1.0;
/// Further than this from the device's clock, in seconds, that has stalled or leapt.
const MOST_DRIFT: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct SteadyClock {
    pub seconds: f64,
    read: Instant,
}

impl SteadyClock {
    pub fn at(seconds: f64) -> Self {
        Self { seconds, read: Instant::now() }
    }

    /// As it stands now, when the device's clock reads `stepped`. It never goes back.
    pub fn followed(self, stepped: f64) -> Self {
        let read = Instant::now();
        Self { seconds: self.after((read - self.read).as_secs_f64(), stepped), read }
    }

    fn after(self, elapsed: f64, stepped: f64) -> f64 {
        let expected = self.seconds + elapsed;
        let pull = if (stepped - expected).abs() > MOST_DRIFT { 1.0 } else { (elapsed / SETTLING).min(1.0) };
        (expected + (stepped - expected) * pull).max(self.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_is_within_five_percent_of_the_walls_behind_buffers_of_85_ms() {
        let (mut clock, frame, buffer) = (SteadyClock::at(0.0), 1.0 / 60.0, 4096.0 / 48_000.0);
        for step in 1..600 {
            let stepped = (f64::from(step) * frame / buffer).ceil() * buffer;
            let seconds = clock.after(frame, stepped);
            assert!(step < 180 || ((seconds - clock.seconds) / frame - 1.0).abs() < 0.05);
            assert!((seconds - stepped).abs() < buffer);
            clock.seconds = seconds;
        }
        assert_eq!(clock.after(frame, 100.0), 100.0);
        assert_eq!(clock.after(5.0, clock.seconds - 0.01), clock.seconds);
    }
}
