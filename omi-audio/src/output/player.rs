//! The thread that opens the device, watches it, and stands in for it when there is none. Opening can take a
//! while, and the application should not wait for it.

use super::signal::{Output, Signal};
use crate::mixer::Mixer;
use crate::sample_rate::SampleRate;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Status {
    pub output: Output,
    pub failure: Option<String>,
}

/// Shared by the engine and the player's thread, and never by a device's callback.
#[derive(Clone, Default)]
struct Board(Arc<Mutex<Status>>);

impl Board {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, reason: String) {
        *self.status() = Status { output: Output::Silent, failure: Some(reason) };
    }
}

pub struct Player {
    board: Board,
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

impl Player {
    pub fn start(mixer: Box<Mixer>, rate: SampleRate) -> Self {
        let (board, (signals, inbox)) = (Board::default(), mpsc::channel());
        let (their_board, their_signals) = (board.clone(), signals.clone());
        let thread = thread::Builder::new().name("omi-audio".into()).spawn(move || {
            if let Some(mixer) = play_on_device(mixer, rate, &their_board, &their_signals, &inbox) {
                play_silently(mixer, rate, &inbox);
            }
        });
        let thread = thread.map_err(|error| board.fail(error.to_string())).ok();
        Self { board, signals, thread }
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        self.board.status()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // Either fails only if the thread has already ended.
        let _ = self.signals.send(Signal::Quit);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Returns the mixer if the device fails, and nothing if the engine is dropped first.
#[cfg(feature = "device")]
fn play_on_device(
    mixer: Box<Mixer>,
    rate: SampleRate,
    board: &Board,
    signals: &Sender<Signal>,
    inbox: &Receiver<Signal>,
) -> Option<Box<Mixer>> {
    let opened = super::device::open(mixer, rate, signals, |output| board.status().output = output);
    let mut stream = opened.map_err(|reason| board.fail(reason)).ok();
    loop {
        match inbox.recv().ok()? {
            Signal::Quit => return None,
            Signal::Returned(mixer) => return Some(mixer),
            Signal::Lost(reason) if stream.take().is_some() => board.fail(reason),
            Signal::Lost(_) => {}
        }
    }
}

#[cfg(not(feature = "device"))]
fn play_on_device(
    mixer: Box<Mixer>,
    _: SampleRate,
    board: &Board,
    _: &Sender<Signal>,
    _: &Receiver<Signal>,
) -> Option<Box<Mixer>> {
    board.fail("built without the `device` feature".into());
    Some(mixer)
}

/// It really mixes, so that meters move and a program behaves as it would with a device.
fn play_silently(mut mixer: Box<Mixer>, rate: SampleRate, inbox: &Receiver<Signal>) {
    let mut block = vec![[0.0; 2]; rate.ramp_frames() as usize];
    let (period, mut due) = (Duration::from_secs_f64(rate.seconds(block.len() as u64)), Instant::now());
    loop {
        match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Err(RecvTimeoutError::Timeout) => {
                mixer.render(&mut block);
                due += period;
            }
            Ok(Signal::Quit) | Err(RecvTimeoutError::Disconnected) => return,
            Ok(Signal::Lost(_) | Signal::Returned(_)) => {}
        }
    }
}
