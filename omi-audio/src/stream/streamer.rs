//! The one thread that decodes all of an engine's streams.

use super::pump::Pump;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// How often full rings are looked at. The audio thread may not wake another, so this one polls.
const POLL: Duration = Duration::from_millis(10);
/// The longest that a call waits for a stream's first frames.
const PATIENCE: Duration = Duration::from_millis(20);
/// The frames in hand with which a stream is ready to start.
const PRIMED: u64 = 8000;

struct Job {
    pump: Weak<Pump>,
    /// Dropped once it is primed.
    waiter: Option<Sender<()>>,
}

/// The thread starts with the first stream, and ends with this.
#[derive(Default)]
pub struct Streamer {
    /// Whether the engine fills the rings itself, as one that is offline does.
    pub is_inline: bool,
    jobs: Option<Sender<Job>>,
}

impl Streamer {
    pub fn inline() -> Self {
        Self { is_inline: true, jobs: None }
    }

    /// Keeps a pump full for as long as it lives. With `wait`, gives its first frames a moment to come.
    pub fn run(&mut self, pump: Pump, wait: bool) -> Arc<Pump> {
        let pump = Arc::new(pump);
        if self.jobs.is_none() && !self.is_inline {
            let (jobs, inbox) = mpsc::channel();
            let thread =
                std::thread::Builder::new().name("omi-audio streams".into()).spawn(move || serve(&inbox));
            (self.is_inline, self.jobs) = (thread.is_err(), thread.ok().map(|_| jobs));
        }
        if let Some(jobs) = &self.jobs {
            let (waiter, primed) = mpsc::channel();
            // If the thread has gone, the sound is silent and counts as an underrun.
            let _ = jobs.send(Job { pump: Arc::downgrade(&pump), waiter: wait.then_some(waiter) });
            let _ = primed.recv_timeout(PATIENCE);
        }
        pump
    }
}

fn serve(inbox: &Receiver<Job>) {
    let (mut jobs, mut wait) = (Vec::new(), Duration::MAX);
    loop {
        match inbox.recv_timeout(wait) {
            Ok(job) => jobs.extend([job].into_iter().chain(inbox.try_iter())),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        let mut pumps = Vec::new();
        jobs.retain_mut(|job: &mut Job| {
            let Some(pump) = job.pump.upgrade() else { return false };
            job.waiter.take_if(|_| pump.in_hand() >= PRIMED);
            pumps.push(pump);
            true
        });
        wait = Duration::ZERO;
        if let Some(emptiest) = pumps.iter().filter(|pump| pump.has_room()).min_by_key(|pump| pump.in_hand())
        {
            emptiest.step();
        } else if let Some(unheard) = pumps.iter().find(|pump| pump.has_to_measure()) {
            unheard.measure_on();
        } else {
            wait = if pumps.is_empty() { Duration::MAX } else { POLL };
        }
    }
}
